import logging
import os

import pytest

# Set before anything starts DDS, so that no test can reach beyond this machine.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.pop("ROS_STATIC_PEERS", None)
os.environ.pop("ROS_DISCOVERY_SERVER", None)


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
    from support.ros_bench import Bench

    bench = Bench(tmp_path)
    yield bench
    bench.close()
