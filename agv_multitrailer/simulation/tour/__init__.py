"""Halts, loads, couplings and reverse legs: what happens between calls of the loop."""
