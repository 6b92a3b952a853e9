# The routing lines of a manifest, for `deskhand skills check --draft`. A small model does better with one
# question at a time.
system:
  use_when: Say in one sentence what the user asks for when this tool is the right one.
  examples: Write six different things that a user might ask an assistant which has this tool, one on each line.
shots:
  - tool: Find where a parcel is.
    use_when: The user asks where a parcel or an order is, or when it will arrive.
    examples: |-
      where is my package
      Has order 88213 left the depot yet?
      track my DHL delivery
      When will the shoes I bought arrive?
      any news on parcel JD0144
      is my delivery coming today
  - tool: Diagnose problems with house plants and suggest care.
    use_when: The user describes a sick house plant, or asks how to care for one.
    examples: |-
      why are my monstera's leaves turning yellow
      How often should I water a cactus?
      there are white bugs on my basil
      Help me save a drooping orchid.
      brown tips on my fern
      does a snake plant need more light
  - tool: Give the steps for a cocktail.
    use_when: The user asks how to mix a drink, or what goes into one.
    examples: |-
      how do I make a mojito
      What goes into a negroni?
      cocktail with gin and lemon
      I want to mix a margarita for four
      recipe for an old fashioned
      Show me a simple rum drink.
