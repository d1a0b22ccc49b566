"""The simulator's parameters that hold for its whole life."""

from __future__ import annotations

from dataclasses import replace

from rclpy.node import Node

from ...launch_plan.plan import control_steps
from ...scenario import train
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.sensors import WheelOdometry
from ...topics.frames import Frames
from ...topics.motion import POSE_PERIOD
from ..parameters import declare_fact, declare_scenario, declare_setting

WEEK = 7 * 24 * 3600.0  # s
OFF_THE_LINE = "guide_lost"


class SimulatorSettings:
    def __init__(self, node: Node) -> None:
        scenario = declare_scenario(node, warn=True)
        self.is_localised = declare_setting(node, "external_localization")
        self.scenario = _for_a_localiser(scenario) if self.is_localised else scenario
        self.muted_alarm = OFF_THE_LINE if self.is_localised else None
        self.lockstep = declare_setting(node, "lockstep")
        period = declare_setting(node, "control_period")
        self.control_steps = control_steps(scenario, period)
        pose_steps = self.control_steps if period else max(1, round(POSE_PERIOD / scenario.step))
        self.pose_steps = pose_steps if self.lockstep else None
        self.waits = declare_setting(node, "wait_for_controller", not self.is_localised)
        self.give_up_after = declare_setting(node, "give_up_after")
        self.out, self.force = declare_setting(node, "out"), declare_setting(node, "force")
        self.exits = declare_setting(node, "on_end", "exit" if self.out else "hold") == "exit"
        self.exit_delay = declare_setting(node, "exit_delay", 0.0)
        self.has_clock = declare_setting(node, "publish_clock", True)
        self.frames = Frames(
            declare_setting(node, "frame_prefix", ""),
            has_map=declare_setting(node, "publish_map_tf", not self.is_localised),
            drifts=self.scenario.sensors.odom is not None,
        )
        drive = scenario.tractor.drive_unit
        declare_fact(node, "wheel_radius", drive.wheel_radius, "Of the drive wheels, in m")
        declare_fact(node, "drive_track", drive.track, "Between the drive wheels, in m")
        declare_fact(node, "wheelbase", scenario.tractor.wheelbase, "Of the tractor, in m")
        declare_fact(node, "max_force", drive.max_force, "Per wheel, in N")
        declare_fact(node, "total_mass", train.total_mass(scenario), "Of the whole train, in kg")
        declare_fact(node, "step", scenario.step, "Time step, in s")


def _for_a_localiser(scenario: Scenario) -> Scenario:
    """An end of the run would freeze the clock under a goal, so only an accident ends it."""
    return replace(
        scenario,
        sensors=replace(scenario.sensors, odom=scenario.sensors.odom or WheelOdometry()),
        stop_on=tuple(kind for kind in scenario.stop_on if kind != OFF_THE_LINE),
        stop_at_end=False,
        duration=max(scenario.duration, min(WEEK, MAX_STEPS * scenario.step / 2)),
    )
