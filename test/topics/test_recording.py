"""`run --mcap`, read back by another library than wrote it, and by ROS itself."""

import signal
import subprocess
from collections import defaultdict

import pytest
import yaml
from support.running.commands import COMMAND, python_without, read, run
from support.running.waiting import wait_for

from agv_multitrailer import Simulation, load_scenario


@pytest.fixture
def open_bag():
    pytest.importorskip("rosbags")
    decoder, reader = pytest.importorskip("mcap_ros2.decoder"), pytest.importorskip("mcap.reader")

    def open_bag(folder):
        messages = defaultdict(list)
        with (folder / "recording.mcap").open("rb") as file:
            bag = reader.make_reader(file, decoder_factories=[decoder.DecoderFactory()])
            assert bag.get_header().profile == "ros2"
            for schema, channel, raw, message in bag.iter_decoded_messages():
                messages[channel.topic].append((schema.name, channel, raw, message))
        return messages

    return open_bag


def test_the_bag_holds_the_run_and_recording_leaves_the_trace_alone(open_bag, tmp_path):
    settings = ["--set", "duration=2", "trailers.count=1"]
    assert run(tmp_path / "bag", *settings, "--mcap", scenario="disturbances") == 0
    run(tmp_path / "plain", *settings, scenario="disturbances")
    assert (tmp_path / "bag/trace.csv").read_bytes() == (tmp_path / "plain/trace.csv").read_bytes()
    messages, (trace, _) = open_bag(tmp_path / "bag"), read(tmp_path / "bag")
    assert [m.effort[0] for *_, m in messages["/wheel_forces"]] == pytest.approx(
        trace["force_left"][:-1], abs=1e-9
    )
    assert [raw.log_time for _, _, raw, _ in messages["/guide"]] == [
        10**9 + step * 10**7 for step in range(201)
    ]
    assert len(messages["/trailer_1/odom"]) == 51
    assert messages["/trailer_1/odom"][-1][3].pose.pose.position.x == pytest.approx(
        trace["trailer_1.x"][-1]
    )
    assert [message.data for *_, message in messages["/outcome"]] == ["running", "completed"]
    assert "transient_local" in messages["/tf_static"][0][1].metadata["offered_qos_profiles"]
    info = yaml.safe_load((tmp_path / "bag/metadata.yaml").read_text())[
        "rosbag2_bagfile_information"
    ]
    assert info["relative_file_paths"] == ["recording.mcap"]
    assert info["message_count"] == sum(map(len, messages.values()))

    assert run(tmp_path / "bag", *settings, "--force") == 0
    assert not (tmp_path / "bag/recording.mcap").exists()


def test_it_has_the_simulators_topics_in_bytes_that_rclpy_reads(open_bag, ros, tmp_path):
    from rclpy.serialization import deserialize_message
    from support.ros.bench import TYPES

    sensors = {"imu": {}, "pose": {}, "odom": {}, "lidars": [{"position": [0, 1, 0.2]}]}
    scenario = ros.scenario(duration=0.1, sensors=sensors)
    run(tmp_path / "bag", "--mcap", scenario=scenario)
    messages = open_bag(tmp_path / "bag")
    ros.start("simulator", scenario=scenario)
    ros.until(lambda: "simulator" in ros.node.get_node_names())
    recorded = {t: [entries[0][0]] for t, entries in messages.items() if t != "/wheel_forces"}

    def live():
        topics = ros.node.get_publisher_names_and_types_by_node("simulator", "/")
        of_a_process = "/rosout", "/parameter_events", "/startup_markers", "/emergency_stop_active"
        return {t: kinds for t, kinds in topics if t not in of_a_process}

    ros.until(lambda: "/outcome" in live() and len(live()) >= len(recorded))
    assert live() == recorded
    decoded = {
        t: deserialize_message(entries[-1][2].data, TYPES[t.split("/")[-1]])
        for t, entries in messages.items()
        if t != "/encoder_odom"
    }
    assert decoded["/markers"].markers[0].pose.orientation.w == 1
    first = Simulation(load_scenario(scenario)).reading.scans["scan"].ranges
    assert min(first) < 2
    assert messages["/scan"][0][3].ranges == pytest.approx(first)
    assert [len(messages[topic]) for topic in ("/scan", "/odom", "/imu", "/pose")] == [2, 6, 11, 11]
    assert decoded["/diagnostics"].status[1].name == "simulator: tractor"


def test_an_interrupted_run_leaves_a_readable_bag(open_bag, tmp_path):
    arguments = [
        "run",
        "circle",
        "--out",
        tmp_path,
        "--mcap",
        "--set",
        "duration=1e6",
        "trailers.count=0",
    ]
    with subprocess.Popen([*COMMAND, *arguments]) as process:
        try:
            wait_for(
                lambda: any(path.stat().st_size > 10_000 for path in tmp_path.glob("*/*.mcap"))
            )
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
    messages, (trace, _) = open_bag(tmp_path), read(tmp_path)
    assert messages["/outcome"][-1][3].data == "interrupted"
    assert len(messages["/guide"]) == len(trace)


def test_without_its_library_it_says_how_to_install_it(tmp_path):
    command = [*COMMAND, "run", "circle", "--out", "out", "--mcap"]
    result = subprocess.run(
        command, capture_output=True, text=True, **python_without("rosbags", tmp_path)
    )
    assert result.returncode == 2
    assert "`pip install rosbags`" in result.stderr
