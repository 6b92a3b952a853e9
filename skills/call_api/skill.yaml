name: call_api
version: 1.0.0
group: web
description: Send a request to a JSON API, optionally with a stored secret, and show the answer.
use_when: The user names an API endpoint to GET, POST, PUT, PATCH or DELETE.
not_when: Reading an ordinary web page, downloading a file, or searching.
examples:
  - {text: "call https://api.example.com/v1/status", arguments: {method: GET}}
  - {text: 'POST {"name": "Ada"} to https://api.example.com/users', arguments: {method: POST}}
  - text: "get https://api.example.org/me using my SHOP_TOKEN"
    arguments: {method: GET, secret: SHOP_TOKEN}
  - {text: "send a delete request to https://api.example.com/items/7", arguments: {method: DELETE}}
  - {text: "调一下接口 https://api.example.cn/orders 看返回什么", arguments: {method: GET}}
parameters:
  type: object
  properties:
    url: {type: string, format: uri, description: The endpoint}
    method: {type: string, enum: [GET, POST, PUT, PATCH, DELETE], default: GET}
    secret: {type: string, description: The name of a stored secret}
    body: {x-manual: true, description: "The JSON to send; by default, the JSON in the request"}
    headers: {x-manual: true, type: object, additionalProperties: {type: string}}
    secret_header: {x-manual: true, type: string, description: The header for a secret that is no bearer token}
  required: [url]
returns:
  type: object
  properties:
    status: {type: integer}
    url: {type: string}
    json: {description: "The answer, if it is JSON"}
    text: {type: string}
  required: [status, url, text]
reply: |-
  HTTP {{ status }}{% if text +%}

  {{ text | truncate(1500) | indent(4, first=true) }}{% endif %}
context: [request]
permissions:
  hosts: ["*"]
  secrets: {"*": "*"}
