"""Maps, routes and the further vehicle types, over real topics."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from support.ros.messages import FAST, STIFF, pose_in_map, yaw_of
from support.samples.drawings import MM, new_drawing, rectangle, saved
from support.samples.plants import waypoints, write_map
from support.samples.trains import MIXED


def test_the_map_the_envelope_and_a_collision_show(ros):
    pytest.importorskip("shapely")
    plant = write_map(ros.folder, [(3, 0.3, 3.5, 0.9)], size=(12, 6), origin=(-6, -2, 0))
    scenario = ros.scenario(map=plant, path=waypoints((0, 0), (5, 0)), speed=1, trailers=[{}])
    ros.listen("outcome", "map")
    ros.launch(f"scenario:={scenario}", *FAST)
    ros.latest("outcome", lambda message: message.data == "collision")
    grid = ros.latest("map")
    rows, columns = np.nonzero(np.reshape(grid.data, (grid.info.height, grid.info.width)) == 100)
    origin, cell = grid.info.origin.position, grid.info.resolution
    middle = origin.x + (columns.mean() + 0.5) * cell, origin.y + (rows.mean() + 0.5) * cell
    assert (grid.header.frame_id, middle) == ("map", pytest.approx((3.25, 0.6), abs=1e-5))
    ros.listen("markers")
    shown = {marker.ns: marker for marker in ros.latest("markers").markers if marker.action == 0}
    assert shown["alarm_collision"].header.frame_id == "base_link"
    points = np.array([(point.x, point.y) for point in shown["envelope"].points])
    assert [*points.min(axis=0), *points.max(axis=0)] == pytest.approx(
        [-2.6, -0.39, 5.2, 0.39], abs=2e-3
    )


def test_a_drawing_shows_on_the_map_and_to_the_lidar(ros):
    drawing, space = new_drawing(MM)
    space.add_lwpolyline(rectangle(-4000, -2000, 6000, 3000), close=True)
    space.add_circle((3000, 0), 400)
    lidar = {"topic": "scan", "position": [0, 0, 2], "fov": math.pi, "beams": 3, "noise": 0}
    keys = {"map": saved(drawing, ros.folder), "sensors": {"lidars": [lidar]}, "trailers": []}
    scenario = ros.scenario(path=waypoints((0, 0), (1, 0)), speed=0, duration=30, **keys)
    ros.listen("map", "scan", "odom")
    ros.launch(f"scenario:={scenario}")
    x = ros.latest("odom").pose.pose.position.x
    assert ros.latest("scan").ranges == pytest.approx([2, 2.6 - x, 3], abs=0.005)
    grid = ros.latest("map")
    rows, columns = np.nonzero(np.reshape(grid.data, (grid.info.height, grid.info.width)) == 100)
    origin, cell = grid.info.origin.position, grid.info.resolution
    places = complex(origin.x, origin.y) + (columns + 0.5 + 1j * (rows + 0.5)) * cell
    assert (places.min(), places.max()) == pytest.approx((-4 - 2j, 6 + 3j), abs=1e-5)
    column = abs(places - 3)[abs(places - 3) < 1.5]
    assert (column.min(), column.max()) == pytest.approx((0.4, 0.4), abs=cell)


def test_tf_the_description_and_the_markers_agree_on_every_type(ros):
    from support.ros.bench import seconds

    ros.listen("outcome", "/tf", "/tf_static", "joint_states", "robot_description")
    scenario = ros.scenario(
        tractor={"type": "differential", **STIFF},
        trailers=[trailer | STIFF for trailer in MIXED],
        start={"turn_radius": 4},
        path={"radius": 4},
        duration=1,
    )
    ros.launch(f"scenario:={scenario}", *FAST)
    ros.latest("outcome", lambda message: message.data == "completed")
    joints = ros.latest("joint_states", lambda message: seconds(message) == 1)
    moving = ros.latest("/tf", lambda message: seconds(message.transforms[0]) == 1)
    transforms = {
        t.child_frame_id: t for t in [*moving.transforms, *ros.latest("/tf_static").transforms]
    }
    assert joints.name[2:] == [
        "steering",
        "hitch_1",
        "hitch_2",
        "hitch_3",
        "drawbar_3",
        "hitch_4",
        "drawbar_4",
        "hitch_5",
    ]
    assert transforms["trailer_3"].header.frame_id == "trailer_3_drawbar"

    # Forward kinematics of the URDF must land on TF.
    angles = dict(zip(joints.name, joints.position, strict=True))
    poses = {"base_link": pose_in_map(transforms, "base_link")}
    described = ElementTree.fromstring(ros.latest("robot_description").data).findall("joint")
    for joint in described * 2:
        if (parent := joint.find("parent").get("link")) in poses:
            (place, yaw), child = poses[parent], joint.find("child").get("link")
            x, y, _ = map(float, joint.find("origin").get("xyz").split())
            up = (
                0 if joint.find("axis") is None else float(joint.find("axis").get("xyz").split()[2])
            )
            turn = up * angles.get(joint.get("name"), 0)
            poses[child] = place + complex(x, y) * np.exp(1j * yaw), yaw + turn
    assert set(poses) == set(transforms) - {"odom"}
    for frame, (place, _) in poses.items():
        assert place == pytest.approx(pose_in_map(transforms, frame)[0], abs=1e-6)

    # Each of the quad_steer's wheels is square to the radius through it.
    ros.listen("markers")
    place, yaw = poses["trailer_4"]
    markers = ros.latest("markers").markers
    wheels = [m.pose for m in markers if (m.ns, m.header.frame_id) == ("wheels", "trailer_4")]
    assert len(wheels) == 4
    for pose in wheels:
        outward = place + complex(pose.position.x, pose.position.y) * np.exp(1j * yaw) - 4j
        heading = yaw + yaw_of(pose.orientation)
        assert math.remainder(heading - np.angle(outward), math.tau) == pytest.approx(
            math.pi / 2, abs=0.02
        )


def test_a_route_on_the_topic_is_taken_in_passing_or_from_its_beginning(ros):
    from geometry_msgs.msg import PoseStamped
    from nav_msgs.msg import Path

    def send(*points, frame="map"):
        message = Path(poses=[PoseStamped() for _ in points])
        message.header.frame_id = frame
        for stamped, (x, y) in zip(message.poses, points, strict=True):
            stamped.pose.position.x, stamped.pose.position.y = float(x), float(y)
        ros.until(publisher.get_subscription_count)
        publisher.publish(message)

    def arrives_at(x, y):
        def is_there(message):
            place = message.pose.pose.position
            return (
                math.hypot(place.x - x, place.y - y) < 0.03 and message.twist.twist.linear.x < 2e-3
            )

        ros.latest("drive_unit/odom", is_there)

    publisher = ros.node.create_publisher(Path, "route", 1)
    ros.listen("drive_unit/odom", "path")
    scenario = ros.scenario(
        path=waypoints((0, 0), (2, 0)), duration=3000, speed=1, trailers=[], step=0.04
    )
    simulator, _ = ros.launch(f"scenario:={scenario}", *FAST)
    arrives_at(2, 0)
    send((0, 0), (9, 0), frame="elsewhere")
    ros.until(lambda: "the route is ignored: its frame is 'elsewhere'" in simulator.log)
    send((1, 0), (8, 0), (8, 5))
    arrives_at(8, 5)
    assert "following the new route from here" in simulator.log
    send((30, 30), (30, 34))
    arrives_at(30, 34)
    assert "beginning again" in simulator.log
    ros.latest("path", lambda path: path.poses[0].pose.position.x == pytest.approx(30))
    assert "smoothing" not in simulator.log
    # Each point of this staircase is 0.05 / (2 * sqrt(2)) = 17.7 mm from its diagonal.
    send(*((40 + step // 2 / 20, 40 + (step + 1) // 2 / 20) for step in range(161)))
    arrives_at(44, 44)
    assert "the route is rough; smoothing moved it by 18 mm" in simulator.log


@pytest.mark.compiled
def test_height_roll_pitch_and_the_battery_show(ros):
    from support.ros.bench import seconds
    from transforms3d.euler import quat2euler
    from transforms3d.quaternions import quat2mat

    def turn(rotation):
        return rotation.w, rotation.x, rotation.y, rotation.z

    ramp = {"type": "ramp", "at": [-9, -9], "yaw": math.pi / 4, "length": 40, "slope": 0.05}
    keys = {"tractor": {"drive_unit": {"motor": {}}}, "battery": {"capacity": 1}, "trailers": [{}]}
    scenario = ros.scenario(floor={"relief": [ramp]}, path={"type": "line"}, duration=3, **keys)
    ros.listen("outcome", "/tf", "trailer_1/odom", "battery_state")
    ros.launch(f"scenario:={scenario}", *FAST)
    pose = ros.latest("trailer_1/odom", lambda message: seconds(message) == 3).pose.pose
    sine = math.sin(math.atan(0.05)) / math.sqrt(2)
    assert pose.position.z == pytest.approx(
        sine * (pose.position.x + pose.position.y + 18), abs=1e-3
    )
    assert quat2euler(turn(pose.orientation))[:2] == pytest.approx((sine, -sine), abs=5e-4)

    moving = ros.latest("/tf", lambda message: seconds(message.transforms[0]) == 3)
    tractor, trailer = (
        next(t.transform for t in moving.transforms if t.child_frame_id == f)
        for f in ("base_link", "trailer_1")
    )
    offset = quat2mat(turn(tractor.rotation)) @ [
        getattr(trailer.translation, axis) for axis in "xyz"
    ]
    assert tractor.translation.z + offset[2] == pytest.approx(pose.position.z)

    battery = ros.latest("battery_state", lambda message: seconds(message) == 3)
    assert (
        battery.current < 0
        and battery.power_supply_status == battery.POWER_SUPPLY_STATUS_DISCHARGING
    )
    assert 0.9 < battery.percentage < 1 and 44 < battery.voltage < 52
    ros.listen("markers")
    shown = {marker.ns: marker for marker in ros.latest("markers").markers}
    assert max(point.z for point in shown["floor_relief"].points) == pytest.approx(
        40 * sine * 2**0.5, abs=1e-3
    )
    assert shown["trails"].points[-1].z == pytest.approx(pose.position.z + 0.025)


@pytest.mark.compiled
def test_a_steered_tractor_takes_its_angle_from_the_controller_or_from_anyone(ros):
    from sensor_msgs.msg import JointState

    from agv_multitrailer import load_scenario, simulate

    ros.listen("joint_states")
    scenario = ros.scenario(
        tractor={"type": "steered"}, path={"radius": 4}, trailers=[{}], duration=3
    )
    demo = ros.demo(f"scenario:={scenario}", "lockstep:=true", "real_time_factor:=0", "out:=out")
    assert ros.exit_status(demo) == 0
    last = np.genfromtxt(
        ros.folder / "out" / "trace.csv", delimiter=",", names=True, deletechars=""
    )[-1]
    assert last["tractor.yaw"] == pytest.approx(
        simulate(load_scenario(scenario)).trace["tractor.yaw"][-1]
    )

    ros.start("simulator", scenario="small_robot", overrides="['stop_on=[]']")
    publisher = ros.node.create_publisher(JointState, "wheel_forces", 1)
    command = JointState(
        name=["left_wheel", "right_wheel", "steering"], effort=[0.0, 0.0], position=[-0.3]
    )

    def has_steered(message):
        publisher.publish(command)
        return message.position[2] == pytest.approx(-0.3, abs=1e-3)

    ros.latest("joint_states", has_steered)
