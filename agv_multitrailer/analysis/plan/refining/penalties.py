"""A sum of hinge penalties, and the linear program that lowers it most within a trust region."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from ....simulation.rows import Array
from ..geometry.gaps import Indices

NEGLIGIBLE = 1e-4  # of a slope


class Penalty(NamedTuple):
    """Each group of rows costs `weight` max(0, its largest value)."""

    values: Array
    slopes: Array  # for each row, by the variables that `columns` names
    columns: Indices
    groups: Indices
    weight: float

    def both_ways(self, allowed: Array | float = 0.0) -> Penalty:
        """Of how far the values' size exceeds what is allowed."""
        return Penalty(
            np.concatenate([self.values - allowed, -self.values - allowed]),
            np.concatenate([self.slopes, -self.slopes]),
            np.concatenate([self.columns, self.columns]),
            np.tile(self.groups, 2),
            self.weight,
        )

    @property
    def cost(self) -> float:
        worst = np.zeros(self.groups.max(initial=0) + 1)
        np.maximum.at(worst, self.groups, self.values)
        return self.weight * float(worst.sum())


def best_step(penalties: Sequence[Penalty], bounds: Array) -> tuple[Array, float]:
    """With each variable within ± its bound; and the cost that the slopes predict after it."""
    blocks, slacks, values, weights = [], [], [], []
    for one in penalties:
        slopes = np.where((abs(one.slopes) > NEGLIGIBLE) & (bounds[one.columns] > 0), one.slopes, 0)
        may_cost = one.values + (abs(slopes) * bounds[one.columns]).sum(axis=1) > 0
        slopes, (groups, group) = (
            slopes[may_cost],
            np.unique(one.groups[may_cost], return_inverse=True),
        )
        rows, places = np.nonzero(slopes)
        entries = slopes[rows, places], (rows, one.columns[may_cost][rows, places])
        blocks.append(sparse.coo_matrix(entries, (len(slopes), len(bounds))))
        shape = len(group), len(groups)
        slacks.append(
            sparse.coo_matrix((-np.ones(len(group)), (np.arange(len(group)), group)), shape)
        )
        values.append(one.values[may_cost])
        weights += [one.weight] * len(groups)
    if not weights:
        return np.zeros(len(bounds)), 0.0
    found = linprog(
        np.concatenate([np.zeros(len(bounds)), weights]),
        sparse.hstack([sparse.vstack(blocks), sparse.block_diag(slacks)]),
        -np.concatenate(values),
        bounds=[*zip(-bounds, bounds, strict=True), *[(0, None)] * len(weights)],
    )
    return (found.x[: len(bounds)], found.fun) if found.success else (np.zeros(len(bounds)), np.inf)
