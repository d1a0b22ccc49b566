"""Draws the train, its loads, trails and alarms as RViz markers."""

from __future__ import annotations

import math
from collections import deque
from itertools import pairwise

from transforms3d.euler import euler2mat, mat2euler

from ...report import colours
from ...scenario.guide_line import Pose, guide_line_poses
from ...simulation.readout.view import RUNNING, RunView, UnitState
from ...simulation.rows import Array
from ...vehicle.links import Link
from ..bus import Bus, Message
from ..conventions import set_rotation
from ..diagnostics import LinkState
from ..frames import Frames
from ..urdf import bar_of
from .floor import FloorMarkers
from .sheet import MarkerSheet
from .status import StatusMarkers
from .view import top_of, view_for

TRAIL_SPACING = 0.2  # m that the pivot runs between points
TRAIL_POINTS = 2400  # for all units together
LOAD_BAR = 0.5  # m of bar for the heaviest static wheel load
LABELS_IN_DISTANCE = 32  # of the view
BEACON_HEIGHT = 1.0  # labels, above its load


class Markers:
    """Every array is the whole picture, with the same ids, so a viewer can join at any time."""

    def __init__(self, bus: Bus, run: RunView, frames: Frames) -> None:
        self._run, self._frames, self._sheet = run, frames, MarkerSheet(bus, frames.floor)
        self._msg, self._add = bus.msg, self._sheet.add
        self._floor = FloorMarkers(bus, run, self._sheet, guide_line_poses(run.scenario))
        self._packages: list[Message | None] = []  # one for each part; a bare body has none
        self._alarms: dict[tuple[int, str], list[tuple[Message, float]]] = {}
        self._wheels: list[Message] = []
        self._bodies = [self._draw_unit(index, link) for index, link in enumerate(run.links)]
        wheeled = [link for link in run.links if link.axles]  # RViz warns of an empty list
        self._bars = [
            self._add(
                "wheel_loads",
                frames.of(link.name),
                self._msg.Marker.LINE_LIST,
                colours.LOAD,
                (0.025, 0, 0),
            )
            for link in wheeled
        ]
        for link, bars in zip(wheeled, self._bars, strict=True):
            for _, axle, y in link.wheels():
                outside = y + math.copysign(0.12, y)
                bars.points += [
                    self._msg.Point(x=axle.x, y=outside),
                    self._msg.Point(x=axle.x, y=outside),
                ]
        self._bar_scale = LOAD_BAR / max(run.wheel_loads())

        self._line = self._add(
            "guide_line", frames.floor, self._msg.Marker.LINE_STRIP, colours.GUIDE, (0.05, 0, 0)
        )
        self._envelope = self._add(
            "envelope",
            frames.floor,
            self._msg.Marker.LINE_LIST,
            colours.PREDICTED_ENVELOPE,
            (0.03, 0, 0),
        )
        self._draw_stops()
        self._trails = [
            self._add("trails", frames.floor, self._msg.Marker.LINE_STRIP, colour, (0.025, 0, 0))
            for colour in colours.of_units(len(run.links))
        ]
        length = max(20, TRAIL_POINTS // len(run.links))
        self._history: deque[list[Message]] = deque(maxlen=length)
        self.clear_trails()
        self._status = StatusMarkers(bus, run, frames, self._sheet)

    def _draw_stops(self) -> None:
        plan, floor, disc = self._run.itinerary, self._frames.floor, self._msg.Marker.CYLINDER
        for halt in (halt for halt in plan.halts if halt.number):
            x, y, _ = plan.pose_of(halt)
            z = self._run.floor_height(x, y)
            self._add("stops", floor, disc, colours.STOP, (0.5, 0.5, 0.01), (x, y, z))
            label = self._sheet.add_text("stops", floor, colours.STOP, 0.35, (x, y, z + 1.6))
            label.text = f"stop {halt.number}"

    def clear_trails(self) -> None:
        self._history.clear()
        self._history.append(self._places())
        self._noted_distance = self._run.distance

    def draw_path(self, guide_line: list[Pose], envelope: list[Array]) -> None:
        point, marker, height = self._msg.Point, self._msg.Marker, self._run.floor_height
        self._line.points = [point(x=x, y=y, z=height(x, y) + 0.002) for x, y, _ in guide_line]
        ends = (end for ring in envelope for side in pairwise(ring.tolist()) for end in side)
        self._envelope.points = [point(x=x, y=y, z=height(x, y) + 0.004) for x, y in ends]
        self._envelope.action = marker.ADD if envelope else marker.DELETE

    def note_progress(self) -> None:
        """Call after each step, so that trails stay smooth however fast the run goes."""
        distance = self._run.distance
        if distance - self._noted_distance >= TRAIL_SPACING:
            self._noted_distance = distance
            self._history.append(self._places())

    def draw(self, stamp: Message, alarms: list[list[str]], link: LinkState) -> Message:
        self._floor.update()
        for package, mass in zip(self._packages, self._run.part_masses(), strict=True):
            if package:
                package.action = self._msg.Marker.ADD if mass > 0 else self._msg.Marker.DELETE
        for trail, *points in zip(self._trails, *self._history, self._places(), strict=True):
            trail.points = points
        for wheel, steer in zip(self._wheels, self._run.wheel_steering_angles(), strict=True):
            if steer or wheel.pose.orientation.z:
                set_rotation(wheel.pose.orientation, steer, roll=math.pi / 2)
        tips = (tip for bars in self._bars for tip in bars.points[1::2])
        for tip, load in zip(tips, self._run.wheel_loads(), strict=True):
            tip.z = load * self._bar_scale
        for index, ((body, colour), kinds) in enumerate(zip(self._bodies, alarms, strict=True)):
            body.color = self._sheet.rgba(colours.ALARMS[kinds[0]]) if kinds else colour
            if kinds and (index, kinds[0]) not in self._alarms:
                self._alarms[index, kinds[0]] = self._draw_alarm(index, kinds[0])
        units = self._run.units()
        self._status.update(alarms, link, units[0].speed * (self._run.outcome == RUNNING))
        for (index, kind), markers in self._alarms.items():
            for marker, height in markers:
                self._stand_on(marker, self._run.links[index], units[index], height)
                marker.action = (
                    self._msg.Marker.ADD if alarms[index][:1] == [kind] else self._msg.Marker.DELETE
                )
        if alarms[0] and alarms[0][:1] == alarms[1][:1]:  # its label would cover the tractor's
            self._alarms[0, alarms[0][0]][-1][0].action = self._msg.Marker.DELETE
        return self._sheet.stamped(stamp)

    def _places(self) -> list[Message]:
        return [self._msg.Point(x=unit.x, y=unit.y, z=unit.z + 0.025) for unit in self._run.units()]

    def _draw_unit(self, index: int, link: Link) -> tuple[Message, Message]:
        frame, colour = self._frames.of(link.name), colours.of_units(len(self._run.links))[index]
        body = self._add("bodies", frame, self._msg.Marker.CUBE, colour, *link.box())
        for _, axle, y in link.wheels():
            radius = axle.wheel_radius
            size = (2 * radius, 2 * radius, 0.6 * radius)
            wheel = self._add(
                "wheels", frame, self._msg.Marker.CYLINDER, colours.WHEEL, size, (axle.x, y, radius)
            )
            set_rotation(wheel.pose.orientation, 0.0, roll=math.pi / 2)
            self._wheels.append(wheel)
        self._packages.append(None)
        self._packages += [
            self._add(
                "packages", frame, self._msg.Marker.CUBE, colours.PACKAGE, part.size, part.position
            )
            for part in link.parts[1:]
        ]
        if bar := bar_of(link):
            self._add("drawbars", frame, self._msg.Marker.CUBE, colours.WHEEL, *bar)
        return body, body.color

    def _draw_alarm(self, index: int, kind: str) -> list[tuple[Message, float]]:
        """A disc under the unit, a beam above it, and a label on top; each with its height."""
        link, colour, shapes = self._run.links[index], colours.ALARMS[kind], self._msg.Marker
        frame, outline, group = self._frames.of(link.name), link.outline, f"alarm_{kind}"
        text_height = view_for(self._run.scenario).distance / LABELS_IN_DISTANCE
        top = top_of(link) + BEACON_HEIGHT * text_height
        across = 1.6 * math.hypot(outline.front + outline.rear, outline.width)
        disc = self._add(group, frame, shapes.CYLINDER, colour, (across, across, 0.02))
        beam = self._add(group, frame, shapes.CYLINDER, colour, (0.12, 0.12, top))
        label = self._sheet.add_text(group, frame, colour, text_height, (0, 0, 0))
        label.text = f"{kind.upper()}\n{link.name}"
        disc.color.a = 0.6
        return [(disc, 0.02), (beam, top / 2), (label, top + text_height)]

    def _stand_on(self, marker: Message, link: Link, unit: UnitState, height: float) -> None:
        """Upright on the floor under a unit's middle, so that a tilted unit shows against it."""
        ahead, place = (link.outline.front - link.outline.rear) / 2, marker.pose.position
        x, y = unit.x + ahead * math.cos(unit.yaw), unit.y + ahead * math.sin(unit.yaw)
        untilt = euler2mat(unit.roll, unit.pitch, 0.0).T
        above = self._run.floor_height(x, y) + height - unit.z
        place.x, place.y, place.z = (untilt @ (ahead, 0.0, above)).tolist()
        roll, pitch, yaw = mat2euler(untilt)
        set_rotation(marker.pose.orientation, yaw, roll, pitch)
