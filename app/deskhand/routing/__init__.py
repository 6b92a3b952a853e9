"""From the user's words to a skill and its arguments."""
