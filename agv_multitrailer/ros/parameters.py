"""Declares and checks a node's parameters."""

from __future__ import annotations

from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from ..errors import InputError
from ..inputs.fields import Kind, ListOf, Name, show, suggest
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
    overrides = declare(node, "overrides", ListOf(Name(), 1000), [], "Changes, as key.path=value")
    return (load_scenario if warn else load_without_warnings)(source or {}, overrides)


class LiveParameters:
    """Parameters that may change while the node runs. A bad value is refused with the reason."""

    def __init__(self, node: Node) -> None:
        self._node, self._kinds, self._values = node, dict[str, Kind](), dict[str, Any]()
        self._changed: set[str] = set()
        node.add_on_set_parameters_callback(self._check)
        node.add_post_set_parameters_callback(self._note)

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
        try:
            self._read(parameters)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _note(self, parameters: list[Parameter]) -> None:
        values = self._read(parameters)
        self._values |= values
        self._changed |= values.keys()
