"""A drawing's lines and areas as runs of points, no more than a browser can draw."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...inputs.dxf.edges import FILLED, OWNER, Edges, ends_of, has_flag
from .contents import Array

MOST_EDGES = 60_000
MOST_AREAS = 3000


class Vectors(NamedTuple):
    """Rows of x and y, with a row of NaN before each run."""

    lines: Array
    areas: list[Array]
    is_whole: bool


def vectors_near(edges: Edges, places: Array) -> Vectors:
    """Of a large drawing, what is nearest to `places`."""
    from scipy.spatial import KDTree  # slow to import, and most reports have no drawing

    start, end = ends_of(edges)
    middles = (edges[:, :2] + edges[:, 3:5]) / 2
    tree = KDTree(places[:: 1 + len(places) // 200])
    order = np.argsort(tree.query(middles)[0] - abs(end - start) / 2, kind="stable")
    is_shown, is_area = np.zeros(len(edges), bool), has_flag(edges, FILLED)
    is_shown[order[:MOST_EDGES]] = True
    # An area is filled only if all of its boundary is shown.
    owners = edges[order, OWNER][(is_area & is_shown)[order]]
    owners = owners[~np.isin(owners, edges[~is_shown, OWNER])]
    nearest = owners[np.sort(np.unique(owners, return_index=True)[1])[:MOST_AREAS]]
    is_filled = np.isin(edges[:, OWNER], nearest)
    filled = edges[is_filled]
    areas = np.split(filled, np.flatnonzero(np.diff(filled[:, OWNER])) + 1) if len(filled) else []
    is_whole = bool(is_shown.all() and (is_filled == is_area).all())
    return Vectors(_runs(edges[is_shown & ~is_filled]), [_runs(area) for area in areas], is_whole)


def _runs(edges: Edges) -> Array:
    starts, ends = edges[:, :2], edges[:, 3:5]
    is_kept = np.ones((len(edges), 3), bool)
    is_kept[1:, :2] = (starts[1:] != ends[:-1]).any(axis=1)[:, None]
    return np.stack([np.full_like(starts, np.nan), starts, ends], axis=1)[is_kept]
