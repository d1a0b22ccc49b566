"""Declares and checks a node's start-up parameters."""

from __future__ import annotations

from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from ..scenario.fields import Kind, ListOf, Name, refuse, show, suggest
from ..scenario.keys import Scenario
from ..scenario.load import load_scenario, load_without_warnings


class Flag:
    def read(self, value: Any, where: str) -> bool:
        if not isinstance(value, bool):
            refuse(where, value, "must be true or false")
        return value

    def describe(self) -> str:
        return "true or false"


def declare(node: Node, name: str, kind: Kind, default: Any, description: str) -> Any:
    # Typed by `kind` and not by ROS, so that `0` serves for `0.0` and mistakes get our message.
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
    value = node.declare_parameter(name, default, descriptor).value
    return kind.read(default if value is None else value, f"the parameter {name}")


def declare_fact(node: Node, name: str, value: float, description: str) -> None:
    descriptor = ParameterDescriptor(description=description, read_only=True)
    node.declare_parameter(name, float(value), descriptor, ignore_override=True)


def warn_of_unused_parameters(node: Node) -> None:
    """ROS drops them silently. Not an error, as one parameter file may serve many nodes."""
    declared = node.get_parameters_by_prefix("")
    for name, given in getattr(node, "_parameter_overrides", {}).items():
        if name not in declared:
            cure = suggest(name, declared)
            node.get_logger().warning(f"the parameter {show(name)} is ignored; {cure}")
        elif declared[name].value != given.value:
            node.get_logger().warning(f"the parameter {name} is ignored; the scenario sets it")


def declare_scenario(node: Node, warn: bool) -> Scenario:
    source = declare(node, "scenario", Name(), "", "A scenario file, or a bundled one's name")
    overrides = declare(node, "overrides", ListOf(Name(), 1000), [], "Changes, as key.path=value")
    return (load_scenario if warn else load_without_warnings)(source or {}, overrides)
