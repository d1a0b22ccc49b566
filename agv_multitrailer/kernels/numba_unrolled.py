"""Compiles a function by running it on stand-ins that write down their arithmetic."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from numba import types

from .numba_lane_rows import Cells, cell_at
from .numba_lanes import compiles
from .numba_types import WORD, apart


def compile_unrolled(function: Callable[..., None]) -> None:
    @functools.wraps(function)
    def typer(*kinds: Any) -> Any:
        are_known = all(isinstance(k, types.Literal) for k in kinds if isinstance(k, types.Integer))
        return types.void(*kinds) if are_known else None

    @compiles(function, typer)
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        tracer = _Tracer(context, builder, signature.args[0].entry)
        function(*map(tracer.stand_in, signature.args, values))


class _Tracer:
    """All numbers are of one `kind`: in lanes, or not."""

    def __init__(self, context: Any, builder: Any, kind: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind

    def stand_in(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, Cells):
            return _Cells(self, kind, value)
        if isinstance(kind, types.IntegerLiteral):
            return kind.literal_value
        return _Number(self, self.context.cast(self.builder, value, kind, self.kind))

    def value_of(self, number: _Number | float) -> Any:
        if isinstance(number, _Number):
            return number.value
        constant = self.context.get_constant(types.float64, number)
        return self.context.cast(self.builder, constant, types.float64, self.kind)


def _operation(name: str, is_reflected: bool = False) -> Callable[..., _Number]:
    def apply(own: _Number, other: _Number | float) -> _Number:
        operands = [own.value, own.tracer.value_of(other)][:: -1 if is_reflected else 1]
        return _Number(own.tracer, getattr(own.tracer.builder, name)(*operands, flags=("nsz",)))

    return apply


class _Number:
    def __init__(self, tracer: _Tracer, value: Any) -> None:
        self.tracer, self.value = tracer, value

    __add__, __radd__ = _operation("fadd"), _operation("fadd", True)
    __sub__, __rsub__ = _operation("fsub"), _operation("fsub", True)
    __mul__, __rmul__ = _operation("fmul"), _operation("fmul", True)
    __truediv__, __rtruediv__ = _operation("fdiv"), _operation("fdiv", True)

    def __neg__(self) -> _Number:
        return _Number(self.tracer, self.tracer.builder.fneg(self.value))

    def __bool__(self) -> bool:
        raise TypeError("an unrolled kernel cannot branch on a number")


class _Cells:
    def __init__(self, tracer: _Tracer, kind: Cells, address: Any) -> None:
        self._tracer, self._kind, self._address = tracer, kind, address

    def _at(self, index: int) -> Any:
        tracer = self._tracer
        return cell_at(tracer.context, tracer.builder, self._kind, [self._address, WORD(index)])

    def __getitem__(self, index: int) -> _Number:
        builder = self._tracer.builder
        loaded = apart(builder, builder.load(self._at(index), align=8), "number")
        return _Number(self._tracer, loaded)

    def __setitem__(self, index: int, number: _Number | float) -> None:
        builder, value = self._tracer.builder, self._tracer.value_of(number)
        apart(builder, builder.store(value, self._at(index), align=8), "number")
