name: find_files
version: 1.0.0
group: file
description: Find files on this computer by name, type, date or content, in the folders that the user granted.
use_when: The user is looking for a file, or wants a list of the files that match something.
not_when: Searching the web or notes, a question about what a document says, or moving and renaming files.
examples:
  - {text: "where is my file called budget?", arguments: {name: budget}}
  - {text: list the PDFs I changed last week, arguments: {type: pdf, when: last week}}
  - {text: which documents mention the Lisbon office, arguments: {content: Lisbon office}}
  - {text: 找一下昨天那个名字里有报价的表格, arguments: {name: 报价, type: spreadsheet, when: 昨天}}
  - {text: what are my biggest videos, arguments: {type: video, order: largest}}
  - {text: 哪个文件里提到了违约金, arguments: {content: 违约金}}
  - {text: find my tax return, arguments: {name: tax return}}
  - {text: any slides I edited yesterday, arguments: {type: slides, when: yesterday}}
  - {text: 这个文件夹里都有哪些文件, attachments: [folder]}
parameters:
  type: object
  properties:
    name: {type: string, description: Words in the file's name}
    type: {type: string, enum: [pdf, word, spreadsheet, slides, text, image, audio, video, archive, installer]}
    when: {type: string, description: "When it was changed, as the user said it"}
    content: {type: string, description: Words inside the file}
    order: {type: string, enum: [newest, oldest, largest], default: newest}
    folder: {type: string, format: directory, description: The folder to look in}
returns:
  type: object
  properties:
    count: {type: integer}
    files: {type: array, description: "Each is {path, bytes, modified}, with page and snippet for content"}
    unread: {type: array, items: {type: string}, description: Files whose content could not be searched}
  required: [count, files]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% if not count %}{{ "没有找到符合条件的文件。" if zh else "No file matches." }}
  {% elif zh %}找到 {{ count }} 个文件：
  {% else %}Found {{ count }} file{{ "s" if count > 1 }}:
  {% endif %}
  {% for file in files[:5] %}- {{ file.path }}
  {% endfor %}{% if count > 5 %}- …
  {% endif %}{% if unread %}

  {{ "未能搜索内容：" if zh else "Content not searched: " }}{{ unread[:5] | join(", ") }}
  {%- if unread | length > 5 %} (+{{ unread | length - 5 }}){% endif %}{% endif %}
max_timeout: 600
context: [folders, now, timezone]
permissions: {documents: true}
