"""Margins, alarms and the state of the command link, as `/diagnostics` statuses."""

from __future__ import annotations

from typing import NamedTuple

from ..scenario.schema.root import STOPPING_EVENTS
from ..simulation.readout.view import RUNNING, RunView
from .bus import Bus, Message

LOW_MARGIN = 0.1
OK = "ok"


class LinkState(NamedTuple):
    """Of the commands that drive the train."""

    status: str = OK
    age: float = 0.0
    is_paused: bool = False


def state_in_words(outcome: str, link: LinkState) -> str:
    if outcome != RUNNING:
        return f"ended: {outcome}"
    return "paused" if link.is_paused else outcome if link.status == OK else link.status


def unit_levels(run: RunView, alarms: list[list[str]]) -> list[tuple[str, str]]:
    """Each unit's level and message."""
    levels = []
    for kinds, margin in zip(alarms, map(min, run.margins()), strict=True):
        if kinds:
            levels.append(("ERROR" if kinds[0] in STOPPING_EVENTS else "WARN", ", ".join(kinds)))
        else:
            levels.append(("WARN", "low margin") if margin < LOW_MARGIN else ("OK", OK))
    return levels


def diagnostics(
    bus: Bus, node_name: str, run: RunView, alarms: list[list[str]], link: LinkState
) -> Message:
    msg, array = bus.msg, bus.msg.DiagnosticArray()

    def add(name: str, level: str, message: str, **values: str) -> None:
        status = msg.DiagnosticStatus(
            name=f"{node_name}: {name}", hardware_id=name, message=message
        )
        status.level = getattr(msg.DiagnosticStatus, level)
        status.values = [msg.KeyValue(key=key, value=value) for key, value in values.items()]
        array.status.append(status)

    margins = run.margins()
    for index, (level, message) in enumerate(unit_levels(run, alarms)):
        skid_margin, capsize_margin = margins[index]
        add(
            run.links[index].name,
            level,
            message,
            skid_margin=f"{skid_margin:.4f}",
            capsize_margin=f"{capsize_margin:.4f}",
            alarms=",".join(alarms[index]),
        )
    add(
        "command",
        "OK" if link.status == OK else "WARN",
        link.status,
        command_age=f"{link.age:.3f}",
        outcome=run.outcome,
        run_time=f"{run.time:.3f}",
        paused=str(link.is_paused).lower(),
    )
    return array
