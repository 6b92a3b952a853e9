name: organize_files
version: 1.0.0
group: file
description: Move, rename, copy or trash files, or tidy a folder by file type. Shows a preview, and can be undone.
use_when: The user wants existing files or folders moved, renamed, copied, deleted, sorted or cleaned up.
not_when: Finding files, saving new text, or changing what is inside a file.
examples:
  - {text: move this to my desktop, attachments: [pdf], arguments: {action: move, destination: desktop}}
  - {text: rename it to lease-2025.pdf, attachments: [pdf], arguments: {action: rename, destination: lease-2025.pdf}}
  - text: copy the photos in this folder to Backup
    attachments: [folder]
    arguments: {action: copy, only: photos, destination: Backup}
  - {text: clean up this folder, attachments: [folder], arguments: {action: tidy}}
  - {text: 把这个文件夹里的 zip 文件删掉, attachments: [folder], arguments: {action: trash, only: zip}}
  - {text: 把这几个文件移到文档里, attachments: [docx, xlsx], arguments: {action: move, destination: 文档}}
  - {text: get rid of draft.docx, arguments: {action: trash}}
  - {text: 改名为 合同.pdf, attachments: [pdf], arguments: {action: rename, destination: 合同.pdf}}
  - {text: put a.txt in Archive, arguments: {action: move, destination: Archive}}
parameters:
  type: object
  properties:
    action: {type: string, enum: [move, rename, copy, trash, tidy]}
    files: {type: array, items: {type: string, format: file}, description: The files}
    folder: {type: string, format: directory, description: The folder that holds them}
    only: {type: string, maxLength: 200, description: "Which of its files: a type, part of a name or a pattern"}
    destination: {type: string, format: destination, description: "Where to, or the new name"}
  required: [action]
returns:
  type: object
  properties:
    action: {type: string}
    count: {type: integer}
    files: {type: array, description: "Where each file is now, as {path, source}"}
    trashed: {type: array, items: {type: string}}
  required: [action, count, files]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% set verb = {"move": ["Moved", "已移动"], "rename": ["Renamed", "已重命名"], "copy": ["Copied", "已复制"],
    "trash": ["Put in the trash", "已放入回收站"], "tidy": ["Sorted into folders", "已分类整理"]}[action] -%}
  {% if not count %}{{ "无需改动。" if zh else "Nothing needed changing." }}
  {% elif zh %}{{ verb[1] }} {{ count }} 项，可以撤销。
  {% else %}{{ verb[0] }}: {{ count }} item{{ "s" if count > 1 }}. You can undo this.
  {% endif %}
  {% for path in (trashed or files | map(attribute="path") | list)[:5] %}- {{ path }}
  {% endfor %}{% if count > 5 %}- …{% endif %}
timeout: 60
context: [language]
permissions: {file_changes: true}
