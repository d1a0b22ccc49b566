"""A plan as actions of ROS's `launch`. Only the launch files import this."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Mapping
from typing import Any, List  # noqa: UP035

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch.logging import get_logger
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from .arguments import PAYLOAD_PREFIX
from .plan import LaunchPlan

Arguments = Mapping[str, tuple[str, str]]


def describe_launch(
    arguments: Arguments, make_plan: Callable[[Mapping[str, str]], LaunchPlan]
) -> LaunchDescription:
    def start_nodes(context: LaunchContext) -> list[Any]:
        given = context.launch_configurations
        ours = [name for name in given if name in arguments or name.startswith(PAYLOAD_PREFIX)]
        plan = make_plan({name: given[name] for name in ours})
        # Not an error: a launch file that includes ours has arguments of its own.
        for name in given:
            if name not in ours and (close := difflib.get_close_matches(name, arguments, 1, 0.8)):
                text = f"{name} is not an argument of this launch file; did you mean {close[0]}?"
                get_logger("launch.user").warning(text)
        return [*(LogInfo(msg=note) for note in plan.notes), *_nodes(plan)]

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start_nodes)])


def _nodes(plan: LaunchPlan) -> list[Node]:
    return [
        Node(
            package=node.package,
            executable=node.executable,
            namespace=node.namespace or None,
            parameters=[_parameters(node.parameters)] if node.parameters else None,
            arguments=node.arguments,
            remappings=node.remappings,
            output="screen",
            on_exit=Shutdown(reason="the run has ended") if node.ends_the_run else None,
        )
        for node in plan.nodes
    ]


def _parameters(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _parameter(value) for name, value in values.items()}


def _parameter(value: Any) -> Any:
    # launch would otherwise read a folder named `2024` or `no` as YAML.
    if isinstance(value, list):
        return ParameterValue(value, value_type=List[str])  # noqa: UP006
    return ParameterValue(value, value_type=str) if isinstance(value, str) else value
