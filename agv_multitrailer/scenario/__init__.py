"""Scenario files: reading, validation and defaults. Nothing here imports numpy."""
