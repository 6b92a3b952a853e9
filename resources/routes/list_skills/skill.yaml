name: list_skills
version: "1.0.0"
description: List what the assistant can do.
use_when: The user asks which skills, tools or features there are.
parameters: {}
