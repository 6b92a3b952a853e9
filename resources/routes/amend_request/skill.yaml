name: amend_request
version: 1.0.0
description: Do the last request again with one detail changed.
use_when: The message is a fragment that gives only a new place, time, amount, unit or subject.
parameters: {}
examples:
  - and in Lisbon?
  - 那杭州呢
  - what about the day after
  - and for 340?
  - 换成英镑呢
  - how about Nairobi
  - same for March
  - 后天呢？
  - and in ounces
  - now with 12 instead
  - what about groceries?
  - 那如果是25呢
  - and Oslo
  - do the same for the north region
  - 再看看成都的
  - what about on Sunday?
  - and at 9 percent?
  - 二月份的呢
  - ok and Toronto?
  - no, I meant Portland in Maine
  - 不对，我说的是苏州
  - same thing but 80
  - and last year?
  - 那周末呢
  - how about in metres
  - again, for next week
  - 用公斤呢
  - and tomorrow?
  - what about Seoul then
  - 同样的，换成东区
  - and over in Denver?
  - try 1500
  - and for rent?
  - 那伦敦那边呢？
  - how about 7 of them
  - what if it's 45
  - and in yards?
  - 改成三百再来一次
  - and what about Madrid?
  - same again with Friday
