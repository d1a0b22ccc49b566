"""Subscriptions served without the executor.

rclpy's executor goes over every service and parameter of a node for each message, which more than
halves the rate of lockstep. These wait on their own; the executor gets a turn now and then.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile

from ..topics.bus import Message
from .rclpy_private import WaitSet, take_message

RAPID, RAPID_ROUNDS = 0.002, 3  # s between messages, so many times in a row
MOST_AT_ONCE = 100  # messages of a topic, so that a flood cannot starve the node


class _NotForTheExecutor(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class Subscriptions:
    def __init__(self, node: Node) -> None:
        self._node, self._group = node, _NotForTheExecutor()
        self._all: list[Any] = []
        self._waking: list[Any] = []
        self._wait_set: Any = None
        self._rapid_rounds = 0
        self.all_wake = False

    def subscribe(
        self,
        kind: type,
        topic: str,
        callback: Callable[[Message], None],
        qos: QoSProfile,
        wakes: bool = True,
    ) -> None:
        """One that does not wake the node is read when something else does."""
        subscription = self._node.create_subscription(
            kind, topic, callback, qos, callback_group=self._group
        )
        self._all.append(subscription)
        self._waking += [subscription] if wakes else []
        self._wait_set = WaitSet(self._node, len(self._all))

    def serve(self, timeout: float) -> None:
        """Wait for a message, then call back for all that have come, in the order subscribed."""
        waking, began = self._all if self.all_wake else self._waking, time.monotonic()
        # In a rapid exchange, falling asleep and waking takes longer than the answer does.
        polling_ends = began + min(timeout, RAPID) if self._rapid_rounds > RAPID_ROUNDS else 0.0
        ready: list[Any] = []
        while not ready and time.monotonic() < polling_ends:
            os.sched_yield()
            ready = self._wait(waking, 0.0)
        ready = ready or self._wait(waking, max(0.0, began + timeout - time.monotonic()))
        if time.monotonic() - began >= RAPID:
            self._rapid_rounds = 0
        self._rapid_rounds += bool(ready)
        for subscription in self._all:
            if subscription in waking and subscription not in ready:
                continue
            for _ in range(MOST_AT_ONCE):
                if (message := take_message(subscription)) is None:
                    break
                subscription.callback(message)

    def _wait(self, subscriptions: list[Any], timeout: float) -> list[Any]:
        if subscriptions:
            return self._wait_set.wait(subscriptions, timeout)
        time.sleep(timeout)
        return []


class ServedNode(Node):
    """What `process.run_node` runs."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.direct_subscriptions = Subscriptions(self)

    def prepare(self) -> None:
        """The slow start-up; a signal ends it at once."""

    def work(self) -> float | None:
        """Do what is due. Returns the seconds until more will be, or None to exit."""
        raise NotImplementedError

    def close(self) -> None:
        """Save what must not be lost."""
