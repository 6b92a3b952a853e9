name: digest_report
version: 1.0.0
group: workflow
description: Read a document, summarize it, and file the summary in the user's notes.
use_when: The user wants a document's gist kept, remembered or filed in their notes.
not_when: A summary that is only shown, a note in the user's own words, or saving to a file.
examples:
  - {text: digest this report, attachments: [pdf], arguments: {}}
  - {text: summarize this in 80 words and keep it in my notes, attachments: [docx], arguments: {words: 80}}
  - {text: 读一下这份报告，把摘要记到笔记里, attachments: [pdf], arguments: {}}
  - {text: file the gist of this paper for later, attachments: [pdf]}
parameters:
  type: object
  properties:
    path: {type: string, format: file, description: The document}
    words: {type: integer, minimum: 5, maximum: 1000, description: Length of the summary in words}
  required: [path]
steps:
  - id: document
    skill: read_document
    with: {path: "{{ args.path }}"}
  - id: summary
    skill: summarize_text
    with:
      text: '{{ document.pages | map(attribute="text") | join("\f") }}'
      words: "{{ args.words }}"
  - id: note
    skill: save_note
    with:
      text: '{{ args.path.replace("\\", "/").split("/") | last }}: {{ summary.text }}'
output:
  text: "{{ summary.text }}"
  method: "{{ summary.method }}"
  note: "{{ note.id }}"
returns:
  type: object
  properties:
    text: {type: string}
    method: {type: string, description: "What was read, in words"}
    note: {type: integer, description: The saved note's id}
  required: [text, method, note]
reply: |-
  {{ text }}

  *{{ method }}* {{ "已存入笔记。" if context.language == "zh" else "Saved to your notes." }}
