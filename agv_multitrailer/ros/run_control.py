"""The services and the topic that pause, step, reset and move the run."""

from __future__ import annotations

import math
from collections.abc import Callable

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.node import Node
from std_srvs.srv import Trigger

from ..errors import InputError
from ..scenario.fields import Group, show
from ..scenario.keys import Start
from ..simulation.engine import RUNNING, Engine
from ..topics.conventions import yaw_of
from ..topics.frames import Frames
from .transport import FROM_ANYONE


class RunControl:
    def __init__(
        self, node: Node, engine: Engine, frames: Frames, restart: Callable[[Start], None]
    ) -> None:
        self._node, self._engine, self._frames, self._restart = node, engine, frames, restart
        self._first_start = engine.scenario.start
        self.is_paused, self.steps_asked = False, 0
        for action in (self.pause, self.resume, self.step, self.reset):
            node.create_service(Trigger, f"~/{action.__name__}", _served(action))
        node.create_subscription(PoseWithCovarianceStamped, "initialpose", self._place, FROM_ANYONE)

    def pause(self) -> None:
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused, self.steps_asked = False, 0

    def step(self) -> None:
        if self._engine.outcome != RUNNING:
            raise InputError(f"the run has ended ({self._engine.outcome}); reset it first")
        if not self.is_paused:
            raise InputError("the run is not paused; pause it first")
        self.steps_asked += 1

    def reset(self) -> None:
        self.steps_asked = 0
        self._restart(self._first_start)

    def _place(self, message: PoseWithCovarianceStamped) -> None:
        pose, frame = message.pose.pose, message.header.frame_id
        wheelbase, known = (
            self._engine.scenario.tractor.wheelbase,
            (self._frames.floor, self._frames.odom),
        )
        try:
            if frame and frame not in known:
                raise InputError(f"its frame is {show(frame)}; use {known[0]}")
            yaw = yaw_of(pose.orientation)
            x, y = (
                pose.position.x + wheelbase * math.cos(yaw),
                pose.position.y + wheelbase * math.sin(yaw),
            )
            start = Group(Start).read({"x": x, "y": y, "yaw": yaw}, "start")
        except InputError as error:
            self._node.get_logger().warning(f"initialpose is ignored: {error}")
            return
        self._restart(start)


def _served(action: Callable[[], None]) -> Callable[..., Trigger.Response]:
    def serve(_request: Trigger.Request, _response: Trigger.Response) -> Trigger.Response:
        try:
            action()
        except InputError as error:
            return Trigger.Response(success=False, message=str(error))
        return Trigger.Response(success=True)

    return serve
