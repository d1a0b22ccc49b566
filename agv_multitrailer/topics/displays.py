"""What goes out for people to look at: markers, diagnostics, the site and the outcome."""

from __future__ import annotations

from ..analysis.predicted_envelope import predicted_envelope
from ..scenario.guide_line import guide_line_poses
from ..scenario.schema.root import Scenario
from ..simulation.readout.view import RunView
from .bus import Bus, Message
from .diagnostics import LinkState, diagnostics, unit_levels
from .frames import Frames
from .markers.train import Markers
from .publishers.battery import BatteryTopic
from .publishers.site import SiteTopics
from .publishers.tour import TourTopics
from .timers import display_timer

MARKER_PERIOD, DIAGNOSTICS_PERIOD = 0.2, 0.2  # s


class Displays:
    def __init__(
        self, bus: Bus, name: str, run: RunView, frames: Frames, muted: str | None = None
    ) -> None:
        """`muted` is a kind of alarm that is not shown."""
        self._bus, self._msg, self._name, self._run, self._muted = bus, bus.msg, name, run, muted
        self._picture = Markers(bus, run, frames)
        self.site = SiteTopics(bus, run.scenario, frames.floor)
        self.show_path(run.scenario)
        battery = run.scenario.battery
        self._battery = battery and BatteryTopic(bus, run, battery, frames.of("tractor"))
        self._tour = TourTopics(bus, run)
        self._markers = bus.publisher(bus.msg.MarkerArray, "markers", latched=True)
        self._diagnostics = bus.publisher(bus.msg.DiagnosticArray, "/diagnostics")
        self._outcome = bus.publisher(bus.msg.String, "outcome", latched=True)
        self._marker_timer = display_timer(MARKER_PERIOD, len(run.links))
        self._diagnostics_timer = display_timer(DIAGNOSTICS_PERIOD, len(run.links))
        self._stamp: Message | None = None
        self._alarms: list[list[str]] = []
        self._levels: object = None
        self._shown_outcome, self._link_shown, self._has_restarted = "", ("", False), False

    def show_path(self, scenario: Scenario) -> None:
        guide_line = guide_line_poses(scenario)
        self.site.publish_path(guide_line, self._run.floor_height)
        self._picture.draw_path(guide_line, predicted_envelope(scenario))

    def restart(self) -> None:
        """Call before the new run's first step."""
        self.show_path(self._run.scenario)
        self._picture.clear_trails()
        self._tour.restart()
        self._has_restarted = True

    @property
    def next_due(self) -> float:
        return min(self._marker_timer.due, self._diagnostics_timer.due)

    def publish(self, stamp: Message, now: float, link: LinkState) -> None:
        """Publish what is due, and at once what a change of alarms or of the outcome calls for."""
        run = self._run
        outcome_changed = run.outcome != self._shown_outcome
        alarms_changed, self._has_restarted = outcome_changed or self._has_restarted, False
        levels_changed = alarms_changed or (link.status, link.is_paused) != self._link_shown
        self._link_shown = (link.status, link.is_paused)
        if stamp is not self._stamp:
            self._picture.note_progress()
            alarms = run.alarms()
            if self._muted:
                alarms = [[kind for kind in kinds if kind != self._muted] for kinds in alarms]
            levels = unit_levels(run, alarms)
            alarms_changed |= alarms != self._alarms
            levels_changed |= levels != self._levels
            self._stamp, self._alarms, self._levels = stamp, alarms, levels

        self._tour.publish()
        markers_due = self._marker_timer.is_due(now, alarms_changed)
        if markers_due and (alarms_changed or self._markers.get_subscription_count()):
            self._markers.publish(self._picture.draw(stamp, self._alarms, link))
        if self._diagnostics_timer.is_due(now, levels_changed):
            array = diagnostics(self._bus, self._name, run, self._alarms, link)
            array.header.stamp = stamp
            self._diagnostics.publish(array)
            if self._battery:
                self._battery.publish(stamp)
        if outcome_changed:
            self._shown_outcome = run.outcome
            self._outcome.publish(self._msg.String(data=run.outcome))
