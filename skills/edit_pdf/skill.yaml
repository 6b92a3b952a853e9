name: edit_pdf
version: 1.0.0
group: file
description: Merge, split, rotate or compress PDFs, or keep or remove pages. The result is a new file.
use_when: The user wants PDFs joined, cut apart, turned or made smaller, or some pages taken out.
not_when: Reading, summarizing or changing the words of a PDF, or moving and renaming files.
examples:
  - {text: combine these into one PDF, attachments: [pdf, pdf], arguments: {action: merge}}
  - {text: I only need pages 3 to 7, attachments: [pdf], arguments: {action: keep, pages: 3 to 7}}
  - {text: turn page 2 upside down, attachments: [pdf], arguments: {action: rotate, pages: "2", turn: "180"}}
  - {text: delete the last page, attachments: [pdf], arguments: {action: remove, pages: last}}
  - {text: 这个PDF太大了，压缩一下, attachments: [pdf], arguments: {action: compress}}
  - {text: 把这两个PDF合并, attachments: [pdf, pdf], arguments: {action: merge}}
  - {text: rotate the first page, attachments: [pdf], arguments: {action: rotate, pages: first}}
  - {text: split it into single pages, attachments: [pdf], arguments: {action: split}}
  - {text: shrink it and call it small.pdf, attachments: [pdf], arguments: {action: compress, save_as: small.pdf}}
  - {text: 第3页向左转, attachments: [pdf], arguments: {action: rotate, pages: "3", turn: left}}
accepts: [pdf]
parameters:
  type: object
  properties:
    files: {type: array, items: {type: string, format: file}, minItems: 1, maxItems: 500}
    action: {enum: [merge, split, keep, remove, rotate, compress]}
    pages: {type: string, maxLength: 500, description: "Which pages, such as 1-3, 5"}
    turn: {enum: [right, left, "180"], default: right}
    save_as: {type: string, format: destination, description: "A name or folder for the result"}
    password: {type: string, format: password}
  required: [files, action]
returns:
  type: object
  properties:
    action: {type: string}
    files: {type: array, items: {type: object, required: [path, name, page_count, bytes]}}
    bytes_before: {type: integer}
    bytes_after: {type: integer}
  required: [action, files, bytes_before, bytes_after]
reply: >-
  {% set zh = context.language == 'zh' %}
  {%- if not files %}{{ '已经无法再压缩，仍为' if zh else 'It cannot be made any smaller than its' }} {{ bytes_before | filesizeformat }}
  {%- elif files | length > 1 %}{{ '已生成 %d 个 PDF' % (files | length) if zh else 'Made %d PDFs' % (files | length) }}
  {%- else %}{{ '已生成' if zh else 'Made' }} **{{ files[0].name }}** ({{ files[0].page_count }} {{ '页' if zh else 'page' if files[0].page_count == 1 else 'pages' }})
  {%- endif %}
  {%- if files and action == 'compress' %}: {{ bytes_before | filesizeformat }} → {{ bytes_after | filesizeformat }}{% endif %}
timeout: 60
max_timeout: 900
memory_mb: 2048
permissions: {file_changes: true}
