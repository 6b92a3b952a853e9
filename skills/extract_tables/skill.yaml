name: extract_tables
version: 1.0.0
group: file
description: Pull the tables out of a PDF or an office document, and optionally save them as CSV or Excel.
use_when: The user wants a document's tables as rows and columns, or as a spreadsheet.
not_when: Sums or filters over a spreadsheet, charts, or a document's running text.
examples:
  - {text: pull the tables out of this, attachments: [pdf], arguments: {}}
  - {text: put the table on page 4 into Excel, attachments: [pdf], arguments: {pages: "4", save_as: xlsx}}
  - {text: 把里面的表格导出成csv, attachments: [pdf], arguments: {save_as: csv}}
  - {text: 提取第2到3页的表格, attachments: [pdf], arguments: {pages: "2-3"}}
accepts: [pdf, docx, odt, pptx, html, htm]
parameters:
  type: object
  properties:
    path: {type: string, format: file, description: The document with the tables}
    pages: {type: string, description: "Page numbers, such as 2 or 1-3,7"}
    save_as: {type: string, enum: [xlsx, csv, excel]}
    password: {type: string, format: password}
  required: [path]
returns:
  type: object
  properties:
    tables: {type: array, description: "Each is {title, columns, rows}"}
    files: {type: array}
  required: [tables, files]
reply: |-
  {% set rows = tables | map(attribute="rows") | map("length") | sum -%}
  {% if context.language == "zh" %}找到 {{ tables | length }} 个表格，共 {{ rows }} 行。
  {%- for file in files %} 已保存到 {{ file.path }}{% endfor %}
  {%- else %}Found {{ tables | length }} table{{ "s" if tables | length > 1 }} with {{ rows }} row{{ "s" if rows != 1 }}.
  {%- for file in files %} Saved {{ file.path }}{% endfor %}{% endif %}
timeout: 60
max_timeout: 3600
memory_mb: 2048
permissions: {file_changes: true}
