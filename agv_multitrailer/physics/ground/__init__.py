"""How the floor acts on each wheel."""
