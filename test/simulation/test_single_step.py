"""`Simulation.step` takes a short cut, which must end where the engine's ordinary way does."""

import dataclasses
import pickle

import numpy as np
import pytest
from support.samples.feature_scenarios import NOISE, feature_scenario

from agv_multitrailer import Command, Reading, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.simulation.engine import Engine


@pytest.mark.compiled
@pytest.mark.parametrize(
    "source",
    [
        {"duration": 45, "speed": 1, "sensors": NOISE},  # full buffers, and two blocks of noise
        feature_scenario("late sensors"),
        feature_scenario("skid"),
        "milk_run",
        "dock",
    ],
    ids=["long", "late sensors", "skid", "milk_run", "dock"],
)
def test_each_reading_and_the_result_are_those_of_the_engine(source):
    scenario = load_scenario(source)
    simulation, engine = Simulation(scenario), Engine(scenario)
    while engine.outcome == "running":
        command = engine.own_command()
        engine.step(command)
        assert repr(simulation.step(command)) == repr(engine.reading())  # NaN equals no NaN
        assert simulation.outcome == engine.outcome
    result, expected = simulation.finish(), engine.finish()
    assert result.summary == expected.summary
    np.testing.assert_array_equal([*result.trace.values()], [*expected.trace.values()])


@pytest.mark.parametrize(
    "trailers", [[], [{"steering": "turntable"}, {}, {"steering": "turntable"}]]
)
def test_the_angles_are_differences_of_yaws_also_from_encoders(trailers):
    source = {"trailers": trailers, "start": {"speed": 1}, "stop_on": []}
    simulation = Simulation(load_scenario(source))
    late = Simulation(load_scenario(source, "sensors.encoders.delay=0.01"))
    for _ in range(100):
        reading = simulation.step(Command(20, 60))
        late.step(Command(20, 60))
    yaws = [unit.yaw for unit in simulation.units.values()]
    joints = (-np.diff(yaws)[1:]).tolist()
    assert len({*joints, 0.0}) == len(joints) + 1
    hitches = (joints[0], joints[2], joints[3]) if trailers else ()
    drawbars = (joints[1], 0.0, joints[4]) if trailers else ()
    for one in (reading, late.step(Command(20, 60))):
        assert (one.hitch_angles, one.drawbar_angles) == (hitches, drawbars)


@pytest.mark.parametrize("name", ["plain", "late sensors"])
def test_a_reading_is_an_ordinary_frozen_dataclass_that_later_steps_leave_alone(name):
    simulation = Simulation(load_scenario(feature_scenario(name)))
    reading = [simulation.step(VelocityCommand(1.0, 0.1)) for _ in range(30)][-1]
    pickled, built = pickle.dumps(reading), Reading(**vars(reading))
    later = simulation.step(Command(10, 90))
    assert reading == built == pickle.loads(pickled) == dataclasses.replace(reading) != later
    assert (hash(reading), [*vars(reading)]) == (hash(built), [*vars(built)])
    assert reading.scans is not later.scans
    with pytest.raises(dataclasses.FrozenInstanceError):
        reading.time = 0.0
