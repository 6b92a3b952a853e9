"""Manifests, and where skills come from."""
