"""Backing along a line and into a dock. Errors are taken from the true poses in the trace."""

import math

import numpy as np
import pytest
from support.docking import docking
from support.running.commands import checked
from support.samples.trains import events, run, speed_table, units

from agv_multitrailer import InputError, Simulation, VelocityCommand, load_scenario

pytestmark = pytest.mark.compiled
BEND = [[0, 0], [-12, 0], [-12, 12]]


def backing(points=BEND, radius=6, **keys):
    leg = {"reverse": True, "points": points, "corner_radius": radius}
    return {"path": {"type": "legs", "legs": [leg]}, "speed": 0.5, **keys}


def miss(trace, place, heading):
    last = units(trace)[-1]
    x, y, yaw = (trace[f"{last}.{name}"][-1] for name in ("x", "y", "yaw"))
    return math.dist((x, y), place), abs(math.degrees(math.remainder(yaw - heading, math.tau)))


@pytest.mark.parametrize("count", [0, 1, 2, 3])
@pytest.mark.parametrize("seed", range(4))  # one for each type of tractor
def test_unlike_trailers_dock_from_askew_under_noise_and_delay(count, seed):
    scenario, place, heading = docking(seed, count)
    result = run(scenario)
    distance, angle = miss(result.trace, place, heading)
    assert (result.summary["outcome"], events(result)) == ("completed", [])
    assert distance < 0.02
    assert angle < 1


@pytest.mark.parametrize("kind", ["turntable", "quad_steer"])
def test_a_trailer_with_a_steered_axle_docks(kind):
    scenario, place, heading = docking(1, 1, [kind])
    distance, angle = miss(run(scenario).trace, place, heading)
    assert distance < 0.02
    assert angle < 1


def test_five_trailers_dock():
    points = [[0, 0], [-25, 0], [-25, 22]]
    trace = run(backing(points, 9, trailers=[{"count": 5}], sensors={"guide_noise": 0.001})).trace
    distance, angle = miss(trace, points[-1], -math.pi / 2)
    assert distance < 0.02
    assert angle < 1


def test_the_bundled_dock_is_reached_after_a_forward_leg():
    distance, angle = miss(run("dock").trace, (10, -12), math.pi / 2)
    assert distance < 0.02
    assert angle < 1


def test_a_plain_negative_speed_holds_a_trailer_under_noise():
    keys = {"path": {"type": "line"}, "speed": -0.5, "duration": 60, "trailers": [{}]}
    result = run(keys | {"sensors": {"guide_noise": 0.001}})
    assert events(result) == []
    assert result.trace["trailer_1.x"][-1] < -29
    assert abs(result.trace["trailer_1.y"]).max() < 0.02


def test_a_crooked_start_has_its_hitch_angles():
    trace = run(backing(trailers=[{"count": 2}], start={"hitch_angles": [0.1, -0.05]})).trace
    yaws = [trace[f"{unit}.yaw"][0] for unit in ("tractor", "trailer_1", "trailer_2")]
    assert -np.diff(yaws) == pytest.approx([0.1, -0.05], abs=1e-6)


def test_a_hitch_that_cannot_be_saved_stops_the_train_before_it_folds():
    result = run(backing(trailers=[{"count": 3}], start={"hitch_angles": [0.5, -0.5, 0.5]}))
    assert result.summary["outcome"] == "hitch_limit"
    assert "jackknife" not in dict(events(result))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (backing(radius=0.8), r"radius of 0\.80 m, and this train needs"),
        (backing(trailers=[{"steering": "turntable", "count": 6}]), "use fewer or longer trailers"),
        (backing(model="kinematic"), "use multibody"),
        (backing(speed=speed_table((0, 1), (5, -1))), "use a reverse leg"),
    ],
)
def test_what_cannot_be_reversed_is_refused_with_its_reason(keys, reason):
    with pytest.raises(InputError, match=reason):
        load_scenario(keys)


def test_the_reading_gives_the_direction_and_the_way_to_the_stop():
    simulation = Simulation(load_scenario(backing([[0, 0], [-20, 0]], trailers=[{}])))
    for _ in range(400):
        reading = simulation.step(VelocityCommand(-0.5, 0))
    assert reading.direction == -1
    assert reading.distance_to_stop == pytest.approx(20 + simulation.units["trailer_1"].x, abs=0.01)


@pytest.mark.compiled
def test_the_bundled_dock_can_be_checked_although_it_stands_long_at_its_end(tmp_path):
    summary = checked(tmp_path, "dock")
    assert summary["verdict"] == "pass"
    assert summary["metrics"]["distance"] > 30 + 12
