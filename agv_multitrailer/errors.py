"""Errors that the user can cure."""


class InputError(ValueError):
    """A scenario, an argument or an output folder cannot be used; the message says why."""
