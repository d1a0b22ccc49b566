"""Reads the YAML file that describes a map to Nav2's map_server."""

from __future__ import annotations

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..inputs.fields import COORDINATE, Choice, Number, Vector, refuse, show
from ..inputs.files import read_text
from ..inputs.yaml_text import parse
from ..routes.route import Remark
from .schema.root import Scenario

RESOLUTION = Number("m", 1e-4, 100)
THRESHOLD = Number("", 0, 1)
ORIGIN = Vector(x=COORDINATE, y=COORDINATE, yaw=Number("rad", -7, 7))
MODE = Choice("trinary", "scale", "raw")

REQUIRED_KEYS = {
    "image": "plant.pgm",
    "resolution": "0.05",
    "origin": "[0, 0, 0]",
    "negate": "0",
    "occupied_thresh": "0.65",
    "free_thresh": "0.196",
}
TRUE_WORDS, FALSE_WORDS = ("y", "yes", "on", "true"), ("n", "no", "off", "false")


@dataclass(frozen=True)
class MapFile:
    image: Path
    resolution: float  # m per pixel
    origin: tuple[float, float, float]  # x, y and yaw of the image's lower left corner
    free_thresh: float
    occupied_thresh: float
    negate: bool
    mode: str
    lacks_yaw: bool = False  # it is written as nan, and read as 0


def read_map_file(path: Path) -> MapFile:
    """Messages leave naming the file to the caller."""
    if path.suffix.lower() in (".pgm", ".png", ".bmp"):
        raise InputError("it is an image; give the map's YAML file, which names the image")
    keys = parse(read_text(path))
    if not isinstance(keys, dict):
        refuse("it", keys, f"a map's YAML file has the keys {', '.join(REQUIRED_KEYS)}")
    for name, example in REQUIRED_KEYS.items():
        if name not in keys:
            raise InputError(f"{name} is missing; add it, as in `{name}: {example}`")
    mode = keys.get("mode", "trinary")
    origin = _unquoted(keys["origin"])
    lacks_yaw = isinstance(origin, list) and len(origin) == 3 and _is_nan(origin[2])
    x, y, yaw = ORIGIN.read([*origin[:2], 0] if lacks_yaw else origin, "origin")
    return MapFile(
        resolution=RESOLUTION.read(_unquoted(keys["resolution"]), "resolution"),
        origin=(x, y, yaw),
        free_thresh=THRESHOLD.read(_unquoted(keys["free_thresh"]), "free_thresh"),
        occupied_thresh=THRESHOLD.read(_unquoted(keys["occupied_thresh"]), "occupied_thresh"),
        negate=_read_negate(keys["negate"]),
        mode=MODE.read(mode.lower() if isinstance(mode, str) else mode, "mode"),
        image=_find_image(keys["image"], path.parent),
        lacks_yaw=lacks_yaw,
    )


def nav2_maps(scenario: Scenario) -> dict[str, MapFile]:
    """Those of `map` and `keep_out` that are not drawings, by key."""
    names = {"map": scenario.map, "keep_out": scenario.keep_out}
    return {
        key: read_map_file(Path(name))
        for key, name in names.items()
        if isinstance(name, str) and not name.lower().endswith(".dxf")
    }


def map_remarks(description: MapFile) -> tuple[Remark, ...]:
    if not description.lacks_yaw:
        return ()
    text = f"The origin of {show(description.image.name)} has a yaw of nan, which is read as 0."
    cure = "Write 0 as the third number of `origin` in its YAML file."
    return (Remark(False, "map_origin", text, cure, *description.origin[:2]),)


def _is_nan(value: Any) -> bool:
    """Mapping programs write it for a map whose orientation they have not set."""
    if isinstance(value, str):
        return value.lower().lstrip("+-.") in ("nan", "nan(ind)")
    return isinstance(value, float) and math.isnan(value)


def _unquoted(value: Any) -> Any:
    """Nav2 takes a number in quotes too."""
    if isinstance(value, list):
        return [_unquoted(entry) for entry in value]
    if isinstance(value, str) and "_" not in value:
        with suppress(ValueError):
            return float(value)
    return value


def _read_negate(value: Any) -> bool:
    if isinstance(value, str) and value.lower() in TRUE_WORDS + FALSE_WORDS:
        return value.lower() in TRUE_WORDS
    number = _unquoted(value)
    if not isinstance(number, int) and number not in (0.0, 1.0):
        refuse("negate", value, "must be 0 or 1, or false or true")
    return bool(number)


def _find_image(name: Any, folder: Path) -> Path:
    if not isinstance(name, str) or not name:
        refuse("image", name, "must be the name of a PGM or PNG file")
    image = folder / name
    if not os.path.isfile(image):  # unlike Path.is_file, it takes any text without raising
        raise InputError(
            f"image is {show(name)}, but there is no such file; "
            "give its path from the YAML file's folder"
        )
    return image
