"""Pause, step, reset, initialpose, payload, robot_description, and two trains at once."""

import cmath
import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from support.ros.messages import FAST, STIFF, pose_in_map
from support.running.commands import read_trace

from agv_multitrailer import load_scenario, simulate


def run_state(array):
    return {pair.key: pair.value for pair in array.status[-1].values}


def test_pause_step_and_resume(ros):
    ros.listen("/diagnostics")
    ros.launch("lockstep:=true")
    ros.latest("/diagnostics", lambda array: float(run_state(array)["run_time"]) > 0.1)
    assert "pause it first" in ros.call("step").message
    assert ros.call("pause").success
    paused_at = float(
        run_state(ros.latest("/diagnostics", lambda a: run_state(a)["paused"] == "true"))[
            "run_time"
        ]
    )
    assert all(ros.call("step").success for _ in range(3))
    ros.latest(
        "/diagnostics", lambda array: float(run_state(array)["run_time"]) > paused_at + 0.025
    )
    heard = len(ros.heard["/diagnostics"])
    ros.until(lambda: len(ros.heard["/diagnostics"]) > heard + 3)
    assert float(run_state(ros.latest("/diagnostics"))["run_time"]) == pytest.approx(
        paused_at + 0.03
    )
    ros.call("resume")
    ros.latest("/diagnostics", lambda array: float(run_state(array)["run_time"]) > paused_at + 0.2)


@pytest.mark.parametrize("controller", [{}, {"type": "forces", "points": [[0, 0, 0], [2, 90, 92]]}])
@pytest.mark.compiled
def test_a_reset_repeats_the_run_keeps_the_first_and_never_turns_the_clock_back(ros, controller):
    ros.listen("/clock", "outcome")
    scenario = ros.scenario(duration=2, controller=controller, sensors={"guide_noise": 0.001})
    ros.demo(f"scenario:={scenario}", *FAST, "out:=out")
    ros.latest("outcome", lambda message: message.data == "completed")
    assert "reset it first" in ros.call("step").message
    assert ros.call("reset").success
    ros.until(lambda: (ros.folder / "out" / "summary.json").exists())
    first, second = (read_trace(ros.folder / name) for name in ("out/before_reset_1", "out"))
    assert len(first) == 201
    np.testing.assert_allclose(first.tolist(), second.tolist(), rtol=0, atol=1e-9)
    ros.latest("/clock", lambda message: message.clock.sec == 7)
    times = [(message.clock.sec, message.clock.nanosec) for message in ros.heard["/clock"]]
    assert times == sorted(times)


def test_initialpose_puts_the_tractor_there_and_a_payload_weighs_on_its_trailer(ros):
    from geometry_msgs.msg import PoseWithCovarianceStamped

    ros.listen("tractor/odom")
    simulator = ros.start("simulator", scenario="free", out="out", **{"payload.tractor": 20})
    publisher, message = (
        ros.node.create_publisher(PoseWithCovarianceStamped, "initialpose", 1),
        PoseWithCovarianceStamped(),
    )
    pose = message.pose.pose
    pose.position.x, pose.position.y, pose.orientation.z, pose.orientation.w = (
        3.0,
        -2.0,
        math.sin(0.5),
        math.cos(0.5),
    )
    message.header.frame_id = "elsewhere"
    ros.until(lambda: publisher.publish(message) or "initialpose is ignored" in simulator.log)
    message.header.frame_id = "map"
    publisher.publish(message)
    placed = ros.latest(
        "tractor/odom", lambda odometry: odometry.pose.pose.position.y < 0
    ).pose.pose
    assert (placed.position.x, placed.position.y, placed.orientation.z) == pytest.approx(
        (3, -2, math.sin(0.5))
    )

    assert "at least 0" in ros.set_parameters("simulator", {"payload.trailer_2": -5}).reason
    assert ros.set_parameters("simulator", {"payload.trailer_2": 80}).successful
    ros.call("pause")
    for _ in range(150):  # until its springs have taken the load
        ros.call("step")
    ros.call("resume")
    simulator.terminate()
    assert ros.exit_status(simulator) == 0
    last = read_trace(ros.folder / "out")[-1]
    loads = {name: last[name] / 9.81 for name in last.dtype.names if ".load_" in name}
    assert sum(load for name, load in loads.items() if "trailer_2" in name) == pytest.approx(180)
    assert sum(loads.values()) == pytest.approx(550)


def test_robot_description_with_joint_states_gives_the_frames_of_tf(ros):
    from support.ros.bench import seconds

    ros.listen("robot_description", "joint_states", "/tf", "/tf_static")
    trailers = [{"length": 1.5, "hitch_offset": 0.5}, {"steering": "two_wheel"}]
    scenario = ros.scenario(
        duration=6,
        step=0.04,
        speed=1,
        path={"radius": 3},
        tractor=STIFF,
        trailers=[t | STIFF for t in trailers],
    )
    ros.launch(f"scenario:={scenario}", *FAST)
    joints = ros.latest("joint_states", lambda message: seconds(message) == 6)
    moving = ros.latest("/tf", lambda message: seconds(message.transforms[0]) == 6)
    transforms = {
        t.child_frame_id: t for t in [*moving.transforms, *ros.latest("/tf_static").transforms]
    }
    robot, angles = (
        ElementTree.fromstring(ros.latest("robot_description").data),
        dict(zip(joints.name, joints.position, strict=True)),
    )
    assert {
        joint.get("name") for joint in robot.iter("joint") if joint.get("type") != "fixed"
    } == set(angles)
    assert {link.get("name") for link in robot.iter("link")} == set(transforms) - {"odom"}

    for joint in robot.iter("joint"):
        parent, child = (
            pose_in_map(transforms, joint.find(end).get("link")) for end in ("parent", "child")
        )
        x, y, _ = map(float, joint.find("origin").get("xyz").split())
        assert child[0] == pytest.approx(parent[0] + complex(x, y) * cmath.rect(1, parent[1]))
        axis = joint.find("axis").get("xyz") if joint.get("type") != "fixed" else "0 0 0"
        angle = angles.get(joint.get("name"), 0)
        if axis == "0 1 0":
            turn = transforms[joint.get("name")].transform.rotation
            assert (turn.y, turn.w) == pytest.approx((math.sin(angle / 2), math.cos(angle / 2)))
        else:
            assert child[1] == pytest.approx(parent[1] + float(axis.split()[2]) * angle)


@pytest.mark.compiled
def test_two_trains_under_load_each_repeat_their_own_run(ros):
    scenario = ros.scenario(duration=3, sensors={"guide_noise": 0.001, "speed_noise": 0.01})
    trains = {
        count: ros.launch(
            f"scenario:={scenario}",
            f"trailers:={count}",
            f"namespace:=train_{count}",
            f"out:=out_{count}",
            "lockstep:=true",
        )
        for count in (1, 4)
    }
    ros.until(lambda: all("to run" in simulator.log for simulator, _ in trains.values()))
    load = ros.python("-c", "while True: pass")
    assert [ros.exit_status(simulator) for simulator, _ in trains.values()] == [0, 0]
    load.kill()
    for count, nodes in trains.items():
        assert not any("/clock" in node.log for node in nodes)
        expected = simulate(load_scenario(scenario, {"trailers.count": count}))
        trace = read_trace(ros.folder / f"out_{count}").tolist()
        np.testing.assert_allclose(
            np.transpose(trace), list(expected.trace.values()), rtol=0, atol=1e-9
        )


def test_the_simulator_can_give_up_on_a_silent_controller(ros):
    assert ros.exit_status(ros.start("simulator", lockstep=True, give_up_after=0.2, out="out")) == 0
    assert json.loads((ros.folder / "out" / "summary.json").read_text())["outcome"] == "interrupted"


@pytest.mark.compiled
def test_each_reset_under_a_running_controller_begins_new_trails(ros):
    from support.ros.bench import seconds

    def trail(array):
        points = next(marker.points for marker in array.markers if marker.ns == "trails")
        return [point.x for point in points]

    ros.listen("markers")
    scenario = ros.scenario(path={"type": "line"}, speed=2, start={"speed": 2}, trailers=[])
    ros.launch(f"scenario:={scenario}", "real_time_factor:=3")
    for _ in range(6):
        before = ros.latest("markers", lambda array: trail(array)[-1] > 1)
        assert np.diff(trail(before), prepend=0) == pytest.approx(0.11, abs=0.115)
        assert ros.call("reset").success
        ros.latest(
            "markers",
            lambda a, old=before: (
                trail(a)[-1] < 0.1 or seconds(a.markers[0]) > seconds(old.markers[0]) + 2
            ),
        )


@pytest.mark.parametrize(
    ("clicked", "is_estimate", "stop_on", "placed"),
    [
        ((5.4, 5, 1.3), True, [], (5, 5, math.pi / 2)),
        ((0, 10.05, -0.2), True, [], (0, 10, 0)),  # the other way round
        ((5.4, 5, 1.3), False, ["guide_lost"], (5, 5, math.pi / 2)),
        ((5.4, 5, 1.3), False, [], None),
        ((5.05, 5, 1.6), False, ["guide_lost"], None),
        ((6.2, 5, 1.6), True, [], None),
        ((5, 5, 0.2), True, [], None),
    ],
)
def test_a_pose_near_the_line_is_put_on_it(ros, clicked, is_estimate, stop_on, placed):
    from agv_multitrailer.ros.nodes.placing import snapped
    from agv_multitrailer.scenario.schema.root import Start

    scenario = load_scenario({"path": {"radius": 5}, "stop_on": stop_on})
    start = snapped(scenario, Start(*clicked), is_estimate)
    assert (start.x, start.y, start.yaw) == pytest.approx(placed or clicked, abs=0.006)
