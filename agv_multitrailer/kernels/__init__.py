"""One source for the hot loops: compiled where numba imports, plain Python where it does not.

Kernels work on tables of rows, as in `state.bodies[i].mass`, and allocate nothing.
"""

from .backend import COMPILED, LANES
from .compiler import Function, entry_point, feature, kernel, load
from .lane_tables import InLanes
from .lanes import where
from .tables import Numbers, Tables, as_array, column, numbers, numbers_of, row, table, table_of

if COMPILED:
    from . import numba_stepping  # noqa: F401
    from .numba_unrolled import compile_unrolled

__all__ = [
    "COMPILED",
    "LANES",
    "InLanes",
    "Numbers",
    "Tables",
    "as_array",
    "clamp",
    "column",
    "entry_point",
    "feature",
    "kernel",
    "load",
    "numbers",
    "numbers_of",
    "row",
    "table",
    "table_of",
    "unrolled",
]


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """min(max(value, low), high)."""
    return where(value < low, low, where(value > high, high, value))


def unrolled(function: Function) -> Function:
    """A kernel on local numbers or matrices, whose whole-number arguments are all constants.

    Its loops are written out, so that those numbers can stay in registers. It returns nothing.
    """
    if COMPILED:
        compile_unrolled(function)
    return function
