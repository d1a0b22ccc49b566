"""Everything that goes out at display rates rather than at every step."""

from __future__ import annotations

from ..analysis.predicted_envelope import predicted_envelope
from ..scenario.guide_line import guide_line_poses
from ..scenario.schema.root import Scenario
from ..simulation.view import RunView
from .battery_topic import BatteryTopic
from .bus import Bus, Message
from .diagnostics import LinkState, diagnostics, unit_levels
from .frames import Frames
from .markers.train import Markers
from .pose_topics import PoseTopics
from .site_topics import SiteTopics

# In seconds. Longer trains get longer periods, so that drawing never starves physics.
CLOCK_PERIOD, POSE_PERIOD, MARKER_PERIOD, DIAGNOSTICS_PERIOD = 0.008, 0.04, 0.2, 0.2
UNITS_AT_FULL_RATE = 12


class Every:
    def __init__(self, period: float) -> None:
        self._period, self.due = period, 0.0

    def is_due(self, now: float, at_once: bool = False) -> bool:
        if now < self.due - 1e-9 and not at_once:
            return False
        self.due = now + self._period
        return True


class Displays:
    def __init__(
        self, bus: Bus, name: str, run: RunView, frames: Frames, publish_clock: bool
    ) -> None:
        self._bus, self._msg, self._name, self._run = bus, bus.msg, name, run
        self._poses, self._picture = PoseTopics(bus, run, frames), Markers(bus, run, frames)
        self._site = SiteTopics(bus, run.scenario, frames.floor)
        self.show_path(run.scenario)
        battery = run.scenario.battery
        self._battery = battery and BatteryTopic(bus, run, battery, frames.of("tractor"))
        self._clock = bus.publisher(bus.msg.Clock, "/clock") if publish_clock else None
        self._markers = bus.publisher(bus.msg.MarkerArray, "markers", latched=True)
        self._diagnostics = bus.publisher(bus.msg.DiagnosticArray, "/diagnostics")
        self._outcome = bus.publisher(bus.msg.String, "outcome", latched=True)
        slowdown = max(1.0, len(run.links) / UNITS_AT_FULL_RATE)
        self._clock_timer, self._pose_timer = Every(CLOCK_PERIOD), Every(POSE_PERIOD * slowdown)
        self._marker_timer = Every(MARKER_PERIOD * slowdown)
        self._diagnostics_timer = Every(DIAGNOSTICS_PERIOD * slowdown)
        self._stamp: Message | None = None
        self._alarms: list[list[str]] = []
        self._levels: object = None
        self._shown_outcome, self._link_shown = "", ("", False)

    def show_path(self, scenario: Scenario) -> None:
        guide_line = guide_line_poses(scenario)
        self._site.publish_path(guide_line, self._run.floor_height)
        self._picture.draw_path(guide_line, predicted_envelope(scenario))

    @property
    def next_due(self) -> float:
        return self._pose_timer.due

    def publish(self, stamp: Message, now: float, link: LinkState) -> None:
        """Publish what is due, and at once what a change of alarms or of the outcome calls for."""
        run, has_stepped = self._run, stamp is not self._stamp
        outcome_changed = run.outcome != self._shown_outcome
        alarms_changed = outcome_changed or (has_stepped and run.time == 0)
        levels_changed = alarms_changed or (link.status, link.is_paused) != self._link_shown
        self._link_shown = (link.status, link.is_paused)
        if has_stepped:
            self._picture.note_progress()
            alarms = run.alarms()
            levels = unit_levels(run, alarms)
            alarms_changed |= alarms != self._alarms
            levels_changed |= levels != self._levels
            self._stamp, self._alarms, self._levels = stamp, alarms, levels

        poses_due = self._pose_timer.is_due(now, alarms_changed)
        if self._clock and (poses_due or (has_stepped and self._clock_timer.is_due(now))):
            self._clock.publish(self._msg.Clock(clock=stamp))
        if poses_due:
            self._poses.publish(stamp)
        markers_due = self._marker_timer.is_due(now, alarms_changed)
        if markers_due and (alarms_changed or self._markers.get_subscription_count()):
            self._markers.publish(self._picture.draw(stamp, self._alarms))
        if self._diagnostics_timer.is_due(now, levels_changed):
            array = diagnostics(self._bus, self._name, run, self._alarms, link)
            array.header.stamp = stamp
            self._diagnostics.publish(array)
            if self._battery:
                self._battery.publish(stamp)
        if outcome_changed:
            self._shown_outcome = run.outcome
            self._outcome.publish(self._msg.String(data=run.outcome))
