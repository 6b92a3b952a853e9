"""The Settings dialog, a module for each page."""
