name: make_qr_code
version: 1.0.0
group: utility
description: Make a QR code picture for a link, some text or a Wi-Fi network.
use_when: The user wants a QR code that a phone can scan.
not_when: Reading a QR code from a picture, opening a link, or drawing a chart.
examples:
  - {text: "make a QR code for https://example.org/menu", arguments: {text: "https://example.org/menu"}}
  - {text: QR code that says Table 12, arguments: {text: Table 12}}
  - {text: "I need a qr for my wifi Attic, password plum4tree", arguments: {text: Attic, wifi_key: plum4tree}}
  - {text: 把 欢迎光临 做成二维码, arguments: {text: 欢迎光临}}
  - 给这个链接生成一个二维码
parameters:
  type: object
  properties:
    text: {type: string, minLength: 1, description: "The link, text or Wi-Fi name"}
    wifi_key: {type: string, maxLength: 64, description: The Wi-Fi password}
  required: [text]
returns:
  type: object
  properties:
    content: {type: string}
    files: {type: array, items: {type: object, required: [path]}}
  required: [content, files]
reply: "{{ '二维码已生成：' if context.language == 'zh' else 'Here is the QR code for ' }}{{ content | truncate(200) }}"
permissions: {file_changes: true}
