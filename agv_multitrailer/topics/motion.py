"""When the clock, the poses and the sensors go out: before the reading of the same step."""

from __future__ import annotations

from ..simulation.readout.view import RUNNING, RunView
from .bus import Bus, Message
from .conventions import nanoseconds
from .frames import Frames
from .publishers.poses import PoseTopics
from .publishers.sensors import SensorTopics
from .timers import Every, display_timer

CLOCK_PERIOD, POSE_PERIOD = 0.008, 0.04  # s


class Motion:
    def __init__(
        self,
        bus: Bus,
        run: RunView,
        frames: Frames,
        publish_clock: bool,
        pose_steps: int | None = None,
    ) -> None:
        """With `pose_steps`, poses come every so many steps, whatever the caller's clock says."""
        self._msg, self._run, self._pose_steps = bus.msg, run, pose_steps
        self._clock = bus.publisher(bus.msg.Clock, "/clock") if publish_clock else None
        tf = bus.publisher(bus.msg.TFMessage, "/tf", depth=100)
        self._pose_topics = PoseTopics(bus, run, frames, tf)
        self.sensors = SensorTopics(bus, run, frames, tf)
        self._clock_timer = Every(CLOCK_PERIOD)
        self._pose_timer = display_timer(POSE_PERIOD, len(run.links))

    def publish(self, stamp: Message, now: float) -> None:
        """Once for each step, from the start on."""
        run = self._run
        step = round(run.time / run.scenario.step)
        is_first_or_last = step == 0 or run.outcome != RUNNING
        if self._pose_steps:
            poses_due = is_first_or_last or step % self._pose_steps == 0
        else:
            poses_due = self._pose_timer.is_due(now, is_first_or_last)
        if self._clock and self._clock_timer.is_due(now, poses_due):
            self._clock.publish(self._msg.Clock(clock=stamp))
        if poses_due:
            self._poses = self._pose_topics.now(stamp)
            self._pose_topics.publish(self._poses, stands=False)
        if step == 0:
            self._start = nanoseconds(stamp)
        self.sensors.publish(self._start)

    def repeat(self, stamp: Message) -> None:
        """While time stands still, for listeners that come late."""
        has_ended = self._run.outcome != RUNNING
        if self._clock:
            self._clock.publish(self._msg.Clock(clock=stamp))
        if has_ended or not self._pose_steps:  # a wait must add nothing new to a repeatable run
            self._poses = self._pose_topics.now(stamp)
        self._pose_topics.publish(self._poses, stands=has_ended)
        self.sensors.publish(self._start, again=True, stands=has_ended)
