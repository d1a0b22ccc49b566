"""Dropping and picking up trailers, and snapshots in the middle of it."""

import pickle

import numpy as np
import pytest
from support.samples.trains import RIGID, G, events, loads, run, units

from agv_multitrailer import Command, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.simulation.engine import Engine

pytestmark = pytest.mark.compiled
CART = {"mass": 100, "length": 1.5, "hitch_offset": 0.3, "packages": []}
TRACTOR = {"type": "differential", "mass": 300, "drive_unit": {"mass": 50}}
TRAIN = {"tractor": TRACTOR, "trailers": [CART], "speed": 0.6}
BACK = {"reverse": True, "points": [[0, 0], [-6, 0]]}
LINE = {"type": "waypoints", "points": [[0, 0], [30, 0]]}
DROP = TRAIN | {"trailers": [CART | {"count": 2}], "path": LINE}
DROP |= {"stops": [{"at": [6, 0], "dwell": 2, "drop": 1}]}


def fetching(aside=0.0, **keys):
    """The train's last frame stops at x = -6, so its pin is at -6.3."""
    parked = {"x": -7.8, "y": aside, "trailer": CART | {"mass": 250}}
    legs = [BACK, {"points": [[-6, 0], [30, 0]]}]
    stops = [{"at": [-6, 0], "dwell": 2, "pick_up": 1}]
    path = {"type": "legs", "legs": legs}
    return TRAIN | {"parked": [parked], "path": path, "stops": stops} | keys


def leaves_first_stop(scenario):
    engine = Engine(load_scenario(scenario))
    while not (engine.visits and engine.visits[0].left):
        engine.drive_until(engine.time + engine.scenario.step)
    return engine


@pytest.mark.parametrize(("scenario", "mass"), [(DROP, 450), (fetching(), 700)])
def test_an_impulse_gives_the_new_train_its_momentum(scenario, mass):
    engine = leaves_first_stop(scenario | {"tyre": RIGID, "floor": {"rolling_resistance": 0}})
    before = engine.units()[0].speed
    for _ in range(200):
        engine.step(Command(50, 50))
    assert mass * (engine.units()[0].speed - before) == pytest.approx(100 * 2, rel=0.005)


@pytest.mark.parametrize("scenario", [DROP, fetching(0.03)])
def test_nothing_jumps_and_no_weight_is_lost(scenario):
    result = run(scenario, record_every=1)
    trace, fleet = result.trace, 550 if scenario is DROP else 700
    assert (result.summary["outcome"], events(result)) == ("completed", [])
    for unit in units(trace):
        moves = np.hypot(np.diff(trace[f"{unit}.x"]), np.diff(trace[f"{unit}.y"]))
        assert moves.max() < 0.7 * 0.01
    assert sum(loads(trace).values()) == pytest.approx(fleet * G, rel=0.02)


def test_a_dropped_trailer_stays_and_a_fetched_one_follows():
    trace = run(DROP).trace
    behind = trace["drive_unit.x"][0] - trace["trailer_2.x"][0]
    assert trace["trailer_2.x"][-1] == pytest.approx(6 - behind, abs=0.02)
    trace = run(fetching(0.03)).trace
    assert trace["trailer_1.x"][-1] - trace["trailer_2.x"][-1] == pytest.approx(1.8, abs=1e-3)
    assert trace["trailer_2.x"][-1] > 20


def test_a_pick_up_says_by_how_much_it_missed():
    result = run(fetching(0.2))
    assert result.summary["outcome"] == "coupling_failed"
    assert "0.200 m to the left); the tolerance is 0.05 m" in result.summary["stops"][0]["problem"]


def test_a_train_hits_the_trailer_that_it_dropped_a_lap_before():
    path = {"type": "circle", "center": [0, 5], "radius": 5}
    result = run(DROP | {"path": path, "duration": 120, "stops": [{"at": [0, 10], "drop": 1}]})
    assert result.summary["outcome"] == "collision"


def test_a_lidar_sees_a_parked_trailer():
    lidar = {"position": [1, 0, 0.3], "fov": 0.2, "beams": 3}
    parked = {"x": 9, "y": 0, "yaw": 0, "trailer": CART}
    ranges = [
        Simulation(load_scenario(keys)).reading.scans["scan"].ranges[1]
        for x in (9, 12)
        for keys in [TRAIN | {"parked": [parked | {"x": x}], "sensors": {"lidars": [lidar]}}]
    ]
    assert ranges[0] < 9
    assert ranges[1] - ranges[0] == pytest.approx(3, abs=1e-5)


def test_a_state_saved_anywhere_on_a_tour_resumes_exactly():
    scenario = load_scenario(fetching(0.02, sensors={"guide_noise": 0.001, "hitch_noise": 0.002}))
    whole = Engine(scenario).drive_to_end()
    arrived = whole.summary["stops"][0]["arrived"]
    for time in (3, arrived + 0.5, arrived + 1.5, arrived + 9):
        first, second = Engine(scenario), Engine(scenario)
        first.drive_until(time)
        second.set_state(pickle.loads(pickle.dumps(first.get_state())))
        resumed = second.drive_to_end()
        assert resumed.summary == whole.summary
        for name, values in whole.trace.items():
            np.testing.assert_array_equal(resumed.trace[name], values)


def test_an_outside_controller_makes_the_stop_from_its_reading():
    simulation = Simulation(load_scenario(DROP))
    while simulation.outcome == "running":
        simulation.step(VelocityCommand(simulation.reading.speed_reference, 0))
    assert simulation.finish().summary["stops"][0]["x"] == pytest.approx(6, abs=0.02)
    assert simulation.units["trailer_2"].x < 6 < 20 < simulation.units["trailer_1"].x
