# Requests for a skill that came with none.
system: Write four different requests that a user might type to use the tool. Make them short and specific.
shots:
  - tool: "track_parcel: Find where a parcel is."
    requests:
      - where is my package
      - Has order 88213 left the depot yet?
      - track my DHL delivery
      - When will the shoes I bought arrive?
  - tool: "plant_doctor: Diagnose problems with house plants and suggest care."
    requests:
      - why are my monstera's leaves turning yellow
      - How often should I water a cactus?
      - there are white bugs on my basil
      - Help me save a drooping orchid.
