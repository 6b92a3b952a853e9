name: get_weather
version: 1.0.0
group: web
description: Get the weather now and the forecast for a place. Remembers the home city.
use_when: The user asks about weather, temperature, rain, snow or wind, or what to wear or bring for it.
not_when: Converting temperatures, the time or date, or the climate in general.
examples:
  - {text: weather in Lisbon, arguments: {city: Lisbon}}
  - {text: "do I need an umbrella tomorrow?", arguments: {day: tomorrow}}
  - {text: "what's the weather like?", arguments: {}}
  - {text: "how cold will Portland, Maine be on Friday", arguments: {city: "Portland, Maine", day: Friday}}
  - {text: 杭州明天下雨吗, arguments: {city: 杭州, day: 明天}}
  - {text: 今天外面冷不冷, arguments: {day: 今天}}
  - {text: 帮我看看哈尔滨的天气, arguments: {city: 哈尔滨}}
  - {text: 那西安呢, arguments: {city: 西安}}
parameters:
  type: object
  properties:
    city: {type: string, maxLength: 100, description: "The place, if the user names one"}
    day: {type: string, maxLength: 100, description: "The day, as the user said it"}
    home_city: {x-manual: true, type: string, maxLength: 100, description: The city to remember as home}
    units: {x-manual: true, type: string, enum: [metric, imperial], description: By default those of the place}
returns:
  type: object
  properties:
    place: {type: string}
    now: {type: object, description: "conditions, temperature, feels_like, humidity and wind"}
    days: {type: array, description: "The days asked about: date, conditions, low, high, rain_chance and wind"}
    units: {type: object}
    remembered: {type: boolean}
    title: {type: string}
    columns: {type: array}
    rows: {type: array}
  required: [place, now, days, units]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% set t = units.temperature -%}
  **{{ place }}**{{ "现在：" if zh else " now: " }}{{ now.conditions }}, {{ now.temperature }}{{ t }}, {{ "风速" if zh else "wind" }} {{ now.wind }} {{ units.wind }}

  {% for day in days %}- {{ day.date }}: {{ day.conditions }}, {{ day.low }}{{ " 至 " if zh else " to " }}{{ day.high }}{{ t }}, {{ "最大风速" if zh else "wind up to" }} {{ day.wind }} {{ units.wind }}
  {%- if day.rain_chance is number %}, {{ "降水概率" if zh else "chance of rain" }} {{ day.rain_chance }}%{% endif +%}
  {% endfor %}

  {% if remembered %}{{ "已记为常住城市。" if zh else "Saved as your home city. " }}{% endif %}
  {{ "数据：Open-Meteo" if zh else "Data: Open-Meteo" }}
explain: true
context: [home_city, language, weather_url]
permissions: {hosts: ["*"]}
