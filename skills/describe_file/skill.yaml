name: describe_file
version: 1.0.0
group: file
description: Give a file's properties, such as its page count, size, type, dates and author.
use_when: The user asks how big or how many pages a file is, when it was made or changed, or for its metadata.
not_when: Anything about what the file says, counting its words, or looking for a file.
examples:
  - {text: "how many pages is this?", attachments: [pdf], arguments: {}}
  - {text: when was it last modified and by whom, attachments: [docx], arguments: {}}
  - {text: 这个文件有多大, attachments: [xlsx], arguments: {}}
  - {text: 看一下这张图的属性和分辨率, attachments: [jpg]}
parameters:
  type: object
  properties:
    path: {type: string, format: file, description: The file to describe}
  required: [path]
returns:
  type: object
  properties:
    name: {type: string}
    type: {type: string}
    bytes: {type: integer}
    size: {type: string}
    modified: {type: string}
    page_count: {type: [integer, "null"]}
    metadata: {type: object}
  required: [name, type, bytes, size, modified, page_count, metadata]
reply: |-
  {% if context.language == "zh" -%}
  {{ name }}：{{ type }}，{% if page_count %}{{ page_count }} 页，{% endif %}{{ size }}，修改于 {{ modified }}。
  {% else -%}
  {{ name }}: {{ type }}, {% if page_count %}{{ page_count }} page{{ "s" if page_count > 1 }}, {% endif %}{{ size }}, modified {{ modified }}.
  {% endif %}
  {% for key, value in metadata.items() %}- {{ key }}: {{ value }}
  {% endfor %}
context: [timezone]
