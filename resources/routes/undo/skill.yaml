name: undo
version: "1.0.0"
description: Take back the last change to files.
use_when: The user wants files that were just moved, renamed, trashed or created put back as they were.
parameters: {}
