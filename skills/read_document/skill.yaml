name: read_document
version: 1.0.0
group: file
description: Extract the full text of a document, scan or image, word for word.
use_when: The user wants a file opened, read out, transcribed or recognised (OCR), whole or some pages.
not_when: A summary, a question about the content, its tables as a spreadsheet, or its size and properties.
examples:
  - {text: get the text out of this, attachments: [pdf], arguments: {}}
  - {text: show me pages 3 to 5, attachments: [pdf], arguments: {pages: "3-5"}}
  - {text: 把图片里的文字识别出来, attachments: [png], arguments: {}}
  - {text: 读一下第2页, attachments: [pdf], arguments: {pages: "2"}}
  - {text: open the file and show what is written in it, attachments: [docx]}
parameters:
  type: object
  properties:
    path: {type: string, format: file, description: The document to read}
    pages:
      description: Page numbers, such as 2 or 1-3,7
      type: [string, integer, array]
      items: {type: integer}
    password: {type: string, format: password}
  required: [path]
returns:
  type: object
  properties:
    path: {type: string}
    page_count: {type: integer}
    pages: {type: array, description: "Each is {number, text}"}
  required: [path, page_count, pages]
reply: |-
  {% set zh = context.language == "zh" %}{% set name = path.replace("\\", "/").split("/")[-1] -%}
  {% if zh %}已读取 {{ name }}{% if page_count > 1 %}（{{ page_count }} 页中的 {{ pages | length }} 页）{% endif %}。
  {%- else %}Read {{ name }}{% if page_count > 1 %} ({{ pages | length }} of {{ page_count }} pages){% endif %}.{% endif +%}

  {{ pages[0].text | truncate(500) }}
timeout: 60
max_timeout: 21600
memory_mb: 3072
context: [background]
