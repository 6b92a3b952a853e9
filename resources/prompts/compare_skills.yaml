# Which of a few skills suits a request. The model writes nothing: its odds for their names are read.
system: |-
  You are an expert in calling functions. Call the one function that does what the user asks for.
  <tools>{tools}</tools>
lead: '<tool_call>[{"name": "'
