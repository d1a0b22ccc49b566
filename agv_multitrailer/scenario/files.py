"""The files that a scenario names: where they are, and the routes in them."""

from __future__ import annotations

import functools
import math
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..errors import InputError, error_prefix
from ..inputs.dxf.document import is_drawing, read_document
from ..inputs.fields import show
from ..inputs.files import file_version
from ..routes.rounding.rough import follow_points
from ..routes.route import Route, RouteLeg, Waypoint
from .drawings import route_layer, with_drawings_resolved
from .map_file import read_map_file
from .schema.drawing import Drawing
from .schema.path import GraphPath, Legs, RouteFile, RoutePath, Waypoints, check_closed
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
        if isinstance(name := getattr(scenario, where), Drawing):
            drawing = replace(name, file=found(name.file, where))
            scenario = replace(scenario, **{where: drawing})  # type: ignore[arg-type]
        elif name:
            scenario = replace(scenario, **{where: found(name, where)})  # type: ignore[arg-type]
            with error_prefix(f"{where} {show(Path(name).name)}"):
                read_map_file(Path(getattr(scenario, where)))
    return with_drawings_resolved(scenario)


def legs_of(path: RoutePath) -> tuple[RouteLeg, ...]:
    if isinstance(path, Legs):
        return _read_legs(path, None)
    if isinstance(path, Waypoints):
        with error_prefix("path.points"):
            return _read_legs(path, None)
    with error_prefix(f"path.file {show(Path(path.file).name)}"):
        return _read_legs(path, file_version(path.file))


def route_of(path: RoutePath) -> Route:
    """Its legs one after the other."""
    routes = [leg.route for leg in legs_of(path)]
    if len(routes) == 1:
        return routes[0]
    stretches = tuple(stretch for route in routes for stretch in route.stretches)
    corners = tuple(corner for route in routes for corner in route.tight_corners)
    remarks = tuple(remark for route in routes for remark in route.remarks)
    moved, scatter = max(one.moved for one in routes), max(one.scatter for one in routes)
    return Route(stretches, False, corners, remarks, moved, scatter)


def places_named(path: GraphPath, name: str) -> list[tuple[float, float]]:
    return _named_places(path.file, name, file_version(path.file))


@functools.lru_cache(maxsize=1024)
def _named_places(file: str, name: str, _version: object) -> list[tuple[float, float]]:
    from ..routes.graphs.shortest_route import named_places

    return named_places(Path(file), name)


@functools.lru_cache(maxsize=4)
def _read_legs(path: RoutePath, _version: object) -> tuple[RouteLeg, ...]:
    if isinstance(path, Legs):
        if not path.legs:
            raise InputError("path.legs is empty; give at least one")
        return tuple(_rounded_leg(path, index) for index in range(len(path.legs)))
    if isinstance(path, GraphPath):
        from .graph_route import graph_legs

        return graph_legs(path)
    if isinstance(path, Waypoints):
        points = [Waypoint(*point) for point in path.points]
    elif is_drawing(path.file):
        return (RouteLeg(_drawn_route(path)),)
    else:
        points = _csv_points(path)
    return (RouteLeg(follow_points(points, path.corner_radius, path.closed)),)


def _drawn_route(path: RouteFile) -> Route:
    document = read_document(path.file)
    from ..routes.drawn import drawn_route  # ezdxf is there by now

    layer = route_layer(document, path.layer)
    return drawn_route(document, layer, path.units, path.flip, path.corner_radius, path.closed)


def _csv_points(path: RouteFile) -> list[Waypoint]:
    from ..routes.csv_route import read_csv_route

    for name in ("layer", "units"):
        if getattr(path, name) is not None:
            raise InputError(f"path.{name} is for a .dxf file; remove it")
    points = read_csv_route(Path(path.file))
    if not path.flip:
        return points
    # A limit holds up to the next point, so each point takes that of the one before it.
    points = [p._replace(speed_limit=points[i - 1].speed_limit) for i, p in enumerate(points)]
    return points[:1] + points[:0:-1] if path.closed else points[::-1]  # a loop keeps its beginning


def _rounded_leg(path: Legs, index: int) -> RouteLeg:
    leg = path.legs[index]
    points = [Waypoint(*point, leg.speed_limit or math.inf) for point in leg.points]
    radius = path.corner_radius if leg.corner_radius is None else leg.corner_radius
    check_closed(path, len(path.legs))
    with error_prefix(f"path.legs[{index}].points"):
        return RouteLeg(follow_points(points, radius, path.closed), leg.reverse)
