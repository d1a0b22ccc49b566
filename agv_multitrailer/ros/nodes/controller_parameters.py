"""The controller's live parameters: its kinds of loop, speed, ramps and gains."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from rclpy.node import Node
from rclpy.parameter import Parameter

from ...inputs.fields import Choice, Flag, Group, Number
from ...scenario.schema.root import SPEED, Scenario, wanted_speed
from ...scenario.schema.schedule import initial
from ..parameters import LiveParameters

FOLLOWS = "use_speed_reference"


class ControllerParameters:
    def __init__(self, node: Node, scenario: Scenario) -> None:
        self._node, self._live, given = node, LiveParameters(node), scenario.controller
        types = Choice("pid", "fuzzy", *(["forces"] if given.points else []))
        self._live.declare("type", types, given.type, "Of the speed loop")
        for name, field, value in _live_keys(given):
            self._live.declare(name, field.metadata["kind"], value, field.metadata["meaning"])
        self._live.declare(
            "speed", SPEED, initial(wanted_speed(scenario)), f"Setting it clears {FOLLOWS}"
        )
        follows = self._live["speed"] == initial(wanted_speed(scenario))
        self._live.declare(FOLLOWS, Flag(), follows, "Follow speed_reference, not `speed`")

    def speed(self, reference: float) -> float:
        return reference if self._live[FOLLOWS] else self._live["speed"]

    def have_changed(self) -> bool:
        changes = self._live.take_changes()
        if "speed" in changes and FOLLOWS not in changes:
            self._node.set_parameters([Parameter(FOLLOWS, value=False)])
        return bool(changes)

    def applied_to(self, scenario: Scenario) -> Scenario:
        controller: Any = replace(scenario.controller, type=self._live["type"])
        for name, field, _ in _live_keys(controller):
            group, change = name.rpartition(".")[0], {field.name: self._live[name]}
            if group:
                change = {group: replace(getattr(controller, group), **change)}
            controller = replace(controller, **change)
        return replace(scenario, controller=controller)


def _live_keys(group: Any, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Dotted name, field and value of every plain number and switch among a group's keys.

    A fuzzy `preset` is not one: it only chooses the defaults of other keys.
    """
    for field in fields(group):
        kind, value = field.metadata["kind"], getattr(group, field.name)
        if isinstance(kind, Number | Flag) or field.name == "steering":
            yield prefix + field.name, field, value
        elif isinstance(kind, Group):
            yield from _live_keys(value, f"{field.name}.")
