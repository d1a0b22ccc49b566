"""The solver: a chain of rigid bodies on tyres that slip."""
