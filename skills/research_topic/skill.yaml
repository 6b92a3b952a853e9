name: research_topic
version: 1.0.0
group: workflow
description: Research a topic on the web, reading several pages, and write a brief with its sources.
use_when: The user wants a subject looked into, investigated or briefed from several sources.
not_when: A quick search or a list of links, one given page, or a question about the user's own documents.
examples:
  - {text: research heat pumps for old houses, arguments: {topic: heat pumps for old houses}}
  - {text: write me a brief on tidal power from 6 sources, arguments: {topic: tidal power, sources: 6}}
  - {text: look into why sea otters matter and cite what you find, arguments: {topic: why sea otters matter}}
  - {text: 帮我调研一下社区养老模式, arguments: {topic: 社区养老模式}}
  - 多查几个来源，写一份关于城市骑行的简报
parameters:
  type: object
  properties:
    topic: {type: string, minLength: 1, maxLength: 400, description: What to research}
    sources: {type: integer, minimum: 1, maximum: 10, default: 4, description: How many pages to read}
  required: [topic]
context: [language]
steps:
  - id: found
    skill: search_web
    with: {query: "{{ args.topic }}", top_k: "{{ args.sources }}"}
  - id: pages
    skill: fetch_webpage
    for_each: found.results
    with: {url: "{{ item.url }}"}
    optional: true
  # Each page is summarized alone, so that every finding is tied to the page that it came from.
  - id: findings
    skill: summarize_text
    for_each: pages
    when: item and item.text.strip()
    with: {text: "{{ item.text }}", sentences: 2}
  - id: overview
    skill: summarize_text
    when: findings | select | list | length > 1
    with: {text: "{{ findings | select | map(attribute='text') | join('\n\n') }}", sentences: 2}
output:
  text: |-
    {% set zh = context.language == "zh" %}
    {% if not found.results %}
    {{ "没有搜到结果：" if zh else "The search found nothing for: " }}{{ args.topic }}
    {% elif not findings | select | list %}
    {{ "搜到的网页都无法读取，所以没有简报。" if zh else "None of the pages could be read, so there is no brief." }}
    {% elif overview %}
    {{ overview.text }}
    {% endif %}

    {% for finding in findings %}
    {% if finding %}
    - {{ finding.text }} [{{ loop.index }}]
    {% endif %}
    {% endfor %}

    {% if found.results %}
    **{{ "来源" if zh else "Sources" }}**

    {% endif %}
    {% for result in found.results %}
    {{ loop.index }}. {{ result.title }}: {{ result.url }}{{ "" if findings[loop.index0] else " （无法读取）" if zh else " (could not be read)" }}
    {% endfor %}
  results: "{{ found.results }}"
  pages_read: "{{ findings | select | list | length }}"
  provider: "{{ found.provider }}"
returns:
  type: object
  properties:
    text: {type: string}
    results: {type: array, description: "The sources, each {title, url, snippet}"}
    pages_read: {type: integer}
    provider: {type: string, description: Who was asked}
  required: [text, results, pages_read, provider]
reply: |-
  {{ text | trim }}
  {% if provider == "ddgs" %}

  {{ "主题已发送给多家公共搜索引擎。" if context.language == "zh" else "The topic was sent to several public search engines." }}
  {% endif %}
