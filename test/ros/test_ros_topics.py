"""What the simulator publishes, heard by a real node."""

import math

import pytest
import yaml
from support.paths import ROOT
from support.ros.messages import FAST, LONG_STEPS, matrix_of, pose_in_map, yaw_of

UNITS = ["drive_unit", "tractor", "trailer_1", "trailer_2"]


def test_tf_odometry_and_readings_tell_one_story(ros):
    from support.ros.bench import seconds

    topics = [f"{unit}/odom" for unit in UNITS] + ["guide", "joint_states", "speed_reference"]
    ros.listen(*topics, "/tf", "/tf_static", "/clock", "path", "outcome")
    rigid = {"lateral_slip": 0, "longitudinal_slip": 0}
    scenario = ros.scenario(
        duration=20, step=0.04, speed=1, trailers=[{"count": 2}], path={"radius": 4}, tyre=rigid
    )
    ros.launch(f"scenario:={scenario}", *FAST)
    ros.latest("outcome", lambda message: message.data == "completed")
    for topic in topics:
        ros.latest(topic, lambda message: seconds(message) == 20)
    # Later copies say that the train stands.
    last = {topic: next(m for m in ros.heard[topic] if seconds(m) == 20) for topic in topics}
    moving = ros.latest("/tf", lambda message: seconds(message.transforms[0]) == 20)
    links = [*moving.transforms, *ros.latest("/tf_static").transforms]
    transforms = {stamped.child_frame_id: stamped for stamped in links}
    assert len(transforms) == len(links)
    assert {child: stamped.header.frame_id for child, stamped in transforms.items()} == {
        "odom": "map",
        "base_link": "odom",
        "drive_unit": "base_link",
        "guide_sensor": "drive_unit",
        "trailer_1": "base_link",
        "trailer_2": "trailer_1",
        "trailer_1_eye": "trailer_1",
        "trailer_2_eye": "trailer_2",
        "left_wheel": "drive_unit",
        "right_wheel": "drive_unit",
    }

    yaws, pivot_radius = [], math.sqrt(4**2 - 0.25**2)
    for unit in UNITS:
        odometry = last[f"{unit}/odom"]
        pose, twist = odometry.pose.pose, odometry.twist.twist
        place, yaw = pose_in_map(transforms, odometry.child_frame_id)
        assert place == pytest.approx(complex(pose.position.x, pose.position.y))
        assert math.remainder(yaw - yaw_of(pose.orientation), math.tau) == pytest.approx(
            0, abs=1e-9
        )
        # In the child frame, a steady turn is all forward speed and yaw rate.
        expected = (abs(place - 4j) / pivot_radius, 0, 1 / pivot_radius)
        assert (twist.linear.x, twist.linear.y, twist.angular.z) == pytest.approx(
            expected, abs=2e-3
        )
        yaws.append(yaw)
    assert abs(pose_in_map(transforms, "guide_sensor")[0] - 4j) == pytest.approx(4, abs=1e-3)

    joints = last["joint_states"]
    assert joints.name == ["left_wheel", "right_wheel", "steering", "hitch_1", "hitch_2"]
    assert list(joints.position[2:]) == pytest.approx([yaws[i] - yaws[i + 1] for i in range(3)])
    rims = [(pivot_radius + side * 0.26) / pivot_radius / 0.1 for side in (-1, 1)]
    assert list(joints.velocity[:2]) == pytest.approx(rims, rel=2e-3)
    assert last["guide"].header.frame_id == "guide_sensor"
    assert yaw_of(last["guide"].pose.orientation) == pytest.approx(math.asin(0.25 / 4), abs=1e-3)
    assert last["speed_reference"].twist.linear.x == 1
    assert ros.latest("/clock", lambda message: message.clock.sec == 21)
    line = [pose.pose.position for pose in ros.latest("path").poses]
    assert [math.hypot(point.x, point.y - 4) for point in line] == pytest.approx([4] * len(line))


@pytest.mark.parametrize(
    ("kind", "unit", "frame"),
    [("skid", "tractor", "base_link"), ("capsize", "trailer_2", "trailer_2")],
)
@pytest.mark.compiled
def test_an_alarm_shows_at_its_unit_in_markers_and_diagnostics(ros, kind, unit, frame):
    ros.listen("outcome")
    ros.launch(f"scenario:={kind}", LONG_STEPS, *FAST)
    ros.latest("outcome", lambda message: message.data == kind)
    ros.listen("markers", "/diagnostics")  # as a viewer that starts late

    markers = ros.latest("markers").markers
    assert len({(marker.ns, marker.id) for marker in markers}) == len(markers)
    assert all(marker.color.a > 0 for marker in markers)
    assert {"bodies", "wheels", "wheel_loads", "guide_line", "trails"} < {m.ns for m in markers}
    alarms = [m for m in markers if m.ns.startswith("alarm") and m.action == m.ADD]
    assert {(m.ns, m.header.frame_id, m.frame_locked) for m in alarms} == {
        (f"alarm_{kind}", frame, True)
    }
    assert any(kind.upper() in marker.text for marker in alarms)
    over_tractor = [m.text for m in markers if m.header.frame_id == "base_link" and not m.action]
    assert any(kind.upper() in text and unit in text for text in over_tractor)
    (state,) = (marker.text for marker in markers if marker.ns == "status")
    assert f"0.00 m/s    ended: {kind}" in state
    assert f"{kind} 0.00" in state

    (status,) = [s for s in ros.latest("/diagnostics").status if s.level == s.ERROR]
    assert status.name == f"simulator: {unit}"
    assert float({value.key: value.value for value in status.values}[f"{kind}_margin"]) == 0


def test_a_lost_line_reads_nan_and_reaches_no_marker(ros):
    ros.listen("guide", "markers")
    ros.start("simulator", scenario=ros.scenario(path={"center": [0, 12]}, stop_on=[]))
    assert math.isnan(ros.latest("guide").pose.position.y)
    markers = ros.latest("markers").markers
    assert "alarm_guide_lost" in {marker.ns for marker in markers}
    points = [point for marker in markers for point in (marker.pose.position, *marker.points)]
    assert all(math.isfinite(point.x + point.y + point.z) for point in points)


def test_every_topic_of_the_rviz_config_is_published_to_match(ros):
    from agv_multitrailer.launch_plan.rviz import RVIZ_TOPICS

    types = {
        "MarkerArray": "visualization_msgs/msg/MarkerArray",
        "Map": "nav_msgs/msg/OccupancyGrid",
        "Path": "nav_msgs/msg/Path",
        "Odometry": "nav_msgs/msg/Odometry",
        "RobotModel": "std_msgs/msg/String",
        "Polygon": "geometry_msgs/msg/PolygonStamped",
    }
    config = yaml.safe_load((ROOT / "rviz" / "sim.rviz").read_text())
    topics = [
        (display["Class"].split("/")[1], topic)
        for display in config["Visualization Manager"]["Displays"]
        if (topic := display.get("Topic") or display.get("Description Topic"))
    ]
    assert {topic["Value"][1:] for _, topic in topics} == set(RVIZ_TOPICS) - {"initialpose"}
    ros.start("simulator", scenario="plant_ring")
    for kind, topic in topics:
        (publisher,) = ros.until(lambda t=topic: ros.node.get_publishers_info_by_topic(t["Value"]))
        qos = publisher.qos_profile
        assert publisher.topic_type == types[kind]
        assert qos.reliability.name == topic["Reliability Policy"].upper()
        assert qos.durability.name == topic["Durability Policy"].upper().replace(" ", "_")


def test_a_namespace_gives_a_train_its_own_topics_and_frames(ros):
    ros.listen("/two/tractor/odom", "/tf_static")
    ros.demo("namespace:=two", "trailers:=0", "controller:=fuzzy")
    odometry = ros.latest("/two/tractor/odom", lambda message: message.twist.twist.linear.x > 0.1)
    assert (odometry.header.frame_id, odometry.child_frame_id) == ("two/odom", "two/base_link")
    assert ("map", "two/odom") in {
        (t.header.frame_id, t.child_frame_id) for t in ros.latest("/tf_static").transforms
    }
    assert not any(
        ros.node.count_publishers(t) for t in ("/clock", "/guide", "/two/trailer_1/odom")
    )


def test_the_map_frame_can_be_left_to_others(ros):
    ros.listen("/tf_static", "path")
    ros.start("simulator", publish_map_tf=False, overrides="[trailers.count=0]")
    assert [t.child_frame_id for t in ros.latest("/tf_static").transforms] == ["guide_sensor"]
    assert ros.latest("path").header.frame_id == "odom"


def test_controllers_can_read_the_trains_figures_but_not_set_them(ros):
    ros.listen("guide")
    simulator = ros.start("simulator", max_force=5.0, lockstp=True)
    ros.latest("guide")
    assert "max_force is ignored" in simulator.log
    assert "'lockstp' is ignored; did you mean lockstep?" in simulator.log
    names = ["wheel_radius", "drive_track", "max_force", "total_mass", "step", "wheelbase"]
    assert ros.parameters("simulator", *names) == [0.1, 0.52, 400, 450, 0.01, 1]
    assert not ros.set_parameters("simulator", {"max_force": 1.0}).successful


def test_disturbances_show_in_markers_and_in_the_encoders_odometry(ros):
    from support.ros.bench import seconds

    ros.listen("encoder_odom", "tractor/odom", "outcome")
    worn = {"radius": 0.095}
    zones = [
        {
            "center": [3, 4],
            "radius": 1,
            "friction": {"type": "table", "points": [[0, 0.6], [1, 0.25]]},
        }
    ]
    packages = [
        {"mass": {"type": "pulses", "values": [50], "period": 10, "duty": duty}}
        for duty in (0.1, 0.9)
    ]
    scenario = ros.scenario(
        duration=6,
        path={"type": "line"},
        tyre={"longitudinal_slip": 0},
        tractor={"drive_unit": {"wheels": {"left": worn, "right": worn}}, "packages": packages},
        floor={"zones": zones, "friction_field": {"type": "random"}},
    )
    ros.launch(f"scenario:={scenario}", *FAST)
    true, estimated = (
        ros.latest(topic, lambda message: seconds(message) == 6).pose.pose.position.x + 1
        for topic in ("tractor/odom", "encoder_odom")
    )
    assert estimated / true == pytest.approx(0.1 / 0.095, rel=1e-4)

    ros.listen("markers")
    markers = ros.latest("markers").markers
    zone, label = (marker for marker in markers if marker.ns == "floor_zones")
    assert (zone.pose.position.x, zone.pose.position.y, zone.scale.x) == (3, 4, 2)
    assert "0.25" in label.text
    (field,) = (marker for marker in markers if marker.ns == "floor_field")
    assert len({colour.b for colour in field.colors}) > 100
    assert [m.action == m.ADD for m in markers if m.ns == "packages"] == [False, True] + 4 * [False]


def test_a_capsizing_cart_is_tilted_in_odometry_and_tf_under_an_upright_alarm(ros):
    ros.listen("trailer_1/odom", "/tf", "markers", "outcome")
    cart = {"steering": "centre_axle", "cm": [0, 0, 1.2]}
    scenario = ros.scenario(speed=2.6, trailers=[cart], path={"radius": 3}, tractor={"mass": 300})
    ros.start("simulator", scenario=scenario, lockstep=True, real_time_factor=0.0)
    ros.latest("trailer_1/odom")  # before time runs, so that no message is missed
    ros.start("controller", scenario=scenario)
    ros.latest("outcome", lambda message: message.data == "capsize")

    def roll_of(rotation):
        return math.asin(matrix_of(rotation)[2, 1])

    over = math.atan(0.3 / 1.2)  # where its centre of mass is above the outer wheels
    odometry = ros.latest(
        "trailer_1/odom", lambda m: roll_of(m.pose.pose.orientation) > 0.99 * over
    )
    assert roll_of(odometry.pose.pose.orientation) == pytest.approx(over, abs=0.015)
    assert max(m.twist.twist.angular.x for m in ros.heard["trailer_1/odom"]) > 0.1
    moving = ros.latest("/tf", lambda m: m.transforms[0].header.stamp == odometry.header.stamp)
    (hitch,) = (t.transform for t in moving.transforms if t.child_frame_id == "trailer_1")
    assert roll_of(hitch.rotation) == pytest.approx(over, abs=0.015)

    def beam_stands_upright(message):
        poses = [m.pose for m in message.markers if m.ns == "alarm_capsize" and m.action == m.ADD]
        return poses and roll_of(poses[1].orientation) == pytest.approx(-over, abs=0.015)

    ros.latest("markers", beam_stands_upright)
