"""The released topics, frames, joints, services and parameters, as running nodes show them."""

import os
import pty
from contextlib import suppress

import pytest
from support.running.released import SCENARIOS, assert_kept, changes, installed, pinned, read_json

PINS = pinned("ros")
SCENARIO = SCENARIOS / "every_topic.yaml"


def endpoints(ros, node):
    """A node's publishers, subscriptions and services, as far as they have been discovered."""

    def of_node(infos_by_topic):
        return {
            topic: {
                "type": info.topic_type,
                "durability": info.qos_profile.durability.name,
                "reliability": info.qos_profile.reliability.name,
            }
            for topic, _ in ros.node.get_topic_names_and_types()
            for info in infos_by_topic(topic)
            if info.node_name == node
        }

    if (node, "/") not in ros.node.get_node_names_and_namespaces():
        return {}
    services = ros.node.get_service_names_and_types_by_node(node, "/")
    return {
        "publishes": of_node(ros.node.get_publishers_info_by_topic),
        "subscribes": of_node(ros.node.get_subscriptions_info_by_topic),
        "services": {name: types[0] for name, types in services},
    }


def assert_comes_to(ros, released, observe):
    """Discovery is gradual. If waiting does not help, say what is missing."""
    with suppress(AssertionError):
        ros.until(lambda: not changes(released, observe()) or any(p.poll() for p in ros.processes))
    assert_kept(released, observe())


def assert_node(ros, node):
    released = PINS[node]
    assert_comes_to(ros, released["endpoints"], lambda: endpoints(ros, node))
    defaults = released["parameters"]
    names = [*defaults, *released.get("parameters_with_free_defaults", [])]
    values = dict(zip(names, ros.parameters(node, *names), strict=False))
    if len(values) < len(names):  # one unknown name empties the whole answer
        pytest.fail(f"gone: {[name for name in names if not ros.parameters(node, name)]}")
    assert [name for name, value in values.items() if value is None] == []
    assert_kept(defaults, values)
    if live := {name: values[name] for name in released.get("live", [])}:
        answer = ros.set_parameters(node, live)
        assert answer.successful, answer.reason


def messages(ros):
    """The names inside the simulator's messages."""
    heard = ros.heard

    def parents(topic):
        return {t.child_frame_id: t.header.frame_id for m in heard[topic] for t in m.transforms}

    return {
        "tf_parents": parents("tf"),
        "tf_static_parents": parents("tf_static"),
        "frames": {
            t: m[-1].header.frame_id for t, m in heard.items() if m and hasattr(m[-1], "header")
        },
        "child_frames": {
            t: m[-1].child_frame_id for t, m in heard.items() if m and t.endswith("odom")
        },
        "joints": {name: True for m in heard["joint_states"][-1:] for name in m.name},
        "marker_namespaces": {marker.ns: True for m in heard["markers"] for marker in m.markers},
        "diagnostics": {
            status.name: {pair.key: True for pair in status.values}
            for m in heard["diagnostics"]
            for status in m.status
        },
    }


def present(names):
    return dict.fromkeys(names, True)


def test_the_simulator_and_the_controller(ros):
    released = PINS["messages"]
    ros.listen(*released["frames"], "tf", "tf_static", "joint_states", "markers", "diagnostics")
    ros.listen("robot_description", "outcome")
    ros.start("simulator", scenario=SCENARIO)
    ros.start("controller", scenario=SCENARIO)
    assert_node(ros, "simulator")
    assert_node(ros, "controller")

    names = {key: present(released[key]) for key in ("joints", "marker_namespaces")}
    names["diagnostics"] = {name: present(keys) for name, keys in released["diagnostics"].items()}
    assert_comes_to(ros, released | names, lambda: messages(ros))
    assert ros.latest("outcome").data == "running"
    urdf = ros.latest("robot_description").data
    assert [joint for joint in released["joints"] if f'<joint name="{joint}"' not in urdf] == []
    for service in ("pause", "step", "resume", "reset"):
        assert ros.call(service).success, service


def drive(ros, topic, message, direction):
    publisher = ros.node.create_publisher(type(message), topic, 10)
    ros.heard["tractor/odom"].clear()

    def moves():
        publisher.publish(message)
        return any(direction * m.twist.twist.linear.x > 0.05 for m in ros.heard["tractor/odom"])

    ros.until(moves)


def test_each_command_topic_moves_the_train(ros):
    """Each reverses the last one's motion, so none can pass on another's work."""
    from geometry_msgs.msg import Twist, Vector3
    from sensor_msgs.msg import JointState

    names = ["left_wheel", "right_wheel", "brake"]
    ros.listen("tractor/odom")
    ros.start("simulator", scenario="free")
    drive(ros, "wheel_forces", JointState(name=names, effort=[200.0, 200.0, 0.0]), 1)
    drive(ros, "joint_commands", JointState(name=names, effort=[-20.0, -20.0, 0.0]), -1)
    drive(ros, "cmd_vel", Twist(linear=Vector3(x=1.0)), 1)


def test_the_keyboard(ros):
    keys, terminal = pty.openpty()
    try:
        keyboard = ros.python("-m", "agv_multitrailer.ros.keyboard", stdin=terminal)
        assert_node(ros, "keyboard")
        ros.until(lambda: os.write(keys, b"q") and keyboard.poll() is not None)
        assert keyboard.returncode == 0
    finally:
        os.close(keys)
        os.close(terminal)


def test_the_web_view(ros):
    pytest.importorskip("viser")
    ros.python("-m", "agv_multitrailer.ros.web_view")
    assert_node(ros, "web_view")


def test_a_node_exits_with_2_on_bad_input(ros):
    assert ros.exit_status(ros.start("simulator", scenario="no_such_scenario")) == 2


def test_demo_takes_every_launch_argument(ros, tmp_path):
    arguments = {
        "scenario": ros.scenario(duration=0.1),
        "model": "kinematic",
        "trailers": 1,
        "controller": "fuzzy",
        "web": "false",
        "web_port": 8081,
        "enable_stamped_cmd_vel": "true",
        "lockstep": "true",
        "real_time_factor": 0,
        "namespace": "one",
        "frame_prefix": "one/",
        "publish_clock": "true",
        "on_end": "exit",
        "out": "result",
        "force": "true",
    }
    assert (
        ros.exit_status(ros.demo(*(f"{name}:={value}" for name, value in arguments.items()))) == 0
    )
    scenario = {"model": "kinematic", "trailers": [{"count": 1}], "controller": {"type": "fuzzy"}}
    summary = read_json(tmp_path / "result" / "summary.json")
    assert_kept({"outcome": "completed", "scenario": scenario}, summary)
    assert (tmp_path / "result" / "trace.csv").is_file()
    assert (tmp_path / "result" / "paths.png").is_file() or not installed("matplotlib")
