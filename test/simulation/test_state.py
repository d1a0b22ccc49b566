"""Snapshots, resets and twins of a Simulation, held against a run that was left alone."""

import copy
import math
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from support.running.sweeps import write_site
from support.samples.feature_scenarios import FEATURES, NOISE, feature_scenario
from support.samples.trains import G, stiff

from agv_multitrailer import Command, InputError, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.kernels import COMPILED
from agv_multitrailer.physics.scratch import build_scratch
from agv_multitrailer.simulation.engine import Engine
from agv_multitrailer.simulation.tables import Workspace

SHORT = {"duration": 2, "stop_on": [], "sensors": NOISE, "trailers": [{}]}


def drive(simulation, steps=math.inf):
    """Commands that follow from the time alone, and use the memory of the velocity loop."""
    while steps and simulation.outcome == "running":
        time, steps = simulation.reading.time, steps - 1
        if round(time, 6) == 0.3:
            simulation.set_payload("trailer_1", 60)
        simulation.step(VelocityCommand(0.8, 0.1) if time < 1.5 else Command(40, 50 - time))
    return simulation


def assert_same(result, expected):
    assert result.summary == expected.summary
    assert result.trace.keys() == expected.trace.keys()
    for name, values in expected.trace.items():
        np.testing.assert_array_equal(result.trace[name], values, name)


@pytest.mark.parametrize("name", FEATURES)
def test_a_state_holds_all_that_a_run_remembers(name):
    """Each step is taken by another engine than the last, with empty scratch tables."""
    scenario = load_scenario(feature_scenario(name), {"duration": 3 if COMPILED else 0.3})
    ahead, behind = Engine(scenario), Engine(scenario)
    while ahead.outcome == "running":
        behind.set_state(ahead.get_state())
        ahead, behind, work = behind, ahead, behind._work
        ahead._work = Workspace(build_scratch(ahead._setup.model), work.noise, work.trace, work.log)
        ahead.step(ahead.own_command())
    assert_same(ahead.finish(), Engine(scenario).drive_to_end())


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_twin_goes_on_exactly_alike_and_apart(twin_of):
    scenario = load_scenario(SHORT)
    original = drive(Simulation(scenario), 70)
    twin = twin_of(original)
    assert (twin.reading, twin.units) == (original.reading, original.units)
    drive(twin)
    assert original.reading.time == pytest.approx(0.7)
    expected = drive(Simulation(scenario)).finish()
    assert_same(twin.finish(), expected)
    assert_same(drive(original).finish(), expected)
    assert_same(twin_of(original).finish(), expected)


@pytest.mark.parametrize("plain", ["", "1"])
def test_a_pickle_goes_on_in_a_new_process_with_or_without_numba(plain, tmp_path):
    simulation = drive(Simulation(load_scenario(SHORT)), 70)
    (tmp_path / "run").write_bytes(pickle.dumps(simulation))
    program = (
        "import pickle; from agv_multitrailer import VelocityCommand as V\n"
        "twin = pickle.load(open('run', 'rb'))\n"
        "for _ in range(50): twin.step(V(0.8, 0.1))\n"
        "print(twin.units['trailer_1'].x)"
    )
    environment = os.environ | {"AGV_NO_NUMBA": plain}
    found = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert float(found) == pytest.approx(drive(simulation, 50).units["trailer_1"].x, abs=1e-12)


def test_going_back_leaves_nothing_of_the_other_future():
    scenario = load_scenario(SHORT)
    simulation = drive(Simulation(scenario), 50)
    state, reading = simulation.get_state(), simulation.reading
    for _ in range(2):
        simulation.set_payload("trailer_1", 900)
        while simulation.outcome == "running":
            simulation.step(Command(-400, 400))
        assert simulation.events
        assert simulation.set_state(state) == reading
        assert (simulation.outcome, simulation.events, state.time) == ("running", (), 0.5)
    assert_same(drive(simulation).finish(), drive(Simulation(scenario)).finish())


def test_a_reset_repeats_the_run_and_leaves_the_earlier_result_alone():
    simulation = Simulation(load_scenario(SHORT))
    start = simulation.reading
    first = drive(simulation).finish()
    assert simulation.reset() == start
    assert simulation.units["trailer_1"].mass == simulation._engine.scenario.trailers[0].mass
    assert_same(drive(simulation).finish(), first)


def test_the_state_of_an_ended_run_has_its_last_row_once():
    scenario = load_scenario(SHORT)
    ended, other = drive(Simulation(scenario)), Simulation(scenario)
    other.set_state(pickle.loads(pickle.dumps(ended.get_state())))
    assert other.outcome == "completed"
    assert_same(other.finish(), ended.finish())


@pytest.mark.compiled
def test_snapshots_change_nothing_across_noise_blocks_and_a_thinned_log():
    scenario = load_scenario({"duration": 90, "speed": 1, "sensors": NOISE, "battery": {}})
    engine, states = Engine(scenario, log_cells=1), []
    while engine.outcome == "running":
        states.append(engine.get_state())
        engine.step(engine.own_command())
    expected = Engine(scenario, log_cells=1)
    assert_same(engine.finish(), expected.drive_to_end())
    np.testing.assert_array_equal(engine.log.whole().rows, expected.log.whole().rows)
    for step in (4094, 4095, 4096, 8999, 0):
        engine.set_state(pickle.loads(pickle.dumps(states[step])))
        assert_same(engine.drive_to_end(), expected.finish())


def test_a_state_of_another_scenario_is_refused_with_the_key():
    simulation = Simulation(load_scenario(SHORT))
    with pytest.raises(InputError, match="another scenario: they differ in trailers"):
        simulation.set_state(Simulation(load_scenario(SHORT, "trailers.count=2")).get_state())
    with pytest.raises(TypeError, match="what get_state returns, not Reading"):
        simulation.set_state(simulation.reading)


@pytest.mark.parametrize("name", ["route.csv", "floor.csv", "hall.yaml", "images/mask.pgm"])
def test_a_state_from_before_a_file_changed_is_refused(name, tmp_path):
    """Its place on the route, or its distance from the walls, would be that of other files."""
    site = write_site(tmp_path)
    earlier = drive(Simulation(load_scenario(site)), 5)
    state = earlier.get_state()
    assert Simulation(load_scenario(site)).set_state(state) == earlier.reading
    old, new = {
        "route.csv": (b"8,0", b"9.5,0"),
        "floor.csv": (b"0.01", b"0.005"),
        "hall.yaml": (b"[-10,", b"[-10.5,"),
        "images/mask.pgm": (b"\0", b"\xfe"),
    }[name]
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(old, new))
    with pytest.raises(InputError, match=f"{name} has changed"):
        Simulation(load_scenario(site)).set_state(state)
    assert earlier.reset().time == 0  # it keeps what it has read
    assert earlier.set_state(state).time == pytest.approx(0.05)


@pytest.mark.parametrize(
    "action", [copy.deepcopy, pickle.dumps, Simulation.reset, lambda s: s.set_state(s.get_state())]
)
def test_a_run_with_a_folder_refuses_and_goes_on(action, tmp_path):
    scenario = load_scenario(SHORT)
    simulation = drive(Simulation(scenario, tmp_path), 20)
    with pytest.raises(InputError, match="a Simulation with `out` cannot"):
        action(simulation)
    assert_same(drive(simulation).finish(), drive(Simulation(scenario)).finish())


def test_units_are_the_columns_of_the_trace():
    simulation = Simulation(load_scenario(feature_scenario("terrain"), "record=full"))
    units = drive(simulation, 90).units
    trace = simulation.finish().trace
    assert [f"{name}.yaw" for name in units] == [name for name in trace if name.endswith(".yaw")]
    for name, unit in units.items():
        fields = [*vars(unit)][:-3]  # the rest are rates, which have no columns
        last = [trace[f"{name}.{field}"][-1] for field in fields]
        assert [getattr(unit, field) for field in fields] == pytest.approx(last, abs=1e-10)


def test_a_units_rates_are_those_of_its_height_and_lean():
    simulation = Simulation(load_scenario({"trailers": [{"steering": "centre_axle"}], "speed": 2}))
    drive(simulation, 50).set_payload("trailer_1", 20)
    before, after = (drive(simulation, steps).units["trailer_1"] for steps in (5, 1))
    for rate, name in {"vertical_speed": "z", "roll_rate": "roll", "pitch_rate": "pitch"}.items():
        mean = (getattr(before, rate) + getattr(after, rate)) / 2
        change = getattr(after, name) - getattr(before, name)
        assert mean == pytest.approx(change / 0.01, rel=0.05)


def test_a_payload_weighs_on_the_wheels_and_slows_the_train():
    line = {"path": {"type": "line"}, "floor": {"rolling_resistance": 0}, "duration": 1}
    simulation = Simulation(stiff(line))  # of 450 kg
    simulation.set_payload("trailer_2", np.array(999))
    simulation.set_payload("trailer_2", np.float32(150))
    while simulation.outcome == "running":
        simulation.step(Command(60, 60))
    assert simulation.units["tractor"].speed == pytest.approx(120 / 600)
    loads = [values[-1] for name, values in simulation.finish().trace.items() if ".load_" in name]
    assert sum(loads) == pytest.approx(600 * G)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda s: s.set_payload("trailer_2", 1), "unit is 'trailer_2'.*trailer_1"),
        (lambda s: s.set_payload("drive_unit", 1), "unit is 'drive_unit'"),
        (lambda s: s.set_payload("tractor", -1), "payload of tractor is -1"),
        (lambda s: s.set_payload("tractor", math.nan), "payload of tractor"),
        (lambda s: s.step(VelocityCommand(math.nan)), "finite"),
        (lambda s: s.step(VelocityCommand(1, 1e300)), "within 30 m/s and 100 rad/s"),
    ],
)
def test_a_bad_payload_or_velocity_is_refused_and_changes_nothing(action, message):
    scenario = load_scenario(SHORT)
    simulation = Simulation(scenario)
    with pytest.raises(InputError, match=message):
        action(simulation)
    assert_same(drive(simulation).finish(), drive(Simulation(scenario)).finish())
