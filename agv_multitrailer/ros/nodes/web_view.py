"""The live view's node: it hears the topics that RViz would, and hands them to the page."""

from __future__ import annotations

import math
import queue
import time

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from ...errors import InputError
from ...extras import missing_extra
from ...launch_plan.arguments import PORT
from ...report import colours
from ...topics.bus import Message
from ...topics.timers import Every
from ..parameters import declare
from ..subscriptions import ServedNode
from ..transport import FROM_ANYONE, LATCHED, NEWEST

PERIOD = 0.04  # s
SILENCE, SILENCE_PER_UNIT = 2.0, 0.05  # s; a long train's diagnostics come more slowly
GRIDS = (("map", colours.OBSTACLE, 0.004), ("keep_out_mask", colours.KEEP_OUT, 0.012))  # m down
TOPICS = {
    "/tf_static": (TFMessage, QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)),
    "/tf": (TFMessage, FROM_ANYONE),
    "markers": (MarkerArray, LATCHED),
    "map": (OccupancyGrid, LATCHED),
    "keep_out_mask": (OccupancyGrid, LATCHED),
    "/diagnostics": (DiagnosticArray, FROM_ANYONE),
    "guide": (PoseStamped, NEWEST),
    "speed_reference": (TwistStamped, NEWEST),
    "drive_unit/odom": (Odometry, NEWEST),
}


class WebNode(ServedNode):
    def __init__(self) -> None:
        super().__init__("web_view")

    def prepare(self) -> None:
        port = declare(self, "port", PORT, 8080, "On 127.0.0.1; the next free one if it is taken")
        if problem := missing_extra("viser", "the live view"):
            raise InputError(problem)
        from ...web.panel import Panel
        from ...web.scene import LiveScene
        from ...web.server import start_server

        self._server = start_server(port)
        # Buttons are pressed on the server's threads, and ROS is used on this one alone.
        self._pressed: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._scene, self._panel = LiveScene(self._server), Panel(self._server, self._pressed.put)
        self._run_services = {
            name: self.create_client(Trigger, f"simulator/{name}")
            for name in ("pause", "resume", "reset")
        }
        # Read at the view's own pace, a fast run costs it no more than a slow one.
        self._heard: dict[str, list[Message]] = {topic: [] for topic in TOPICS}
        for topic, (kind, qos) in TOPICS.items():
            self.direct_subscriptions.subscribe(
                kind, topic, self._heard[topic].append, qos, wakes=False
            )
        self._timer, self._silent_at = Every(PERIOD), math.inf
        self._prefix = f"{self.get_namespace()}/simulator: ".lstrip("/")
        self._error = self._speed = self._wanted = math.nan
        self.get_logger().info(f"live view: http://127.0.0.1:{self._server.get_port()}")

    def work(self) -> float:
        if not self._timer.is_due(time.monotonic()):
            return PERIOD
        while not self._pressed.empty():
            self._run_services[self._pressed.get()].call_async(Trigger.Request())
        heard = self._heard
        for message in heard["guide"]:
            self._error = message.pose.position.y
        for message in heard["speed_reference"]:
            self._wanted = message.twist.linear.x
        for message in heard["drive_unit/odom"]:
            self._speed = message.twist.twist.linear.x
        for array in heard["/diagnostics"]:
            if ours := [status for status in array.status if status.name.startswith(self._prefix)]:
                self._panel.show(ours, self._error, self._speed, self._wanted)
                self._silent_at = time.monotonic() + SILENCE + SILENCE_PER_UNIT * len(ours)
        if time.monotonic() > self._silent_at:
            self._panel.show_silence()
        for topic, colour, depth in GRIDS:
            for message in heard[topic]:
                self._scene.show_grid(topic, message, colour, depth)
        transforms = [
            t for message in heard["/tf_static"] + heard["/tf"] for t in message.transforms
        ]
        markers = heard["markers"][-1].markers if heard["markers"] else []
        self._scene.show(transforms, markers, self._panel.follows)
        for messages in heard.values():
            messages.clear()
        return PERIOD

    def close(self) -> None:
        from ...web.server import stop_server

        stop_server(self._server)
