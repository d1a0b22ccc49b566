"""Scenarios, maps, routes and drawings that tests make for themselves."""
