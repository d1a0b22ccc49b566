"""Confidence intervals, and how much of an output's variance one input explains."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """For a probability, at 95%. Unlike the normal one, it holds for counts near 0 and `total`."""
    from scipy.stats import binomtest

    if total == 0:
        return 0.0, 1.0
    low, high = binomtest(int(count), int(total)).proportion_ci(0.95, "wilson")
    return float(low), float(high)


def classes_of(values: Array, keep_apart: bool) -> NDArray[np.intp]:
    """A class for each distinct value; or, if there are many, for equally full ranges of them."""
    distinct, classes = np.unique(values, return_inverse=True)
    count = max(2, round(math.sqrt(len(values)) / 2))
    if keep_apart or len(distinct) <= count:
        return classes
    ranges = np.searchsorted(np.sort(values), values) * count // len(values)
    return np.unique(ranges, return_inverse=True)[1]


def first_order_index(classes: NDArray[np.intp], output: Array, is_sample: bool) -> float:
    """Var(E[output | class]) / Var(output): Sobol's first-order index, from the runs at hand.

    In a random sample the classes' means also differ by chance, and that part is taken off.
    """
    deviation, sizes = output - output.mean(), np.bincount(classes)
    total = float(np.square(deviation).sum())
    between = float((np.bincount(classes, deviation) ** 2 / sizes).sum())
    if is_sample:
        if len(output) == len(sizes):
            return 0.0
        between -= (len(sizes) - 1) * (total - between) / (len(output) - len(sizes))
    return min(max(between / total, 0.0), 1.0)
