name: chat
version: "1.0.0"
description: Talk, explain, advise or write something new, with no tool.
use_when: Greetings, feelings, questions about the assistant, general knowledge, advice, how-to, jokes, creative writing and code.
parameters: {}
