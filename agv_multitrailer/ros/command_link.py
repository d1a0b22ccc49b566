"""Receives `wheel_forces`, and decides which command the next step uses."""

from __future__ import annotations

import math
from collections.abc import Callable

from sensor_msgs.msg import JointState

from ..guidance.exchange import Command
from ..scenario.fields import show
from .messages import SECOND, WHEELS, nanoseconds

TIMEOUT = 0.5  # simulated s for which a command holds
WAITING, DRIVING, TIMED_OUT = "no command yet", "ok", "timed out, braking"


class CommandLink:
    def __init__(
        self, max_force: float, step: float, lockstep: bool, warn: Callable[[str, str], None]
    ) -> None:
        """`warn(topic, text)` reports a faulty command; it throttles by topic."""
        self._max_force, self._lockstep, self._warn = max_force, lockstep, warn
        self._step = round(step * SECOND)
        self._received_at = 0.0
        self.command: Command | None = None
        self.last_stamp: int | None = None
        self.awaited_stamp = 0
        self.is_answered = False
        self.answers_every_reading = False

    def expect(self, stamp: int) -> None:
        self.awaited_stamp, self.is_answered = stamp, False

    def receive(self, message: JointState, time: float) -> None:
        command, stamp = self._read(message), nanoseconds(message.header.stamp)
        if command is None:
            return
        self.answers_every_reading = abs(stamp - (self.last_stamp or 0) - self._step) <= 1
        self.last_stamp = stamp
        if self._lockstep and (self.is_answered or stamp != self.awaited_stamp):
            return
        self.command, self._received_at = command, time
        self.is_answered |= stamp == self.awaited_stamp

    def age(self, time: float) -> float:
        return time - self._received_at

    def status(self, time: float) -> str:
        if self.command is None:
            return WAITING
        return DRIVING if self._lockstep or self.age(time) < TIMEOUT - 1e-9 else TIMED_OUT

    def _read(self, message: JointState) -> Command | None:
        names, efforts = list(message.name), message.effort
        if len(set(names)) != len(names) or not set(WHEELS) <= set(names):
            given = ", ".join(map(show, names[:6]))
            self._warn(
                "names", f"ignored: it names [{given}]; name {' and '.join(WHEELS)} once each"
            )
            return None
        values = dict(zip(names, efforts, strict=False))
        used = [name for name in (*WHEELS, "brake") if name in names]
        if len(efforts) > len(names) or not all(name in values for name in used):
            self._warn("efforts", f"ignored: it has {len(names)} names but {len(efforts)} efforts")
            return None
        if not all(math.isfinite(values[name]) for name in used):
            self._warn("finite", "ignored: an effort is NaN or infinite")
            return None
        if unknown := [name for name in names if name not in used]:
            self._warn("unknown", f"this tractor has no use for the entry {show(unknown[0])}")
        command = Command(*(values[name] for name in used))
        force = max(command.left, command.right, key=abs)
        if abs(force) > self._max_force:
            self._warn("force", f"{force:.6g} N is clamped to max_force, {self._max_force:g} N")
        if not 0 <= command.brake <= 1:
            self._warn("brake", f"a brake of {command.brake:.6g} is clamped to the range 0 to 1")
        return command
