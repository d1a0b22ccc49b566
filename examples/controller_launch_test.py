"""A launch test for your own controller: `launch_test examples/controller_launch_test.py`."""

import json
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import launch_testing
from ament_index_python.packages import get_package_share_directory
from launch import LaunchDescription
from launch.actions import ExecuteProcess, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch_testing.actions import ReadyToTest

CONTROLLER = [sys.executable, str(Path(__file__).with_name("ros_controller.py"))]


def generate_test_description() -> tuple[LaunchDescription, dict[str, Any]]:
    out = tempfile.mkdtemp()
    file = Path(get_package_share_directory("agv_multitrailer"), "launch", "sim.launch.py")
    arguments = {"scenario": "score_circle", "controller": "none", "rviz": "false", "out": out}
    arguments |= {"lockstep": "true", "real_time_factor": "0", "on_end": "hold"}
    simulator = IncludeLaunchDescription(
        PythonLaunchDescriptionSource(str(file)), launch_arguments=arguments.items()
    )
    actions = [simulator, ExecuteProcess(cmd=CONTROLLER), ReadyToTest()]
    return LaunchDescription(actions), {"out": out}


class TestMyController(unittest.TestCase):
    def test_it_keeps_to_the_line(self, proc_output: Any, out: str) -> None:
        proc_output.assertWaitFor("outcome:", timeout=240)
        summary = json.loads(Path(out, "summary.json").read_text())
        self.assertEqual(summary["outcome"], "completed")
        self.assertLess(summary["metrics"]["max_guide_error"], 0.02)


@launch_testing.post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_all_exited_cleanly(self, proc_info: Any) -> None:
        launch_testing.asserts.assertExitCodes(proc_info)
