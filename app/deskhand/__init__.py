"""Deskhand: a private desktop assistant."""
