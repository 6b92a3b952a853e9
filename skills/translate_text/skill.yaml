name: translate_text
version: 1.0.0
group: text
description: Translate a phrase, a text or a document into another language.
use_when: The user wants something put into another language, or asks what a foreign text says.
not_when: Rewording in the same language, summaries, or converting units.
examples:
  - {text: "translate into French: the meeting is at noon", arguments: {text: the meeting is at noon, to: French}}
  - {text: "how do you say good luck in Japanese?", arguments: {text: good luck, to: Japanese}}
  - {text: 把这份文件翻译成英文, attachments: [docx], arguments: {to: English}}
  - {text: “谢谢你的帮助”用德语怎么说, arguments: {text: 谢谢你的帮助, to: German}}
  - {text: "what does hasta luego mean?", arguments: {text: hasta luego}}
  - {text: put that into Spanish, arguments: {to: Spanish}}
parameters:
  type: object
  properties:
    text: {type: string, format: text, description: What to translate}
    to: {type: string, maxLength: 40, description: The language to translate into}
  required: [text]
returns:
  type: object
  properties:
    text: {type: string}
    to: {type: string}
    kept: {type: array, items: {type: string}, description: Passages left as they were}
  required: [text, to, kept]
reply: |-
  {{ text }}

  {% if kept %}
  *{% if context.language == "zh" %}有 {{ kept | length }} 处未能可靠翻译，保留了原文。
  {%- else %}{{ kept | length }} passage(s) could not be translated reliably and are left as they were.{% endif %}*{% endif %}
max_timeout: 1800
context: [language]
permissions: {generate: true}
