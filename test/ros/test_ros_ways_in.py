"""cmd_vel, joint_commands, the keyboard, and the controller's live parameters."""

import math
import os
import pty
import re
import termios

import pytest
from support.ros.messages import FREE_LINE, WHEELS
from support.running.commands import read_trace


def speed(odometry):
    return odometry.twist.twist.linear.x


def velocity_sender(ros, stamped=False):
    from geometry_msgs.msg import TwistStamped

    message = TwistStamped()
    sent = message if stamped else message.twist
    publisher = ros.node.create_publisher(type(sent), "cmd_vel", 10)

    def send(speed, yaw_rate=0.0):
        message.twist.linear.x, message.twist.angular.z = float(speed), float(yaw_rate)
        publisher.publish(sent)

    return send


@pytest.mark.parametrize("stamped", [False, True])
def test_cmd_vel_drives_and_a_timeout_stops_the_train(ros, stamped):
    ros.listen("tractor/odom")
    simulator = ros.start("simulator", scenario="free", enable_stamped_cmd_vel=stamped)
    send = velocity_sender(ros, stamped)
    ros.latest(
        "tractor/odom",
        lambda m: send(0.4, 0.1) or abs(speed(m) - 0.4) + abs(m.twist.twist.angular.z - 0.1) < 0.01,
    )
    ros.latest("tractor/odom", lambda message: speed(message) == 0)
    assert "command timeout: no cmd_vel" in simulator.log


def test_cmd_vel_of_the_other_type_and_faulty_ones_get_warnings(ros):
    simulators = [
        ros.start("simulator", enable_stamped_cmd_vel=True, publish_clock=False),
        ros.start("simulator", scenario="free"),
    ]
    send = velocity_sender(ros)
    ros.until(lambda: "published as Twist, but heard as TwistStamped" in simulators[0].log)
    for twist, warning in [
        ((math.nan, 0), "NaN"),
        ((0, 1), "on the spot"),
        ((1e300, 0), "max_speed"),
    ]:
        ros.until(lambda t=twist, w=warning: send(*t) or w in simulators[1].log)


def test_joint_commands_are_torques_as_ros2_control_sends_them(ros):
    from sensor_msgs.msg import JointState

    scenario = ros.scenario(duration=0.3, **FREE_LINE)
    simulator = ros.start("simulator", scenario=scenario, out="out")
    # It names a joint that takes no effort, and stamps with its own clock.
    message = JointState(name=[WHEELS[1], "steering", WHEELS[0]], effort=[9.0, 4.5])
    message.header.stamp = ros.node.get_clock().now().to_msg()
    publisher = ros.node.create_publisher(JointState, "joint_commands", 1)
    ros.until(lambda: publisher.publish(message) or simulator.poll() is not None)
    trace = read_trace(ros.folder / "out")
    assert (set(trace["force_left"]), set(trace["force_right"])) == ({45}, {90})


@pytest.mark.compiled
def test_the_keyboard_drives_rolls_free_and_gives_the_terminal_back(ros):
    ros.listen("tractor/odom")
    keys, terminal = pty.openpty()
    mode = termios.tcgetattr(terminal)
    demo = ros.demo("controller:=keyboard", stdin=terminal)
    ros.until(
        lambda: "q: quit" in demo.log and ros.node.count_services("/simulator/set_parameters")
    )
    os.write(keys, b"ww\x1b[A\x1b[D")
    turning = ros.latest("tractor/odom", lambda message: speed(message) > 0.29)
    assert turning.twist.twist.angular.z == pytest.approx(0.03, abs=0.005)
    ros.until(
        lambda: os.write(keys, b"wsf") and ros.parameters("simulator", "free_rolling") == [True]
    )
    ros.latest("tractor/odom", lambda message: speed(message) < 0.2)
    os.write(keys, b"q")
    assert ros.exit_status(demo) == 130
    assert termios.tcgetattr(terminal) == mode


@pytest.mark.compiled
def test_the_controllers_speed_gains_and_type_change_live_and_bad_values_are_refused(ros):
    ros.listen("drive_unit/odom", "wheel_forces")
    ros.launch("lockstep:=true", "real_time_factor:=10", "trailers:=0", "scenario:=free")
    ros.latest("drive_unit/odom", lambda message: speed(message) > 0.45)
    for change, reason in [
        ({"speed": math.nan}, "finite"),
        ({"type": "lqr"}, "use one of pid, fuzzy"),
        ({"steering": "lqr"}, "use one of pid, fuzzy"),
        ({"feed_forward": 1}, "true or false"),
        ({"fuzzy_steering.error_scale": 0.0}, "above 0"),
        ({"guide_pid.kp": -1.0}, "at least 0"),
        ({"max_acceleration": "fast"}, "must be a number"),
    ]:
        assert reason in ros.set_parameters("controller", change).reason
    assert ros.set_parameters("controller", {"speed": 1, "type": "fuzzy"}).successful
    ros.latest("drive_unit/odom", lambda message: abs(speed(message) - 1) < 0.005)
    assert ros.parameters("controller", "use_speed_reference", "type") == [False, "fuzzy"]
    switches = {"use_speed_reference": True, "steering": "fuzzy", "feed_forward": False}
    assert ros.set_parameters("controller", switches).successful
    ros.latest("drive_unit/odom", lambda message: abs(speed(message) - 0.5) < 0.005)
    no_gains = {"guide_pid.kp": 0, "guide_pid.ki": 0, "guide_pid.kd": 0}
    ros.set_parameters("controller", no_gains | {"steering": "pid"})
    ros.latest(
        "wheel_forces", lambda message: message.effort[2] > 0
    )  # it lost the line, and parked


@pytest.mark.compiled
def test_an_emergency_stop_overrides_the_controller_until_it_is_released(ros):
    from std_msgs.msg import Bool

    ros.listen("drive_unit/odom", "/diagnostics", "emergency_stop_active")
    tractor = {"drive_unit": {"brake_force": 150}}
    scenario = ros.scenario(speed=1.2, tractor=tractor, command_delay=0.05, **FREE_LINE)
    publisher = ros.node.create_publisher(Bool, "emergency_stop", 1)
    demo = ros.demo(f"scenario:={scenario}", "lockstep:=true", "real_time_factor:=4", "out:=out")
    ros.until(publisher.get_subscription_count)
    ros.latest("drive_unit/odom", lambda message: abs(speed(message) - 1.2) < 0.01)
    assert publisher.get_subscription_count() == 1  # or `pub --once` may reach only the other
    ros.latest("emergency_stop_active", lambda message: not message.data)
    publisher.publish(Bool(data=True))
    ros.latest("emergency_stop_active", lambda message: message.data)
    ros.latest("drive_unit/odom", lambda message: abs(speed(message)) < 1e-4)
    ros.latest("/diagnostics", lambda array: array.status[-1].message == "emergency stop")
    publisher.publish(Bool(data=False))
    ros.latest("drive_unit/odom", lambda message: speed(message) > 1)
    demo.terminate()
    ros.exit_status(demo)

    trace = read_trace(ros.folder / "out")
    began, released = map(float, re.findall(r"emergency stop .* at t = (\S+) s", demo.log))
    held = trace[(trace["t"] > began - 0.005) & (trace["t"] < released - 0.005)]
    assert {*held["force_left"], *held["force_right"]} == {0}
    way = held["drive_unit.x"][-1] - held["drive_unit.x"][0]
    assert way == pytest.approx(450 * held["drive_unit.speed"][0] ** 2 / (2 * 300), rel=0.02)
    # It drives off by its ramp of at most 0.5 m/s², with nothing wound up.
    assert trace["drive_unit.speed"][round(100 * released) + 100] < 0.52


def test_the_log_gives_no_distance_from_a_line_that_is_lost(ros):
    scenario = ros.scenario(start={"y": 3}, path={"type": "line", "origin": [0, 0]}, stop_on=[])
    simulator = ros.start("simulator", scenario=scenario)
    send = velocity_sender(ros)
    ros.until(lambda: send(0.3) or "m/s, " in simulator.log)
    assert "m/s, the line is lost" in simulator.log


def test_a_timeout_sends_nobody_with_cmd_vel_to_lockstep_and_kinematic_says_it_ignores_it(ros):
    simulator = ros.start(
        "simulator", scenario="free", overrides="[model=kinematic]", real_time_factor=5
    )
    send = velocity_sender(ros)
    ros.until(lambda: send(0.3) or "model kinematic ignores commands" in simulator.log)
    ros.until(lambda: "command timeout" in simulator.log)
    assert "lockstep" not in simulator.log
