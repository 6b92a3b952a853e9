"""The chats and the conversation."""
