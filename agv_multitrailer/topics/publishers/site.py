"""Publishes what lies on the floor: the guide line, the map and the keep-out mask."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...scenario.guide_line import Pose
from ...scenario.schema.root import Scenario
from ...simulation.readout.view import RunView
from ...simulation.tour.coupling import parked_boxes
from ...world.occupancy import Grid
from ...world.site import read_site
from ..bus import Bus, Message
from ..conventions import set_rotation, stamp_at
from ..overlay import overlaid, with_boxes


class SiteTopics:
    def __init__(self, bus: Bus, scenario: Scenario, frame: str) -> None:
        self._bus, self._frame = bus, frame
        self._path = bus.publisher(bus.msg.Path, "path", latched=True)
        for topic, grid in zip(("map", "keep_out_mask"), read_site(scenario), strict=True):
            if grid:
                self._publish_grid(topic, grid)

    def publish_map_with_keep_out(self, run: RunView) -> None:
        """For a planner, which must keep the trailers out of walls, zones and parked trailers."""
        walls, zones = read_site(run.scenario)
        if walls:
            poses = np.array([(unit.x, unit.y, unit.yaw) for unit in run.units()])
            grid = with_boxes(walls, parked_boxes(run.links, run.consist.parked, poses).tolist())
            self._publish_grid("map_with_keep_out", overlaid(grid, zones) if zones else grid)

    def publish_path(self, guide_line: list[Pose], height: Callable[[float, float], float]) -> None:
        path = self._stamped(self._bus.msg.Path())
        for x, y, yaw in guide_line:
            stamped = self._bus.msg.PoseStamped(header=path.header)
            stamped.pose.position.x, stamped.pose.position.y = x, y
            stamped.pose.position.z = height(x, y)
            set_rotation(stamped.pose.orientation, yaw)
            path.poses.append(stamped)
        self._path.publish(path)

    def _publish_grid(self, topic: str, grid: Grid) -> None:
        message = self._stamped(
            self._bus.msg.OccupancyGrid(data=self._bus.sequence(grid.cells.ravel()))
        )
        info, (x, y, yaw) = message.info, grid.origin
        info.resolution, (info.height, info.width) = grid.resolution, grid.cells.shape
        info.origin.position.x, info.origin.position.y = x, y
        set_rotation(info.origin.orientation, yaw)
        self._bus.publisher(type(message), topic, latched=True).publish(message)

    def _stamped(self, message: Message) -> Message:
        message.header.frame_id, message.header.stamp = self._frame, stamp_at(self._bus, 0.0)
        return message
