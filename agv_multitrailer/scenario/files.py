"""The files that a scenario names: where they are, and the routes in them."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..inputs.csv_columns import read_route_csv
from ..inputs.fields import show
from ..routes.graphs.shortest_route import shortest_route
from ..routes.rounding.corners import round_corners
from ..routes.route import Route, Waypoint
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
            with blaming(f"{where} {show(Path(name).name)}"):
                read_map_file(Path(getattr(scenario, where)))
    return scenario


@contextmanager
def blaming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def route_of(path: RoutePath) -> Route:
    if isinstance(path, Waypoints):
        with blaming("path.points"):
            return _read_route(path, None)
    with blaming(f"path.file {show(Path(path.file).name)}"):
        return _read_route(path, version_of(path.file))


def version_of(file: str) -> object:
    """Changes when the file does, for caches."""
    try:
        status = os.stat(file)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    return status.st_mtime_ns, status.st_size


@functools.lru_cache(maxsize=4)
def _read_route(path: RoutePath, _version: object) -> Route:
    if isinstance(path, Waypoints):
        points = [Waypoint(*point) for point in path.points]
    elif isinstance(path, RouteFile):
        points = read_route_csv(Path(path.file))
    else:
        points = shortest_route(Path(path.file), path.nodes, path.vehicle_type)
    return round_corners(points, path.corner_radius, path.closed)
