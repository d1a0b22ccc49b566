"""Everything that goes out at display rates rather than at every step."""

from __future__ import annotations

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from ..guidance.paths import guide_line_poses
from ..simulation.engine import Engine
from .command_link import CommandLink
from .diagnostics import diagnostics, unit_levels
from .frames import Frames
from .markers import Markers
from .messages import LATCHED, RELIABLE
from .pose_topics import PoseTopics

# In seconds of real time. Longer trains get longer periods, so that drawing never starves physics.
CLOCK_PERIOD, POSE_PERIOD, MARKER_PERIOD, DIAGNOSTICS_PERIOD = 0.008, 0.04, 0.2, 0.5
UNITS_AT_FULL_RATE = 12


class Every:
    def __init__(self, period: float) -> None:
        self._period, self.due = period, 0.0

    def is_due(self, now: float, at_once: bool = False) -> bool:
        if now < self.due and not at_once:
            return False
        self.due = now + self._period
        return True


class Displays:
    def __init__(
        self, node: Node, engine: Engine, link: CommandLink, frames: Frames, publish_clock: bool
    ) -> None:
        self._name, self._engine, self._link = node.get_fully_qualified_name()[1:], engine, link
        guide_line = guide_line_poses(engine.scenario)
        self._poses = PoseTopics(node, engine, frames, guide_line)
        self.markers = Markers(engine, frames, guide_line)
        self._clock = node.create_publisher(Clock, "/clock", RELIABLE) if publish_clock else None
        self._markers = node.create_publisher(MarkerArray, "markers", LATCHED)
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", RELIABLE)
        self._outcome = node.create_publisher(String, "outcome", LATCHED)
        slowdown = max(1.0, len(engine.links) / UNITS_AT_FULL_RATE)
        self._clock_timer, self._pose_timer = Every(CLOCK_PERIOD), Every(POSE_PERIOD * slowdown)
        self._marker_timer = Every(MARKER_PERIOD * slowdown)
        self._diagnostics_timer = Every(DIAGNOSTICS_PERIOD)
        self._stamp: Time | None = None
        self._alarms: list[list[str]] = []
        self._levels: object = None
        self._shown_outcome = ""

    @property
    def next_due(self) -> float:
        return self._pose_timer.due

    def publish(self, stamp: Time, now: float) -> None:
        """Publish what is due, and at once what a change of alarms or of the outcome calls for."""
        engine, has_stepped = self._engine, stamp is not self._stamp
        outcome_changed = engine.outcome != self._shown_outcome
        alarms_changed = levels_changed = outcome_changed
        if has_stepped:
            alarms = engine.alarms()
            levels = (unit_levels(engine, alarms), self._link.status(engine.time))
            alarms_changed |= alarms != self._alarms
            levels_changed |= levels != self._levels
            self._stamp, self._alarms, self._levels = stamp, alarms, levels

        poses_due = self._pose_timer.is_due(now, alarms_changed)
        if self._clock and (poses_due or (has_stepped and self._clock_timer.is_due(now))):
            self._clock.publish(Clock(clock=stamp))
        if poses_due:
            self._poses.publish(stamp)
        is_wanted = alarms_changed or self._markers.get_subscription_count()
        if self._marker_timer.is_due(now, alarms_changed) and is_wanted:
            self._markers.publish(self.markers.draw(stamp, self._alarms))
        if self._diagnostics_timer.is_due(now, levels_changed):
            self._diagnostics.publish(
                diagnostics(self._name, stamp, engine, self._alarms, self._link)
            )
        if outcome_changed:
            self._shown_outcome = engine.outcome
            self._outcome.publish(String(data=engine.outcome))
