"""Teaches numba to read and write rows and matrices in lanes."""

from __future__ import annotations

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing import templates

from . import lanes
from .backend import LANES
from .lane_tables import LINE
from .numba_lanes import FLOATS, INTS, LANE, MASK, VECTOR_OF, shuffled
from .numba_types import WORD, apart, compiles, entry_at, read_word, type_for

BYTES = ir.IntType(8).as_pointer()


class Rows(types.Type):
    """The addresses of a group of rows, and of the row that a `shift` brings in from beside it."""

    def __init__(self, row: Any, shift: int) -> None:
        self.row, self.shift = row, shift
        super().__init__(f"lanes of {row}, shifted by {shift}")


class Cells(types.Type):
    """The address of numbers that are `stride` words apart."""

    def __init__(self, entry: Any, stride: int) -> None:
        self.entry, self.stride = entry, stride
        super().__init__(f"cells of {entry}, {stride} apart")


@extending.register_model(Rows)
class _RowsModel(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: Rows) -> None:
        super().__init__(models, kind, ir.ArrayType(BYTES, 2))


extending.register_model(Cells)(extending.models.OpaqueModel)


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = Rows

    def generic_resolve(self, rows: Rows, name: str) -> Any:
        return VECTOR_OF[rows.row.typeof(name)] if name in rows.row.fields else None


def _field_at(builder: Any, rows: Rows, address: Any, name: str, kind: Any) -> Any:
    place = builder.gep(address, [WORD(rows.row.offset(name))], inbounds=True)
    return builder.bitcast(place, kind.as_pointer())


@extending.lower_getattr_generic(Rows)
def _get_field(_context: Any, builder: Any, rows: Rows, addresses: Any, name: str) -> Any:
    kind = VECTOR_OF[rows.row.typeof(name)]
    stored = INTS.llvm if kind == MASK else kind.llvm

    def load(which: int, loaded: Any) -> Any:
        address = _field_at(builder, rows, builder.extract_value(addresses, which), name, loaded)
        return apart(builder, builder.load(address, align=8), f"{rows.row.size} {name}")

    value = load(0, stored)
    if rows.shift:
        beside = builder.insert_element(stored(None), load(1, stored.element), LANE(0))
        order = [lane + rows.shift for lane in range(LANES)]
        value = shuffled(builder, value, beside, [i if i >= 0 else LANES for i in order])
    return builder.icmp_unsigned("!=", value, stored(None)) if kind == MASK else value


@extending.lower_setattr_generic(Rows)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (rows, given), kind = signature.args, VECTOR_OF[signature.args[0].row.typeof(name)]
    value = context.cast(builder, arguments[1], given, kind)
    value = builder.zext(value, INTS.llvm) if kind == MASK else value
    address = _field_at(builder, rows, builder.extract_value(arguments[0], 0), name, value.type)
    apart(builder, builder.store(value, address, align=8), f"{rows.row.size} {name}")


def _rows_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (table, block), kind, shift = arguments, signature.args[0], signature.return_type.shift
    first = builder.inttoptr(read_word(builder, table, 0), BYTES)
    place = builder.mul(block, WORD(kind.entry.size // LANES))
    last = builder.sub(read_word(builder, table, 1), WORD(1))
    index = builder.add(block, WORD(LANES if shift > 0 else -1))
    is_within = builder.icmp_unsigned("<=", index, last)
    beside = entry_at(context, builder, kind, [table, builder.select(is_within, index, block)])
    group = builder.gep(first, [place], inbounds=True)
    return cgutils.pack_array(builder, [group, builder.bitcast(beside, BYTES) if shift else group])


def _rows_typer(shift: int) -> Any:
    return lambda table, block: Rows(table.entry, shift)(table, types.int64)


for _function, _shift in ((lanes.lanes, 0), (lanes.lanes_ahead, -1), (lanes.lanes_behind, 1)):
    compiles(_function, _rows_typer(_shift))(_rows_at)


@compiles(lanes.first_group, lambda table, block: types.int64(table, types.int64))
def _first_group(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    table, block = arguments
    first = builder.inttoptr(read_word(builder, table, 0), BYTES)
    word = builder.add(read_word(builder, table, 1), builder.udiv(block, WORD(LANES)))
    return read_word(builder, first, builder.not_(word))


def _zeros(context: Any, builder: Any, signature: Any, _arguments: Any) -> Any:
    entry, count = (
        context.get_value_type(signature.return_type.entry),
        signature.args[0].literal_value,
    )
    memory = cgutils.alloca_once(builder, ir.ArrayType(entry, count))
    for index in range(count):
        builder.store(entry(None), cgutils.gep_inbounds(builder, memory, 0, index))
    return builder.bitcast(memory, BYTES)


def _zeros_typer(cells: Cells) -> Any:
    return lambda count: cells(count) if isinstance(count, types.IntegerLiteral) else None


def _matrix(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    numbers, index, cells = arguments
    first = builder.and_(builder.add(read_word(builder, numbers, 0), WORD(LINE - 1)), WORD(-LINE))
    block = builder.mul(builder.and_(index, WORD(-LANES)), cells)
    place = builder.add(block, builder.and_(index, WORD(LANES - 1)))
    words = builder.inttoptr(first, WORD.as_pointer())
    return builder.bitcast(builder.gep(words, [place], inbounds=True), BYTES)


def _matrix_typer(entry: Any) -> Any:
    return lambda numbers, index, cells: Cells(entry, LANES)(numbers, types.int64, types.int64)


compiles(lanes.zeros, _zeros_typer(Cells(types.float64, 1)))(_zeros)
compiles(lanes.zeros_in_lanes, _zeros_typer(Cells(FLOATS, LANES)))(_zeros)
compiles(lanes.matrix, _matrix_typer(types.float64))(_matrix)
compiles(lanes.matrix_in_lanes, _matrix_typer(FLOATS))(_matrix)


def cell_at(context: Any, builder: Any, cells: Cells, arguments: Any) -> Any:
    words = builder.bitcast(arguments[0], WORD.as_pointer())
    place = builder.gep(words, [builder.mul(arguments[1], WORD(cells.stride))], inbounds=True)
    return builder.bitcast(place, context.get_value_type(cells.entry).as_pointer())


type_for(Cells, operator.getitem, lambda cells, index: cells.entry(cells, types.int64))
type_for(Cells, operator.setitem, lambda cells, i, x: types.void(cells, types.int64, cells.entry))


@extending.lower_builtin(operator.getitem, Cells, types.int64)
def _get_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = cell_at(context, builder, signature.args[0], arguments)
    return apart(builder, builder.load(address, align=8), "number")


@extending.lower_builtin(operator.setitem, Cells, types.int64, types.Any)
def _set_cell(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    address = cell_at(context, builder, signature.args[0], arguments)
    apart(builder, builder.store(arguments[2], address, align=8), "number")
