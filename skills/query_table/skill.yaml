name: query_table
version: 1.0.0
group: data
description: Count, sum, average, filter, rank or group the rows of a CSV file or spreadsheet, exactly.
use_when: The user asks a question whose answer is computed from the rows of a table file.
not_when: Drawing a chart, taking tables out of a PDF, or arithmetic on numbers in the message.
examples:
  - {text: "how many rows?", attachments: [csv]}
  - {text: what did I spend on groceries in total, attachments: [xlsx]}
  - {text: top 3 customers by revenue, attachments: [csv]}
  - {text: average price per month, attachments: [xlsx]}
  - {text: 每个部门的平均工资是多少, attachments: [xlsx]}
  - {text: 金额大于500的订单有几条, attachments: [csv]}
accepts: [csv, tsv, txt, xlsx, xlsm, xlsb, xls, ods]
parameters:
  type: object
  properties:
    path: {type: string, format: file}
    question: {type: string, format: request}
    sql:
      type: string
      maxLength: 20000
      x-manual: true
      description: One SELECT. The table is called data; the names of the file and of its sheets work too.
    meaning: {type: string, maxLength: 2000, x-manual: true, description: What a word of the question stands for}
    sheet: {type: string, x-manual: true}
    decimal: {enum: [point, comma], x-manual: true, description: "For numbers such as 1.234, which read both ways"}
    date_order: {enum: [day first, month first], x-manual: true, description: "For dates such as 01/02/2024"}
  required: [path]
returns:
  type: object
  properties:
    title: {type: string, description: What was worked out}
    columns: {type: array, items: {type: string}}
    rows: {type: array, items: {type: array}}
    row_count: {type: integer, description: "Of the whole result; rows holds up to 300,000 cells"}
    query: {type: string}
    answer: {type: string}
    notes: {type: array, items: {type: string}, description: What was left out or assumed in reading the file}
  required: [columns, rows, row_count, query, answer, notes]
reply: "{{ answer }}{% for note in notes %}\n\n{{ note }}{% endfor %}"
context: [language, now, timezone]
timeout: 120
memory_mb: 4096
permissions: {generate: true}
