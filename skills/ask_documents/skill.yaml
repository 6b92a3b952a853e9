name: ask_documents
version: 1.0.0
group: file
description: Answer a question from attached documents, or from the user's library, citing the file and page.
use_when: The user asks for a particular fact that an attached document or their own files would state.
not_when: A summary, the whole text, sums over a spreadsheet, locating a file, or general knowledge.
examples:
  - {text: "what is the notice period?", attachments: [pdf], arguments: {}}
  - {text: "according to my documents, when does the car insurance run out?", arguments: {}}
  - {text: 保修期是多久, attachments: [docx], arguments: {}}
  - {text: 我的资料里有没有说报销上限是多少}
  - {text: "does it say anything about pets?", attachments: [pdf]}
parameters:
  type: object
  properties:
    question: {type: string, format: request, minLength: 1, description: What to find out}
    paths: {type: array, items: {type: string, format: file}, description: The documents to ask}
    folder: {type: string, format: directory, description: A folder of documents to ask}
  required: [question]
returns:
  type: object
  properties:
    text: {type: string}
    answered: {type: boolean}
    citations: {type: array, description: "Each is {file, page, quote}"}
    source: {type: string, description: Where the quote stands}
    unread: {type: array, items: {type: string}, description: Files that could not be searched}
  required: [text, answered, citations]
reply: |-
  {{ text }}{{ " (" ~ source ~ ")" if source else "" }}

  {% if unread %}
  {{ "未能搜索：" if context.language == "zh" else "Not searched: " }}{{ unread[:5] | join(", ") }}
  {%- if unread | length > 5 %} (+{{ unread | length - 5 }}){% endif %}{% endif %}
permissions: {documents: true, notes: true, generate: true}
