name: compare_texts
version: 1.0.0
group: text
description: Show what differs between two texts or two versions of a document.
use_when: The user has two texts or files and asks what changed, or whether they are the same.
not_when: Comparing products, ideas or numbers, or working on one text alone.
examples:
  - {text: what changed between these two drafts, attachments: [docx, docx]}
  - {text: "compare: the fee is due Monday / the fee is due Friday", arguments: {old: the fee is due Monday, new: the fee is due Friday}}
  - {text: diff red green blue against red yellow blue, arguments: {old: red green blue, new: red yellow blue}}
  - {text: 比较 今天发货 和 明天发货 有什么不同, arguments: {old: 今天发货, new: 明天发货}}
  - {text: 这两份合同有什么区别, attachments: [pdf, pdf]}
parameters:
  type: object
  properties:
    old: {type: string, format: text, description: The first text}
    new: {type: string, format: text, description: The second text}
  required: [old, new]
returns:
  type: object
  properties:
    diff: {type: string, description: "Lines that start with -, + or a space, under @@ headings"}
    changes: {type: integer}
    added: {type: integer, description: Words}
    removed: {type: integer, description: Words}
    identical: {type: boolean}
    first: {type: array, description: "The first few changes, each as the old words and the new"}
  required: [diff, changes, added, removed, identical]
reply: >-
  {% set zh = context.language == 'zh' %}
  {%- if identical %}{{ '两者完全相同。' if zh else 'They are identical.' }}
  {%- elif not changes %}{{ '文字相同，只有空格或换行不同。' if zh else 'The wording is the same; only spaces or line breaks differ.' }}
  {%- elif zh %}共 {{ changes }} 处不同：新增 {{ added }} 个字词，删除 {{ removed }} 个。
  {%- else %}{{ changes }} {{ 'change' if changes == 1 else 'changes' }}: {{ added }} {{ 'word' if added == 1 else 'words' }} added, {{ removed }} removed.{% endif %}
  {%- for old, new in first %}{{ '\n' * (2 if loop.first else 1) }}-
  {{ '“%s” → “%s”' % (old, new) if old and new else (('删除' if zh else 'removed ') if old else ('新增' if zh else 'added ')) ~ '“%s”' % (old or new) }}{% endfor %}
timeout: 60
