"""Warnings that come no more than once in a while for each subject."""

from __future__ import annotations

import time

from rclpy.node import Node

from ..topics.timers import Every

PERIOD = 5.0  # s


class Warnings:
    def __init__(self, node: Node) -> None:
        self._logger, self._timers = node.get_logger(), dict[str, Every]()

    def __call__(self, subject: str, text: str) -> None:
        if self._timers.setdefault(subject, Every(PERIOD)).is_due(time.monotonic()):
            self._logger.warning(text)
