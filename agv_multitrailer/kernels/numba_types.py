"""Teaches numba that a table, or a whole group of them, is one pointer.

As numpy arrays, each table would be seven arguments with a reference count. That takes several
times as long to compile, and to call from Python.
"""

from __future__ import annotations

import ctypes
import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from .backend import LANES
from .lane_tables import LINE, OWNER, InLanes
from .tables import declared, entry_type, is_group, structure

WORD = ir.IntType(64)
SCALARS = {float: types.float64, int: types.int64, bool: types.boolean, type(None): types.void}
# No fused or reordered arithmetic: results then match plain Python's, and other processors'.
OPTIONS = {"error_model": "numpy", "fastmath": {"nsz"}}
OPTIONAL = ("has_", "tracks_")  # how the flag of a feature begins, which most runs go without


class Pointer(types.Record):
    """To a row, or to the words of `Tables._as_parameter_`. As a field, it is just an address."""

    def __init__(self, title: str, fields: Any, size: int) -> None:
        super().__init__(fields, size, aligned=True)
        self.name = title  # numba's lists every field, and goes into the symbol of each kernel

    @property
    def dtype(self) -> Any:
        return np.dtype((np.void, self.size))


class TableType(types.Type):
    """Points at an address and a length among those words."""

    def __init__(self, entry: Any, is_in_lanes: bool) -> None:
        self.entry, self.is_in_lanes = entry, is_in_lanes
        super().__init__(f"table of {entry}")


@extending.register_model(Pointer)
class _PointerModel(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: Pointer) -> None:
        super().__init__(models, kind, ir.ArrayType(ir.IntType(8), kind.size).as_pointer())

    def load_from_data_pointer(self, builder: Any, pointer: Any, align: Any = None) -> Any:
        return builder.inttoptr(read_word(builder, pointer, 0), self.get_value_type())


@extending.register_model(TableType)
class _TableModel(extending.models.OpaqueModel):
    def load_from_data_pointer(self, builder: Any, pointer: Any, align: Any = None) -> Any:
        return builder.bitcast(pointer, self.get_value_type())


@functools.cache
def numba_type(kind: Any) -> Any:
    """Of an annotation."""
    if kind in SCALARS:
        return SCALARS[kind]
    if entry := entry_type(kind):
        return TableType(numba_type(entry), issubclass(entry, InLanes))
    members = declared(kind)
    if is_group(kind):
        offsets, size = [16 * position for position in range(len(members))], 16 * len(members)
    else:
        row = structure(kind)
        offsets, size = [getattr(row, name).offset for name in members], ctypes.sizeof(row)
    fields = [
        (name, {"type": numba_type(member), "offset": offset})
        for (name, member), offset in zip(members.items(), offsets, strict=True)
    ]
    return Pointer(f"{kind.__module__}.{kind.__qualname__}", fields, size)


def read_word(builder: Any, pointer: Any, word: Any) -> Any:
    """Marked as constant, so that no store to a row makes the code read it again."""
    words = builder.bitcast(pointer, WORD.as_pointer())
    index = WORD(word) if isinstance(word, int) else word
    value = builder.load(builder.gep(words, [index], inbounds=True))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def apart(builder: Any, access: Any, name: str) -> Any:
    """Tells LLVM that only an access of this name can touch the same memory (TBAA)."""
    add = builder.module.add_metadata
    kind = add([name, add(["tables"]), WORD(0)])
    access.set_metadata("tbaa", add([kind, kind, WORD(0)]))
    return access


def unlikely(builder: Any, holds: Any) -> Any:
    """The same truth. LLVM then keeps registers and straight code for when it is false."""
    kind = ir.FunctionType(holds.type, [holds.type] * 2)
    expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
    return builder.call(expect, [holds, holds.type(0)])


def compiles(function: Any, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    """Decorates what emits the instructions for a call of `function`. `typer` gives its types."""
    extending.type_callable(function)(lambda _context: typer)
    return extending.lower_builtin(function, types.VarArg(types.Any))


def _field_at(context: Any, builder: Any, row: Pointer, value: Any, name: str) -> Any:
    address = builder.gep(value, [WORD(0), WORD(row.offset(name))], inbounds=True)
    return builder.bitcast(address, context.get_data_type(row.typeof(name)).as_pointer())


def _align_stack(function: Any) -> None:
    """Or else lanes that do not fit in the registers would lie across two lines of the cache."""
    function.attributes.alignstack = LINE
    function.attributes.add("nounwind")  # llvmlite writes the alignment only beside another


@extending.lower_getattr_generic(Pointer)
def _get_field(context: Any, builder: Any, row: Pointer, value: Any, name: str) -> Any:
    _align_stack(builder.function)
    kind, address = row.typeof(name), _field_at(context, builder, row, value, name)
    model = context.data_model_manager[kind]
    if isinstance(kind, Pointer | TableType):
        return model.load_from_data_pointer(builder, address)
    found = model.from_data(builder, apart(builder, builder.load(address), f"{row.size} {name}"))
    return unlikely(builder, found) if name.startswith(OPTIONAL) else found


@extending.lower_setattr_generic(Pointer)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (row, given), kind = signature.args, signature.args[0].typeof(name)
    value = context.cast(builder, arguments[1], given, kind)
    value = context.data_model_manager[kind].as_data(builder, value)
    address = _field_at(context, builder, row, arguments[0], name)
    apart(builder, builder.store(value, address), f"{row.size} {name}")


def entry_at(context: Any, builder: Any, table: Any, arguments: Any) -> Any:
    """Unchecked, and no index counts from the end."""
    entry = context.get_value_type(table.entry)
    pointer = entry if isinstance(table.entry, Pointer) else entry.as_pointer()
    first, index = builder.inttoptr(read_word(builder, arguments[0], 0), pointer), arguments[1]
    if not table.is_in_lanes:
        return builder.gep(first, [index], inbounds=True)
    if OWNER in table.entry.fields:
        place = read_word(builder, first, builder.not_(index))
    else:
        group = builder.mul(builder.and_(index, WORD(-LANES)), WORD(len(table.entry.fields)))
        place = builder.add(group, builder.and_(index, WORD(LANES - 1)))
    words = builder.bitcast(first, WORD.as_pointer())
    return builder.bitcast(builder.gep(words, [place], inbounds=True), pointer)


def type_for(kind: type, operation: Any, signature: Callable[..., Any]) -> None:
    @functools.wraps(signature)
    def typer(table: Any, *others: Any) -> Any:
        return signature(table, *others) if isinstance(table, kind) else None

    extending.type_callable(operation)(lambda _context: typer)


type_for(TableType, len, lambda table: types.int64(table))
type_for(TableType, operator.getitem, lambda table, index: table.entry(table, types.int64))
type_for(
    TableType, operator.setitem, lambda table, i, x: types.void(table, types.int64, table.entry)
)


@extending.lower_builtin(len, TableType)
def _length(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return read_word(builder, arguments[0], 1)


@extending.lower_builtin(operator.getitem, TableType, types.int64)
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    entry = entry_at(context, builder, signature.args[0], arguments)
    return (
        entry
        if isinstance(signature.return_type, Pointer)
        else apart(builder, builder.load(entry), "number")
    )


@extending.lower_builtin(operator.setitem, TableType, types.int64, types.float64)
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    entry = entry_at(context, builder, signature.args[0], arguments)
    apart(builder, builder.store(arguments[2], entry), "number")


def call_through(symbol: str, function: Any, signature: Callable[[], Any]) -> None:
    """Compile calls of `function` as calls of the address that is stored at `symbol`."""

    def emit(context: Any, builder: Any, found: Any, arguments: Any) -> Any:
        result, *given = map(context.get_value_type, (found.return_type, *found.args))
        module = builder.module
        slot = module.globals.get(symbol) or ir.GlobalVariable(module, WORD, symbol)
        callee = builder.inttoptr(builder.load(slot), ir.FunctionType(result, given).as_pointer())
        return builder.call(callee, arguments)

    compiles(function, functools.wraps(function)(lambda *_: signature()))(emit)
