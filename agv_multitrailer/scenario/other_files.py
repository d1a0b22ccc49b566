"""Recognises a file that was given in place of a scenario, and says where it belongs."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..inputs.fields import keys_of
from .schema.root import Scenario

SCENARIO_SUFFIXES = ("", ".yaml", ".yml", ".json")
KINDS = {
    "a drawing": (".dxf", ".dwg"),
    "a table": (".csv", ".tsv", ".xlsx"),
    "an image": (".png", ".pgm", ".ppm", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".svg"),
    "a route graph": (".lif", ".geojson"),
}
PLACES = (
    "A scenario is a YAML file. In it, a DXF drawing or a Nav2 map's YAML file goes under `map:`, "
    "as in `map: hall.dxf`, and a route under `path:`, as in `path: {type: file, file: route.csv}`"
)


def refuse_other_file(file: Path, data: Any) -> None:
    """`data` is its YAML, or "" if it cannot be read as such. A real scenario may have any name."""
    suffix = file.suffix.lower()
    kind = next((kind for kind, suffixes in KINDS.items() if suffix in suffixes), None)
    if isinstance(data, Mapping):
        if not data or any(key.name in data for key in keys_of(Scenario)):
            return
        kind = "a Nav2 map" if {"image", "resolution"} <= data.keys() else kind
    if kind:
        raise InputError(f"this is {kind}, not a scenario. {PLACES}")
    if isinstance(data, str) and data and (suffix not in SCENARIO_SUFFIXES or len(data) > 200):
        raise InputError(f"this is not a scenario. {PLACES}")
