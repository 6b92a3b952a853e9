"""What the screens are made of: controls, text, dialogs, colours, translations and background work."""
