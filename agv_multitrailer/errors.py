"""Errors that the user can cure."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A scenario, an argument or an output folder cannot be used; the message says why."""


@contextmanager
def error_prefix(source: object) -> Iterator[None]:
    """Put the file or key at fault before the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
