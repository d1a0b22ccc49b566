"""Finds the curve that a noisy log or a staircase of grid cells stands for."""
