"""QoS profiles, and the bus that publishes to ROS."""

from __future__ import annotations

from array import array
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ..topics.bus import MESSAGE_TYPES, Publisher

RELIABLE = QoSProfile(depth=10)
# A best-effort subscription hears reliable and best-effort publishers alike.
FROM_ANYONE = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class RosBus:
    def __init__(self, node: Node) -> None:
        self._node = node
        self.msg = SimpleNamespace(
            **{
                name: getattr(import_module(f"{package}.msg"), name)
                for package, names in MESSAGE_TYPES.items()
                for name in names
            }
        )

    def publisher(
        self, kind: type, topic: str, latched: bool = False, depth: int = 10
    ) -> Publisher:
        return self._node.create_publisher(kind, topic, LATCHED if latched else depth)

    def sequence(self, values: Any) -> Any:
        return array(values.dtype.char, values.tobytes())
