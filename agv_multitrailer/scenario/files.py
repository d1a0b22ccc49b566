"""The files that a scenario names: where they are, and the routes in them."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, error_prefix
from ..inputs.fields import show
from ..inputs.files import file_version
from ..routes.rounding.corners import round_corners
from ..routes.route import CSV_HEADINGS, Route, Waypoint
from .map_file import read_map_file
from .schema.path import GraphPath, RouteFile, RoutePath, Waypoints
from .schema.relief import Profile
from .schema.root import Scenario


def find_file(name: str, folders: list[Path]) -> Path | None:
    spellings = (name, name.replace("\\", "/"))
    tried = (folder / os.path.expanduser(spelling) for folder in folders for spelling in spellings)
    return next((Path(os.path.abspath(path)) for path in tried if os.path.isfile(path)), None)


def with_files_found(scenario: Scenario, folders: Callable[[str], list[Path]]) -> Scenario:
    """With each name made absolute. `folders` says where to look for a name, in order."""

    def found(name: str, where: str) -> str:
        if file := find_file(name, folders(name)):
            return str(file)
        expected = os.path.abspath(folders(name)[0] / os.path.expanduser(name))
        raise InputError(
            f"{where} is {show(name)}, but there is no file {expected!r}; "
            "names are relative to the scenario"
        )

    if isinstance(path := scenario.path, RouteFile | GraphPath):
        scenario = replace(scenario, path=replace(path, file=found(path.file, "path.file")))
    relief = [*scenario.floor.relief]
    for index, feature in enumerate(relief):
        if isinstance(feature, Profile) and feature.file:
            relief[index] = replace(
                feature, file=found(feature.file, f"floor.relief[{index}].file")
            )
    scenario = replace(scenario, floor=replace(scenario.floor, relief=tuple(relief)))
    for where in ("map", "keep_out"):
        if name := getattr(scenario, where):
            scenario = replace(scenario, **{where: found(name, where)})  # type: ignore[arg-type]
            with error_prefix(f"{where} {show(Path(name).name)}"):
                read_map_file(Path(getattr(scenario, where)))
    return scenario


def route_of(path: RoutePath) -> Route:
    if isinstance(path, Waypoints):
        with error_prefix("path.points"):
            return _read_route(path, None)
    with error_prefix(f"path.file {show(Path(path.file).name)}"):
        return _read_route(path, file_version(path.file))


@functools.lru_cache(maxsize=4)
def _read_route(path: RoutePath, _version: object) -> Route:
    if isinstance(path, Waypoints):
        points = [Waypoint(*point) for point in path.points]
    elif isinstance(path, RouteFile):
        from ..inputs.csv_columns import read_columns

        points = [Waypoint(*row) for row in read_columns(Path(path.file), CSV_HEADINGS)]
    else:
        from ..routes.graphs.shortest_route import shortest_route

        points = shortest_route(Path(path.file), path.nodes, path.vehicle_type)
    return round_corners(points, path.corner_radius, path.closed)
