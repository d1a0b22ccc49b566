"""Nav2's parameter file (Jazzy) for a train. docs/nav2.md gives the reason for each choice."""

from __future__ import annotations

import json
import math
from typing import Any

from ..errors import InputError
from ..resources import share_folder
from ..scenario.schema.root import Scenario
from ..scenario.schema.sensors import Lidar
from ..scenario.train import pivot_lead
from ..scenario.turning import start_yaws
from ..topics.frames import Frames
from ..world.site import read_map
from .nav2_limits import NavigationLimits

SERVERS = {
    "amcl": "nav2_amcl",
    "planner_server": "nav2_planner",
    "controller_server": "nav2_controller",
    "bt_navigator": "nav2_bt_navigator",
}
PADDING = 0.2  # m, for the errors of localisation and tracking
PLANNING_CELL = 0.1  # m
CREEP = 0.08  # m/s

Keys = dict[str, Any]


def nav2_parameters(
    scenario: Scenario,
    limits: NavigationLimits,
    frames: Frames,
    namespace: str = "",
    is_stamped: bool = False,
) -> Keys:
    lidar = next((one for one in scenario.sensors.lidars if one.unit == "tractor"), None)
    if not ((grid := read_map(scenario.map)) and lidar):
        lacking = "a lidar on the tractor" if scenario.map else "a `map`, as plant_ring has"
        raise InputError(f"Nav2 needs a scenario with {lacking}")
    root, base = f"/{namespace}".rstrip("/"), frames.of("tractor")
    cell = grid.resolution
    nodes = {
        "amcl": _amcl(scenario, lidar, frames),
        "planner_server": _planner(limits, cell),
        "global_costmap/global_costmap": _global_costmap(limits, cell, base, root),
        "controller_server": _controller(limits) | {"enable_stamped_cmd_vel": is_stamped},
        "local_costmap/local_costmap": _local_costmap(limits, lidar, frames, root),
        "bt_navigator": {
            "robot_base_frame": base,
            "navigators": ["navigate_to_pose"],
            "navigate_to_pose": {"plugin": "nav2_bt_navigator::NavigateToPoseNavigator"},
            "default_nav_to_pose_bt_xml": str(share_folder() / "config/nav2/plan_once.xml"),
            "error_code_names": ["compute_path_error_code", "follow_path_error_code"],
            "default_server_timeout": 2000,  # ms
            "wait_for_service_timeout": 20_000,
            "transform_tolerance": 0.5,
        },
        # A bond can time out on a busy computer, which would take the stack down under a goal.
        "lifecycle_manager": {"autostart": True, "node_names": [*SERVERS], "bond_timeout": 0.0},
    }
    return {
        f"{root}/{name}": {"ros__parameters": _rounded({"use_sim_time": True} | keys)}
        for name, keys in nodes.items()
    }


def _amcl(scenario: Scenario, lidar: Lidar, frames: Frames) -> Keys:
    start, lead, yaw = scenario.start, pivot_lead(scenario), start_yaws(scenario)[1]
    x, y = start.x - lead * math.cos(yaw), start.y - lead * math.sin(yaw)
    return {
        "base_frame_id": frames.of("tractor"),
        "odom_frame_id": frames.odom,
        "scan_topic": lidar.topic,
        "set_initial_pose": True,
        "initial_pose": {"x": x, "y": y, "z": 0.0, "yaw": yaw},
        **{f"alpha{n}": 0.2 if scenario.tractor.type == "tracked" else 0.02 for n in range(1, 5)},
        "update_min_d": 0.15,
        "update_min_a": 0.1,
        # The likelihood field takes a beam that ends inside a solid rack for a perfect hit.
        "laser_model_type": "beam",
        "sigma_hit": max(0.08, 2 * lidar.noise),
        **{"z_hit": 0.9, "z_short": 0.05, "z_max": 0.02, "z_rand": 0.03},
        **{"min_particles": 300, "max_particles": 800},
    }


def _planner(limits: NavigationLimits, resolution: float) -> Keys:
    factor = max(1, math.floor(PLANNING_CELL / resolution + 1e-6))
    return {
        "expected_planner_frequency": 0.1,
        "planner_plugins": ["GridBased"],
        "GridBased": {
            "plugin": "nav2_smac_planner::SmacPlannerHybrid",
            "motion_model_for_search": "DUBIN",  # forward only
            "minimum_turning_radius": limits.turning_radius,
            "smooth_path": False,  # the smoother may tighten a curve
            "allow_unknown": False,
            "tolerance": 0.0,
            "downsample_costmap": factor > 1,
            "downsampling_factor": factor,
            "analytic_expansion_max_length": 5 * limits.turning_radius,
            "lookup_table_size": 10.0,
            "max_planning_time": 60.0,
            "max_iterations": 5_000_000,
        },
    }


def _global_costmap(limits: NavigationLimits, cell: float, base: str, root: str) -> Keys:
    """The tractor as wide as the whole train sweeps, so that a path that fits it fits them all."""
    side = limits.swept_half_width
    reach = math.hypot(max(limits.front, limits.rear) + PADDING, side + PADDING)
    return {
        "global_frame": "map",
        # Smac turns its radius into cells before the map has come: another size would scale it.
        "resolution": cell,
        "robot_base_frame": base,
        "transform_tolerance": 0.5,
        "footprint": _rectangle(limits, side),
        "footprint_padding": PADDING,
        "track_unknown_space": True,
        "update_frequency": 1.0,
        "publish_frequency": 0.2,
        "plugins": ["static_layer", "inflation_layer"],
        "static_layer": {
            "plugin": "nav2_costmap_2d::StaticLayer",
            "map_topic": f"{root}/map_with_keep_out",
            "map_subscribe_transient_local": True,
        },
        "inflation_layer": _inflation(reach),
    }


def _local_costmap(limits: NavigationLimits, lidar: Lidar, frames: Frames, root: str) -> Keys:
    half = math.ceil(_approach(limits) + _lookahead(limits) + limits.front)
    scan = {"topic": f"{root}/{lidar.topic}", "data_type": "LaserScan", "inf_is_valid": True}
    scan |= {"marking": True, "clearing": True}
    scan |= {"min_obstacle_height": -100.0, "max_obstacle_height": 100.0}
    scan |= {"obstacle_max_range": float(half), "raytrace_max_range": half + 1.0}
    return {
        "global_frame": frames.odom,
        "robot_base_frame": frames.of("tractor"),
        "transform_tolerance": 0.5,
        "rolling_window": True,
        "width": 2 * half,
        "height": 2 * half,
        "resolution": 0.05,
        "footprint": _rectangle(limits, limits.half_width),
        "update_frequency": 5.0,
        "publish_frequency": 1.0,
        "plugins": ["obstacle_layer"],
        "obstacle_layer": {
            "plugin": "nav2_costmap_2d::ObstacleLayer",
            "min_obstacle_height": -100.0,  # a ramp changes the scan's height
            "max_obstacle_height": 100.0,
            "observation_sources": "scan",
            "scan": scan,
        },
    }


def _controller(limits: NavigationLimits) -> Keys:
    return {
        "controller_frequency": 20.0,
        "costmap_update_timeout": 2.0,
        "failure_tolerance": 1.0,
        "progress_checker_plugins": ["progress_checker"],
        "goal_checker_plugins": ["goal_checker"],
        "controller_plugins": ["FollowPath"],
        "progress_checker": {
            "plugin": "nav2_controller::SimpleProgressChecker",
            "required_movement_radius": 0.25,
            "movement_time_allowance": 10 + 0.5 / limits.speed + 1 / math.sqrt(limits.acceleration),
        },
        "goal_checker": {
            "plugin": "nav2_controller::SimpleGoalChecker",
            "xy_goal_tolerance": 0.15,
            # A train that missed its goal's heading would turn back in too tight a curve.
            "yaw_goal_tolerance": 0.1 if limits.turns_on_the_spot else 0.6,
            "stateful": True,
        },
        "FollowPath": {
            "plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController",
            "desired_linear_vel": limits.speed,
            "lookahead_dist": _lookahead(limits),
            "use_fixed_curvature_lookahead": True,  # or it steers ever harder toward the goal
            "curvature_lookahead_dist": _lookahead(limits),
            "interpolate_curvature_after_goal": True,
            "transform_tolerance": 0.5,
            "use_rotate_to_heading": limits.turns_on_the_spot,
            "rotate_to_heading_angular_vel": 0.5,
            "allow_reversing": False,
            "use_cost_regulated_linear_velocity_scaling": False,
            "regulated_linear_scaling_min_radius": limits.full_speed_radius,
            "regulated_linear_scaling_min_speed": min(CREEP, limits.speed),
            "approach_velocity_scaling_dist": _approach(limits),
            "min_approach_linear_velocity": min(CREEP, limits.speed),
            "max_allowed_time_to_collision_up_to_carrot": 1 + limits.speed / limits.deceleration,
            "use_cancel_deceleration": True,
            "cancel_deceleration": limits.deceleration,
        },
    }


def _approach(limits: NavigationLimits) -> float:
    """Nav2 slows in proportion to the way left, D, which takes a deceleration of v² / D."""
    return max(0.6, limits.speed**2 / limits.deceleration)


def _lookahead(limits: NavigationLimits) -> float:
    return max(0.5, limits.front, 1.0 * limits.speed)


def _inflation(reach: float) -> Keys:
    keys = {"inflation_radius": reach + 0.5, "cost_scaling_factor": 2 / reach}
    return {"plugin": "nav2_costmap_2d::InflationLayer", **keys}


def _rectangle(limits: NavigationLimits, side: float) -> str:
    front, rear, side = (
        math.ceil(1000 * size) / 1000 for size in (limits.front, limits.rear, side)
    )
    return json.dumps([[front, side], [-rear, side], [-rear, -side], [front, -side]])


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(entry) for name, entry in value.items()}
    return round(float(value), 4) if isinstance(value, float) else value
