"""Starts the simulator, RViz and Nav2, with parameters that are worked out from the train."""

from functools import partial

from ament_index_python.packages import get_packages_with_prefixes
from launch import LaunchDescription

from agv_multitrailer.launch_plan.actions import describe_launch
from agv_multitrailer.launch_plan.nav2 import NAV2_ARGUMENTS, make_nav2_plan


def generate_launch_description() -> LaunchDescription:
    plan = partial(make_nav2_plan, installed=get_packages_with_prefixes())
    return describe_launch(NAV2_ARGUMENTS, plan)
