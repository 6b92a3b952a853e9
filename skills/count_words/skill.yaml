name: count_words
version: 1.0.0
group: text
description: Count the words, characters, sentences and reading time of a text or document.
use_when: The user asks how long a text is, in words or characters, or how long it takes to read.
not_when: Counting the rows of a table, or the pages or size of a file.
examples:
  - {text: how many words is this essay, attachments: [docx]}
  - {text: count the characters in good morning everyone, arguments: {text: good morning everyone}}
  - {text: "word count: we ship on Friday", arguments: {text: we ship on Friday}}
  - {text: 春眠不觉晓 有几个字, arguments: {text: 春眠不觉晓}}
  - {text: 统计一下这篇文章的字数, attachments: [txt]}
  - {text: how long will this take to read, attachments: [pdf]}
parameters:
  type: object
  properties:
    text: {type: string, format: text, description: The text to count}
  required: [text]
returns:
  type: object
  properties:
    words: {type: integer, description: Each Chinese character counts as a word}
    chinese_characters: {type: integer}
    characters: {type: integer}
    characters_without_spaces: {type: integer}
    sentences: {type: integer}
    lines: {type: integer}
    reading_minutes: {type: number}
  required: [words, characters, characters_without_spaces, reading_minutes]
reply: >-
  {% set minutes = reading_minutes | round | int %}
  {%- if context.language == 'zh' %}共 **{{ words }}** 字，{{ characters }} 个字符（不计空格 {{ characters_without_spaces }} 个），{{ sentences }} 句，阅读{{ '约 %d 分钟' % minutes if minutes else '不到一分钟' }}。
  {%- else %}**{{ '{:,}'.format(words) }}** {{ 'word' if words == 1 else 'words' }}, {{ '{:,}'.format(characters) }} characters ({{ '{:,}'.format(characters_without_spaces) }} without spaces),
  {{ sentences }} {{ 'sentence' if sentences == 1 else 'sentences' }}; {{ 'about %d min' % minutes if minutes else 'under a minute' }} to read.{% endif %}
