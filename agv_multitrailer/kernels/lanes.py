"""Works on several bodies at once, each in a lane of the processor's vector registers (SIMD).

    for block in blocks(state.bodies):
        body = lanes(state.bodies, block)
        for group in groups(state.wheels, block):
            wheel = lanes(state.wheels, group)

`body.mass` is then the masses of LANES bodies, and `wheel` has one wheel of each. Arithmetic reads
as usual, but a choice is made by `where`, and conditions join by & and |. Plain Python has one
lane, and the definitions here say what each function does. `numba_lanes` compiles them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from .backend import LANES
from .compiler import kernel
from .tables import Numbers, numbers

Row = TypeVar("Row")
Value = TypeVar("Value")


@kernel
def blocks(bodies: Sequence[Any]) -> range:
    """The index of the first body of each block."""
    return stepping(0, len(bodies), LANES)


@kernel
def members(bodies: Sequence[Any], block: int) -> range:
    """The index of each body in a block, for work that is rare."""
    return stepping(block, min(block + LANES, len(bodies)), 1)


@kernel
def groups(rows: Sequence[Any], block: int) -> range:
    """Of the rows that belong to a block's bodies. From one to the next is LANES."""
    return stepping(first_group(rows, block), first_group(rows, block + LANES), LANES)


@kernel
def pairs_of_groups(rows: Sequence[Any], block: int) -> range:
    """Every other one of `groups`, from the first."""
    return stepping(first_group(rows, block), first_group(rows, block + LANES), 2 * LANES)


def stepping(start: int, stop: int, step: int) -> range:
    """Upward only, so that compiled code need not count the steps first."""
    return range(start, stop, step)


def first_group(rows: Any, block: int) -> int:
    return rows.firsts[block]


def lanes(rows: Sequence[Row], block: int) -> Row:
    """The rows of a block or a group."""
    return rows[block]


def lanes_ahead(bodies: Sequence[Row], block: int) -> Row:
    """To read only: in each lane the body ahead. The first body is ahead of itself."""
    return bodies[max(block - 1, 0)]


def lanes_behind(bodies: Sequence[Row], block: int) -> Row:
    """To read only: in each lane the body behind. Behind the last is anything."""
    return bodies[min(block + 1, len(bodies) - 1)]


def where(holds: bool, value: Value, otherwise: Value) -> Value:
    """Both values are worked out, so neither may divide by zero in a lane that exists."""
    return value if holds else otherwise


def negated(holds: bool) -> bool:
    return not holds


def any_lane(holds: bool) -> bool:
    return holds


def rarely(holds: bool) -> bool:
    """`any_lane`, where the compiler should put what follows out of the usual way."""
    return holds


def largest_lane(value: float) -> float:
    return value


def plus_lanes(total: float, value: float) -> float:
    """Adds each lane in turn."""
    return total + value


def zeros(count: int) -> Numbers:
    """Local numbers, which compiled code keeps in registers. `count` is a constant."""
    return [0.0] * count


def zeros_in_lanes(count: int) -> Numbers:
    return [0.0] * count


def matrices(bodies: int, cells: int) -> Numbers:
    """Scratch with so many cells for each body."""
    return numbers((bodies + LANES) * cells)


def matrix(scratch: Numbers, index: int, cells: int) -> Numbers:
    """One body's, in what `matrices` gave."""
    return memoryview(scratch).cast("B").cast("d")[index * cells :]  # type: ignore[arg-type, return-value]


def matrix_in_lanes(scratch: Numbers, block: int, cells: int) -> Numbers:
    return matrix(scratch, block, cells)
