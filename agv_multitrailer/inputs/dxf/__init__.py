"""Reads the geometry of a DXF drawing. Messages leave naming the file to the caller."""
