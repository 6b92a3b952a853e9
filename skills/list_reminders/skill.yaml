name: list_reminders
version: 1.0.0
group: personal
description: Show, cancel or snooze reminders, alarms and timers.
use_when: The user asks what reminders are set, or wants one cancelled or put off.
not_when: Setting a new reminder, or looking up notes.
examples:
  - {text: "what reminders do I have?", arguments: {action: show}}
  - {text: cancel the dentist reminder, arguments: {action: cancel, which: dentist}}
  - {text: snooze that for 15 minutes, arguments: {action: snooze, until: 15 minutes}}
  - {text: delete all my alarms, arguments: {action: cancel, which: all}}
  - {text: 我设了哪些提醒, arguments: {action: show}}
  - {text: 取消开会的提醒, arguments: {action: cancel, which: 开会}}
  - {text: "I took the pills, stop reminding me", arguments: {action: cancel, which: pills}}
  - {text: cancel the 7am alarm, arguments: {action: cancel, which: 7am}}
  - 取消明天开会的提醒
parameters:
  type: object
  properties:
    action: {type: string, enum: [show, cancel, snooze], default: show}
    which: {type: string, maxLength: 200, description: Words or the time of the reminder}
    until: {type: string, maxLength: 200, description: How long to snooze}
returns:
  type: object
  properties:
    action: {type: string}
    reminders: {type: array, description: "Each is {id, about, due, when, repeat}"}
  required: [action, reminders]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% if not reminders %}{{ "目前没有提醒。" if zh else "You have no reminders." }}
  {% elif action == "cancel" %}{{ "已取消：" if zh else "Cancelled:" }}
  {% elif action == "snooze" %}{{ "已推迟到：" if zh else "Snoozed until:" }}
  {% else %}{{ "你的提醒：" if zh else "Your reminders:" }}
  {% endif %}
  {% for reminder in reminders %}- **{{ reminder.when }}**: {{ reminder.about }}
  {% endfor %}
context: [language, now, timezone]
permissions: {reminders: true}
