"""Lockstep with nine trailers: its rate beside two bare rclpy nodes, and an hour's memory."""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ENVIRONMENT = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "28"}
EXCHANGES = 10_000
# One node sends a message, and the next once the other has answered.
BARE_NODE = f"""
import rclpy, sys, time
from sensor_msgs.msg import JointState
rclpy.init()
hears, says = sys.argv[1:]
node, times = rclpy.create_node(says), []
publisher, message = node.create_publisher(JointState, says, 10), JointState(effort=[1.0, 2.0])
def answer(_):
    times.append(time.monotonic())
    publisher.publish(message)
    if says == "ping" and len(times) > {EXCHANGES}:
        print({EXCHANGES} / (times[-1] - times[0]), flush=True)
        sys.exit()
node.create_subscription(JointState, hears, answer, 10)
while says == "ping" and not times:
    publisher.publish(message)
    for _ in range(20):
        times or rclpy.spin_once(node, timeout_sec=0.1)
rclpy.spin(node)
"""


def bare_rate() -> float:
    command = [sys.executable, "-c", BARE_NODE]
    with subprocess.Popen([*command, "ping", "pong"], env=ENVIRONMENT) as other:
        try:
            return float(subprocess.check_output([*command, "pong", "ping"], env=ENVIRONMENT))
        finally:
            other.kill()


def resident_megabytes(process: subprocess.Popen[str]) -> float:
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def lockstep(duration: float) -> tuple[float, list[tuple[float, ...]]]:
    """Steps per second; and simulated time with both nodes' memory, at each line of progress."""
    options = ["--ros-args", "-p", f"overrides:=[trailers.count=9, duration={duration}]"]
    pace = ["-p", "lockstep:=true", "-p", "real_time_factor:=0"]
    nodes = [
        subprocess.Popen(
            [sys.executable, "-m", f"agv_multitrailer.ros.{name}", *options, *more],
            env=ENVIRONMENT,
            stderr=subprocess.PIPE,
            text=True,
        )
        for name, more in (("simulator", pace), ("controller", []))
    ]
    samples, times = [], []
    try:
        for line in nodes[0].stderr or ():
            if found := re.search(r"t = ([\d.]+) (of|s$)", line):
                times.append(time.monotonic())
                samples.append((float(found[1]), *map(resident_megabytes, nodes)))
            if "outcome:" in line:
                break
    finally:
        for node in nodes:
            node.terminate()
            node.communicate()
    return 100 * duration / (times[-1] - times[0]), samples


def main() -> None:
    pairs = [(bare_rate(), lockstep(EXCHANGES / 100)[0]) for _ in range(3)]
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"bare nodes {bare:.0f} exchanges/s, lockstep {ours:.0f} steps/s: {ours / bare:.2f} of it",
        flush=True,
    )
    if "--rate-only" not in sys.argv:
        samples = lockstep(3600)[1]
        for simulated, simulator, controller in (samples[len(samples) // 10], samples[-1]):
            print(
                f"t = {simulated:.0f} s: simulator {simulator:.1f}, controller {controller:.1f} MB"
            )


if __name__ == "__main__":
    main()
