"""The executor of the live probe."""
