"""Geometry as an array with one row for each straight line or circular arc.

An arc has a bulge, tan(turn / 4), which is positive to the left. The edges of one line or area
share an owner and follow each other in order.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .document import SMALLER

Edges = NDArray[np.float64]
Places = NDArray[np.complex128]

START, END = slice(0, 3), slice(3, 6)
BULGE, OWNER, FLAGS, LAYER = 6, 7, 8, 9
COLUMNS = 10
CHORD = 1  # stands for a piece of a curve
FILLED = 2  # its owner is an area, by the even-odd rule
CLOSED = 4
UNDIRECTED = 8  # DXF does not keep the direction in which it was drawn

MAX_EDGES = 4_000_000


def check_count(count: float) -> None:
    if not count <= MAX_EDGES:
        raise InputError(
            f"its blocks, curves and areas come to more than {MAX_EDGES:,} segments, the limit; "
            f"check its units, choose fewer layers, or {SMALLER}"
        )


def ends_of(edges: Edges) -> tuple[Places, Places]:
    return edges[:, 0] + 1j * edges[:, 1], edges[:, 3] + 1j * edges[:, 4]


def has_flag(edges: Edges, flag: int) -> NDArray[np.bool_]:
    return edges[:, FLAGS].astype(int) & flag > 0


def numbered(counts: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For the parts of several wholes: the index of each part's whole, and its number in that."""
    whole = np.repeat(np.arange(len(counts)), counts)
    return whole, np.arange(len(whole)) - (np.cumsum(counts) - counts)[whole]


def split_arcs(edges: Edges, tolerance: float, widest: float = np.pi / 2) -> Edges:
    """Into arcs that are within `tolerance` of their chords, and turn by at most `widest`."""
    start, end = ends_of(edges)
    turn = 4 * np.arctan(edges[:, BULGE])
    # An arc's height over its chord is at most radius * turn² / 8.
    radius = abs(end - start) / np.maximum(2 * abs(np.sin(turn / 2)), 1e-300)
    needed = abs(turn) * np.maximum(np.sqrt(radius * (turn != 0) / (8 * tolerance)), 1 / widest)
    needed = np.maximum(np.ceil(needed - 1e-9), 1)
    check_count(needed.sum())
    counts = needed.astype(np.intp)
    whole, number = numbered(counts)
    parts = edges[whole]
    inner = np.flatnonzero(number)
    arc = whole[inner]
    share, half = number[inner] / counts[arc], turn[arc] / 2
    scale = np.sin(share * half) / np.sin(half) * np.exp(1j * (share - 1) * half)
    joints = start[arc] + (end - start)[arc] * scale
    parts[inner, 0] = parts[inner - 1, 3] = joints.real
    parts[inner, 1] = parts[inner - 1, 4] = joints.imag
    parts[:, BULGE] = np.tan(turn / counts / 4)[whole]
    return parts


def largest_scale(matrices: NDArray[np.float64]) -> float:
    """At least the most by which one of them lengthens anything, seen from above."""
    a, b = matrices[:, :3, 0], matrices[:, :3, 1]
    aa, bb, ab = (a * a).sum(axis=1), (b * b).sum(axis=1), (a * b).sum(axis=1)
    return float(np.sqrt((aa + bb) / 2 + np.hypot((aa - bb) / 2, ab)).max())


def transformed(edges: Edges, matrices: NDArray[np.float64], tolerance: float) -> Edges:
    """A copy for each 4 x 4 matrix, which multiplies rows. Arcs that it distorts become chords.

    `tolerance` is in the units of `edges`.
    """
    (a, b), (c, d) = matrices[:, :2, :2].transpose(1, 2, 0)
    sense = np.sign(a * d - b * c)
    distortion = abs(a - sense * d) + abs(b + sense * c) + abs(matrices[:, :2, 2]).sum(axis=1)
    if edges[:, BULGE].any() and (distortion > 1e-9 * np.hypot(a, b)).any():
        edges = split_arcs(edges, tolerance)
        edges[:, FLAGS] = edges[:, FLAGS].astype(int) | CHORD * (edges[:, BULGE] != 0)
        edges[:, BULGE] = 0
    check_count(len(edges) * len(matrices))
    copies = np.tile(edges, (len(matrices), 1, 1))
    along_x, along_y, along_z, shift = matrices[:, :, None, :3].transpose(1, 0, 2, 3)
    for end in (START, END):
        # Not by `@`, which may round equal points differently, and so open an area's boundary.
        x, y, z = edges[:, end].T[:, :, None]
        copies[:, :, end] = x * along_x + y * along_y + z * along_z + shift
    copies[:, :, BULGE] *= sense[:, None]
    copies[:, :, OWNER] += np.arange(len(matrices))[:, None] * (edges[:, OWNER].max() + 1)
    return copies.reshape(-1, COLUMNS)
