"""What Deskhand keeps: chats, calls, settings and secrets."""
