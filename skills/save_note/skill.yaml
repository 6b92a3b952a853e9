name: save_note
version: 1.0.0
group: personal
description: Remember a fact or some text as a note, or correct a saved note.
use_when: The user tells you something to keep, note down or update for later.
not_when: A reminder at a time, saving a file, or recalling or deleting a note.
examples:
  - {text: remember that my locker code is 4417, arguments: {text: my locker code is 4417}}
  - {text: note down Priya is allergic to walnuts, arguments: {text: Priya is allergic to walnuts}}
  - text: update my parking note, the car is on level 5 now
    arguments: {text: the car is on level 5 now, replaces: parking}
  - {text: 记一下房东的电话是 5550123, arguments: {text: 房东的电话是 5550123}}
  - {text: add that to my notes, arguments: {}}
parameters:
  type: object
  properties:
    text: {type: string, format: text, description: What to remember}
    replaces: {type: string, maxLength: 200, description: Words of the old note that this corrects}
  required: [text]
returns:
  type: object
  properties:
    id: {type: integer}
    text: {type: string}
    replaced: {type: [string, "null"], description: The words of the note that was corrected}
  required: [id, text]
reply: |-
  {% set zh = context.language == "zh" -%}
  {{ "已记下：" if zh else "Noted: " }}{{ text | truncate(300) }}{% if replaced +%}

  {{ "原来是：" if zh else "It replaces: " }}{{ replaced | truncate(300) }}{% endif %}
permissions: {notes: true}
