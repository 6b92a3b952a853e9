"""The executor that renders the `reply` of a skill that is not built in."""
