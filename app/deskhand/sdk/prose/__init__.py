"""Sentences, passages, and checks on what the model writes."""
