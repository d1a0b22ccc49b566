"""What the two nodes cost in real time, with nine trailers and two lidars in the sample plant."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from agv_multitrailer.resources import share_folder
from agv_multitrailer.ros.process import missing_ros

ENVIRONMENT = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "29"}
LIDAR = {"beams": 1000, "rate": 15, "noise": 0.01, "position": [1.2, 0, 0.2]}
SCENARIO = {
    "map": str(share_folder() / "config" / "plant" / "hall.yaml"),
    "path": {"type": "file", "file": str(share_folder() / "config" / "plant" / "ring.csv")},
    "speed": 1.5,
    "stop_on": [],
    "trailers": [{"count": 9}],
    "sensors": {"lidars": [LIDAR, LIDAR | {"topic": "rear/scan", "unit": "trailer_9"}]},
}
# Stands in for RViz and a logger: topics that nobody hears cost less.
VIEWER = """
import rclpy, time
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray
rclpy.init()
node, times = rclpy.create_node("viewer"), []
node.create_subscription(MarkerArray, "markers", lambda _: None, 1, raw=True)
for unit in ["drive_unit", "tractor", *(f"trailer_{n}" for n in range(1, 10))]:
    node.create_subscription(Odometry, unit + "/odom", lambda _: None, 1, raw=True)
for kind, topic in ((LaserScan, "scan"), (LaserScan, "rear/scan"), (TFMessage, "/tf")):
    node.create_subscription(kind, topic, lambda _: None, 1, raw=True)
def note(message):
    times.append((time.monotonic(), message.clock.sec + 1e-9 * message.clock.nanosec))
node.create_subscription(Clock, "/clock", note, 1)
for until in (31, 51):
    while not times or times[-1][1] < until:
        rclpy.spin_once(node)
    print(*times[-1], flush=True)
"""


def processor_seconds(process: subprocess.Popen[bytes]) -> float:
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def node_loads(scenario: str) -> str:
    """Over 20 s, once the trails have their full length."""
    options = ["--ros-args", "--log-level", "error", "-p", f"scenario:={scenario}"]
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


if __name__ == "__main__":
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        print(json.dumps(SCENARIO), file=file, flush=True)
        print("over ROS:", missing_ros() or node_loads(file.name))
