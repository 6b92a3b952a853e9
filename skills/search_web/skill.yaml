name: search_web
version: 1.0.0
group: web
description: Search the web, and list titles, links and snippets.
use_when: The user wants to look something up online, or asks for news or other current information.
not_when: Reading a given link, the weather, the user's own files or notes, or a researched brief.
examples:
  - {text: search the web for standing desk reviews, arguments: {query: standing desk reviews}}
  - {text: "any news on the rail strike this week?", arguments: {query: rail strike, time_range: week}}
  - {text: top 3 results for sourdough starter recipe, arguments: {query: sourdough starter recipe, top_k: 3}}
  - {text: look up who won the Tour de France, arguments: {query: who won the Tour de France}}
  - {text: 上网搜一下新能源车补贴政策, arguments: {query: 新能源车补贴政策}}
  - {text: 查查今天有什么科技新闻, arguments: {query: 科技新闻, time_range: day}}
  - {text: find me a cheap hotel in Porto online, arguments: {query: cheap hotel in Porto}}
parameters:
  type: object
  properties:
    query: {type: string, minLength: 1, maxLength: 400, description: What to search for}
    top_k: {type: integer, minimum: 1, maximum: 20, default: 5, description: How many results}
    time_range: {type: string, enum: [day, week, month, year], description: Only results this recent}
  required: [query]
returns:
  type: object
  properties:
    query_text: {type: string}
    provider: {type: string, enum: [searxng, brave, ddgs]}
    results: {type: array, description: "Each is {title, url, snippet}"}
  required: [query_text, provider, results]
reply: |-
  {% set zh = context.language == "zh" -%}
  {% for result in results %}{{ loop.index }}. **{{ result.title }}** {{ result.url }}
  {% else %}{{ "没有搜到结果：" if zh else "No results for: " }}{{ query_text }}
  {% endfor %}{% if provider == "ddgs" %}
  {{ "搜索词已发送给多家公共搜索引擎。" if zh else "The query was sent to several public search engines." }}{% endif %}
timeout: 45
context: [search_url, offline]
permissions:
  hosts: ["*"]
  secrets: {BRAVE_API_KEY: api.search.brave.com}
  network: direct
