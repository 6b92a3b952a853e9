name: download_file
version: 1.0.0
group: web
description: Download a file from a web address and keep it on this computer.
use_when: The user gives a link and wants the file itself saved.
not_when: Reading or summarizing a page, or saving text from the chat.
examples:
  - {text: "download https://example.com/files/manual.pdf", arguments: {}}
  - {text: "grab https://example.org/data.zip and put it on my desktop", arguments: {destination: desktop}}
  - {text: "download https://example.net/i/8841 as logo.png", arguments: {destination: logo.png}}
  - {text: "把 https://example.cn/a.xlsx 下载下来", arguments: {}}
  - {text: "下载 https://example.cn/setup.exe 放到桌面", arguments: {destination: 桌面}}
  - {text: "pls get me https://example.org/talk.mp3", arguments: {}}
  - {text: "curl https://example.net/b.tar.gz", arguments: {}}
  - 下载这个安装包 https://example.cn/setup.exe 放到桌面
parameters:
  type: object
  properties:
    url: {type: string, format: uri, description: The file's address}
    destination: {type: string, format: destination, description: A folder or a file name}
  required: [url]
returns:
  type: object
  properties:
    url: {type: string}
    files: {type: array, description: "The file, as {path, bytes}"}
  required: [url, files]
reply: >-
  {{ "已下载到" if context.language == "zh" else "Downloaded to" }} {{ files[0].path }}
  ({{ files[0].bytes | filesizeformat }})
permissions: {hosts: ["*"], file_changes: true}
