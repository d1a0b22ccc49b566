"""Drives a route once more as Nav2 reads its files, where that differs from our reading."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...errors import InputError
from ...routes.graphs.shortest_route import is_nav2_graph
from ...scenario.checks.consistency import check_consistency
from ...scenario.defaults.root import with_defaults
from ...scenario.map_file import MapFile, nav2_maps
from ...scenario.schema.path import GraphPath
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import Safe
from ...simulation.rows import Array
from ..findings import FAILURE, WARNING, Finding
from ..safety.course import course_of
from ..safety.drives import drive
from ..safety.load_cases import AS_PLANNED, LoadCase
from ..safety.narrow_places import narrow_faults
from .listing import listed

LEAST_YAW = 1e-5  # rad; it moves a place that is 1 km away by 1 cm


def with_nav2_reading(
    findings: Sequence[Finding], scenario: Scenario, limits: Array | None
) -> Iterator[Finding]:
    """Those of bent edges gain what happens on the chords, and a turned map gains one."""
    turned = {key: one for key, one in nav2_maps(scenario).items() if _is_turned(one)}
    for finding in findings:
        if finding.kind != "bent_edge":
            yield finding
        else:
            yield _with_outcome(finding, _on_chords(scenario), None, turned, may_fail=True)
    if turned:
        name, (x, y, yaw) = next((key, one.origin) for key, one in turned.items())
        text = f"`{name}` has a yaw of {yaw:g} rad, which Nav2's costmap and AMCL ignore."
        cure = "For Nav2, turn the image itself, and write 0 as the yaw."
        path = scenario.path
        may_fail = isinstance(path, GraphPath) and is_nav2_graph(Path(path.file))
        finding = Finding(WARNING, "map_yaw", text, cure, x=x, y=y)
        yield _with_outcome(finding, scenario, limits, turned, may_fail)


def _is_turned(description: MapFile) -> bool:
    return abs(math.remainder(description.origin[2], math.tau)) > LEAST_YAW


def _on_chords(scenario: Scenario) -> Scenario | None:
    """None if the train cannot be put on them. Stops on a bend are left out."""
    assert isinstance(scenario.path, GraphPath)
    path = replace(scenario.path, by_chords=True)
    speed = scenario.safety.crawl_speed if isinstance(scenario.speed, Safe) else scenario.speed
    for stops in dict.fromkeys([len(scenario.stops), 0]):
        changes = {"start": None, "duration": None, "stops": scenario.stops[:stops]}
        try:
            straight = with_defaults(replace(scenario, path=path, **changes))  # type: ignore[arg-type]
            check_consistency(straight)
        except InputError:
            continue
        return replace(straight, speed=speed)
    return None


def _with_outcome(
    finding: Finding,
    scenario: Scenario | None,
    limits: Array | None,
    turned: dict[str, MapFile],
    may_fail: bool,
) -> Finding:
    severity = FAILURE if may_fail else WARNING
    if scenario is None:
        return replace(finding, severity=severity, text=f"{finding.text} That cannot be driven.")
    with TemporaryDirectory() as folder:
        files = {key: _unturned(one, Path(folder, f"{key}.yaml")) for key, one in turned.items()}
        scenario = replace(scenario, **files)  # type: ignore[arg-type]
        read_so = drive(LoadCase(AS_PLANNED, scenario), course_of(scenario), limits)
        faults = [entry.finding for entry in listed(narrow_faults(read_so))]
    if failures := [fault for fault in faults if fault.severity == FAILURE]:
        worst = next((one for one in failures if one.kind == "collision"), failures[0])
        text = f"{finding.text} As Nav2 reads it: {worst.text}"
        return replace(finding, severity=severity, text=text, unit=worst.unit, x=worst.x, y=worst.y)
    has_obstacles = scenario.map or scenario.keep_out
    if read_so.is_complete or read_so.course.length == math.inf:
        outcome = "keeps its clearance" if has_obstacles else "gets through; there is no map"
        return replace(finding, text=f"{finding.text} As Nav2 reads it, the train {outcome}.")
    text = f"{finding.text} As Nav2 reads it, the train does not get to the end."
    return replace(finding, severity=severity if has_obstacles else WARNING, text=text)


def _unturned(description: MapFile, file: Path) -> str:
    names = ("resolution", "free_thresh", "occupied_thresh", "negate", "mode")
    keys = {name: getattr(description, name) for name in names}
    keys |= {"image": str(description.image.absolute()), "origin": [*description.origin[:2], 0]}
    file.write_text(json.dumps(keys, ensure_ascii=False), "utf-8")
    return str(file)
