"""The scenarios that a controller is scored on, and the point that is to stay on the line."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...output.names import TRACE
from ...scenario.guide_line import build_guide_line
from ...scenario.load import load_scenario
from ...scenario.schema.root import Scenario
from ...scenario.train import pivot_lead

CASES = ("circle", "square", "s_curve", "speed_sine", "payload_step", "noise", "wet_patch")
OPTIONAL_CASES = ("delay", "reverse", "dock")
SENSOR = "guide_sensor"
UNITS = {"drive_unit": "drive_unit", "base_link": "tractor"}
CHORD, FAR = 0.002, 1e6  # rad, m


class Case(NamedTuple):
    name: str
    source: str
    scenario: Scenario


def chosen_cases(names: Sequence[str] | None, files: Sequence[str]) -> list[Case]:
    sources = {name: f"score_{name}" for name in names or (() if files else CASES)}
    for file in dict.fromkeys(files):
        name = Path(file).stem.replace(".", "_")
        if name in sources:
            raise InputError(f"two cases would be named {name}; rename {file}")
        sources[name] = file
    cases = [Case(name, source, load_scenario(source)) for name, source in sources.items()]
    for case in cases:
        if case.scenario.model == "kinematic":
            raise InputError(f"{case.source}: model kinematic ignores commands; use multibody")
    return cases


def for_reference_point(scenario: Scenario, point: str) -> Scenario:
    """That point starts where the pivot would, and the sensor is wide enough to swing out."""
    start, sensors = scenario.start, scenario.sensors
    lead = pivot_lead(scenario) if point == "base_link" else 0.0
    x, y = start.x + lead * math.cos(start.yaw), start.y + lead * math.sin(start.yaw)
    width = min(sensors.guide_width + 2 * (lead + sensors.guide_offset), 100.0)
    return replace(
        scenario,
        start=replace(start, x=x, y=y),
        sensors=replace(sensors, guide_width=width),
        record_every=1,
    )


def tracking_metrics(scenario: Scenario, point: str, run_folder: Path) -> dict[str, float]:
    """From that point's distance to the line, in each row of the trace."""
    import numpy as np  # a refusal should not wait for these
    import shapely

    file = run_folder / TRACE
    with file.open(encoding="utf-8") as rows:
        names = next(rows).strip().split(",")
        columns = [names.index(f"{UNITS[point]}.{axis}") for axis in "xy"]
        places = shapely.points(np.loadtxt(rows, delimiter=",", usecols=columns, ndmin=2))
    chords = []
    for piece in build_guide_line(scenario).pieces:
        first, last = max(piece.start, -FAR), min(piece.end, FAR)
        count = 2 + int(abs(piece.curvature) * (last - first) / CHORD)
        ends = np.array([piece.pose_at(along)[:2] for along in np.linspace(first, last, count)])
        chords.extend(shapely.linestrings(np.stack([ends[:-1], ends[1:]], axis=1)))
    _, errors = shapely.STRtree(chords).query_nearest(
        places, return_distance=True, all_matches=False
    )
    return {"guiding_mse": float(np.mean(errors**2)), "max_guide_error": float(errors.max())}
