"""Starts the simulator, a controller and RViz. `--show-args` lists the arguments."""

from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from agv_multitrailer.launch_plan import ARGUMENTS, make_plan


def as_parameter(value: Any) -> Any:
    # launch would otherwise read a folder named `2024` or `no` as YAML.
    return ParameterValue(value, value_type=str) if isinstance(value, str) else value


def start_nodes(context: LaunchContext) -> list[Any]:
    plan = make_plan({name: context.launch_configurations[name] for name in ARGUMENTS})
    nodes = [
        Node(
            package=node.package,
            executable=node.executable,
            namespace=node.namespace or None,
            parameters=[{name: as_parameter(value) for name, value in node.parameters.items()}],
            arguments=node.arguments,
            remappings=node.remappings,
            output="screen",
            on_exit=Shutdown(reason="the run has ended") if node.ends_the_run else None,
        )
        for node in plan.nodes
    ]
    return [*(LogInfo(msg=note) for note in plan.notes), *nodes]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start_nodes)])
