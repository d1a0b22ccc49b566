"""From a file, a bundled name or a mapping to a checked `Scenario`."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from ..errors import InputError, error_prefix
from ..inputs import yaml_text
from ..inputs.fields import Group, suggest, to_mapping, without_numpy
from ..inputs.files import read_text
from ..resources import bundled_scenarios
from .checks.consistency import check_consistency, check_size
from .checks.warnings import warnings_for
from .defaults.root import with_defaults
from .files import with_files_found
from .other_files import refuse_other_file
from .overrides import Overrides, apply_overrides
from .schema.root import FORMAT, Scenario

Source = str | os.PathLike[str] | Mapping[str, Any]

logger = logging.getLogger(__name__)


def load_scenario(source: Source, overrides: Overrides = ()) -> Scenario:
    """Read a scenario and fill in its defaults.

    `source` is a YAML file, the name of a bundled scenario, an earlier run's `summary.json`, or a
    mapping with the same keys as a file. `overrides` is `{"floor.friction": 0.3}`,
    `["floor.friction=0.3"]` or one such string. numpy's arrays and scalars serve as lists and
    numbers. Bad input raises `InputError`; doubtful input is logged as a warning.
    """
    scenario = load_without_warnings(source, overrides)
    for warning in warnings_for(scenario):
        logger.warning(warning)
    return scenario


def load_without_warnings(source: Source, overrides: Overrides = ()) -> Scenario:
    with nullcontext() if isinstance(source, Mapping) else error_prefix(source):
        data, folder = as_written(source)
        return validated(data, [overrides] if isinstance(overrides, str) else overrides, folder)


def as_written(source: Source) -> tuple[Any, Path]:
    """Its data, unchecked, and the folder that its file names are relative to."""
    file = None if isinstance(source, Mapping) else scenario_file(str(source))
    data = _read(file) if file else without_numpy(source)
    if data is None:
        logger.warning("%s is empty, so every key has its default", source)
    if isinstance(data, Mapping) and {"outcome", "scenario"} <= data.keys():
        data = data["scenario"]
    return {} if data is None else data, file.parent if file else Path()


def _read(file: Path) -> Any:
    try:
        data = yaml_text.parse(read_text(file))
    except InputError:
        refuse_other_file(file, "")
        raise
    refuse_other_file(file, data)
    return data


def on_route(scenario: Scenario, points: list[tuple[float, float]]) -> Scenario:
    """The same train at the beginning of another route, with the corner radius it had."""
    data = to_mapping(scenario)
    path = {"type": "waypoints", "points": points}
    path |= {name: value for name, value in data["path"].items() if name == "corner_radius"}
    dropped = ("start", "stops", *["duration"] * scenario.stop_at_end)
    return load_without_warnings(
        {k: v for k, v in data.items() if k not in dropped} | {"path": path}
    )


def scenario_file(source: str) -> Path:
    source = os.path.expanduser(source)
    if os.path.isfile(source):
        return Path(source)
    bundled = bundled_scenarios()
    if source.removesuffix(".yaml") in bundled:
        return bundled[source.removesuffix(".yaml")]
    if os.path.isdir(source):
        raise InputError("this is a folder; name a scenario file")
    if os.path.exists(source):  # a pipe
        return Path(source)
    raise InputError(f"no such file; for a bundled scenario, {suggest(source, bundled)}")


def validated(data: Any, overrides: Overrides, folder: Path, arguments: str = "") -> Scenario:
    """`arguments` holds any overrides that are in the data already."""
    overrides = without_numpy(overrides if isinstance(overrides, Mapping) else [*overrides])
    if isinstance(data, Mapping):
        data = apply_overrides(data, overrides)
        if "goal" in data:
            raise InputError("it has a `goal` and no line yet; `agv-multitrailer plan` finds one")
        version = data.get("format")
        if isinstance(version, int) and FORMAT < version < 1000:
            raise InputError(f"format is {version}; this release reads {FORMAT}, so upgrade it")
    scenario = Group(Scenario).read(data, "")
    check_size(scenario)
    # A name given in an override may also be relative to where the user is.
    scenario = with_files_found(
        scenario, lambda name: [folder, *[Path()] * (name in f"{overrides}{arguments}")]
    )
    start = data.get("start") or {}
    scenario = with_defaults(
        scenario, "hitch_angles" not in start or bool({"x", "y", "yaw"} & {*start})
    )
    check_consistency(scenario)
    return scenario
