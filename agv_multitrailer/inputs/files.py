"""A user's file: its text, and when it has changed. Messages leave naming it to the caller."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

MAX_FILE_BYTES = 8_000_000
# Tried in order, after a byte-order mark. palmos is almost cp1252 and takes any bytes, so bs4 never
# goes on to a declaration in the text, or to whichever detector is installed.
ENCODINGS = ("utf-8", "cp1252", "palmos")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it calls an empty file undecodable


@contextmanager
def opened(path: str | Path) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    with opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"it is larger than {limit // 10**6} MB, which is the limit")
    if data.isascii():
        return data.decode()
    from bs4 import UnicodeDammit  # slow to import

    return UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""


def file_version(path: str | Path) -> object:
    """Changes when the file does, for caches."""
    with opened(path) as file:
        status = os.fstat(file.fileno())
    return status.st_ino, status.st_mtime_ns, status.st_size
