"""Keeps each entry point's machine code on disk, and never loads a damaged copy."""

from __future__ import annotations

import functools
import gc
import hashlib
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import set_option

from ..interrupts import run_interruptibly
from ..sources import source_digest
from .backend import LANES
from .numba_types import OPTIONS
from .object_code import ObjectCode, link, object_code_of, processor

# numba itself misses a change in the file of a kernel that is called.
SOURCES = (
    "kernels",
    "world",
    "vehicle",
    "physics",
    "sensors",
    "control",
    "simulation",
    "gym/batch",
)

logger = logging.getLogger(__name__)


def machine_code(function: Callable[..., Any], signature: Any) -> Any:
    """What has the `address` of the function's C callback; from the disk if it is there."""
    file = _file_of(function)
    if code := _read(file):
        return link(code)
    _announce()
    return run_interruptibly(lambda: _through_cache(function, signature, file))


def _through_cache(function: Callable[..., Any], signature: Any, file: Path) -> Any:
    from filelock import FileLock  # slow to import

    try:
        with FileLock(f"{file}.lock"):  # a second process waits, and then loads it
            if code := _read(file):
                return link(code)
            callback = _compile(function, signature)
            if code := object_code_of(callback):
                _write(file, code)
            return callback
    except OSError:  # a home that is full or read-only
        return _compile(function, signature)


def _compile(function: Callable[..., Any], signature: Any) -> Any:
    config = numba.config
    previous, was_collecting = config.LOOP_VECTORIZE, gc.isenabled()
    gc.disable()  # it takes a tenth of the time, and finds little
    # Loops here run over a few rows, for which vector code is slower to build and to run.
    config.LOOP_VECTORIZE = False
    _keep_loops_rolled()
    try:
        return numba.cfunc(signature, **OPTIONS)(function)
    finally:
        config.LOOP_VECTORIZE = previous
        if was_collecting:
            gc.enable()


@functools.cache
def _keep_loops_rolled() -> None:
    """Copies of a loop's body only crowd the processor's caches. LLVM has no way to undo this."""
    set_option("agv_multitrailer", "-unroll-runtime=false")


def _file_of(function: Callable[..., Any]) -> Path:
    """Its name holds all that the machine code depends on."""
    file = function.__code__.co_filename
    stamp = f"{file} {os.path.getmtime(file)} {sys.version} {numba.__version__} {LANES}"
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    digest = hashlib.sha256(os.fsencode(f"{stamp} {processor()}")).hexdigest()
    name = f"{function.__name__}-{digest[:12]}.kernel"
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home, "agv_multitrailer", _version(), name)


@functools.cache
def _version() -> str:
    return source_digest(*SOURCES)[:16]


def _write(file: Path, code: ObjectCode) -> None:
    content = code.symbol.encode() + b"\n" + code.data
    with suppress(OSError):  # a full disk
        file.write_bytes(_checksum(content) + b"\n" + content)


def _read(file: Path) -> ObjectCode | None:
    """None for one that is missing, damaged, or just being written."""
    try:
        checksum, _, content = file.read_bytes().partition(b"\n")
    except OSError:
        return None
    symbol, _, data = content.partition(b"\n")
    return ObjectCode(symbol.decode(), data) if checksum == _checksum(content) else None


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


@functools.cache
def _announce() -> None:
    logger.warning("compiling the kernels, which takes about half a minute on a first run")
