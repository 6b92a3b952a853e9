"""Confinement of skill processes: a policy as data, and one module for each system."""
