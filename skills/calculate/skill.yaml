name: calculate
version: 1.0.0
group: utility
description: Work out arithmetic, percentages, powers and roots exactly.
use_when: The user gives numbers and wants a sum, product, share, tip, discount, average or other result.
not_when: Converting units or currencies, counting days, or totals over a file or table.
examples:
  - {text: what is 12.5% of 880, arguments: {expression: 12.5% of 880}}
  - {text: what do I get if I multiply 38 by 41, arguments: {expression: multiply 38 by 41}}
  - {text: Split a 96 dollar bill between 4 people, arguments: {expression: 96 / 4}}
  - {text: "square root of 1764, please", arguments: {expression: square root of 1764}}
  - {text: 三百二十乘以1.5等于多少, arguments: {expression: 三百二十乘以1.5}}
  - {text: "I earn 4200 a month, how much is that over 12 months", arguments: {expression: 4200 * 12}}
  - {text: 一共 780 块，6 个人分，每人多少, arguments: {expression: 780 / 6}}
  - {text: 帮我算一下 260 的百分之十五, arguments: {expression: 260 的百分之十五}}
  - {text: (18 + 7) * 3, arguments: {expression: (18 + 7) * 3}}
parameters:
  type: object
  properties:
    expression: {type: string, minLength: 1, maxLength: 2000, description: "The calculation, in symbols or words"}
  required: [expression]
returns:
  type: object
  properties:
    expression: {type: string, description: The calculation as it was understood}
    result: {type: string, description: A decimal number}
    exact: {type: boolean}
  required: [expression, result, exact]
reply: "`{{ expression }}` {{ '=' if exact else '≈' }} **{{ result }}**"
timeout: 10
