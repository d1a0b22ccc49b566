"""A launch_testing test of sim.launch.py. test_launch.py runs it once for each case."""

import json
import math
import os
import time
import unittest
from pathlib import Path

import launch_testing
import rclpy
from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

CASE = os.environ.get("AGV_LAUNCH_CASE", "lap")
ARGUMENTS = {
    "lap": {"scenario": "lap", "controller": "fuzzy", "namespace": "one"},
    "alarm": {"scenario": "capsize"},
}[CASE]
OUT = "2024"  # a name that YAML would take for a number
COMMON = {
    "lockstep": "true",
    "real_time_factor": "0",
    "rviz": "false",
    "on_end": "hold",
    "out": OUT,
}
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def generate_test_description():
    file = Path(get_package_share_directory("agv_multitrailer"), "launch", "sim.launch.py")
    source = PythonLaunchDescriptionSource(str(file))
    actions = [IncludeLaunchDescription(source, launch_arguments=(COMMON | ARGUMENTS).items())]
    return LaunchDescription([*actions, ReadyToTest()])


class TestWhileItRuns(unittest.TestCase):
    def setUp(self):
        rclpy.init()
        self.addCleanup(rclpy.try_shutdown)
        self.node = rclpy.create_node("watcher", namespace=ARGUMENTS.get("namespace", ""))

    def await_message(self, kind, topic, condition):
        heard, deadline = [], time.monotonic() + 240
        self.node.create_subscription(kind, topic, heard.append, LATCHED)
        while not (heard and condition(heard[-1])):
            self.assertLess(time.monotonic(), deadline, f"nothing fitting on {topic}")
            rclpy.spin_once(self.node, timeout_sec=0.1)
        return heard[-1]

    def test_the_run_ends_as_it_should(self):
        outcome = self.await_message(String, "outcome", lambda message: message.data != "running")
        markers = self.await_message(MarkerArray, "markers", lambda _: True).markers
        alarms = {
            m.header.frame_id for m in markers if m.ns.startswith("alarm") and m.action == m.ADD
        }
        if CASE == "alarm":
            self.assertEqual((outcome.data, alarms), ("capsize", {"trailer_2"}))
            return
        self.assertEqual((outcome.data, alarms), ("completed", set()))
        summary = json.loads(Path(OUT, "summary.json").read_text())
        path = summary["scenario"]["path"]
        lap = 4 * path["side"] - (8 - 2 * math.pi) * path["corner_radius"]
        self.assertGreater(summary["metrics"]["distance"], lap)


@launch_testing.post_shutdown_test()
class TestAfterShutdown(unittest.TestCase):
    def test_the_right_processes_ran_and_exited_0(self, proc_info):
        names = {name.split("-")[0] for name in proc_info.process_names()}
        self.assertEqual(names, {"simulator", "controller"})
        launch_testing.asserts.assertExitCodes(proc_info)
