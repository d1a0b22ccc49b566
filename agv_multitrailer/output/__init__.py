"""Writes results, so that neither they nor anything else in their folder can be damaged."""
