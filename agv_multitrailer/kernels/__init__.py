"""One source for the hot loops: compiled where numba imports, plain Python where it does not.

Kernels work on tables of rows, as in `state.bodies[i].mass`, and allocate nothing.
"""

from .backend import COMPILED
from .compiler import entry_point, feature, kernel, load
from .tables import Numbers, Tables, as_array, column, numbers, numbers_of, row, table, table_of

__all__ = [
    "COMPILED",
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
]


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """min(max(value, low), high)."""
    return low if value < low else high if value > high else value
