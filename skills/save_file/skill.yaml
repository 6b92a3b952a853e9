name: save_file
version: 1.0.0
group: file
description: Save a result or some text as a file, in Markdown, text, CSV, Excel or Word format.
use_when: The user wants the last answer, a table or given text written or exported to a file.
not_when: Keeping a note, downloading a link, or moving and renaming existing files.
examples:
  - {text: save that as notes.txt, arguments: {destination: notes.txt}}
  - {text: export this to a Word document on my desktop, arguments: {destination: desktop, format: docx}}
  - {text: write the table to an Excel file, arguments: {format: xlsx}}
  - {text: save it, arguments: {}}
  - {text: 把刚才的结果保存到桌面, arguments: {destination: 桌面}}
  - {text: "save that as plan.md in Documents", arguments: {destination: Documents/plan.md}}
  - {text: 保存为 清单.md, arguments: {destination: 清单.md}}
  - 存成 Word 文档
parameters:
  type: object
  properties:
    content: {type: string, format: text, description: What to save}
    file: {type: string, format: file, description: A file to save a copy of}
    destination: {type: string, format: destination, description: A file name or a folder}
    format: {type: string, enum: [md, txt, csv, xlsx, docx]}
returns:
  type: object
  properties:
    files: {type: array, description: "The file, as {path, bytes}"}
  required: [files]
reply: >-
  {{ "已保存到" if context.language == "zh" else "Saved to" }} {{ files[0].path }}
timeout: 120
permissions: {file_changes: true}
