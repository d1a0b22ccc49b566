"""Turns launch arguments into nodes. Both sim.launch.py and `agv-multitrailer demo` start these."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import InputError
from .extras import missing_extra
from .inputs import yaml_text
from .inputs.fields import Choice, Kind, Number, Pattern, show, suggest
from .output.folder import run_folder
from .resources import PACKAGE, share_folder
from .scenario.input_files import input_files
from .scenario.load import load_without_warnings
from .scenario.overrides import TRAILER_COUNT
from .scenario.schema.root import MODEL, Scenario

# Name, default and meaning. An empty default leaves the choice to the scenario or the node.
ARGUMENTS = {
    "scenario": ("", "A scenario file or a bundled one's name; by default the paper's circle"),
    "model": ("", "multibody, iterative or kinematic, in place of the scenario's"),
    "trailers": ("", "Number of trailers, in place of the scenario's"),
    "controller": ("", "pid, fuzzy, keyboard, or none to let your own node drive"),
    "rviz": ("true", "Start RViz, if it and a display are there"),
    "web": ("false", "Serve a live view for the browser, on 127.0.0.1"),
    "web_port": ("8080", "Its port, or the next free one"),
    "enable_stamped_cmd_vel": ("false", "cmd_vel is TwistStamped, not Twist"),
    "lockstep": ("false", "Each step waits for the command that answers its reading"),
    "real_time_factor": ("1", "Simulated seconds per second; 0 is as fast as it can"),
    "namespace": ("", "Namespace of the nodes and their topics"),
    "frame_prefix": ("", "Starts every TF frame but map; by default the namespace and a slash"),
    "publish_clock": ("", "Only one simulator may; by default the one with no namespace"),
    "on_end": ("", "hold or exit; by default exit if there is an out, else hold"),
    "out": ("", "A folder for trace.csv and summary.json"),
    "force": ("false", "Replace an earlier result in out"),
}
RVIZ_TOPICS = ("markers", "path", "map", "tractor/odom", "robot_description", "initialpose")


REAL_TIME_FACTOR = Number("", 0, 1e6)
PORT = Number("", 1, 65535, whole=True)
CONTROLLER = Choice("pid", "fuzzy", "keyboard", "none")
ON_END = Choice("hold", "exit")
NAMESPACE = Pattern(
    r"/?([A-Za-z_]\w{0,60}/){0,2}([A-Za-z_]\w{0,60})?",
    "must be letters, digits and underscores, starting with a letter",
)
FRAME_PREFIX = Pattern(r"(\w[\w/.-]{0,200})?", "must be like `train_2/`, with no leading slash")


@dataclass(frozen=True)
class PlannedNode:
    package: str
    executable: str
    namespace: str
    parameters: dict[str, Any]
    arguments: list[str] = field(default_factory=list)
    remappings: list[tuple[str, str]] = field(default_factory=list)
    ends_the_run: bool = False  # its exit ends the others


@dataclass(frozen=True)
class LaunchPlan:
    scenario: Scenario
    nodes: list[PlannedNode]  # the simulator is first
    notes: list[str]


def make_plan(given: Mapping[str, str]) -> LaunchPlan:
    for name in given:
        if name not in ARGUMENTS:
            raise InputError(f"{show(name)} is not a launch argument; {suggest(name, ARGUMENTS)}")
    text = {name: given.get(name) or default for name, (default, _) in ARGUMENTS.items()}

    def flag(name: str) -> bool:
        return Choice("true", "false").read(text[name].lower(), name) == "true"

    def number(name: str, kind: Kind) -> Any:
        return kind.read(yaml_text.parse(text[name]), name)

    overrides = [f"model={MODEL.read(text['model'], 'model')}"] if text["model"] else []
    if text["trailers"]:
        overrides.append(f"trailers.count={number('trailers', TRAILER_COUNT)}")
    controller = text["controller"]
    if controller and CONTROLLER.read(controller, "controller") in ("pid", "fuzzy"):
        overrides.append(f"controller.type={controller}")
    if controller == "keyboard":
        text["scenario"] = text["scenario"] or "free"
    scenario = load_without_warnings(text["scenario"] or {}, overrides)
    # ROS cannot tell the type of an empty list.
    shared = {"scenario": text["scenario"]} | ({"overrides": overrides} if overrides else {})

    namespace = NAMESPACE.read(text["namespace"], "namespace").strip("/")
    prefix = text["frame_prefix"] or (f"{namespace}/" if namespace else "")
    text["publish_clock"] = text["publish_clock"] or str(not namespace)
    stamped = {"enable_stamped_cmd_vel": flag("enable_stamped_cmd_vel")}
    simulator = (
        shared
        | stamped
        | {
            "real_time_factor": number("real_time_factor", REAL_TIME_FACTOR),
            "frame_prefix": FRAME_PREFIX.read(prefix, "frame_prefix"),
            "out": text["out"],
            **{name: flag(name) for name in ("lockstep", "publish_clock", "force")},
        }
    )
    if text["on_end"]:
        simulator["on_end"] = ON_END.read(text["on_end"], "on_end")
    if text["out"]:  # refuse it now, before any node has started
        run_folder(text["out"], flag("force"), input_files(scenario, text["scenario"])).close()

    nodes, notes = [PlannedNode(PACKAGE, "simulator", namespace, simulator, ends_the_run=True)], []
    if controller == "keyboard":
        nodes.append(PlannedNode(PACKAGE, "keyboard", namespace, stamped, ends_the_run=True))
    elif controller != "none":
        nodes.append(PlannedNode(PACKAGE, "controller", namespace, shared))
    port = number("web_port", PORT)
    if flag("web"):
        if problem := missing_extra("viser", "the live view"):
            notes.append(problem)
        else:
            nodes.append(PlannedNode(PACKAGE, "web_view", namespace, {"port": port}))
    if flag("rviz"):
        if obstacle := _why_no_rviz():
            notes.append(f"going on without RViz: {obstacle}")
        else:
            config = ["-d", str(share_folder() / "rviz" / "sim.rviz")]
            relative = [(f"/{topic}", topic) for topic in RVIZ_TOPICS]
            nodes.append(
                PlannedNode(
                    "rviz2",
                    "rviz2",
                    namespace,
                    {"use_sim_time": flag("publish_clock")},
                    config,
                    relative,
                )
            )
    return LaunchPlan(scenario, nodes, notes)


def _why_no_rviz() -> str | None:
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "there is no display"
    return None if shutil.which("rviz2") else "rviz2 is not installed"
