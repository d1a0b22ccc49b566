"""Where messages go: to ROS, or into a recording."""

from __future__ import annotations

from typing import Any, Protocol

MESSAGE_TYPES = {
    "builtin_interfaces": ("Time",),
    "diagnostic_msgs": ("DiagnosticArray", "DiagnosticStatus", "KeyValue"),
    "geometry_msgs": (
        *("Point", "Point32", "PolygonStamped", "PoseStamped", "PoseWithCovarianceStamped"),
        *("TransformStamped", "TwistStamped", "Vector3"),
    ),
    "nav_msgs": ("OccupancyGrid", "Odometry", "Path"),
    "rosgraph_msgs": ("Clock",),
    "sensor_msgs": ("BatteryState", "Imu", "JointState", "LaserScan"),
    "std_msgs": ("ColorRGBA", "String"),
    "tf2_msgs": ("TFMessage",),
    "visualization_msgs": ("Marker", "MarkerArray"),
}

Message = Any


class Publisher(Protocol):
    def publish(self, message: Message) -> None: ...

    def get_subscription_count(self) -> int: ...


class Bus(Protocol):
    msg: Any  # has each class of MESSAGE_TYPES as an attribute

    def publisher(
        self, kind: type, topic: str, latched: bool = False, depth: int = 10
    ) -> Publisher: ...

    def sequence(self, values: Any) -> Any:
        """A numpy array in the form that a message's `int8[]` or `float32[]` field takes."""
