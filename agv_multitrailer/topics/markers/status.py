"""Text that stays in sight: the state of the run, and every alarm again above the tractor."""

from __future__ import annotations

from ...physics.events import EVENT_KINDS
from ...report import colours
from ...scenario.schema.vehicle import Triple
from ...simulation.readout.view import RUNNING, RunView
from ..bus import Bus, Message
from ..diagnostics import LinkState, state_in_words
from ..frames import Frames
from ..publishers.tour import activity
from .sheet import MarkerSheet
from .view import View, top_of, view_for

STATUS, REPEATED_ALARMS = "status", "status_alarms"
LINES_IN_DISTANCE = 42  # the view is then some 35 lines high
STATUS_LIFT = 14.5  # lines above the middle of the view
MOST_NAMES = 2
EMPTY_LINE = "\n "
STARTING = "Starting the simulator.\nA first run compiles the kernels, for about a minute."


def add_text(
    sheet: MarkerSheet, view: View, group: str, frame: str, colour: Triple, height: float = 0.0
) -> Message:
    return sheet.add_text(group, frame, colour, view.distance / LINES_IN_DISTANCE, (0, 0, height))


def lifted(text: str, lines: float) -> str:
    """RViz centres text, so empty lines after it move it up the screen, from any viewpoint."""
    return text + EMPTY_LINE * round(2 * lines)


def without_lift(text: str) -> tuple[str, float]:
    return text.replace(EMPTY_LINE, ""), text.count(EMPTY_LINE) / 2


def startup_notice(bus: Bus, view: View, frame: str, is_over: bool) -> Message:
    """In the fixed frame, where RViz looks until there is a train."""
    sheet = MarkerSheet(bus, frame)
    marker = add_text(sheet, view, "startup", frame, colours.WHEEL)
    marker.text, marker.action = STARTING, bus.msg.Marker.DELETE if is_over else bus.msg.Marker.ADD
    return sheet.stamped(bus.msg.Time())


class StatusMarkers:
    def __init__(self, bus: Bus, run: RunView, frames: Frames, sheet: MarkerSheet) -> None:
        self._marker, self._run, self._sheet = bus.msg.Marker, run, sheet
        self._view, self._tractor = view_for(run.scenario), frames.of("tractor")
        middle, off_floor = frames.of(self._view.unit), self._view.distance / LINES_IN_DISTANCE
        self._status = add_text(sheet, self._view, STATUS, middle, colours.WHEEL, off_floor)
        self._repeats: dict[str, Message] = {}

    def update(self, alarms: list[list[str]], link: LinkState, speed: float) -> None:
        run = self._run
        state, shown_speed = state_in_words(run.outcome, link), round(speed, 2) + 0.0
        lines = [f"t = {run.time:.1f} s    {shown_speed:.2f} m/s    {state}"]
        if run.scenario.model != "kinematic":
            skid, capsize = map(min, zip(*run.margins(), strict=True))
            lines.append(f"margins now: skid {skid:.2f}, capsize {capsize:.2f}")
        if run.itinerary.halts and run.outcome == RUNNING:
            lines[0] += f", {activity(run)}"
        self._status.text = lifted("\n".join(lines), STATUS_LIFT)
        self._repeat(alarms)

    def _repeat(self, alarms: list[list[str]]) -> None:
        links, row = self._run.links, 0
        for marker in self._repeats.values():
            marker.action = self._marker.DELETE
        for kind in reversed(EVENT_KINDS):  # the gravest on top
            names = [link.name for link, kinds in zip(links, alarms, strict=True) if kind in kinds]
            if not names or (names == ["tractor"] and alarms[1][0] == kind):  # it has its own label
                continue
            if kind not in self._repeats:
                place = REPEATED_ALARMS, self._tractor, colours.ALARMS[kind], top_of(links[1])
                self._repeats[kind] = add_text(self._sheet, self._view, *place)
            more = f" and {len(names) - MOST_NAMES} more" * (len(names) > MOST_NAMES)
            text = f"{kind.upper()} on {', '.join(names[:MOST_NAMES])}{more}"
            marker, row = self._repeats[kind], row + 1
            above = 6 if alarms[0] or alarms[1] else 1  # clear of the tractor's own label
            marker.text, marker.action = lifted(text, above + row), self._marker.ADD
