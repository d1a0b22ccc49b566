"""Drives the train from a terminal, over `cmd_vel`."""

from __future__ import annotations

import os
import re
import select
import sys
import termios
import tty
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.parameter import Parameter
from rclpy.parameter_client import AsyncParameterClient

from ...errors import InputError
from ...inputs.fields import Flag
from ..parameters import declare
from ..subscriptions import ServedNode
from ..transport import RELIABLE

HELP = "up/down or w/s: speed   left/right or a/d: curve   c: straight\n"
HELP += "space: brake   f: roll free   q: quit"
ARROWS = {"A": "w", "B": "s", "D": "a", "C": "d"}
SPEED_STEP, TOP_SPEED = 0.1, 3.5  # m/s
CURVATURE_STEP, SHARPEST = 0.1, 1.0  # 1/m
PERIOD = 0.05  # s


class KeyboardNode(ServedNode):
    def __init__(self) -> None:
        super().__init__("keyboard")
        self._speed, self._curvature, self._rolls_free = 0.0, 0.0, False
        self._terminal_mode: Any = None

    def prepare(self) -> None:
        self._is_stamped = declare(
            self, "enable_stamped_cmd_vel", Flag(), False, "Send TwistStamped"
        )
        try:  # launch gives its nodes no input, but leaves them the terminal
            self._terminal = 0 if os.isatty(0) else os.open("/dev/tty", os.O_RDONLY)
        except OSError:
            raise InputError("keyboard driving needs a terminal") from None
        self._publisher = self.create_publisher(
            TwistStamped if self._is_stamped else Twist, "cmd_vel", RELIABLE
        )
        self._simulator = AsyncParameterClient(self, "simulator")

    def work(self) -> float | None:
        if self._terminal_mode is None:
            self._terminal_mode = termios.tcgetattr(self._terminal)
            tty.setcbreak(self._terminal)
            print(HELP, flush=True)
        if select.select([self._terminal], [], [], 0)[0]:
            typed = os.read(self._terminal, 256).decode(errors="ignore")
            keys = re.sub(
                r"\x1b[\[O][0-9;]*(.)", lambda arrow: ARROWS.get(arrow[1], ""), typed
            ).lower()
            if not typed or "q" in keys:
                return None
            for key in keys:
                self._press(key)
            speed = "rolling free" if self._rolls_free else f"{self._speed:+.1f} m/s"
            print(f"{speed}, curvature {self._curvature:+.1f} /m", file=sys.stderr, flush=True)
        self._publish()
        return PERIOD

    def close(self) -> None:
        if self._terminal_mode is not None:
            termios.tcsetattr(self._terminal, termios.TCSADRAIN, self._terminal_mode)
            self._press(" ")
            self._publish()

    def _press(self, key: str) -> None:
        speed = self._speed + {"w": SPEED_STEP, "s": -SPEED_STEP, " ": -self._speed}.get(key, 0)
        turn = {"a": CURVATURE_STEP, "d": -CURVATURE_STEP, "c": -self._curvature}.get(key, 0)
        self._speed = round(max(-TOP_SPEED, min(TOP_SPEED, speed)), 6) + 0.0
        self._curvature = round(max(-SHARPEST, min(SHARPEST, self._curvature + turn)), 6) + 0.0
        if key in "fws " and self._rolls_free != (key == "f"):
            self._rolls_free = key == "f"
            self._simulator.set_parameters([Parameter("free_rolling", value=self._rolls_free)])

    def _publish(self) -> None:
        stamped = TwistStamped()
        stamped.header.stamp = self.get_clock().now().to_msg()
        stamped.twist.linear.x, stamped.twist.angular.z = self._speed, self._speed * self._curvature
        self._publisher.publish(stamped if self._is_stamped else stamped.twist)
