"""One source for the hot loops: compiled where numba imports, plain Python where it does not.

Kernels work on tables of rows, as in `bodies[i].mass`. Under numba a table is a structured array.
Otherwise it is a list of small objects, which plain Python reads ten times faster.
"""

from __future__ import annotations

import copy
import functools
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from .sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])
Row = TypeVar("Row")

KERNEL_FOLDERS = ("world", "vehicle", "physics", "sensors", "control", "simulation")
Index = int  # of a row. Stored without a sign, so that compiled code need not test for one
FIELD_TYPES = {"float": float, "int": int, "bool": bool, "Index": int}
# No fused or reordered arithmetic: results then match plain Python's, and other processors'.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "fastmath": {"nsz"}}

logger = logging.getLogger(__name__)


def _import_numba() -> tuple[Any, str]:
    if os.environ.get("AGV_NO_NUMBA"):
        return None, "AGV_NO_NUMBA is set"
    try:
        import numba
        import numba.extending
    except Exception as error:  # beside the wrong coverage or numpy it raises all sorts
        return None, f"{type(error).__name__}: {error}"
    return (None, "NUMBA_DISABLE_JIT is set") if numba.config.DISABLE_JIT else (numba, "")


_numba, _why_plain = _import_numba()
COMPILED = _numba is not None


@functools.cache
def _cache_folder() -> Path:
    """Named after all kernel sources, since numba misses a change in a called kernel's file."""
    digest = source_digest("kernels.py", *KERNEL_FOLDERS)
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home, "agv_multitrailer", digest[:16])


@functools.cache
def _can_cache() -> bool:
    try:
        _cache_folder().mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(_cache_folder(), os.W_OK)


def kernel(function: Function) -> Function:
    """Mark a function for compiling into the entry points that call it; Python calls it as it is.

    It must not allocate: reference counting is switched off.
    """
    return (
        _numba.extending.register_jitable(forceinline=True, **OPTIONS)(function)
        if COMPILED
        else function
    )


def rare_kernel(function: Function) -> Function:
    """A kernel that most steps skip. It stays a call, which keeps the usual step's code small."""
    return _numba.extending.register_jitable(**OPTIONS)(function) if COMPILED else function


@functools.cache
def _compiler() -> Any:
    base: Any = _numba.core.compiler.Compiler

    class Compiler(base):
        """Loops here run over a few rows, for which vector code is slower to build and to run."""

        def compile_extra(self, function: Any) -> Any:
            previous, _numba.config.LOOP_VECTORIZE = _numba.config.LOOP_VECTORIZE, False
            try:
                return super().compile_extra(function)
            finally:
                _numba.config.LOOP_VECTORIZE = previous

    return Compiler


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. Its machine code is kept on disk."""
    if not COMPILED:
        return function
    previous, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, str(_cache_folder())
    try:
        return _numba.njit(
            function,
            cache=_can_cache(),
            nogil=True,
            no_cfunc_wrapper=True,
            pipeline_class=_compiler(),
            **OPTIONS,
        )
    finally:
        _numba.config.CACHE_DIR = previous


@functools.cache
def announce(entry: Any) -> None:
    """Say once why this kernel is about to be slow, if it is."""
    if not COMPILED:
        logger.warning(
            "numba is not in use (%s), so the physics runs as plain Python, some hundred "
            "times slower; `pip install numba` adds it",
            _why_plain,
        )
    elif not any(Path(entry.stats.cache_path or "").glob(f"*.{entry.__name__}-*.nbc")):
        logger.warning("compiling the kernels, which takes about a minute on a first run")


@functools.cache
def _fields(row_type: type) -> dict[str, type]:
    return {name: FIELD_TYPES[kind] for name, kind in row_type.__annotations__.items()}


@functools.cache
def _storage(row_type: type) -> Any:
    if COMPILED:
        kinds = {**FIELD_TYPES, "Index": np.uint32}
        fields = [(name, kinds[kind]) for name, kind in row_type.__annotations__.items()]
        return np.dtype((np.record, np.dtype(fields, align=True)))
    return type(row_type.__name__, (), {"__slots__": tuple(_fields(row_type))})


def table(row_type: type[Row], rows: Iterable[Mapping[str, Any]] = ({},)) -> Sequence[Row]:
    """Rows with the annotated fields of `row_type`, zero where not given; by default one row."""
    fields, storage, given = _fields(cast(type, row_type)), _storage(cast(type, row_type)), [*rows]
    result: Any = np.zeros(len(given), storage) if COMPILED else [storage() for _ in given]
    for name in fields.keys() & set().union(*given) if COMPILED else fields:
        assign(result, name, [fields[name](row.get(name, 0)) for row in given])
    return result


def table_of(row_type: type[Row], values: Any) -> Sequence[Row]:
    """From a matrix with a column for each field; for long tables."""
    storage = _storage(cast(type, row_type))
    result: Any = np.zeros(len(values), storage) if COMPILED else [storage() for _ in values]
    for (name, kind), column_ in zip(_fields(cast(type, row_type)).items(), values.T, strict=True):
        assign(result, name, column_.astype(kind))
    return result


def remembered(*tables: Any) -> Callable[[], None]:
    """A function that puts the tables back as they are now."""
    if COMPILED:
        views = [rows.view(np.uint8, np.ndarray) for rows in tables]
        saved = [(view, view.copy()) for view in views]
    else:
        saved = [(row, copy.copy(row)) for rows in tables for row in rows]

    def restore() -> None:
        for now, then in saved:
            if COMPILED:
                now[:] = then
            else:
                for name in now.__slots__:
                    setattr(now, name, getattr(then, name))

    return restore


def assign(rows: Any, name: str, values: Any) -> None:
    """Set one field in every row."""
    if COMPILED:
        rows[name] = values
    else:
        for row, value in zip(rows, np.asarray(values).tolist(), strict=True):
            setattr(row, name, value)


def column(rows: Any, name: str) -> list[Any]:
    """One field of every row."""
    return rows[name].tolist() if COMPILED else [getattr(row, name) for row in rows]


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def fields_of(rows: Any) -> dict[str, Any]:
    """The first row's fields at once; numpy is slow to hand out single ones."""
    if COMPILED:
        return dict(zip(rows.dtype.names, rows.item(0), strict=True))
    return {name: getattr(rows[0], name) for name in rows[0].__slots__}
