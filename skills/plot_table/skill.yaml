name: plot_table
version: 1.0.0
group: data
description: Draw a bar, line, pie or scatter chart from a CSV file or spreadsheet.
use_when: The user wants a chart, graph or plot of the data in a table.
not_when: The answer is a number or a list; pictures that are not charts; QR codes.
examples:
  - {text: chart this, attachments: [csv]}
  - {text: pie chart of spending by category, attachments: [xlsx]}
  - {text: plot height against weight as a scatter, attachments: [csv]}
  - {text: 画一个每月销售额的折线图, attachments: [xlsx]}
  - {text: 用柱状图对比各地区的销量, attachments: [csv]}
  - {text: graph the revenue over time, attachments: [csv]}
accepts: [csv, tsv, txt, xlsx, xlsm, xlsb, xls, ods]
parameters:
  type: object
  properties:
    path: {type: string, format: file}
    question: {type: string, format: request}
    kind: {enum: [bar, line, pie, scatter, histogram], x-manual: true}
    x: {type: string, x-manual: true, description: The column of labels or dates}
    y: {type: string, x-manual: true, description: The column of numbers}
    meaning: {type: string, maxLength: 2000, x-manual: true, description: What a word of the question stands for}
    sheet: {type: string, x-manual: true}
    decimal: {enum: [point, comma], x-manual: true, description: "For numbers such as 1.234, which read both ways"}
    date_order: {enum: [day first, month first], x-manual: true, description: "For dates such as 01/02/2024"}
  required: [path]
returns:
  type: object
  properties:
    title: {type: string}
    kind: {type: string}
    files: {type: array, items: {type: object, required: [path]}}
    query: {type: string}
    points: {type: array, items: {type: array}, description: "What was drawn, up to 1,000 points"}
    notes: {type: array, items: {type: string}}
  required: [title, kind, files, query, points, notes]
reply: "**{{ title }}**{% for note in notes %}\n\n{{ note }}{% endfor %}"
context: [language, now, timezone]
timeout: 120
memory_mb: 4096
permissions: {generate: true, file_changes: true}
