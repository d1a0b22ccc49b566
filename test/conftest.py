import logging
import os
from pathlib import Path

import pytest

# Set before anything starts DDS, so that no test can reach beyond this machine.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("ROS_STATIC_PEERS", None)
os.environ.pop("ROS_DISCOVERY_SERVER", None)

# What `colcon test` runs, to stay under five minutes: most of ROS, and the quick folders.
UNDER_COLCON = [
    Path(__file__).parent / name
    for name in (
        *("ros", "launch_plan", "topics"),
        *("inputs", "kernels", "routes", "scenario", "sensors", "vehicle", "world"),
    )
]
LEFT_TO_MAKE_TEST = ("test_ros_run_control.py", "test_ros_site.py")


def is_colcons_selection(config):
    """colcon sets COLCON for what it starts. Tests that the user names are all run."""
    return "COLCON" in os.environ and config.args_source == config.ArgsSource.TESTPATHS


def pytest_ignore_collect(collection_path, config):
    is_chosen = any(
        collection_path.is_relative_to(path) or path.is_relative_to(collection_path)
        for path in UNDER_COLCON
    )
    is_chosen &= collection_path.name not in LEFT_TO_MAKE_TEST
    return True if is_colcons_selection(config) and not is_chosen else None


def pytest_report_header(config):
    if is_colcons_selection(config):
        return "most ROS tests, and the quick ones; `--pytest-args test` runs all"


def pytest_configure(config):
    config.addinivalue_line("markers", "compiled: too long a run for plain Python")


def pytest_runtest_setup(item):
    from agv_multitrailer.kernels import COMPILED

    if item.get_closest_marker("compiled") and not COMPILED:
        pytest.skip("needs numba: too long a run for plain Python")


@pytest.fixture
def load_warnings(caplog, monkeypatch):
    """caplog, also beside ROS's launch, which stops loggers from passing records up."""
    monkeypatch.setattr(logging.getLogger("agv_multitrailer.scenario.load"), "propagate", True)
    return caplog


@pytest.fixture
def ros(tmp_path):
    """A ROS domain of the test's own, with a node to listen and a way to start processes."""
    from agv_multitrailer.ros.process import missing_ros

    if problem := missing_ros():
        (pytest.fail if os.environ.get("AGV_REQUIRE_ROS") else pytest.skip)(problem)
    from support.ros.bench import Bench

    bench = Bench(tmp_path)
    yield bench
    bench.close()
