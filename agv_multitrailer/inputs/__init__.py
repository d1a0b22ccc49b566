"""Reads what users write: YAML, CSV tables and checked values. Nothing here imports numpy."""
