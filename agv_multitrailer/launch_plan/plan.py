"""The nodes that sim.launch.py and `agv-multitrailer demo` start."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import Choice, Number, refuse, show, suggest
from ..output.folder import run_folder
from ..resources import PACKAGE
from ..scenario import train
from ..scenario.input_files import input_files
from ..scenario.load import load_without_warnings
from ..scenario.overrides import TRAILER_COUNT
from ..scenario.schema.root import MODEL, Scenario
from ..scenario.tour.makeup import whole_fleet
from ..topics.frames import Frames
from .arguments import (
    ARGUMENTS,
    CONTROLLER,
    FLAG,
    NAMESPACE,
    OVERRIDES,
    PAYLOAD_PREFIX,
    PORT,
    SIMULATOR,
    read_argument,
)
from .nodes import PlannedNode

TIME_TO_READ = 10.0  # s


@dataclass(frozen=True)
class LaunchPlan:
    scenario: Scenario
    frames: Frames
    nodes: list[PlannedNode]  # the simulator is first
    notes: list[str]


def make_plan(
    given: Mapping[str, str], complete: Callable[[Scenario], list[str]] | None = None
) -> LaunchPlan:
    """`complete` gives further overrides, once it has seen the scenario."""
    for name in given:
        if name not in ARGUMENTS and not name.startswith(PAYLOAD_PREFIX):
            raise InputError(f"{show(name)} is not a launch argument; {suggest(name, ARGUMENTS)}")
    text = {name: given.get(name) or default for name, (default, _) in ARGUMENTS.items()}
    controller, overrides = text["controller"], _overrides(text)
    source = text["scenario"] or ("free" if controller == "keyboard" else "")
    scenario = load_without_warnings(source or {}, overrides)
    if complete and (more := complete(scenario)):
        overrides += more
        scenario = load_without_warnings(source or {}, overrides)
    # ROS cannot tell the type of an empty list.
    shared: dict[str, Any] = {"scenario": source} | ({"overrides": overrides} if overrides else {})
    namespace = NAMESPACE.read(text["namespace"], "namespace").strip("/")
    simulator = shared | _simulator_parameters(text, namespace) | _payloads(given, scenario)
    control_steps(scenario, simulator["control_period"])
    if text["out"]:  # refuse it now, before any node has started
        run_folder(text["out"], simulator["force"], input_files(scenario, source)).close()

    nodes, notes = [PlannedNode(PACKAGE, "simulator", namespace, simulator, ends_the_run=True)], []
    if controller == "keyboard":
        stamped = {"enable_stamped_cmd_vel": simulator["enable_stamped_cmd_vel"]}
        nodes.append(PlannedNode(PACKAGE, "keyboard", namespace, stamped, ends_the_run=True))
    elif controller != "none":
        nodes.append(PlannedNode(PACKAGE, "controller", namespace, shared))
        if simulator["control_period"] > scenario.step:
            notes.append(
                "the shipped controller's gains allow for sensors.guide.rate, not control_period"
            )
    port = read_argument("web_port", text["web_port"], PORT)
    if read_argument("web", text["web"], FLAG):
        if problem := missing_extra("viser", "the live view"):
            notes.append(problem)
        else:
            nodes.append(PlannedNode(PACKAGE, "web_view", namespace, {"port": port}))
    is_localised = simulator["external_localization"]
    frames = Frames(
        simulator["frame_prefix"],
        has_map=simulator.get("publish_map_tf", not is_localised),
        drifts=is_localised or scenario.sensors.odom is not None,
    )
    plan = LaunchPlan(scenario, frames, nodes, notes)
    if read_argument("rviz", text["rviz"], FLAG):
        _add_rviz(plan, os.path.expanduser(text["rviz_config"]))
    return plan


def control_steps(scenario: Scenario, period: float) -> int:
    steps = max(1, round(period / scenario.step))
    if period and abs(steps * scenario.step - period) > 1e-9:
        refuse("control_period", period, f"must be a whole number of steps of {scenario.step:g} s")
    return steps


def _overrides(text: Mapping[str, str]) -> list[str]:
    changes = read_argument("overrides", text["overrides"], OVERRIDES) if text["overrides"] else []
    if text["model"]:
        changes.append(f"model={MODEL.read(text['model'], 'model')}")
    if text["trailers"]:
        changes.append(
            f"trailers.count={read_argument('trailers', text['trailers'], TRAILER_COUNT)}"
        )
    if text["controller"] and CONTROLLER.read(text["controller"], "controller") in ("pid", "fuzzy"):
        changes.append(f"controller.type={text['controller']}")
    return changes


def _simulator_parameters(text: Mapping[str, str], namespace: str) -> dict[str, Any]:
    derived = {"frame_prefix": namespace and f"{namespace}/", "publish_clock": not namespace}
    given = (name for name in SIMULATOR if text[name] or name == "out")
    return derived | {name: read_argument(name, text[name], SIMULATOR[name].kind) for name in given}


def _payloads(given: Mapping[str, str], scenario: Scenario) -> dict[str, Any]:
    known = Choice(*(PAYLOAD_PREFIX + unit for unit in train.unit_names(whole_fleet(scenario))[1:]))
    return {
        known.read(name, "a payload's name"): read_argument(name, mass, Number("kg", 0, 1e6))
        for name, mass in given.items()
        if name.startswith(PAYLOAD_PREFIX)
    }


def _add_rviz(plan: LaunchPlan, file: str) -> None:
    from .rviz import fitted_config, rviz_node, why_no_rviz  # these need numba, which is slow

    if file and not os.path.isfile(file):
        refuse("rviz_config", file, "no such file")
    if obstacle := why_no_rviz():
        plan.notes.append(f"going on without RViz: {obstacle}")
        return
    namespace, simulator = plan.nodes[0].namespace, plan.nodes[0].parameters
    config = file or fitted_config(plan.scenario, plan.frames, simulator["external_localization"])
    plan.nodes.append(rviz_node(config, namespace, simulator["publish_clock"]))
    simulator.setdefault("exit_delay", TIME_TO_READ)
