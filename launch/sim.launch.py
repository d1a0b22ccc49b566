"""Starts the simulator, a controller and RViz. `--show-args` lists the arguments."""

from launch import LaunchDescription

from agv_multitrailer.launch_plan.actions import describe_launch
from agv_multitrailer.launch_plan.arguments import ARGUMENTS
from agv_multitrailer.launch_plan.plan import make_plan


def generate_launch_description() -> LaunchDescription:
    return describe_launch(ARGUMENTS, make_plan)
