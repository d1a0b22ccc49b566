"""The keys that choose obstacles from a drawing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...inputs.dxf.document import is_drawing
from ...inputs.fields import FileName, Group, ListOf, Number, key
from .path import UNITS, NodeName


class LayerNames(ListOf):
    def read(self, value: Any, where: str) -> tuple[str, ...]:
        return super().read([value] if isinstance(value, str | int) else value, where)


LAYERS = LayerNames(NodeName(), 10_000)


@dataclass(frozen=True)
class Drawing:
    file: str = key(FileName(), "A [DXF drawing](drawings.md)")
    layers: tuple[str, ...] | None = key(LAYERS, "Those that count", derived="all that are visible")
    ignore_layers: tuple[str, ...] = key(LAYERS, "Left out; the route's layer is added", ())
    units: str | None = key(UNITS, "In place of the drawing's own", None)
    resolution: float | None = key(
        Number("m", 0.005, 10),
        "Of the grid on the `map` topic; clearances do not depend on it",
        derived="0.05, or coarser for a large site",
    )


class MapSource(Group):
    """A drawing, or the name of a map_server file."""

    def read(self, value: Any, where: str) -> Drawing | str:
        if not isinstance(value, Mapping):
            value = {"file": FileName().read(value, where)}
        source = super().read(value, where)
        if is_drawing(source.file):
            return source
        if others := [name for name in value if name != "file"]:
            raise InputError(f"{where}.{others[0]} is for a .dxf file; remove it")
        return source.file

    def describe(self) -> str:
        return f"{FileName().describe()}, or mapping"


MAP_SOURCE = MapSource(Drawing)
