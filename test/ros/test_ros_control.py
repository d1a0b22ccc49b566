"""Driving the simulator over ROS: lockstep, outside controllers, bad commands and timeouts."""

import json
import math

import numpy as np
import pytest
from support.paths import ROOT
from support.ros.messages import FREE_LINE, WHEELS
from support.running.commands import read_trace

from agv_multitrailer import load_scenario, simulate


def commander(ros, reliable=True):
    from rclpy.qos import qos_profile_sensor_data
    from sensor_msgs.msg import JointState

    qos = 10 if reliable else qos_profile_sensor_data
    publisher = ros.node.create_publisher(JointState, "wheel_forces", qos)
    ros.until(publisher.get_subscription_count)

    def send(efforts, names=WHEELS, answering=None):
        message = JointState(name=names, effort=[float(effort) for effort in efforts])
        if answering:
            message.header.stamp = answering.header.stamp
        publisher.publish(message)

    return send


@pytest.mark.parametrize(("controller", "model"), [("pid", "multibody"), ("fuzzy", "iterative")])
def test_in_lockstep_the_demo_repeats_a_run_without_ros(ros, controller, model):
    scenario = ros.scenario(
        controller={"steering": controller, "feed_forward": controller == "pid"},
        duration=5,
        sensors={"guide_noise": 0.001, "speed_noise": 0.01},
        floor={"friction_field": {"type": "random"}},
        trailers=[{"packages": [{"mass": {"type": "pulses", "between": [10, 90], "period": 1}}]}],
    )
    out = "it's 1: $x #ü"
    demo = ros.demo(
        f"scenario:={scenario}",
        f"controller:={controller}",
        f"model:={model}",
        f"out:={out}",
        "lockstep:=true",
        "real_time_factor:=0",
    )
    assert ros.exit_status(demo) == 0
    expected = simulate(
        load_scenario(scenario, {"controller.type": controller, "model": model})
    ).trace
    trace = read_trace(ros.folder / out)
    for name, values in expected.items():
        np.testing.assert_allclose(trace[name], values, rtol=0, atol=1e-9)


def test_lockstep_takes_one_answer_per_reading_and_says_what_it_awaits(ros):
    from support.ros.bench import seconds

    ros.listen("guide")
    scenario = ros.scenario(duration=0.02, **FREE_LINE)
    simulator = ros.start("simulator", scenario=scenario, lockstep=True, out="out")
    send, first = commander(ros), ros.latest("guide")
    ros.until(lambda: len(ros.heard["guide"]) > 3)
    assert {seconds(message) for message in ros.heard["guide"]} == {0}

    ros.latest("guide", lambda message: send([10, 10], answering=first) or seconds(message) == 0.01)
    ros.until(
        lambda: (
            send([99, 99], answering=first) or "last stamp received: 1.000000000" in simulator.log
        )
    )
    assert "with stamp 1.010000000" in simulator.log
    second = ros.latest("guide")
    ros.until(lambda: send([30, 20], WHEELS[::-1], second) or simulator.poll() is not None)
    assert ros.exit_status(simulator) == 0
    assert list(read_trace(ros.folder / "out")["force_left"]) == [10, 20, 20]


@pytest.mark.compiled
def test_an_outside_controller_drives_a_lap(ros):
    scenario = ros.scenario(duration=27, step=0.02, speed=1, path={"radius": 4})
    (simulator,) = ros.launch(
        f"scenario:={scenario}",
        "controller:=none",
        "lockstep:=true",
        "real_time_factor:=0",
        "out:=out",
    )
    ros.python(ROOT / "examples" / "ros_controller.py")
    assert ros.exit_status(simulator) == 0
    metrics = json.loads((ros.folder / "out" / "summary.json").read_text())["metrics"]
    assert metrics["distance"] > 2 * math.pi * 4
    assert metrics["max_guide_error"] < 0.03


def test_bad_commands_are_ignored_or_clamped_with_throttled_warnings(ros):
    from support.ros.bench import seconds

    ros.listen("guide")
    scenario = ros.scenario(duration=0.01, **FREE_LINE)
    simulator = ros.start("simulator", scenario=scenario, lockstep=True, out="out")
    send, reading = commander(ros, reliable=False), ros.latest("guide")
    for efforts, names, warning in [
        ([math.nan, 1], WHEELS, "NaN or infinite"),
        ([1, 1], ["left", "right"], "it names ['left', 'right']"),
        ([1], WHEELS, "2 names but 1 efforts"),
    ]:
        for _ in range(5):
            send(efforts, names, reading)
        ros.until(lambda e=efforts, n=names, w=warning: send(e, n, reading) or w in simulator.log)
        assert simulator.log.count(warning) == 1
    assert seconds(ros.latest("guide")) == 0
    ros.until(lambda: send([1e300, -1e9], answering=reading) or simulator.poll() is not None)
    assert "clamped to max_force, 400 N" in simulator.log
    trace = read_trace(ros.folder / "out")
    assert (trace["force_left"][0], trace["force_right"][0]) == (400, -400)


@pytest.mark.compiled
def test_a_command_holds_for_half_a_second_and_then_the_train_brakes(ros):
    ros.listen("/diagnostics")
    simulator = ros.start("simulator", scenario=ros.scenario(duration=2, **FREE_LINE), out="out")
    send = commander(ros)
    ros.until(lambda: "waiting for a controller" in simulator.log)
    # Discovery can lag on the simulator's side: a warning proves that it hears us.
    ros.until(lambda: send([], names=[]) or "ignored" in simulator.log)
    send([90, 90])
    assert ros.exit_status(simulator) == 0
    trace = read_trace(ros.folder / "out")
    assert list(trace["force_left"]) == [90] * 50 + [0] * 151
    assert trace["tractor.speed"].max() == pytest.approx(0.5 * 180 / 450)
    assert trace["tractor.speed"][-1] == 0
    assert simulator.log.count("command timeout") == 1
    assert "timed out, braking" in {array.status[-1].message for array in ros.heard["/diagnostics"]}


def test_without_waiting_time_runs_and_the_train_stands_braked(ros):
    scenario = ros.scenario(duration=5, floor={"slope": [0.05, 0]})
    simulator = ros.start(
        "simulator", scenario=scenario, wait_for_controller=False, real_time_factor=0, out="out"
    )
    assert ros.exit_status(simulator) == 0
    assert not read_trace(ros.folder / "out")["drive_unit.x"].any()


@pytest.mark.parametrize("lockstep", [False, True])
@pytest.mark.compiled
def test_a_killed_controller_can_be_restarted(ros, lockstep):
    from support.ros.bench import seconds

    def speed(message):
        return message.twist.twist.linear.x

    ros.listen("drive_unit/odom", "outcome")
    simulator = ros.start("simulator", lockstep=lockstep)
    controller = ros.start("controller")
    killed_at = seconds(ros.latest("drive_unit/odom", lambda message: speed(message) > 0.45))
    controller.kill()
    if lockstep:
        ros.until(lambda: "lockstep: waiting" in simulator.log.partition("t = 0.0")[2])
    else:
        ros.latest("drive_unit/odom", lambda message: speed(message) == 0)
    ros.start("controller")
    ros.latest(
        "drive_unit/odom", lambda m: seconds(m) > killed_at + 2 and abs(speed(m) - 0.5) < 0.02
    )
    assert ros.latest("outcome").data == "running"
    assert "ALARM" not in simulator.log


def test_the_controller_survives_time_that_stands_still_or_runs_backward(ros):
    from support.ros.bench import TYPES

    ros.listen("wheel_forces")
    ros.start("controller")
    reading = {topic: TYPES[topic]() for topic in ("guide", "joint_states", "speed_reference")}
    reading["guide"].pose.position.y = 0.01
    reading["joint_states"].name, reading["joint_states"].velocity = WHEELS, [0.0, 0.0]
    reading["speed_reference"].twist.linear.x = 0.5
    publishers = {topic: ros.node.create_publisher(TYPES[topic], topic, 10) for topic in reading}

    def answer(second):
        def is_answered():
            for topic, message in reading.items():
                message.header.stamp.sec = second
                publishers[topic].publish(message)
            return [m for m in ros.heard["wheel_forces"] if m.header.stamp.sec == second]

        ros.heard["wheel_forces"].clear()
        return list(ros.until(is_answered)[0].effort)

    left, right, brake = first = answer(9)
    assert right > left > 0 == brake
    assert answer(9) == answer(3) == answer(0) == first
