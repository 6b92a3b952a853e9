name: summarize_text
version: 1.0.0
group: text
description: Summarize a text, a document or a web page of any length.
use_when: The user wants the gist, the main points or a shorter account of something that they give.
not_when: A question about one fact, the full text, a translation, or a change of tone or wording.
examples:
  - {text: summarize this, attachments: [pdf], arguments: {}}
  - {text: give me the gist in 50 words, attachments: [docx], arguments: {words: 50}}
  - {text: 用三句话概括一下, attachments: [pdf], arguments: {sentences: 3}}
  - {text: read every page and summarize it thoroughly, attachments: [pdf], arguments: {thorough: true}}
  - {text: the main points as 5 bullets, attachments: [txt], arguments: {bullets: 5}}
  - {text: "what is it about, briefly", attachments: [pdf], arguments: {}}
  - {text: 总结一下这份文件, attachments: [docx], arguments: {}}
parameters:
  type: object
  properties:
    text: {type: string, format: text, description: What to summarize}
    words: {type: integer, minimum: 5, maximum: 1000, description: Length in words}
    sentences: {type: integer, minimum: 1, maximum: 30, description: Length in sentences}
    bullets: {type: integer, minimum: 1, maximum: 30, description: Length in bullet points}
    thorough: {type: boolean, default: false, description: Read every part}
  required: [text]
returns:
  type: object
  properties:
    text: {type: string}
    key_points: {type: array, description: "Each is {page, text}; page is null for a text without pages"}
    mode: {type: string, enum: [whole, passages, thorough]}
    method: {type: string, description: "What was read, in words"}
    mended: {type: array, items: {type: string}, description: The checks that the model's draft failed}
  required: [text, key_points, mode, method, mended]
reply: |-
  {% set zh = context.language == "zh" -%}
  {{ text }}

  {% if key_points %}
  **{{ "要点" if zh else "Key points" }}**

  {% for point in key_points %}
  - {{ point.text }}{{ (" (第 %d 页)" if zh else " (p. %d)") % point.page if point.page else "" }}
  {% endfor %}

  {% endif %}
  *{{ method }}*
timeout: 60
max_timeout: 1800
context: [request]
permissions: {generate: true}
