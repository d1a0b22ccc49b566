"""Teaches numba that a table, or a whole group of them, is one pointer.

As numpy arrays, each table would be seven arguments with a reference count. That takes several
times as long to compile, and to call from Python.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types

from .tables import C_TYPES, declared, dtype_of, entry_type, is_group

WORD = ir.IntType(64)
# No fused or reordered arithmetic: results then match plain Python's, and other processors'.
OPTIONS = {"error_model": "numpy", "fastmath": {"nsz"}}


class GroupType(types.Type):
    """Points at `Tables._as_parameter_`."""


class TableType(types.Type):
    """Points at one address and length in it."""

    def __init__(self, name: str, entry: Any) -> None:
        self.entry = entry
        super().__init__(name)


extending.register_model(GroupType)(extending.models.OpaqueModel)
extending.register_model(TableType)(extending.models.OpaqueModel)


@functools.cache
def numba_type(kind: Any) -> Any:
    """Of an annotation."""
    if kind is type(None):
        return types.void
    if entry := entry_type(kind):
        return TableType(f"{entry.__module__}.{entry.__name__}_table", numba_type(entry))
    if kind in C_TYPES or not is_group(kind):
        return numba.from_dtype(dtype_of(kind))
    group = GroupType(f"{kind.__module__}.{kind.__name__}")
    for position, (name, member) in enumerate(declared(kind).items()):
        _add_member(group, name, 2 * position, numba_type(member))
    return group


def _add_member(group: Any, name: str, word: int, member: Any) -> None:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if isinstance(member, TableType):
            return builder.bitcast(_word_at(builder, arguments[0], word), arguments[0].type)
        return builder.inttoptr(_read(builder, arguments[0], word), context.get_value_type(member))

    find = extending.intrinsic(lambda _context, owner: (member(owner), emit))

    get = lambda owner: find(owner)  # noqa: E731 - numba refuses annotations here

    get.__qualname__ = f"get_{name}"  # cached code must not share a symbol with another member's
    extending.overload_attribute(group, name, jit_options={"forceinline": True})(lambda owner: get)


def _word_at(builder: Any, pointer: Any, word: int) -> Any:
    return builder.gep(builder.bitcast(pointer, WORD.as_pointer()), [WORD(word)], inbounds=True)


def _read(builder: Any, pointer: Any, word: int) -> Any:
    """Marked as constant, so that no store to a row makes the code read it again."""
    value = builder.load(_word_at(builder, pointer, word))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _entry_at(context: Any, builder: Any, table: Any, arguments: Any) -> Any:
    """Unchecked, and no index counts from the end."""
    pointer = context.get_data_type(table.entry).as_pointer()
    first = builder.inttoptr(_read(builder, arguments[0], 0), pointer)
    return builder.gep(first, [arguments[1]], inbounds=True)


def _type_for_tables(operation: Any, signature: Callable[..., Any]) -> None:
    @functools.wraps(signature)
    def typer(table: Any, *others: Any) -> Any:
        return signature(table, *others) if isinstance(table, TableType) else None

    extending.type_callable(operation)(lambda _context: typer)


_type_for_tables(len, lambda table: types.int64(table))
_type_for_tables(operator.getitem, lambda table, index: table.entry(table, types.int64))
_type_for_tables(operator.setitem, lambda table, i, x: types.void(table, types.int64, table.entry))


@extending.lower_builtin(len, TableType)
def _length(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return _read(builder, arguments[0], 1)


@extending.lower_builtin(operator.getitem, TableType, types.int64)
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    entry = _entry_at(context, builder, signature.args[0], arguments)
    return entry if isinstance(signature.return_type, types.Record) else builder.load(entry)


@extending.lower_builtin(operator.setitem, TableType, types.int64, types.float64)
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    builder.store(arguments[2], _entry_at(context, builder, signature.args[0], arguments))


def call_through(symbol: str, function: Any, signature: Callable[[], Any]) -> None:
    """Compile calls of `function` as calls of the address that is stored at `symbol`."""

    def emit(context: Any, builder: Any, found: Any, arguments: Any) -> Any:
        result, *given = map(context.get_value_type, (found.return_type, *found.args))
        module = builder.module
        slot = module.globals.get(symbol) or ir.GlobalVariable(module, WORD, symbol)
        callee = builder.inttoptr(builder.load(slot), ir.FunctionType(result, given).as_pointer())
        return builder.call(callee, arguments)

    typer = functools.wraps(function)(lambda *_: signature())
    extending.type_callable(function)(lambda _context: typer)
    extending.lower_builtin(function, types.VarArg(types.Any))(emit)
