"""A growing set of markers with stable ids, published whole each time."""

from __future__ import annotations

from collections import Counter

from ...scenario.schema.vehicle import Triple
from ..bus import Bus, Message


class MarkerSheet:
    def __init__(self, bus: Bus, floor_frame: str) -> None:
        self._msg, self.floor_frame = bus.msg, floor_frame
        self._stamp = self._msg.Time()  # one object for all markers
        self._markers: list[Message] = []
        self._counts: Counter[str] = Counter()

    def add(
        self,
        group: str,
        frame: str,
        shape: int,
        colour: Triple,
        size: Triple,
        at: Triple = (0, 0, 0),
    ) -> Message:
        marker = self._msg.Marker(
            ns=group, id=self._counts[group], type=shape, color=self.rgba(colour)
        )
        marker.header.frame_id, marker.header.stamp = frame, self._stamp
        marker.frame_locked = frame != self.floor_frame
        marker.scale = self._msg.Vector3(x=float(size[0]), y=float(size[1]), z=float(size[2]))
        marker.pose.position = self._msg.Point(x=float(at[0]), y=float(at[1]), z=float(at[2]))
        self._counts[group] += 1
        self._markers.append(marker)
        return marker

    def add_text(
        self, group: str, frame: str, colour: Triple, height: float, at: Triple
    ) -> Message:
        size = 0.4 * height, 0, height  # RViz takes x for the width of a space
        return self.add(group, frame, self._msg.Marker.TEXT_VIEW_FACING, colour, size, at)

    def stamped(self, stamp: Message) -> Message:
        self._stamp.sec, self._stamp.nanosec = stamp.sec, stamp.nanosec
        return self._msg.MarkerArray(markers=self._markers)

    def rgba(self, colour: Triple, alpha: float = 1.0) -> Message:
        return self._msg.ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=alpha)
