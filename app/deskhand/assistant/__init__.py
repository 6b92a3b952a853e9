"""One turn of a conversation, for any front end."""
