"""Moves a draft of a line until the whole train clears."""
