"""Errors and warnings that involve several keys."""
