name: $name
version: 0.1.0
description: $description
# use_when: The user asks for ...
# not_when: ...

# Requests as people would type them. Routing learns from these, so write ten or more.
# Those with `arguments` also show the model how to fill in the parameters.
examples:
  - {text: $words, arguments: {}}
  - {text: $words for Ada, arguments: {subject: Ada}}
  - {text: please $words for the office, arguments: {subject: the office}}

# A JSON Schema. Useful formats for a string: file, text, uri, date-time.
parameters:
  type: object
  properties:
    subject: {type: string, maxLength: 200, description: Who or what it is for}

# A Jinja template over the result and the arguments.
reply: "{{ text }}"

# For example: {hosts: [api.example.com], generate: true}. With none, the skill needs no consent.
permissions: {}
