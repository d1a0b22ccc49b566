"""Margins, alarms and the state of the command link, as `/diagnostics` statuses."""

from __future__ import annotations

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ..kernels import column
from ..scenario.keys import STOPPING_EVENTS
from ..simulation.engine import Engine
from .command_link import DRIVING, CommandLink

LOW_MARGIN = 0.1


def unit_levels(engine: Engine, alarms: list[list[str]]) -> list[tuple[bytes, str]]:
    """Each unit's level and message."""
    bodies, levels = engine.plant.state.bodies, []
    margins = zip(column(bodies, "skid_margin"), column(bodies, "capsize_margin"), strict=True)
    for kinds, unit_margins in zip(alarms, margins, strict=True):
        if kinds:
            is_grave = kinds[0] in STOPPING_EVENTS
            level = DiagnosticStatus.ERROR if is_grave else DiagnosticStatus.WARN
            levels.append((level, ", ".join(kinds)))
        elif min(unit_margins) < LOW_MARGIN:
            levels.append((DiagnosticStatus.WARN, "low margin"))
        else:
            levels.append((DiagnosticStatus.OK, "ok"))
    return levels


def diagnostics(
    node_name: str, stamp: Time, engine: Engine, alarms: list[list[str]], link: CommandLink
) -> DiagnosticArray:
    array = DiagnosticArray()
    array.header.stamp = stamp

    def add(name: str, level: bytes, message: str, **values: str) -> None:
        status = DiagnosticStatus(name=f"{node_name}: {name}", hardware_id=name, level=level)
        status.message = message
        status.values = [KeyValue(key=key, value=value) for key, value in values.items()]
        array.status.append(status)

    for index, (level, message) in enumerate(unit_levels(engine, alarms)):
        body = engine.plant.state.bodies[index]
        add(
            engine.links[index].name,
            level,
            message,
            skid_margin=f"{body.skid_margin:.4f}",
            capsize_margin=f"{body.capsize_margin:.4f}",
            alarms=",".join(alarms[index]),
        )
    status = link.status(engine.time)
    level = DiagnosticStatus.OK if status == DRIVING else DiagnosticStatus.WARN
    age = f"{link.age(engine.time):.3f}"
    add("command", level, status, command_age=age, outcome=engine.outcome)
    return array
