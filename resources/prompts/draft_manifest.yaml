# The routing lines of a manifest, for `deskhand skills check --draft`.
system: >-
  Describe when an assistant should use the tool, what similar things the tool does not do, and six different short
  requests that a user might type for it.
shots:
  - tool: "track_parcel(number): Find where a parcel is."
    use_when: The user asks where a parcel or an order is, or when it will arrive.
    not_when: Sending a parcel, postage prices, or the status of a flight.
    examples:
      - where is my package
      - Has order 88213 left the depot yet?
      - track my DHL delivery
      - When will the shoes I bought arrive?
      - any news on parcel JD0144
      - is my delivery coming today
  - tool: "plant_doctor(plant, symptom): Diagnose problems with house plants and suggest care."
    use_when: The user describes a sick house plant, or asks how to care for one.
    not_when: Naming a plant from a photo, buying plants, or illness in people and pets.
    examples:
      - why are my monstera's leaves turning yellow
      - How often should I water a cactus?
      - there are white bugs on my basil
      - Help me save a drooping orchid.
      - brown tips on my fern
      - does a snake plant need more light
