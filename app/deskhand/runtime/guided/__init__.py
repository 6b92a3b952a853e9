"""Runs Agent Skills, which have instructions and no entry point."""
