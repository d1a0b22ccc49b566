"""Publishes how far a tour has come, and each arrival."""

from __future__ import annotations

import json

from ...report.text import visit_line, visit_name
from ...simulation.readout.view import RUNNING, RunView
from ..bus import Bus, Message


class TourTopics:
    def __init__(self, bus: Bus, run: RunView) -> None:
        self._msg, self._run = bus.msg, run
        self._state = bus.publisher(bus.msg.DiagnosticStatus, "tour_state", latched=True)
        if run.itinerary.halts:
            self._arrivals = bus.publisher(bus.msg.DiagnosticStatus, "arrivals")
        self.restart()

    def restart(self) -> None:
        self._told = 0
        self._shown: object = None

    def publish(self) -> None:
        """What has changed."""
        run = self._run
        for visit in run.visits[self._told :]:
            values = visit._asdict()
            texts = {k: json.dumps(v) for k, v in values.items() if k not in ("left", "problem")}
            self._arrivals.publish(
                self._status(visit_name(values), visit_line(values), texts, visit.problem)
            )
        self._told = len(run.visits)
        shown = activity(run), run.next_halt, tuple(run.consist.makeup.names)
        if shown != self._shown:
            self._shown, halt = shown, run.itinerary.halt(run.next_halt)
            texts = {
                "stop": json.dumps(halt and halt.number),
                "leg": str(halt.leg + 1 if halt else 1),
            }
            self._state.publish(
                self._status("tour", shown[0], texts | {"trailers": ",".join(shown[2])})
            )

    def _status(
        self, name: str, text: str, values: dict[str, str], problem: str | None = None
    ) -> Message:
        status = self._msg.DiagnosticStatus(name=name, message=text)
        status.level = status.ERROR if problem else status.OK
        status.values = [self._msg.KeyValue(key=key, value=value) for key, value in values.items()]
        return status


def activity(run: RunView) -> str:
    if run.outcome != RUNNING or run.has_finished_tour:
        return "ended"
    return (
        "at a stop"
        if run.is_at_halt
        else "reversing"
        if run.guidance.row.direction < 0
        else "driving"
    )
