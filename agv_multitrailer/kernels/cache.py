"""Keeps each entry point's machine code on disk, and never loads a damaged copy."""

from __future__ import annotations

import functools
import gc
import hashlib
import logging
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock

from ..interrupts import run_interruptibly
from ..sources import source_digest
from .numba_types import OPTIONS

# numba itself misses a change in the file of a kernel that is called.
SOURCES: tuple[str, ...] = (
    "kernels",
    "world",
    "vehicle",
    "physics",
    "sensors",
    "control",
    "simulation",
)
SOURCES += ("gym/batch",)

logger = logging.getLogger(__name__)


def machine_code(function: Callable[..., Any], signature: Any) -> Any:
    """numba's C callback for the function, from the disk if it is there."""
    folder = _folder_of(function)
    if not _is_whole(folder):
        _announce()
        return run_interruptibly(lambda: _through_cache(function, signature, folder))
    return _through_cache(function, signature, folder)


def _through_cache(function: Callable[..., Any], signature: Any, folder: Path) -> Any:
    try:
        with FileLock(f"{folder}.lock"):  # a second process waits, and then loads it
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(exist_ok=True)
            code = _compile(function, signature, folder)
            if not code.cache_hits:
                (folder / "checksum").write_bytes(_checksum(folder))
            return code
    except OSError:  # a home that is full or read-only
        return _compile(function, signature, None)


def _compile(function: Callable[..., Any], signature: Any, folder: Path | None) -> Any:
    config = numba.config
    previous, was_collecting = (config.CACHE_DIR, config.LOOP_VECTORIZE), gc.isenabled()
    gc.disable()  # it takes a tenth of the time, and finds little
    # Loops here run over a few rows, for which vector code is slower to build and to run.
    config.CACHE_DIR, config.LOOP_VECTORIZE = str(folder), False
    try:
        return numba.cfunc(signature, cache=folder is not None, **OPTIONS)(function)
    finally:
        config.CACHE_DIR, config.LOOP_VECTORIZE = previous
        if was_collecting:
            gc.enable()


def _folder_of(function: Callable[..., Any]) -> Path:
    """Its name holds all that would make numba compile again."""
    file = function.__code__.co_filename
    stamp = f"{file} {os.path.getmtime(file)} {sys.version} {numba.__version__}"
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = f"{function.__name__}-{hashlib.sha256(os.fsencode(stamp)).hexdigest()[:12]}"
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home, "agv_multitrailer", _version(), name)


@functools.cache
def _version() -> str:
    return source_digest(*SOURCES)[:16]


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.glob("*/*"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / "checksum").read_bytes() == _checksum(folder)
    except OSError:
        return False


@functools.cache
def _announce() -> None:
    logger.warning("compiling the kernels, which takes about half a minute on a first run")
