# Whether one skill fits a request. The model writes nothing: its odds for the two answers are read.
system: Say whether the tool does exactly what the request asks for.
question: "Request: {request}\nTool: {tool}\nIs this the right tool?"
answers: ["Yes", "No"]
shots:
  - request: Has my package 88213 left the depot?
    tool: "track_parcel(number): Find where a parcel is."
    answer: "Yes"
  - request: How much fuel does a Fiat Panda use?
    tool: "tyre_pressure(car): Give the right tyre pressure for a car."
    answer: "No"
  - request: Who invented the oven?
    tool: "bake_time(dish, weight): Work out how long a dish needs in the oven."
    answer: "No"
  - request: I need to get from Oban to Mull by boat tomorrow.
    tool: "ferry.times(origin, destination): List the ferries between two ports."
    answer: "Yes"
  - request: Calculate the tiles needed for a floor of 3 by 4 metres.
    tool: "paint_needed(width, height): Calculate the paint needed for a wall."
    answer: "No"
  - request: Find me a pattern for a wool scarf.
    tool: "knit.pattern(garment): Look up a knitting pattern."
    answer: "Yes"
