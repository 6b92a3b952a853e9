name: set_reminder
version: 1.0.0
group: personal
description: Set a reminder, an alarm or a timer, once or repeating.
use_when: The user wants to be reminded, woken or alerted at a time or after a while.
not_when: Seeing, cancelling or snoozing reminders, keeping a fact, or asking the time.
examples:
  - {text: remind me to call the vet tomorrow at 3pm, arguments: {when: tomorrow at 3pm, text: call the vet}}
  - {text: set a timer for 12 minutes, arguments: {when: 12 minutes}}
  - text: every Monday at 9am remind me about the bins
    arguments: {when: every Monday at 9am, text: the bins}
  - {text: remind me to renew my passport, arguments: {text: renew my passport}}
  - {text: 半小时后提醒我关火, arguments: {when: 半小时后, text: 关火}}
  - {text: 每天早上七点叫我起床, arguments: {when: 每天早上七点, text: 起床}}
  - {text: 提醒我周五去取快递, arguments: {when: 周五, text: 去取快递}}
  - {text: "wake me up at 6:30", arguments: {when: "at 6:30"}}
parameters:
  type: object
  properties:
    when: {type: string, maxLength: 200, description: "The time, as the user said it"}
    text: {type: string, maxLength: 2000, description: What to be reminded of}
    repeat: {x-manual: true, type: string, enum: [hourly, daily, weekdays, weekly, monthly, yearly]}
  required: [when]
returns:
  type: object
  properties:
    id: {type: integer}
    about: {type: string}
    due: {type: string, description: ISO 8601}
    when: {type: string, description: "The time and how it repeats, in words"}
    repeat: {type: [string, "null"]}
  required: [id, about, due, when]
reply: |-
  {{ "已设置提醒：" if context.language == "zh" else "Reminder set for " }}**{{ when }}**: {{ about }}
context: [language, now, timezone]
permissions: {reminders: true}
