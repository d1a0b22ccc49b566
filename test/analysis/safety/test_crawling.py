"""A pass must not rest on the slip of a fast train, whichever command gives it."""

import math

import numpy as np
import pytest
from support.running.verdicts import SAFE, failures, judged, warnings
from support.samples.plants import waypoints, write_map

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.safety.safe_speed import safe_speed
from agv_multitrailer.analysis.sweep.plain_run import run_plainly

pytestmark = pytest.mark.compiled
RADIUS, SLIP, SPEED, TRAILERS, HALF_WIDTH = 5.0, 0.2, 2.0, 3, 0.4
TRAILER = {"count": TRAILERS, "body": {"front": 0.9, "rear": 0.2, "width": 2 * HALF_WIDTH}}
CIRCLE = {"type": "circle", "center": [0, RADIUS], "radius": RADIUS}


def column(gap):
    """Inside the circle. With no slip, R² of an axle grows by hitch_offset², less length²."""
    axle = math.sqrt(RADIUS**2 - 0.25**2 - 1.0 + TRAILERS * (0.3**2 - 1.2**2))
    edge = np.round(axle - HALF_WIDTH - gap, 2)
    return edge - 0.2, 4.9, edge, 5.1


def hall(folder, obstacles, clearance, crawl_clearance=0.1):
    return {
        "trailers": [TRAILER],
        "tyre": {"lateral_slip": SLIP},
        "path": CIRCLE,
        "map": write_map(folder, obstacles, size=(18, 22), cell=0.01),
        "speed": SPEED,
        "safety": {"clearance": clearance, "crawl_clearance": crawl_clearance},
    }


def slow_faults(judgement):
    return [fault for fault in judgement.evidence.faults if "at 0.3 m/s" in fault.drive.name]


@pytest.mark.parametrize(("gap", "severity"), [(0.25, "warning"), (0.05, "failure"), (0.4, None)])
def test_a_column_inside_a_curve_is_judged_at_a_crawl_too(gap, severity, tmp_path):
    clearance = 0.28 if gap > 0.1 else 0.1
    judgement = judged(hall(tmp_path, [column(gap)], clearance))
    assert judgement.drives[0].lap["clearance"].min() > clearance
    slow = [
        finding.severity
        for finding, fault in judgement.listing
        if finding.kind == "clearance" and "0.3 m/s" in fault.drive.name
    ]
    assert set(slow) == {severity} - {None}


def test_no_speed_is_safe_where_only_a_fast_train_has_room(tmp_path):
    keys = hall(tmp_path, [column(0.08)], 0.1)
    found = safe_speed(load_scenario(keys))
    assert {fault.finding.kind for fault in found.evidence.failures} == {"clearance"}
    findings = run_plainly(load_scenario(keys | {"speed": SAFE}))[1]
    assert any(finding.text.startswith("No speed is safe") for finding in findings)


def test_a_place_that_is_crawled_through_does_not_hide_one_that_needs_speed(tmp_path):
    """The post is 0.11 m from the straight train, which has not reached its speed there."""
    post = (-6.8, HALF_WIDTH + 0.11, -6.7, 0.7)
    route = waypoints((-7.5, 0), (RADIUS, 0), (RADIUS, 10), (-3, 10), corner_radius=RADIUS)
    keys = hall(tmp_path, [post, column(0.05)], 0.12) | {"path": route}
    keys["speed"] = {"type": "table", "points": [[0, 0.3], [24, 0.3], [25, SPEED]]}
    keys["controller"] = {"max_acceleration": 1.0}
    judgement = judged(keys)
    lap = judgement.drives[0].lap
    assert lap["clearance"].min() < 0.12 < lap["clearance"][lap["t"] > 25].min()
    assert "clearance" in failures(judgement)
    assert all(f.finding.y > 3 for f in slow_faults(judgement) if f.fails)


def test_each_declared_load_is_driven_at_a_crawl(tmp_path):
    keys = hall(tmp_path, [column(0.25)], 0.28)
    mass = {"type": "table", "points": [[0, 0], [9999, 0], [9999, 20]]}
    keys["trailers"] = [
        TRAILER | {"count": 2},
        TRAILER | {"count": 1, "packages": [{"mass": mass}]},
    ]
    assert "full, at 0.3 m/s" in {fault.drive.name for fault in slow_faults(judged(keys))}


def test_a_crawl_that_stalls_gives_a_warning(tmp_path):
    """The strip holds a 100 kg cart back with 290 N, and the drive gives 200 N."""
    strip = {"center": [14, 0], "size": [0.8, 4], "rolling_resistance": 0.3}
    keys = hall(tmp_path, [(0, 0.8, 1, 1)], 0.1) | {"path": waypoints((0, 0), (24, 0))}
    keys |= {"floor": {"zones": [strip]}, "tractor": {"drive_unit": {"max_force": 100}}}
    judgement = judged(keys)
    assert judgement.passes
    assert "unfinished" in warnings(judgement)
    assert 13 < slow_faults(judgement)[0].finding.x < 19
