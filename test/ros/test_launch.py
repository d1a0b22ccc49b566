"""launch_testing of sim.launch.py. Each case launches it anew, on a domain of its own.

Imports are inside functions: under launch_testing's plugin, a skip at import ends collection.
"""

import importlib.util
import json
import os
import subprocess
import sys

import pytest
from support.paths import ROOT

from agv_multitrailer.launch_plan.arguments import ARGUMENTS

CASES = ROOT / "test" / "support" / "ros" / "launch_cases.py"


@pytest.fixture
def launch_environment(request, tmp_path):
    if not all(map(importlib.util.find_spec, ("launch_testing", "launch_ros"))):
        pytest.skip("ROS 2's launch, launch_ros and launch_testing are not installed")
    from ament_index_python.packages import get_packages_with_prefixes

    if "agv_multitrailer" not in get_packages_with_prefixes():
        pytest.skip("agv_multitrailer is not in a sourced colcon workspace")
    domain = request.getfixturevalue("ros").domain
    return os.environ | {"ROS_DOMAIN_ID": str(domain), "ROS_LOG_DIR": str(tmp_path)}


@pytest.mark.parametrize("case", ["lap", "alarm"])
def test_sim_launch_py(case, launch_environment, tmp_path):
    command = [sys.executable, "-m", "launch_testing.launch_test", CASES]
    environment = launch_environment | {"AGV_LAUNCH_CASE": case}
    result = subprocess.run(
        command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=280
    )
    assert result.returncode == 0, result.stdout + result.stderr
    summary = json.loads((tmp_path / "2024" / "summary.json").read_text())
    assert summary["outcome"] == ("capsize" if case == "alarm" else "completed")


def test_the_example_launch_test_with_a_swapped_controller(launch_environment, tmp_path):
    example = ROOT / "examples" / "controller_launch_test.py"
    command = [sys.executable, "-m", "launch_testing.launch_test", example]
    result = subprocess.run(
        command, env=launch_environment, cwd=tmp_path, capture_output=True, text=True, timeout=280
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[controller-" not in result.stdout


def test_ros2_launch_refuses_a_bad_argument(launch_environment, tmp_path):
    command = ["ros2", "launch", "agv_multitrailer", "sim.launch.py", "trailers:=-1"]
    result = subprocess.run(
        command, env=launch_environment, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert result.returncode != 0
    assert "trailers is -1; must be at least 0" in result.stdout + result.stderr


def test_ros2_launch_lists_every_argument_with_its_default(launch_environment, tmp_path):
    command = ["ros2", "launch", "agv_multitrailer", "sim.launch.py", "--show-args"]
    listed = subprocess.check_output(command, env=launch_environment, cwd=tmp_path, text=True)
    for name, (default, meaning) in ARGUMENTS.items():
        assert f"'{name}': {meaning} (default: '{default}')" in " ".join(listed.split())
