"""The released Python names, their signatures, and what they give back."""

import inspect
import logging
import math

import numpy as np
import pytest
from support.running.released import SCENARIOS, assert_json_keys, pinned, read_json

import agv_multitrailer
from agv_multitrailer import Command, InputError, Reading, Simulation, load_scenario, simulate

PYTHON, ADDED = pinned("python"), pinned("python_added")
NAMES, SIGNATURES = PYTHON["names"] + ADDED["names"], PYTHON["signatures"] | ADDED["signatures"]
SHORT = {"duration": 0.05, "trailers": [{"count": 2}]}
LOSES_THE_LINE = {"duration": 1, "path": {"type": "line", "origin": [0, 5]}}


def parameters(name):
    owner, _, method = name.partition(".")
    function = getattr(agv_multitrailer, owner)
    found = inspect.signature(getattr(function, method) if method else function).parameters
    return [parameter for parameter in found.values() if parameter.name != "self"]


def described(parameter):
    default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
    return parameter.name + default


def test_the_public_names():
    assert set(NAMES) <= set(agv_multitrailer.__all__)
    assert all(callable(getattr(agv_multitrailer, name)) for name in NAMES)


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature_gains_only_optional_parameters(name):
    released, now = SIGNATURES[name], parameters(name)
    positional, by_keyword = released.get("positional", []), released.get("keyword_only", [])
    first, rest = now[: len(positional)], now[len(positional) :]
    assert [*map(described, first)] == positional
    assert all(p.kind is p.POSITIONAL_OR_KEYWORD for p in first)
    assert [
        described(p) for p in rest if p.kind is p.KEYWORD_ONLY and described(p) in by_keyword
    ] == by_keyword
    for added in (p for p in rest if described(p) not in by_keyword):
        assert added.default is not added.empty or added.kind in (
            added.VAR_POSITIONAL,
            added.VAR_KEYWORD,
        )


def test_commands_and_readings_are_values():
    command = Command(1, 2, 0.5, 0.25)
    assert (command.left, command.right, command.brake, command.steering) == (1, 2, 0.5, 0.25)
    assert Command(1, 2) == Command(left=1, right=2, brake=0, steering=None)
    fields = dict.fromkeys(PYTHON["attributes"]["Reading"], 0.5)
    fields |= {"hitch_angles": (0.1,), "drawbar_angles": (0.2,)}
    reading = Reading(**fields)
    assert {name: getattr(reading, name) for name in fields} == fields
    assert len({reading, Reading(**fields), command, Command(1, 2, 0.5, 0.25)}) == 2


def test_what_comes_back_has_its_attributes():
    simulation = Simulation(load_scenario(LOSES_THE_LINE))
    while simulation.outcome == "running":
        simulation.step(Command(0, 0))
    objects = {
        "Simulation": simulation,
        "Reading": simulation.reading,
        "Event": simulation.events[0],
        "Result": simulation.finish(),
    }
    for name, attributes in PYTHON["attributes"].items():
        assert [a for a in attributes if not hasattr(objects[name], a)] == [], name
    event, result = objects["Event"], objects["Result"]
    assert isinstance(simulation.events, tuple)
    assert simulation.outcome == result.outcome == event.kind == "guide_lost"
    written = result.summary["events"][0]
    assert (event.t, event.kind, event.unit) == (written["t"], written["kind"], written["unit"])
    assert math.isnan(simulation.reading.guide_error)
    assert math.isnan(simulation.reading.guide_heading)


def test_what_comes_back_is_of_the_exported_types():
    scenario = load_scenario(LOSES_THE_LINE)
    simulation, command = Simulation(scenario), agv_multitrailer.VelocityCommand(0.5)
    state = simulation.get_state()
    assert simulation.reset().time == simulation.set_state(state=state).time == 0
    while simulation.outcome == "running":
        simulation.step(command)
    objects = {
        "Event": simulation.events[0],
        "Result": simulation.finish(),
        "Scenario": scenario,
        "State": state,
        "UnitState": simulation.units["trailer_1"],
        "VelocityCommand": command,
    }
    for name in ADDED["names"]:
        assert isinstance(objects[name], getattr(agv_multitrailer, name))
        assert [a for a in ADDED["attributes"].get(name, []) if not hasattr(objects[name], a)] == []
    assert [*simulation.units] == ["drive_unit", "tractor", "trailer_1", "trailer_2", "trailer_3"]


@pytest.mark.parametrize(
    ("stop_on", "outcome"), [(["guide_lost"], "guide_lost"), ([], "completed")]
)
def test_a_velocity_command_leaves_guide_lost_to_stop_on(stop_on, outcome):
    simulation = Simulation(load_scenario(LOSES_THE_LINE | {"stop_on": stop_on}))
    while simulation.outcome == "running":
        simulation.step(agv_multitrailer.VelocityCommand(0.5))
    assert (simulation.outcome, simulation.events[0].kind) == (outcome, "guide_lost")


def test_stepping_a_simulation_to_its_end(tmp_path):
    simulation = Simulation(load_scenario(SHORT), tmp_path / "out")
    assert (simulation.outcome, simulation.reading.time, simulation.events) == ("running", 0, ())
    reading = simulation.step(Command(100, 1e6))
    assert isinstance(reading, Reading)
    assert reading == simulation.reading
    assert (reading.time, reading.speed_reference) == pytest.approx((0.01, 0.5))
    assert isinstance(reading.hitch_angles, tuple)
    assert (len(reading.hitch_angles), reading.drawbar_angles) == (2, (0, 0))
    for _ in range(4):
        simulation.step(command=Command(100, 100))
    assert simulation.outcome == read_json(tmp_path / "out/summary.json")["outcome"] == "completed"
    trace = simulation.finish().trace
    assert (trace["force_left"][0], trace["force_right"][0]) == (100, 400)


def test_finishing_early_is_an_interruption():
    simulation = Simulation(load_scenario(SHORT))
    simulation.step(Command(0, 0))
    assert simulation.finish().outcome == simulation.outcome == "interrupted"


def test_simulate_in_memory_and_into_a_folder(tmp_path):
    scenario = load_scenario(SHORT)
    in_memory, on_disk = simulate(scenario), simulate(scenario, str(tmp_path))
    assert in_memory.outcome == "completed"
    assert isinstance(in_memory.summary, dict)
    assert in_memory.summary == on_disk.summary == read_json(tmp_path / "summary.json")
    assert (tmp_path / "trace.csv").is_file()
    assert isinstance(in_memory.trace["t"], np.ndarray)
    assert in_memory.trace["t"] == pytest.approx([0, 0.01, 0.02, 0.03, 0.04, 0.05])
    assert [*in_memory.trace] == [*on_disk.trace]
    for start in (simulate, Simulation):
        with pytest.raises(InputError):
            start(scenario, out=tmp_path)
    assert simulate(scenario, out=tmp_path, force=True).outcome == "completed"
    assert Simulation(scenario, out=tmp_path, force=True).finish().outcome == "interrupted"


def test_the_summary_of_a_run_with_every_energy_key():
    scenario = load_scenario(
        SCENARIOS / "motor_battery.yaml", LOSES_THE_LINE | {"tyre.wear_rate": 1e-6}
    )
    assert_json_keys("run summary.json with a battery", simulate(scenario).summary)


def test_every_form_of_source_and_override():
    file = SCENARIOS / "kinematic.yaml"
    assert load_scenario(file).model == load_scenario(str(file)).model == "kinematic"
    assert load_scenario("lap").speed == load_scenario("lap.yaml").speed == 1.5
    texts = [
        "floor.friction=0.3",
        "trailers[0].cm=[0.4,0,1]",
        "path={type: line}",
        "trailers.count=9",
    ]
    values = {
        "floor.friction": 0.3,
        "trailers[0].cm": [0.4, 0, 1],
        "path": {"type": "line"},
        "trailers.count": 9,
    }
    scenario = load_scenario({}, texts)
    assert scenario == load_scenario(source={}, overrides=values)
    assert (scenario.floor.friction, scenario.path.type) == (0.3, "line")
    assert (scenario.trailers[0].cm, scenario.trailers[0].count) == ((0.4, 0, 1), 9)


def test_doubtful_input_is_logged_under_the_package_name(monkeypatch):
    records = []
    monkeypatch.setattr(logging.Logger, "handle", lambda _, record: records.append(record))
    load_scenario({"path": {"type": "circle", "radius": 0.5}})
    assert ("agv_multitrailer", logging.WARNING) in [
        (r.name.split(".")[0], r.levelno) for r in records
    ]


@pytest.mark.parametrize(
    "source", ["no_such_scenario", {"no_such_key": 1}, {"tractor": {"mass": -5}}, {"format": 999}]
)
def test_bad_input_raises_input_error(source):
    assert issubclass(InputError, ValueError)
    with pytest.raises(InputError):
        load_scenario(source)


def test_the_exceptions_of_a_step():
    simulation = Simulation(load_scenario(SHORT))
    with pytest.raises(TypeError):
        simulation.step("forward")
    with pytest.raises(InputError):
        simulation.step(Command(math.nan, 0))
    simulation.finish()
    with pytest.raises(RuntimeError):
        simulation.step(Command(0, 0))
