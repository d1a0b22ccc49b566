"""Turns launch arguments into nodes, for the launch files and `agv-multitrailer demo`."""
