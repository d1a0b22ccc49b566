"""Starts RViz, with the shipped file fitted to the train and to what the scenario has."""

from __future__ import annotations

import os
import shutil
from typing import Any

import yaml

from ..resources import share_folder
from ..scenario.schema.root import Scenario
from ..topics.frames import Frames
from ..topics.markers.view import view_for
from .nodes import PlannedNode, temporary_yaml

RVIZ_TOPICS = (
    *("markers", "startup_markers", "path", "map", "keep_out_mask", "tractor/odom", "footprint"),
    *("robot_description", "initialpose"),
)
TOP_VIEW_PIXELS = 700  # for as many metres as the other view is away


def why_no_rviz() -> str | None:
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "there is no display"
    return None if shutil.which("rviz2") else "rviz2 is not installed"


def rviz_node(config: dict[str, Any] | str, namespace: str, has_clock: bool) -> PlannedNode:
    file = config if isinstance(config, str) else temporary_yaml("agv_multitrailer.rviz", config)
    relative = [(f"/{topic}", topic) for topic in RVIZ_TOPICS]
    parameters = {"use_sim_time": has_clock}
    return PlannedNode("rviz2", "rviz2", namespace, parameters, ["-d", file], relative)


def fitted_config(scenario: Scenario, frames: Frames, is_navigated: bool) -> dict[str, Any]:
    config = yaml.safe_load((share_folder() / "rviz" / "sim.rviz").read_bytes())
    manager, view = config["Visualization Manager"], view_for(scenario)
    manager["Global Options"]["Fixed Frame"] = frames.floor
    for saved in (manager["Views"]["Current"], *manager["Views"]["Saved"]):
        saved["Target Frame"] = frames.of(view.unit)
        is_orbit = "Distance" in saved
        saved |= (
            {"Distance": view.distance} if is_orbit else {"Scale": TOP_VIEW_PIXELS / view.distance}
        )

    displays = {display["Name"]: display for display in manager["Displays"]}
    displays["Floor"]["Offset"] |= {"X": round(scenario.start.x), "Y": round(scenario.start.y)}
    for name, is_there in (("Map", scenario.map), ("Keep-out zones", scenario.keep_out)):
        displays[name] |= dict.fromkeys(("Enabled", "Value"), bool(is_there))
    for lidar in scenario.sensors.lidars:
        scan = _display("LaserScan", lidar.topic, displays["Footprint"]["Topic"])
        scan |= {"Color Transformer": "FlatColor", "Color": "0; 150; 160", "Style": "Points"}
        manager["Displays"].append(scan | {"Size (Pixels)": 4})
    if is_navigated:
        plan = _display("Path", "plan", displays["Footprint"]["Topic"])
        plan |= {"Color": "0; 170; 60", "Line Style": "Billboards", "Line Width": 0.06}
        manager["Displays"].append(plan)
        goal = {"Class": "rviz_default_plugins/SetGoal", "Topic": {"Value": "goal_pose"}}
        manager["Tools"].append(goal)
    return config


def _display(kind: str, topic: str, like: dict[str, Any]) -> dict[str, Any]:
    settings = {"Enabled": True, "Value": True, "Topic": like | {"Value": topic}}
    return {"Class": f"rviz_default_plugins/{kind}", "Name": topic, **settings}
