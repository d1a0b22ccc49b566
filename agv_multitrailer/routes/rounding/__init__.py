"""Rounds a route's corners."""
