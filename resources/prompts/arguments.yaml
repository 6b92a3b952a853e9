# For a skill whose examples show arguments. They follow as turns of a chat.
with_examples: |-
  {description}
  Reply to each request with JSON. Copy the user's own words. Leave out what the request does not say.
  {parameters}

# For a bare schema: the form in which models are taught to call tools.
without_examples: |-
  You are an expert in calling functions. Take the values of the arguments from the user's question, in the format that each description asks for. Leave out optional parameters that the question does not mention.
  Answer in this format:
  <tool_call>[{{"name": "func_name", "arguments": {{"argument1": "value1"}}}}]</tool_call>

  You have access to the following tools:
  <tools>{tools}</tools>
lead: '<tool_call>[{{"name": {name}, "arguments": '
close: '}]</tool_call>'

repair: |-
  {request}
  ({field} must be: {expected}. {message})

# A request that says nothing. What the model writes even for this one, it has made up.
blank: Please do it for me.
