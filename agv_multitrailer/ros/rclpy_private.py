"""Every use of rclpy beyond its public interface. Check this file with each ROS distribution."""

from __future__ import annotations

from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node


def parameter_overrides(node: Node) -> dict[str, Any]:
    """The parameters given at start, declared or not."""
    return getattr(node, "_parameter_overrides", {})


def take_message(subscription: Any) -> Any:
    """The oldest unread message, or None."""
    taken = subscription.handle.take_message(subscription.msg_type, False)
    return taken[0] if taken else None


class WaitSet:
    def __init__(self, node: Node, size: int) -> None:
        self._set = rclpy_implementation.WaitSet(size, 0, 0, 0, 0, 0, node.context.handle)

    def wait(self, subscriptions: list[Any], timeout: float) -> list[Any]:
        """Those that have a message, as soon as one has."""
        self._set.clear_entities()
        for subscription in subscriptions:
            self._set.add_subscription(subscription.handle)
        self._set.wait(int(timeout * 1e9))
        ready = self._set.get_ready_entities("subscription")
        return ready and [one for one in subscriptions if one.handle.pointer in ready]
