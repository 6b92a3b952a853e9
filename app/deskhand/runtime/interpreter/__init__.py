"""The executor of every workflow. It runs in the sandbox, so an expression is bounded like any skill."""
