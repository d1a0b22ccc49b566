"""Verdicts without the command's files, and a heavy train whose stops limit its speed."""

from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.scenario.load import load_without_warnings

from ..samples.plants import waypoints

SAFE = {"type": "safe"}
TOW_TRACTOR = {"type": "steered", "mass": 1200, "wheelbase": 1.2, "track": 0.85}
TOW_TRACTOR["drive_unit"] = {"max_force": 2200}
WAGON = {
    "steering": "quad_steer",
    "mass": 240,
    "wheelbase": 1.3,
    "drawbar_length": 0.9,
    "track": 0.8,
}
CORNER = waypoints((0, 0), (18, 0), (18, 14), corner_radius=3)


def wagons(*loads, **keys):
    return [
        WAGON | {"packages": [{"mass": load, "size": [1.1, 0.8, 0.9]}]} | keys for load in loads
    ]


UNBRAKED = {"tractor": TOW_TRACTOR, "trailers": wagons(950, 950, 950), "path": CORNER, "step": 0.02}


def judged(scenario, **keys):
    return judge(load_without_warnings(scenario | keys))


def failures(judgement):
    return [finding.kind for finding in judgement.findings if finding.severity == "failure"]


def warnings(judgement):
    return [finding.kind for finding in judgement.findings if finding.severity == "warning"]


def stops_of(judgement):
    return [stop for stops in judgement.evidence.stops.values() for stop in stops]
