"""Teaches numba numbers in lanes, which are LLVM's vectors, and their arithmetic."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typeconv import Conversion

from . import lanes
from .backend import LANES
from .numba_types import compiles, unlikely

LANE = ir.IntType(32)


class Vector(types.Type):
    """A plain number converts to one, with that number in every lane."""

    def __init__(self, scalar: Any, element: Any, takes: Any) -> None:
        self.scalar, self.takes = scalar, takes
        self.llvm = ir.VectorType(element, LANES)
        super().__init__(f"lanes of {scalar}")

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, self.takes) else None

    def unify(self, _context: Any, other: Any) -> Any:
        return self if isinstance(other, self.takes) else None


FLOATS = Vector(types.float64, ir.DoubleType(), (types.Float, types.Integer))
INTS = Vector(types.int64, ir.IntType(64), (types.Integer,))
MASK = Vector(types.boolean, ir.IntType(1), (types.Boolean,))
VECTOR_OF = {kind.scalar: kind for kind in (FLOATS, INTS, MASK)}


@extending.register_model(Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: Vector) -> None:
        super().__init__(models, kind, kind.llvm)


def shuffled(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(LANE, LANES)(order))


@extending.lower_cast(types.Number, Vector)
@extending.lower_cast(types.Boolean, Vector)
@extending.lower_cast(types.IntegerLiteral, Vector)
@extending.lower_cast(types.BooleanLiteral, Vector)
def broadcast(context: Any, builder: Any, given: Any, kind: Vector, value: Any) -> Any:
    value = context.cast(builder, value, given, kind.scalar)
    one = builder.insert_element(kind.llvm(None), value, LANE(0))
    return shuffled(builder, one, one, [0] * LANES)


def _common(*kinds: Any) -> Vector | None:
    """The lanes that all these convert to, if any of them is in lanes."""
    if not any(isinstance(kind, Vector) for kind in kinds):
        return None
    fitting = (
        v for v in (MASK, INTS, FLOATS) if all(k == v or isinstance(k, v.takes) for k in kinds)
    )
    return next(fitting, None)


def _lane_by_lane(
    function: Any, count: int, emitters: dict[Vector, Callable[..., Any]], result: Any = None
) -> None:
    """Each emitter takes the builder and `count` vectors of its kind."""

    def signature(kinds: list[Any]) -> Any:
        kind = _common(*kinds)
        return (result or kind)(*[kind] * count) if kind in emitters else None

    typers = {1: lambda a: signature([a]), 2: lambda a, b: signature([a, b])}
    extending.type_callable(function)(lambda _context: typers[count])
    extending.lower_builtin(function, *[Vector] * count)(
        lambda _context, builder, found, values: emitters[found.args[0]](builder, *values)
    )


def _intrinsic(name: str, builder: Any, *values: Any) -> Any:
    kind = ir.FunctionType(FLOATS.llvm, [FLOATS.llvm] * len(values))
    callee = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f64")
    return builder.call(callee, values)


def _extreme(relation: str, builder: Any, first: Any, second: Any) -> Any:
    """As in Python, the first unless the second is beyond it."""
    return builder.select(builder.fcmp_ordered(relation, second, first), second, first)


def _comparisons(relation: str) -> dict[Vector, Callable[..., Any]]:
    floats = ir.IRBuilder.fcmp_unordered if relation == "!=" else ir.IRBuilder.fcmp_ordered
    return {
        FLOATS: lambda builder, a, b: floats(builder, relation, a, b),
        INTS: lambda builder, a, b: builder.icmp_signed(relation, a, b),
    }


for _name, _method in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _prefix in ("", "i"):
        _emit = functools.partial(getattr(ir.IRBuilder, _method), flags=("nsz",))
        _lane_by_lane(getattr(operator, _prefix + _name), 2, {FLOATS: _emit})
for _name, _method in {"and_": "and_", "iand": "and_", "or_": "or_", "ior": "or_"}.items():
    _emit = getattr(ir.IRBuilder, _method)
    _lane_by_lane(getattr(operator, _name), 2, {MASK: _emit, INTS: _emit})
for _name, _sign in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _lane_by_lane(getattr(operator, _name), 2, _comparisons(_sign), MASK)
_lane_by_lane(operator.neg, 1, {FLOATS: ir.IRBuilder.fneg})
_lane_by_lane(abs, 1, {FLOATS: functools.partial(_intrinsic, "fabs")})
_lane_by_lane(math.sqrt, 1, {FLOATS: functools.partial(_intrinsic, "sqrt")})
_lane_by_lane(math.copysign, 2, {FLOATS: functools.partial(_intrinsic, "copysign")})
_lane_by_lane(max, 2, {FLOATS: functools.partial(_extreme, ">")})
_lane_by_lane(min, 2, {FLOATS: functools.partial(_extreme, "<")})


def _signature_of_where(holds: Any, value: Any, otherwise: Any) -> Any:
    kind = _common(value, otherwise)
    if kind is None:
        widest_first = (types.Float, types.float64), (types.Integer, types.int64)
        fits = (k for c, k in widest_first if isinstance(value, c) or isinstance(otherwise, c))
        kind = next(fits, types.boolean)
        kind = VECTOR_OF[kind] if holds == MASK else kind
    return kind(types.unliteral(holds), kind, kind)


@compiles(lanes.where, _signature_of_where)
def _where(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.select(*values)


@compiles(lanes.negated, lambda holds: holds(holds))
def _negated(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return builder.not_(values[0])


def _signature_of_any(holds: Any) -> Any:
    return types.boolean(MASK if holds == MASK else types.boolean)


@compiles(lanes.any_lane, _signature_of_any)
def _any_lane(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if signature.args[0] != MASK:
        return values[0]
    bits = ir.IntType(LANES)
    return builder.icmp_unsigned("!=", builder.bitcast(values[0], bits), bits(0))


@compiles(lanes.rarely, _signature_of_any)
def _rarely(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return unlikely(builder, _any_lane(context, builder, signature, values))


@compiles(lanes.largest_lane, lambda value: types.float64(FLOATS))
def _largest_lane(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    value, reach = values[0], LANES // 2
    while reach:
        others = shuffled(builder, value, value, [lane ^ reach for lane in range(LANES)])
        value, reach = _extreme(">", builder, value, others), reach // 2
    return builder.extract_element(value, LANE(0))


@compiles(lanes.plus_lanes, lambda total, value: types.float64(types.float64, FLOATS))
def _plus_lanes(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    each = (builder.extract_element(values[1], LANE(lane)) for lane in range(LANES))
    return functools.reduce(builder.fadd, each, values[0])
