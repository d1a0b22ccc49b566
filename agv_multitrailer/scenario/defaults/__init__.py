"""The defaults that follow from other keys."""
