"""Teaches numba `lanes.stepping`: a loop that only adds and compares."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, imputils

from . import lanes
from .numba_types import WORD, compiles

NEXT, STOP, STEP = range(3)
WORDS = ir.ArrayType(WORD, 3)


class Stepping(types.SimpleIterableType):
    """Those three words."""


class Stepper(types.SimpleIteratorType):
    """Points at a copy of them."""


@extending.register_model(Stepping)
class _SteppingModel(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: Stepping) -> None:
        super().__init__(models, kind, WORDS)


extending.register_model(Stepper)(extending.models.OpaqueModel)
STEPPING = Stepping("stepping", Stepper("stepper", types.int64))


@compiles(lanes.stepping, lambda start, stop, step: STEPPING(*[types.int64] * 3))
def _stepping(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return cgutils.pack_array(builder, arguments)


@extending.lower_builtin("getiter", Stepping)
def _begin(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, arguments[0]), cgutils.voidptr_t)


@extending.lower_builtin("iternext", Stepper)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(_context: Any, builder: Any, _signature: Any, arguments: Any, result: Any) -> None:
    words = builder.bitcast(arguments[0], WORDS.as_pointer())
    places = [cgutils.gep_inbounds(builder, words, 0, word) for word in (NEXT, STOP, STEP)]
    value, stop, step = map(builder.load, places)
    result.set_valid(builder.icmp_signed("<", value, stop))
    result.yield_(value)
    builder.store(builder.add(value, step, flags=("nsw",)), places[NEXT])
