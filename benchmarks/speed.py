"""Speed with nine trailers: without ROS, without numba, and the nodes' load in real time."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agv_multitrailer.ros.process import missing_ros

ENVIRONMENT = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "29"}
NINE = "trailers.count=9"
# Stands in for RViz and a logger: topics that nobody hears cost less.
VIEWER = """
import rclpy, time
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from visualization_msgs.msg import MarkerArray
rclpy.init()
node, times = rclpy.create_node("viewer"), []
node.create_subscription(MarkerArray, "markers", lambda _: None, 1, raw=True)
for unit in ["drive_unit", "tractor", *(f"trailer_{n}" for n in range(1, 10))]:
    node.create_subscription(Odometry, unit + "/odom", lambda _: None, 1, raw=True)
def note(message):
    times.append((time.monotonic(), message.clock.sec + 1e-9 * message.clock.nanosec))
node.create_subscription(Clock, "/clock", note, 1)
for until in (31, 51):
    while not times or times[-1][1] < until:
        rclpy.spin_once(node)
    print(*times[-1], flush=True)
"""


def command_line_rate(*settings: str, **environment: str) -> float:
    """Simulated seconds per second of `agv-multitrailer run`, start-up included; best of three."""
    rates = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "agv_multitrailer", "run", "circle", "--out", folder]
            started = time.perf_counter()
            subprocess.run(
                [*command, "--set", NINE, *settings],
                env=ENVIRONMENT | environment,
                capture_output=True,
                check=True,
            )
            elapsed = time.perf_counter() - started
            rates.append(json.loads(Path(folder, "summary.json").read_text())["time"] / elapsed)
    return max(rates)


def processor_seconds(process: subprocess.Popen[bytes]) -> float:
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def node_loads() -> str:
    """Over 20 s, once the trails have their full length."""
    options = ["--ros-args", "--log-level", "error", "-p", f"overrides:=[{NINE}, speed=1.5]"]
    nodes = {
        name: subprocess.Popen(
            [sys.executable, "-m", f"agv_multitrailer.ros.{name}", *options], env=ENVIRONMENT
        )
        for name in ("simulator", "controller")
    }
    try:
        viewer = [sys.executable, "-c", VIEWER]
        with subprocess.Popen(viewer, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
            first, last = (
                [*map(float, line.split()), *map(processor_seconds, nodes.values())]
                for line in process.stdout or ()
            )
    finally:
        for node in nodes.values():
            node.terminate()
            node.wait()
    elapsed, simulated, simulator, controller = (b - a for a, b in zip(first, last, strict=True))
    return (
        f"{simulated / elapsed:.3f} times real time; "
        f"simulator {simulator / elapsed:.2f} of a core, "
        f"controller {controller / elapsed:.2f}"
    )


def main() -> None:
    sparse = ("duration=10000", "record_every=100")
    for title, rate in (
        ("circle, a row a second", lambda: command_line_rate(*sparse)),
        ("circle, a row a step", lambda: command_line_rate("duration=5000")),
        (
            "square, sensor noise, a row a second",
            lambda: command_line_rate(*sparse, "path.type=square", "sensors.guide_noise=0.001"),
        ),
        ("without numba, a row a step", lambda: command_line_rate(AGV_NO_NUMBA="1")),
    ):
        print(f"{title}: {rate():.0f} times real time", flush=True)
    print("over ROS:", missing_ros() or node_loads())


if __name__ == "__main__":
    main()
