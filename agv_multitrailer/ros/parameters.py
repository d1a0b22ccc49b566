"""Declares and checks a node's parameters."""

from __future__ import annotations

from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from ..errors import InputError
from ..inputs.fields import Kind, Name, show, suggest
from ..launch_plan.arguments import OVERRIDES, SIMULATOR
from ..scenario.load import load_scenario, load_without_warnings
from ..scenario.schema.root import Scenario
from .rclpy_private import parameter_overrides


def declare(
    node: Node, name: str, kind: Kind, default: Any, description: str, is_live: bool = False
) -> Any:
    # Typed by `kind` and not by ROS, so that `0` serves for `0.0` and mistakes get our message.
    descriptor = ParameterDescriptor(
        description=description, read_only=not is_live, dynamic_typing=True
    )
    value = node.declare_parameter(name, default, descriptor).value
    return kind.read(default if value is None else value, f"the parameter {name}")


def declare_setting(node: Node, name: str, default: Any = None) -> Any:
    """One of the simulator's. `default` is for those whose default follows from others."""
    kind, usual, meaning = SIMULATOR[name]
    return declare(node, name, kind, usual if default is None else default, meaning)


def declare_fact(node: Node, name: str, value: float, description: str) -> None:
    descriptor = ParameterDescriptor(description=description, read_only=True)
    node.declare_parameter(name, float(value), descriptor, ignore_override=True)


def warn_of_unused_parameters(node: Node) -> None:
    """ROS drops them silently. Not an error, as one parameter file may serve many nodes."""
    declared = node.get_parameters_by_prefix("")
    for name, given in parameter_overrides(node).items():
        if name not in declared:
            cure = suggest(name, declared)
            node.get_logger().warning(f"the parameter {show(name)} is ignored; {cure}")
        elif declared[name].value != given.value:
            node.get_logger().warning(f"the parameter {name} is ignored; the scenario sets it")


def declare_scenario(node: Node, warn: bool) -> Scenario:
    source = declare(node, "scenario", Name(), "", "A scenario file, or a bundled one's name")
    overrides = declare(node, "overrides", OVERRIDES, [], "Changes, as key.path=value")
    return (load_scenario if warn else load_without_warnings)(source or {}, overrides)


class LiveParameters:
    """Parameters that may change while the node runs. A bad value is refused with the reason."""

    def __init__(self, node: Node) -> None:
        self._node, self._kinds, self._values = node, dict[str, Kind](), dict[str, Any]()
        self._changed: set[str] = set()
        node.add_on_set_parameters_callback(self._check)

    def declare(self, name: str, kind: Kind, default: Any, description: str) -> None:
        self._values[name] = declare(self._node, name, kind, default, description, is_live=True)
        self._kinds[name] = kind

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def take_changes(self) -> set[str]:
        """The names set since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    def _read(self, parameters: list[Parameter]) -> dict[str, Any]:
        return {
            p.name: self._kinds[p.name].read(p.value, p.name)
            for p in parameters
            if p.name in self._kinds
        }

    def _check(self, parameters: list[Parameter]) -> SetParametersResult:
        """Values are noted here, as Humble has no callback for after they are set.

        rclpy refuses read-only parameters before it asks, and later only a bad `use_sim_time`.
        """
        try:
            values = self._read(parameters)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._values |= values
        self._changed |= values.keys()
        return SetParametersResult(successful=True)
