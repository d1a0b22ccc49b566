"""The kinds of kernel: compiled into its callers, on its own, or only if a run uses it."""

from __future__ import annotations

import ctypes
import functools
import logging
import operator
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from .backend import COMPILED, WHY_PLAIN, how_to_compile
from .tables import C_TYPES, declared, is_group, structure

if COMPILED:
    from llvmlite.binding import add_symbol
    from numba.extending import register_jitable

    from .cache import machine_code
    from .numba_types import OPTIONS, call_through, numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

logger = logging.getLogger(__name__)
_entry_points: dict[Callable[..., Any], _EntryPoint] = {}
_kernels: set[Callable[..., Any]] = set()
_loading = threading.RLock()
_missed: list[str] = []  # features that compiled code called before they were loaded


def kernel(function: Function) -> Function:
    """Compiled into the kernels that call it. Python calls it as it is."""
    _kernels.add(function)
    return register_jitable(forceinline=True, **OPTIONS)(function) if COMPILED else function


def entry_point(function: Function) -> Function:
    """Compiled once, on its own, for Python and for kernels. It returns one number at most.

    Its callers hold only the call, so a large stage is not optimised again in each of them.
    """
    return _on_its_own(function, is_optional=False)


def feature(function: Function) -> Function:
    """An entry point that its callers do not bring along: `load` it for a run that uses it."""
    return _on_its_own(function, is_optional=True)


def _on_its_own(function: Function, is_optional: bool) -> Function:
    if not COMPILED:
        return function
    entry = _EntryPoint(function, is_optional)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        result = (entry.compiled or entry.load())(*arguments)
        if _missed:
            names, _missed[:] = sorted({*_missed}), []
            raise RuntimeError(f"kernels were called before they were loaded: {names}")
        return result

    symbol = f"{function.__module__}.{function.__name__}"
    add_symbol(symbol, ctypes.addressof(entry.address))
    call_through(symbol, call, entry.signature)
    _entry_points[call] = entry
    return cast(Function, call)


def load(*entry_points: Callable[..., Any]) -> None:
    """Compile these now, or read them from the disk; with none named, all that are imported."""
    if not COMPILED:
        return _announce_plain()
    for function in entry_points or _entry_points:
        _entry_points[function].load()


class _EntryPoint:
    def __init__(self, function: Callable[..., Any], is_optional: bool) -> None:
        self._function, self.is_optional, self.compiled = function, is_optional, cast(Any, None)
        self._stand_in = ctypes.CFUNCTYPE(None)(lambda: _missed.append(function.__name__))
        self.address = ctypes.c_void_p()
        self.unlink()

    def unlink(self) -> None:
        """Compiled callers then reach a stand-in, which makes the call an error and no crash."""
        self.address.value = ctypes.cast(self._stand_in, ctypes.c_void_p).value

    def signature(self) -> Any:
        *arguments, result = map(numba_type, declared(self._function).values())
        return result(*arguments)

    def load(self) -> Any:
        with _loading:
            if self.compiled is None:
                for callee in _entry_points_called(self._function):
                    if not callee.is_optional:
                        callee.load()
                self._code = machine_code(self._function, self.signature())
                *arguments, result = declared(self._function).values()
                prototype = ctypes.CFUNCTYPE(C_TYPES.get(result), *map(_c_type, arguments))
                self.address.value = self._code.address
                self.compiled = prototype(self._code.address)
        return self.compiled


def _entry_points_called(function: Callable[..., Any]) -> Iterator[_EntryPoint]:
    for callee in filter(callable, map(function.__globals__.get, function.__code__.co_names)):
        if callee in _entry_points:
            yield _entry_points[callee]
        elif callee in _kernels:
            yield from _entry_points_called(callee)


class _GroupArgument:
    """Passes a group as `c_void_p` would, which first tries a dozen other types."""

    from_param = operator.attrgetter("_as_parameter_")


def _c_type(kind: type) -> Any:
    if is_group(kind):
        return _GroupArgument
    return C_TYPES.get(kind) or ctypes.POINTER(structure(kind))


@functools.cache
def _announce_plain() -> None:
    logger.warning(
        "numba is not in use (%s), so the physics runs as plain Python, some hundred times "
        "slower; %s",
        WHY_PLAIN,
        how_to_compile(),
    )
