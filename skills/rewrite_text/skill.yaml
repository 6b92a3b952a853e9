name: rewrite_text
version: 1.0.0
group: text
description: Reword a text in the same language, to change its tone, simplify it or correct its grammar.
use_when: The user gives a text and wants it proofread, polished, rephrased, or more formal, friendly or plain.
not_when: Translating, summarizing, or writing something new.
examples:
  - {text: "make this more polite: send me the file now", arguments: {text: send me the file now, how: more polite}}
  - {text: fix the grammar and spelling, attachments: [docx], arguments: {how: fix the grammar and spelling}}
  - {text: 改得正式一点：明天我不来了, arguments: {text: 明天我不来了, how: 正式一点}}
  - {text: 帮我润色一下, attachments: [txt], arguments: {how: 润色}}
  - {text: shorter, arguments: {how: shorter}}
parameters:
  type: object
  properties:
    text: {type: string, format: text, description: What to rewrite}
    how: {type: string, maxLength: 300, default: clearer, description: The change that is wanted}
  required: [text]
returns:
  type: object
  properties:
    text: {type: string}
    kept: {type: array, items: {type: string}, description: Passages left as they were}
  required: [text, kept]
reply: |-
  {{ text }}

  {% if kept %}
  *{% if context.language == "zh" %}有 {{ kept | length }} 处改写后会改变事实，保留了原文。
  {%- else %}{{ kept | length }} passage(s) are left as they were, because rewriting changed their facts.{% endif %}*{% endif %}
max_timeout: 1800
permissions: {generate: true}
