"""Passages, the library, cited answers and summaries."""
