name: search_notes
version: 1.0.0
group: personal
description: Recall, list or delete the notes that the user saved.
use_when: The user asks for something that they told you to remember, or wants a note forgotten.
not_when: Saving a note, reminders, or searching files or the web.
examples:
  - {text: "what's my locker code?", arguments: {action: find, query: locker code}}
  - {text: show all my notes, arguments: {action: find}}
  - {text: delete the note about the boiler, arguments: {action: delete, query: boiler}}
  - {text: 我之前记的房东电话是多少, arguments: {action: find, query: 房东电话}}
  - {text: 把停车位那条笔记删掉, arguments: {action: delete, query: 停车位}}
  - {text: list my latest notes, arguments: {action: find}}
parameters:
  type: object
  properties:
    action: {type: string, enum: [find, delete], default: find}
    query: {type: string, maxLength: 400, description: What the note is about}
returns:
  type: object
  properties:
    action: {type: string}
    count: {type: integer}
    notes: {type: array, description: "Each is {id, text, created}, best first"}
    text: {type: string}
  required: [action, count, notes]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% if not notes %}{{ "没有找到相关笔记。" if zh else "No note matches." }}
  {% elif action == "delete" %}{{ "已删除：" if zh else "Deleted:" }}
  {% else %}{{ "你的笔记：" if zh else "From your notes:" }}
  {% endif %}
  {% for note in notes[:10] %}- {{ note.text | truncate(300) | indent(2) }}
  {% endfor %}{% if count > 10 %}- … (+{{ count - 10 }}){% endif %}
permissions: {notes: true}
