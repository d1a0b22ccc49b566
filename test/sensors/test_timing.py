"""Rates, delays, dropouts and noise, against the truth of the same run."""

import math

import numpy as np
import pytest
from support.running.stepping import OPEN_FLOOR, stepped
from support.samples.trains import events, run

from agv_multitrailer import Command, InputError, Simulation, VelocityCommand, load_scenario
from agv_multitrailer.simulation.engine import Engine

PUSH = Command(60.0, 70.0)
ALONE = {"trailers": []}


@pytest.mark.parametrize(("rate", "delay"), [(100, 0), (20, 0.07), (25, 0.001), (100, 0.3)])
def test_a_reading_holds_the_newest_sample_that_has_arrived(rate, delay):
    readings, units = stepped({"sensors": {"pose": {"rate": rate, "delay": delay}}}, 80, PUSH)
    period, late = round(100 / rate), math.ceil(round(100 * delay, 6))
    for step, reading in enumerate(readings):
        taken = max(0, step - late) // period * period
        true = units[taken]["tractor"]
        assert tuple(vars(reading.pose).values()) == (taken * 0.01, true.x, true.y, true.yaw)


def test_a_period_that_is_no_whole_number_of_steps_is_kept_on_average():
    readings, _ = stepped(ALONE | {"sensors": {"pose": {"rate": 15, "delay": 0.25}}}, 225, PUSH)
    times = sorted({reading.pose.time for reading in readings})
    assert times == pytest.approx([math.ceil(round(n * 100 / 15, 6)) / 100 for n in range(31)])


def test_the_guide_and_the_encoders_are_late_by_their_own_delays():
    prompt, _ = stepped({}, 60, PUSH)
    late, _ = stepped({"sensors": {"guide": {"delay": 0.03}, "encoders": {"delay": 0.1}}}, 60, PUSH)
    assert [r.guide_error for r in late[3:]] == [r.guide_error for r in prompt[:-3]]
    for name in ("left_wheel_rate", "right_wheel_rate", "steering_angle", "hitch_angles"):
        assert [getattr(r, name) for r in late[10:]] == [getattr(r, name) for r in prompt[:-10]]
    assert prompt[-1].hitch_angles[0] != 0


@pytest.mark.compiled
def test_noise_and_dropouts_have_the_declared_statistics():
    pose = {"noise": 0.02, "yaw_noise": 0.005, "dropout": 0.3}
    readings, units = stepped(ALONE | {"sensors": {"pose": pose}}, 6000, Command(0, 0, 1))
    samples = list({reading.pose.time: reading.pose for reading in readings}.values())
    assert len(samples) == pytest.approx(0.7 * 6000, abs=4 * math.sqrt(6000 * 0.7 * 0.3))
    true = units[-1]["tractor"]
    errors = np.array([(s.x - true.x, s.y - true.y, s.yaw - true.yaw) for s in samples])
    errors /= (0.02, 0.02, 0.005)
    limit = 4 / math.sqrt(len(samples))
    assert errors.mean(axis=0) == pytest.approx(np.zeros(3), abs=limit)
    with_the_next = np.hstack([errors[1:], errors[:-1]])
    assert np.cov(with_the_next.T) == pytest.approx(np.eye(6), abs=1.5 * limit)
    assert np.mean(abs(errors) > 2) == pytest.approx(0.0455, abs=0.008)


def test_a_sensors_noise_follows_from_the_seed_alone():
    def poses(seed, **others):
        sensors = {"pose": {"noise": 0.1, "dropout": 0.2}, **others}
        return [r.pose for r in stepped({"seed": seed, "sensors": sensors}, 20, PUSH)[0]]

    assert poses(1) == poses(1, imu={"noise": 1}, lidars=[{"noise": 1}]) != poses(2)


@pytest.mark.parametrize("command", [PUSH, VelocityCommand(1.0, 0.1)])
def test_a_delayed_command_gives_the_same_motion_later(command):
    def moving_at(start):
        return lambda reading: command if reading.time > start - 0.005 else Command(0, 0, 1)

    _, waiting = stepped({}, 80, moving_at(0.15))
    gains = {"speed_pid": vars(load_scenario({}).controller.speed_pid)}
    _, delayed = stepped({"command_delay": 0.05, "controller": gains}, 80, moving_at(0.1))
    assert delayed == waiting
    assert waiting[-1]["tractor"].speed > 0.05


def test_an_emergency_stop_does_not_wait_for_the_command_delay():
    def way(delay):
        keys = {"command_delay": delay, "start": {"speed": 1.0}}
        return Engine(load_scenario(OPEN_FLOOR | keys)).brake_to_rest(30, 10)[0]

    assert way(0.2) == way(0) < 2


LATE = {
    "command": {"command_delay": 0.05},
    "guide": {"sensors": {"guide": {"rate": 20, "delay": 0.03}}},
    "everything": {
        "command_delay": 0.03,
        "sensors": {"guide": {"delay": 0.02, "dropout": 0.2}, "encoders": {"delay": 0.05}},
    },
}


@pytest.mark.compiled
@pytest.mark.parametrize("late", LATE)
@pytest.mark.parametrize("tractor", ["hybrid", "steered", "differential", "tracked"])
def test_the_default_gains_allow_for_delays(tractor, late):
    train = {"tractor": {"type": tractor, "track": 1}, "trailers": [{"count": 2}]}
    result = run(train | LATE[late], speed=1, duration=40, path={"type": "s_curve", "radius": 6})
    assert (result.outcome, events(result)) == ("completed", [])
    assert result.summary["metrics"]["max_guide_error"] < 0.05


def test_a_scenario_without_those_sensors_reads_none():
    reading = Simulation(load_scenario({})).reading
    assert (reading.pose, reading.odom, reading.imu, reading.scans) == (None, None, None, {})


@pytest.mark.parametrize(
    ("sensors", "message"),
    [
        ({"lidars": [{}, {}]}, r"lidars\[1\].topic .* a topic of its own"),
        ({"lidars": [{"topic": "odom"}]}, "the simulator uses that name"),
        ({"lidars": [{"topic": "/scan"}]}, "must be like `scan`"),
        ({"lidars": [{"unit": "trailer_4"}]}, "trailer_3"),
        ({"lidars": [{"min_range": 40}]}, "must be above min_range"),
        ({"lidars": [{"fov": 270}]}, "fov is 270"),
        ({"imu": {"unit": "trailer"}}, "imu.unit"),
        ({"guide": {"delay": 50}}, "guide.delay is 50"),
    ],
)
def test_bad_sensors_are_refused_by_name(sensors, message):
    with pytest.raises(InputError, match=message):
        load_scenario({"sensors": sensors})


def test_a_rate_above_that_of_the_steps_gets_a_warning(load_warnings):
    load_scenario({"sensors": {"imu": {"rate": 400}}})
    assert "imu.rate is 400 Hz, but a step of 0.01 s allows only 100 Hz" in load_warnings.text
