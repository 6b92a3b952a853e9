name: fetch_webpage
version: 1.0.0
group: web
description: Open a web address and get the page's title and article text. A link to a PDF is read as a document.
use_when: The user gives a link and wants to read or see what is on that page.
not_when: Summarizing or translating the page, searching without a link, saving a file to disk, or calling an API.
examples:
  - {text: "read https://example.com/blog/launch", arguments: {}}
  - {text: "what does this page say? https://example.org/news/42", arguments: {}}
  - {text: "打开 https://example.cn/a/1.html 看看正文", arguments: {}}
  - get me the text of the article at www.example.net/story
  - 把 https://example.com/notice 这个网页的内容抓下来
parameters:
  type: object
  properties:
    url: {type: string, format: uri, description: The page's address}
  required: [url]
returns:
  type: object
  properties:
    url: {type: string, description: The address after redirects}
    title: {type: string}
    text: {type: string}
    pages: {type: array, description: "For a document, each page as {number, text}"}
  required: [url, title, text]
reply: |-
  **{{ title or url }}**

  {{ text | truncate(600) }}
timeout: 60
max_timeout: 1800
memory_mb: 3072
permissions: {hosts: ["*"]}
