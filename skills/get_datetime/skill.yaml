name: get_datetime
version: 1.0.0
group: utility
description: Tell the time or date here or in any city or time zone, and count days to or between dates.
use_when: The user asks the time, date, weekday or time zone, what date lies some days ahead or back, or how long until a date.
not_when: Setting a reminder, timer or alarm; the weather; or when some event took place.
examples:
  - {text: what time is it, arguments: {}}
  - {text: "What's the time in Lisbon right now?", arguments: {place: Lisbon}}
  - {text: how many days until March 14, arguments: {date: March 14}}
  - {text: what is 4pm Berlin time in Chicago, arguments: {date: 4pm, from_place: Berlin, place: Chicago}}
  - {text: days between 2 May and 19 August, arguments: {date: 2 May, end_date: 19 August}}
  - {text: 悉尼现在几点, arguments: {place: 悉尼}}
  - {text: 下周五是几号, arguments: {date: 下周五}}
  - {text: what date is 45 days from now, arguments: {date: 45 days from now}}
  - {text: current time in the America/Bogota zone, arguments: {place: America/Bogota}}
parameters:
  type: object
  properties:
    date: {type: string, maxLength: 200, description: A date or time other than now}
    end_date: {type: string, maxLength: 200, description: The second of two dates}
    from_place: {type: string, maxLength: 100, description: The first of two places}
    place: {type: string, maxLength: 100, description: "A city, country or time zone"}
returns:
  type: object
  properties:
    answer: {type: string}
    datetime: {type: string, description: "ISO 8601: a date, or a time with its offset"}
    weekday: {type: string}
    timezone: {type: string}
    days: {type: integer, description: "From today to the date, or from the date to the end date"}
  required: [answer, datetime, weekday, timezone, days]
reply: "{{ answer }}"
context: [now, timezone, language]
timeout: 15
