"""The services and the topics that pause, step, reset, move and reroute the run."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import Path
from rclpy.node import Node
from std_srvs.srv import Trigger

from ...analysis.rounding import at_least
from ...errors import InputError
from ...inputs.fields import Group, show
from ...scenario.checks.warnings import warnings_for
from ...scenario.guide_line import build_guide_line
from ...scenario.load import on_route
from ...scenario.schema.root import Scenario, Start, wanted_speed
from ...scenario.schema.schedule import only_reverses
from ...scenario.smoothing import line_moved
from ...scenario.train import pivot_lead
from ...sensors.guide import build_guide_sensor
from ...simulation.engine import Engine
from ...simulation.readout.view import RUNNING
from ...topics.conventions import yaw_of
from ..transport import FROM_ANYONE, RELIABLE
from .placing import snapped
from .simulator_settings import SimulatorSettings
from .speed_limits import find_speed_limits


class RunControl:
    def __init__(
        self,
        node: Node,
        engine: Engine,
        settings: SimulatorSettings,
        restart: Callable[[Scenario], None],
        show_path: Callable[[Scenario], None],
        announce: Callable[[], None],
    ) -> None:
        self._node, self._engine, self._frames = node, engine, settings.frames
        self._restart, self._show_path, self._announce = restart, show_path, announce
        self._scenario = engine.scenario  # that a reset begins
        self.is_paused, self.steps_asked = False, 0
        for action in (
            self.pause,
            self.resume,
            self.step,
            self.reset,
            self.go_on,
            self.uncouple,
            self.couple,
        ):
            node.create_service(Trigger, f"~/{action.__name__}", _served(action))
        if not settings.is_localised:  # there it is a hint to the localiser
            kind = PoseWithCovarianceStamped
            node.create_subscription(kind, "initialpose", self._place, FROM_ANYONE)
        # Reliable, as a long route comes in many packets and only once.
        node.create_subscription(Path, "route", self._take_route, RELIABLE)

    def pause(self) -> None:
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused, self.steps_asked = False, 0

    def step(self) -> None:
        self._require_running()
        if not self.is_paused:
            raise InputError("the run is not paused; pause it first")
        self.steps_asked += 1

    def reset(self) -> None:
        self.steps_asked = 0
        self._restart(self._scenario)

    def go_on(self) -> None:
        self._shunt(self._engine.go_on)

    def uncouple(self) -> None:
        self._shunt(self._engine.uncouple)

    def couple(self) -> None:
        self._shunt(self._engine.couple)

    def _shunt(self, action: Callable[[], None]) -> None:
        self._require_running()
        action()
        self._announce()

    def _require_running(self) -> None:
        if self._engine.outcome != RUNNING:
            raise InputError(f"the run has ended ({self._engine.outcome}); reset it first")

    def _place(self, message: PoseWithCovarianceStamped) -> None:
        pose, lead = message.pose.pose, pivot_lead(self._scenario)
        try:
            self._check_frame(message.header.frame_id)
            yaw = yaw_of(pose.orientation)
            x, y = pose.position.x + lead * math.cos(yaw), pose.position.y + lead * math.sin(yaw)
            start = Group(Start).read({"x": x, "y": y, "yaw": yaw}, "start")
        except InputError as error:
            self._node.get_logger().warning(f"initialpose is ignored: {error}")
            return
        # A click in RViz comes with a covariance.
        placed = snapped(self._scenario, start, is_estimate=any(message.pose.covariance))
        if placed != start:
            self._node.get_logger().info("initialpose is near the line, so the train is put on it")
        self._restart(replace(self._scenario, start=placed))

    def _take_route(self, message: Path) -> None:
        """A train whose sensor is over the new route drives on; another begins again on it."""
        logger, engine = self._node.get_logger(), self._engine
        try:
            self._check_frame(message.header.frame_id)
            points = [
                (stamped.pose.position.x, stamped.pose.position.y) for stamped in message.poses
            ]
            scenario = on_route(self._scenario, points)
            if self._leads_back(scenario):
                raise InputError(
                    "it leads back the way that the train came; lead it round a loop, or back up "
                    "with a reverse leg in the scenario"
                )
            self._scenario = scenario
        except InputError as error:
            logger.warning(f"the route is ignored: {error}")
            return
        if moved := line_moved(self._scenario):
            logger.info(f"the route is rough; smoothing moved it by {at_least(1000 * moved, 0)} mm")
        for warning in warnings_for(self._scenario):
            logger.warning(warning)
        pivot = engine.units()[0]
        from_here = replace(self._scenario, start=Start(pivot.x, pivot.y, pivot.yaw))
        is_running = engine.outcome == RUNNING
        if is_running and engine.change_path(from_here, find_speed_limits(from_here)):
            logger.info("following the new route from here")
            self._show_path(from_here)
        else:
            logger.info("beginning again, at the start of the new route")
            self._restart(self._scenario)

    def _leads_back(self, scenario: Scenario) -> bool:
        """Whether the sensor is over the route, with the train going against it."""
        pivot = self._engine.units()[0]
        from_here = replace(scenario, start=Start(pivot.x, pivot.y, pivot.yaw))
        guide = build_guide_sensor(from_here, build_guide_line(from_here))[1]
        way = guide.direction * (-1 if only_reverses(wanted_speed(scenario)) else 1)
        return guide.sees_line and way < 0

    def _check_frame(self, frame: str) -> None:
        if frame and frame not in (self._frames.floor, self._frames.truth):
            raise InputError(f"its frame is {show(frame)}; use {self._frames.floor}")


def _served(action: Callable[[], None]) -> Callable[..., Trigger.Response]:
    def serve(_request: Trigger.Request, _response: Trigger.Response) -> Trigger.Response:
        try:
            action()
        except InputError as error:
            return Trigger.Response(success=False, message=str(error))
        return Trigger.Response(success=True)

    return serve
