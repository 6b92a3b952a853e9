name: extract_fields
version: 1.0.0
group: text
description: Pull named details, such as e-mail addresses, phone numbers, dates, amounts or invoice numbers, out of texts or files into a table.
use_when: The user lists the kinds of detail that they want picked out of a text, a document or many documents.
not_when: Copying a document's own tables, summarizing, or answering an open question about a document.
examples:
  - {text: get all the email addresses out of this, attachments: [txt], arguments: {fields: [email addresses]}}
  - text: "pull the vendor, invoice number and total from these"
    attachments: [pdf, pdf]
    arguments: {fields: [vendor, invoice number, total]}
  - {text: list the phone numbers and dates in it, attachments: [docx], arguments: {fields: [phone numbers, dates]}}
  - {text: 提取这些合同的甲方和金额, attachments: [pdf, pdf], arguments: {fields: [甲方, 金额]}}
  - {text: 把这段话里的电话号码都找出来, arguments: {fields: [电话号码]}}
  - {text: "only the links: …", arguments: {fields: [links]}}
parameters:
  type: object
  properties:
    texts: {type: array, items: {type: string, format: text}, minItems: 1, maxItems: 500}
    fields:
      type: array
      items: {type: string, minLength: 1, maxLength: 60}
      minItems: 1
      maxItems: 12
      description: The kinds of detail wanted
  required: [texts, fields]
returns:
  type: object
  properties:
    columns: {type: array, items: {type: string}}
    rows: {type: array, items: {type: array}}
    found: {type: integer}
    missing: {type: array, items: {type: string}, description: Fields that no source holds}
  required: [columns, rows, found, missing]
reply: >-
  {% if context.language == 'zh' %}找到 {{ found }} 项。{% if missing %}没有找到：{{ missing | join('、') }}。{% endif %}
  {%- else %}Found {{ found }} {{ 'value' if found == 1 else 'values' }}.{% if missing %} Not found: {{ missing | join(', ') }}.{% endif %}{% endif %}
  {%- if rows %}{{ '\n' }}{% for row in [columns, ['---'] * columns | length] + rows[:20] %}{{ '\n' }}|
  {%- for cell in row %} {{ (cell or '') | replace('|', '/') | replace('\n', ' ') | truncate(300) }} |{% endfor %}{% endfor %}{% endif %}
context: [timezone]
max_timeout: 600
permissions: {generate: true}
