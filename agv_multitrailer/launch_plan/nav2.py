"""The nodes that nav2.launch.py starts: the simulator, set up for a localiser, and Nav2."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError
from ..inputs.fields import Number, refuse
from ..scenario.schema.root import Scenario
from .arguments import ARGUMENTS, read_argument
from .nodes import PlannedNode, temporary_yaml
from .plan import LaunchPlan, make_plan

RADIUS = Number("m", 0, 1000)
OWN_ARGUMENTS = {
    "turning_radius": ("", "The tractor's least, in m; by default the best for narrow aisles"),
    "params_file": ("", "Your own Nav2 parameters; `agv-multitrailer nav2-params` prints ours"),
}
FIXED = {"controller": "none", "external_localization": "true", "lockstep": "false"}
NAV2_ARGUMENTS = {
    **{name: entry for name, entry in ARGUMENTS.items() if name not in FIXED},
    "scenario": ("plant_ring", "A scenario with a map: a file or a bundled one's name"),
    "publish_clock": ("true", "Nav2 needs one /clock"),
    **OWN_ARGUMENTS,
}
PLUGINS = ("nav2_smac_planner", "nav2_regulated_pure_pursuit_controller")


def make_nav2_plan(given: Mapping[str, str], installed: Collection[str]) -> LaunchPlan:
    """`installed` names the ROS packages that there are."""
    from .nav2_parameters import SERVERS  # it needs numba, which is slow

    servers = SERVERS | {"lifecycle_manager": "nav2_lifecycle_manager"}
    if missing := [name for name in (*servers.values(), *PLUGINS) if name not in installed]:
        raise InputError(
            f"Nav2 is not installed ({', '.join(missing)}); "
            "`sudo apt install ros-$ROS_DISTRO-navigation2` adds it"
        )
    plan = simulator_plan(given)
    if file := os.path.expanduser(given.get("params_file", "")):
        if not os.path.isfile(file):
            refuse("params_file", file, "no such file")
    else:
        file = temporary_yaml("nav2.yaml", parameters_for(plan, given.get("turning_radius", "")))
    if plan.frames.has_map:
        raise InputError("publish_map_tf must be false here, since AMCL publishes map -> odom")
    options = ["--ros-args", "--params-file", file]
    for name, package in servers.items():
        plan.nodes.append(PlannedNode(package, name, plan.nodes[0].namespace, {}, options))
    return plan


def simulator_plan(given: Mapping[str, str]) -> LaunchPlan:
    shared = (name for name in NAV2_ARGUMENTS if name not in OWN_ARGUMENTS)
    text = {name: NAV2_ARGUMENTS[name][0] for name in shared}
    text |= {name: value for name, value in given.items() if value and name not in OWN_ARGUMENTS}
    return make_plan(text | FIXED, _with_a_lidar)


def parameters_for(plan: LaunchPlan, radius: str) -> dict[str, Any]:
    from .nav2_limits import navigation_limits
    from .nav2_parameters import nav2_parameters

    least = read_argument("turning_radius", radius, RADIUS) if radius else None
    simulator, limits = plan.nodes[0], navigation_limits(plan.scenario, least)
    is_stamped = simulator.parameters["enable_stamped_cmd_vel"]
    return nav2_parameters(plan.scenario, limits, plan.frames, simulator.namespace, is_stamped)


def _with_a_lidar(scenario: Scenario) -> list[str]:
    """On the nose and looking ahead, where it does not see the trailers."""
    keys = (
        f"position: [{scenario.tractor.body.front:g}, 0, 0.2], fov: 3.14, beams: 361, noise: 0.01"
    )
    return [] if scenario.sensors.lidars else [f"sensors.lidars=[{{{keys}}}]"]
