"""For the few functions whose compiled form is written as LLVM's instructions."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from .backend import COMPILED

if COMPILED:
    from llvmlite import ir
    from numba import types

    from .numba_types import compiles


def as_instructions(function: Any, result: str, emit: Callable[..., Any]) -> None:
    """In compiled code, `emit(builder, *arguments)` takes its place. `result` is numba's type."""
    if not COMPILED:
        return

    def typer(*given: Any) -> Any:
        return getattr(types, result)(*map(types.unliteral, given))

    def lower(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        value = emit(builder, *arguments)
        return context.get_dummy_value() if result == "void" else value

    compiles(function, functools.wraps(function)(typer))(lower)


def as_words(builder: Any, pointer: Any) -> Any:
    return builder.bitcast(pointer, ir.IntType(64).as_pointer())
