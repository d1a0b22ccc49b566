"""The drawings that a scenario names, and what one use of a drawing means for another."""

from __future__ import annotations

import filecmp
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, error_prefix
from ..inputs.dxf.document import METRES, Document, Units, is_drawing, read_document
from ..inputs.fields import show
from .schema.drawing import Drawing
from .schema.path import RouteFile
from .schema.root import Scenario

if TYPE_CHECKING:
    from ..inputs.dxf.geometry import Geometry

Use = Drawing | RouteFile


def geometry_of(drawing: Drawing) -> Geometry:
    document = read_document(drawing.file)
    from ..inputs.dxf.geometry import Selection, read_geometry  # ezdxf is there by now

    return read_geometry(document, Selection(drawing.layers, drawing.ignore_layers, drawing.units))


def export_units(scenario: Scenario) -> Units:
    """Those of the map's drawing, or else of the route's or the keep-out zones'."""
    for use in _uses(scenario).values():
        return read_document(use.file).units(use.units)
    return METRES


def route_layer(document: Document, given: str | None) -> str:
    if given is not None:
        document.find_layers([given])
        return given
    if len(document.used) == 1 or "route" in document.used:
        return document.layers["route" if "route" in document.used else document.used[0]]
    raise InputError(f"give the route's layer as path.layer; {document.layer_list()}")


def with_drawings_resolved(scenario: Scenario) -> Scenario:
    """Uses of one drawing share its units, and a route or a zone on it is no obstacle.

    That goes into the scenario, so it still holds when the train is given another route.
    """
    uses: dict[str, Any] = _uses(scenario)
    taken: dict[str, tuple[str, ...]] = {}  # layers, by the key that took them
    for where in sorted(uses, key=["path", "keep_out", "map"].index):
        use = uses[where]
        sharing = [key for key, other in uses.items() if _is_same(use.file, other.file)]
        given = {uses[key].units: key for key in sharing if uses[key].units}
        if len(given) > 1:
            keys = " and ".join(f"{key}.units" for key in given.values())
            raise InputError(f"{keys} differ, but are for the same drawing; give only one")
        use = replace(use, units=next(iter(given), None))
        with _named(where, use):
            if isinstance(use, RouteFile):
                layer = route_layer(read_document(use.file), use.layer)
                use, taken[where] = replace(use, layer=layer), (layer,)
            else:
                use = _without(use, [layer for key in sharing for layer in taken.get(key, ())])
                taken[where] = use.layers or ()
                if where == "keep_out" and "map" in sharing and not use.layers:
                    listing = read_document(use.file).layer_list()
                    raise InputError(f"it is the map too, so give keep_out.layers; {listing}")
                geometry_of(use)
        uses[where] = use
    return replace(scenario, **uses)


def _uses(scenario: Scenario) -> dict[str, Use]:
    named = {where: getattr(scenario, where) for where in ("map", "path", "keep_out")}
    return {k: use for k, use in named.items() if isinstance(use, Use) and is_drawing(use.file)}


def _is_same(file: str, other: str) -> bool:
    """By content, since a sweep makes a copy for each spelling of a name."""
    return file == other or filecmp.cmp(file, other, shallow=False)


def _named(where: str, use: Use) -> AbstractContextManager[None]:
    return error_prefix(f"{where.replace('path', 'path.file')} {show(Path(use.file).name)}")


def _without(drawing: Drawing, layers: list[str]) -> Drawing:
    named = {name.lower() for name in (*(drawing.layers or ()), *drawing.ignore_layers)}
    added = dict.fromkeys(name for name in layers if name.lower() not in named)
    return replace(drawing, ignore_layers=(*drawing.ignore_layers, *added))
