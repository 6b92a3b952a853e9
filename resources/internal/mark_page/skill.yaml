name: mark_page
version: 1.0.0
description: Draw a cited page with its passage marked. The host calls it; no request is routed to it.
parameters:
  properties:
    path: {type: string, format: file}
    page: {type: integer, minimum: 1}
    quote: {type: string}
  required: [path, page, quote]
timeout: 90
memory_mb: 3072
