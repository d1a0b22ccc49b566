"""Readers of the files of route graphs."""
