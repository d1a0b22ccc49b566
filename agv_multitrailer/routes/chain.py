"""Puts the entities of a drawn route in order, end to end."""

from __future__ import annotations

import numpy as np
from scipy.spatial import KDTree

from ..errors import InputError
from ..inputs.dxf.document import Units
from ..inputs.dxf.edges import (
    BULGE,
    END,
    FILLED,
    OWNER,
    START,
    UNDIRECTED,
    Edges,
    ends_of,
    has_flag,
)

JOIN = 0.0101  # m between ends that count as joined
EXACT = 1e-5  # m

Step = tuple[int, bool]  # a piece, and whether it is driven against its own direction


def reversed_edges(edges: Edges) -> Edges:
    turned = edges[::-1].copy()
    turned[:, START], turned[:, END] = edges[::-1, END], edges[::-1, START]
    turned[:, BULGE] *= -1
    return turned


def chain_of(edges: Edges, units: Units) -> tuple[Edges, bool]:
    """All edges in the order driven, and whether they make a loop."""
    if (is_area := has_flag(edges, FILLED)).any():
        place = _place(ends_of(edges[is_area])[0][0], units)
        raise InputError(f"there is a filled area at {place}; move it off the route's layer")
    pieces = _pieces(edges)
    # Ends 2 i and 2 i + 1 are those of piece i.
    ends = np.array([(*piece[0, :2], *piece[-1, 3:5]) for piece in pieces]).reshape(-1, 2)
    partners = _partners(ends, [_length(piece) for piece in pieces], units)
    steps, is_loop = _follow(partners)
    if len(steps) < len(pieces):
        raise _apart(pieces, steps, ends, partners, units)
    vote = sum(
        _length(pieces[index]) * (-1 if is_reversed else 1)
        for index, is_reversed in steps
        if not has_flag(pieces[index][:1], UNDIRECTED)[0]
    )
    if vote < -EXACT:
        steps = [(index, not is_reversed) for index, is_reversed in steps[::-1]]
        steps = [steps[-1], *steps[:-1]] if is_loop else steps
    driven = [reversed_edges(pieces[index]) if back else pieces[index] for index, back in steps]
    return np.concatenate(driven), is_loop


def _pieces(edges: Edges) -> list[Edges]:
    """One for each entity, without those that only repeat another."""
    edges = edges[abs(np.subtract(*ends_of(edges))) > 1e-9]
    pieces: dict[bytes, Edges] = {}
    for piece in np.split(edges, np.flatnonzero(np.diff(edges[:, OWNER])) + 1):
        shapes = (way[:, [0, 1, 3, 4, BULGE]] for way in (piece, reversed_edges(piece)))
        if _length(piece) > EXACT:
            pieces.setdefault(min((shape.round(6) + 0.0).tobytes() for shape in shapes), piece)
    if not pieces:
        raise InputError("the route has no length; draw it as seen from above")
    return [*pieces.values()]


def _length(piece: Edges) -> float:
    return float(abs(np.subtract(*ends_of(piece))).sum())


def _partners(ends: Edges, lengths: list[float], units: Units) -> dict[int, int]:
    """Ends that meet exactly come first, so that very short entities are not taken for branches."""
    partners: dict[int, int] = {}
    tree = KDTree(ends)
    for reach in (EXACT, JOIN):
        pairs = [
            (a, b)
            for a, b in sorted(tree.query_pairs(reach))
            if not (a in partners and b in partners)
            and (a // 2 != b // 2 or lengths[a // 2] > 3 * JOIN)
        ]
        for a, b in pairs:
            is_short = reach == JOIN and min(lengths[a // 2], lengths[b // 2]) < JOIN
            if a not in partners and b not in partners:
                partners[a], partners[b] = b, a
            elif not is_short:
                raise InputError(
                    f"the route branches at {_place(complex(*ends[a]), units)}; "
                    "keep one way on its layer, or join the entities into one polyline"
                )
    return partners


def _follow(partners: dict[int, int]) -> tuple[list[Step], bool]:
    """The chain that holds the first piece, in that piece's direction."""

    def onward(end: int) -> list[Step]:
        steps = []
        while (entry := partners.get(end, 0)) > 1:
            steps.append((entry // 2, entry % 2 == 1))
            end = entry ^ 1
        return steps

    ahead = [(0, False), *onward(1)]
    last, is_reversed = ahead[-1]
    if 2 * last + (not is_reversed) in partners:
        return ahead, True
    return [(index, not back) for index, back in onward(0)[::-1]] + ahead, False


def _apart(
    pieces: list[Edges], steps: list[Step], ends: Edges, partners: dict[int, int], units: Units
) -> InputError:
    chained = {index for index, _ in steps}
    free = [end for end in range(len(ends)) if end not in partners]
    own, others = ([end for end in free if (end // 2 in chained) == side] for side in (True, False))
    if own and others:
        gaps, nearest = KDTree(ends[others]).query(ends[own])
        here, there = ends[own[gaps.argmin()]], ends[others[nearest[gaps.argmin()]]]
        return InputError(
            f"the route has a gap of {gaps.min() / units.metres:.4g} {units.name} between "
            f"{_place(complex(*here), units)} and {_place(complex(*there), units)}; "
            "join these ends, or move what is not part of the route to another layer"
        )
    stray = next(piece for index, piece in enumerate(pieces) if index not in chained)
    first, second = (_place(complex(*piece[0, :2]), units) for piece in (pieces[0], stray))
    return InputError(
        f"the route's layer holds separate lines, one through {first} and one through {second}; "
        "move what is not part of the route to another layer"
    )


def _place(place: complex, units: Units) -> str:
    digits = max(0, round(np.log10(units.metres)) + 3)  # to about a millimetre
    x, y = (round(part / units.metres, digits) + 0.0 for part in (place.real, place.imag))
    return f"({x:.12g}, {y:.12g}) {units.name}"
