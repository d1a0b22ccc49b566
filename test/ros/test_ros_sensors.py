"""Sensors over ROS: frames, rates of simulated time, a localiser's set-up, and a lap by lidar."""

import cmath
import json
import math

import numpy as np
import pytest
import shapely
from support.paths import ROOT
from support.ros.messages import FAST, pose_in_map, yaw_of
from support.running.commands import read_trace
from support.samples.plants import write_map

WORN = {"drive_unit": {"wheels": {"left": {"radius": 0.097}}}}


def place_of(odometry):
    return complex(odometry.pose.pose.position.x, odometry.pose.pose.position.y)


def await_subscribers(ros, *topics):
    """While it waits for a controller, the simulator repeats all that it has."""
    ros.listen(*topics)
    for topic in topics:
        ros.latest(topic)


def test_in_lockstep_topics_keep_to_simulated_time_and_agree_with_tf(ros):
    from support.ros.bench import seconds

    lidar = {"topic": "front/scan", "position": [1.2, 0.1, 0.2], "yaw": 0.4, "rate": 5, "fov": 1.0}
    sensors = {"lidars": [lidar | {"delay": 0.1}], "imu": {"rate": 20, "gyro_noise": 0.01}}
    wall = write_map(ros.folder, [(6, -9, 7, 19)])
    scenario = ros.scenario(duration=2, speed=1, map=wall, sensors=sensors | {"pose": {"rate": 2}})
    ros.start("simulator", scenario=scenario, lockstep=True, real_time_factor=0)
    periods = {"odom": 0.04, "encoder_odom": 0.04, "footprint": 0.04, "imu": 0.05, "pose": 0.5}
    await_subscribers(ros, *periods, "front/scan", "/tf", "/tf_static")
    ros.start("controller", scenario=scenario)
    for topic, period, last in [
        *((*pair, 2) for pair in periods.items()),
        ("front/scan", 0.2, 1.8),
    ]:
        ros.latest(topic, lambda message, last=last: seconds(message) == last)
        times = sorted({seconds(message) for message in ros.heard[topic]})
        assert times == pytest.approx(np.arange(0, last + 0.001, period)), topic

    ros.latest("/tf", lambda message: seconds(message.transforms[0]) == 2)
    moving = next(m for m in ros.heard["/tf"] if seconds(m.transforms[0]) == 1.8).transforms
    transforms = {t.child_frame_id: t for t in [*moving, *ros.latest("/tf_static").transforms]}
    odom, outline = (
        next(m for m in ros.heard[t] if seconds(m) == 1.8) for t in ("odom", "footprint")
    )
    base, heading = pose_in_map(transforms, "base_link")
    assert place_of(odom) == pytest.approx(base)
    scan = ros.latest("front/scan")
    origin, yaw = pose_in_map(transforms, scan.header.frame_id)
    angles = yaw + np.linspace(scan.angle_min, scan.angle_max, len(scan.ranges))
    assert origin.real + scan.ranges * np.cos(angles) == pytest.approx(6, abs=0.002)
    polygon = shapely.Polygon([(point.x, point.y) for point in outline.polygon.points])
    for unit in ("drive_unit", "base_link", "trailer_3"):
        seen = (pose_in_map(transforms, unit)[0] - base) * cmath.rect(1, -heading)
        assert polygon.contains(shapely.Point(seen.real, seen.imag))
    assert ros.latest("imu").angular_velocity_covariance[8] == pytest.approx(0.01**2)
    early, late = (ros.heard["encoder_odom"][i].pose.covariance[[0, 7, 35]] for i in (0, -1))
    assert all(late > 1000 * early)
    assert all(early > 0)
    ros.latest("odom", lambda message: message.twist.twist.linear.x == 0)  # it has ended


@pytest.mark.compiled
def test_for_a_localiser_odom_drifts_without_jumps_and_only_an_accident_ends_the_run(ros):
    from geometry_msgs.msg import Twist, Vector3
    from support.ros.bench import seconds

    wall, zone = (write_map(ros.folder, [(x, 15, x + 1, 16)], f"m{x}") for x in (1, 3))
    parked = [{"x": -3, "y": 14, "trailer": {"body": {"front": 0.9, "rear": 0.1, "width": 0.8}}}]
    site = {"map": wall, "keep_out": zone, "parked": parked}
    scenario = ros.scenario(duration=1, tractor=WORN, trailers=[], **site)
    ros.listen("odom", "tractor/odom", "/tf", "/tf_static", "path", "map_with_keep_out", "outcome")
    simulator = ros.start(
        "simulator", scenario=scenario, external_localization=True, real_time_factor=4
    )
    ros.latest("odom", lambda message: seconds(message) > 0.2)  # with no command
    publisher, ahead = ros.node.create_publisher(Twist, "cmd_vel", 1), Twist(linear=Vector3(x=1.0))
    true = ros.latest("tractor/odom", lambda m: publisher.publish(ahead) or abs(place_of(m)) > 4)
    believed = ros.latest("odom", lambda message: seconds(message) >= seconds(true))
    assert abs(yaw_of(believed.pose.pose.orientation) - yaw_of(true.pose.pose.orientation)) > 0.1
    assert (true.header.frame_id, believed.header.frame_id) == ("map", "odom")
    assert (ros.latest("outcome").data, ros.latest("path").header.frame_id) == ("running", "map")
    assert "ALARM" not in simulator.log
    of_trailer = ros.latest("map_with_keep_out").data.count(100) - 2 * 20 * 20
    assert 20 * 16 < of_trailer <= 20 * 16 + 4 * 2  # its body, and 0.2 m of drawbar
    assert ros.node.count_subscribers("/initialpose") == 0

    assert ros.call("reset").success
    again = ros.latest("tractor/odom", lambda message: abs(place_of(message) + 1) < 0.01)
    ros.latest("odom", lambda message: seconds(message) > seconds(again))
    sent = {seconds(message): place_of(message) for message in ros.heard["odom"]}
    times, places = np.array([*sent]), np.array([*sent.values()])
    assert all(abs(np.diff(places)) < 1.2 * np.diff(times))
    assert abs(places[-1]) > 3.5
    transforms = [
        t for topic in ("/tf", "/tf_static") for m in ros.heard[topic] for t in m.transforms
    ]
    assert "odom" not in {stamped.child_frame_id for stamped in transforms}
    pairs = [(t, sent.get(seconds(t))) for t in transforms if t.child_frame_id == "base_link"]
    shifts = {
        complex(t.transform.translation.x, t.transform.translation.y) - p for t, p in pairs if p
    }
    assert shifts == {0}


def test_with_wheel_odometry_alone_the_map_frame_makes_up_for_the_drift(ros):
    from support.ros.bench import seconds

    ros.listen("odom", "tractor/odom", "/tf")
    ros.launch(f"scenario:={ros.scenario(duration=3, tractor=WORN, sensors={'odom': {}})}", *FAST)
    believed, true = (ros.latest(t, lambda m: seconds(m) == 3) for t in ("odom", "tractor/odom"))
    last = ros.latest("/tf", lambda m: len(m.transforms) == 2 and seconds(m.transforms[0]) == 3)
    place, yaw = pose_in_map({t.child_frame_id: t for t in last.transforms}, "base_link")
    assert (place, yaw) == pytest.approx((place_of(true), yaw_of(true.pose.pose.orientation)))
    assert abs(place_of(believed) - place) > 0.02


@pytest.mark.compiled
def test_a_node_that_hears_only_scan_and_odom_drives_a_lap_and_repeats_it_exactly(ros):
    walls = [(-7, -2, 9, -1.5), (-7, 8.5, 9, 9), (-7.5, -2, -7, 9), (9, -2, 9.5, 9), (-1, 3, 3, 4)]
    lidar = {"position": [1.2, 0, 0.2], "fov": math.pi, "beams": 181, "noise": 0.01}
    scenario = ros.scenario(
        duration=48,
        step=0.05,
        trailers=[{"count": 2}],
        map=write_map(ros.folder, walls),
        sensors={"lidars": [lidar], "odom": {}},
        stop_on=["collision", "skid", "jackknife"],
    )
    settings = {"lockstep": True, "control_period": 0.1, "enable_stamped_cmd_vel": True}
    for out, pace in (("fast", 0), ("paced", 30)):
        driver = ros.python(ROOT / "test" / "support" / "ros" / "scan_follower.py")
        simulator = ros.start(
            "simulator", scenario=scenario, out=out, real_time_factor=pace, **settings
        )
        assert ros.exit_status(simulator) == 0
        driver.terminate()
    traces = [(ros.folder / out / "trace.csv").read_bytes() for out in ("fast", "paced")]
    assert traces[0] == traces[1]
    assert json.loads((ros.folder / "fast/summary.json").read_text())["outcome"] == "completed"
    last = read_trace(ros.folder / "fast")[-1]
    assert (last["tractor.yaw"], last["tractor.speed"]) == pytest.approx((math.tau, 0), abs=0.2)
    assert math.hypot(last["tractor.x"] + 1, last["tractor.y"]) < 1.2


def test_a_control_period_must_be_whole_steps(ros):
    simulator = ros.start("simulator", control_period=0.025)
    assert ros.exit_status(simulator) == 2
    assert "whole number of steps of 0.01 s" in simulator.log
