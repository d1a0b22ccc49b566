"""`check` of a tour: each stretch with its own load, and the cycle."""

import pytest
from support.running.verdicts import SAFE, TOW_TRACTOR, failures, judged, wagons, warnings

from agv_multitrailer.analysis.check.cycle import cycle_of

pytestmark = pytest.mark.compiled
CORNERS = {"type": "waypoints", "points": [[0, 0], [22, 0], [22, 30], [0, 30]], "corner_radius": 3}
TALL = {"count": 1, "track": 0.5, "packages": [{"mass": 0, "position": [0.4, 0, 2.2]}]}
TRAIN = {"tractor": {"mass": 500, "drive_unit": {"max_force": 900}}, "trailers": [TALL]}
STRAIGHT = {"type": "waypoints", "points": [[0, 0], [40, 0]]}


def cycle_in(judgement):
    return cycle_of(judgement.scenario, judgement.evidence.drives[0])


def test_a_load_fails_only_the_corner_after_its_stop():
    stops = [{"at": [22, 15], "load": {"trailer_1": 300}}]
    keys = TRAIN | {"path": CORNERS, "speed": 2.4, "safety": {"top_speed": 1}}
    assert "capsize" not in failures(judged(keys))
    tipped = [f for f in judged(keys, stops=stops).findings if f.kind == "capsize"]
    assert tipped
    assert all(finding.y > 20 for finding in tipped)


def test_the_cycle_time_is_that_of_the_ramps_and_the_dwells():
    stops = [{"at": [20, 0], "dwell": 30}]
    ramps = {"max_acceleration": 0.25, "max_deceleration": 0.25}
    cycle = cycle_in(judged({"path": STRAIGHT, "speed": 1, "controller": ramps, "stops": stops}))
    assert (cycle.standing, cycle.reversing) == pytest.approx((30, 0), abs=0.02)
    # Each half takes 20 m / v + v / 2a + v / 2d, where a stop uses 70% of the deceleration.
    # It may take 2.5 s more to creep to the spot, and for all units to stand.
    ramps_alone = 2 * (20 + 1 / 0.5 + 1 / (0.7 * 0.5))
    assert ramps_alone < cycle.forward < ramps_alone + 2 * 2.5
    assert cycle.tours_per_shift == 8 * 3600 // cycle.cycle_time


def test_a_battery_that_runs_out_in_the_shift_is_found():
    battery = {"capacity": 200, "idle_power": 400}
    keys = {"path": STRAIGHT, "speed": 1, "battery": battery}
    short = cycle_in(judged(keys, stops=[{"at": [20, 0], "dwell": 60}])).charge
    assert 0.45 < short.empty_after < 0.5  # the idle power alone takes 200 Wh in half an hour
    charged = cycle_in(judged(keys, stops=[{"at": [20, 0], "dwell": 60, "charge": 1000}])).charge
    assert charged.empty_after is None


def test_the_safe_lap_keeps_the_dwell():
    stops = [{"at": [22, 15], "dwell": 25, "load": {"trailer_1": 950, "trailer_2": 950}}]
    keys = {"tractor": TOW_TRACTOR, "trailers": wagons(0, 0), "path": CORNERS, "step": 0.02}
    judgement = judged(keys, speed=SAFE, stops=stops)
    assert judgement.passes
    assert cycle_in(judgement).standing == pytest.approx(25, abs=0.03)


def test_a_parked_trailer_in_the_way_fails_the_check():
    parked = [{"x": 20, "y": 0.6}]
    assert "collision" in failures(judged({"path": STRAIGHT, "speed": 1, "parked": parked}))


def test_a_pick_up_that_misses_fails_the_check():
    legs = [{"reverse": True, "points": [[0, 0], [-8, 0]]}]
    keys = {"path": {"type": "legs", "legs": legs}, "speed": 0.5, "trailers": [{}]}
    keys |= {"parked": [{"x": -11, "y": 0}], "stops": [{"at": [-8, 0], "pick_up": 1}]}
    assert "coupling_failed" in failures(judged(keys))


LOOP = {"type": "waypoints", "points": [[0, 0], [30, 0], [30, 30], [-20, 30], [-20, 0]]}
LOOP |= {"closed": True, "corner_radius": 3}
HILL = {"tractor": {"drive_unit": {"brake_force": 150}}, "floor": {"slope": [0.05, 0]}}
HILL |= {"trailers": [{}], "speed": 0.5, "path": STRAIGHT | {"points": [[0, 0], [10, 0]]}}


def test_on_a_loop_a_load_is_judged_where_only_the_second_lap_carries_it():
    stops = [
        {"at": [4, 0], "load": {"tractor": 0}},
        {"at": [22, 30], "load": {"trailer_1": 0}},
        {"at": [-3, 0], "load": {"trailer_1": 300}},
    ]
    found = judged(TRAIN, path=LOOP, speed=2.4, stops=stops)
    assert any(finding.kind == "capsize" and finding.x > 20 for finding in found.findings)


def test_a_loop_that_drops_a_trailer_on_its_line_passes_only_as_one_tour():
    keys = {"path": LOOP, "speed": 1, "stops": [{"at": [10, 0], "drop": 1}]}
    assert failures(judged(keys, stop_at_end=False)) == ["one_tour"]
    once = judged(keys, stop_at_end=True)
    assert (failures(once), "one_tour" in warnings(once)) == ([], True)


@pytest.mark.parametrize(
    ("dwell", "load", "kind"), [(4, 700, "missed_stop"), (0, 3000, "emergency_stop")]
)
def test_brakes_that_cannot_hold_the_last_load_fail(dwell, load, kind):
    """The slope, less rolling resistance, pulls with 325 N at 700 kg; the brakes give 300 N."""
    heavy, light = (
        judged(HILL, stops=[{"at": [10, 0], "dwell": dwell, "load": {"trailer_1": mass}}])
        for mass in (load, 300)
    )
    assert kind in failures(heavy)
    assert light.passes
