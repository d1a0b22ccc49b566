"""A growing set of markers with stable ids, published whole each time."""

from __future__ import annotations

from collections import Counter

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from ..scenario.vehicle_keys import Triple


class MarkerSheet:
    def __init__(self, floor_frame: str) -> None:
        self.floor_frame = floor_frame
        self._stamp = Time()  # one object for all markers
        self._markers: list[Marker] = []
        self._counts: Counter[str] = Counter()

    def add(
        self,
        group: str,
        frame: str,
        shape: int,
        colour: Triple,
        size: Triple,
        at: Triple = (0, 0, 0),
    ) -> Marker:
        marker = Marker(ns=group, id=self._counts[group], type=shape, color=rgba(colour))
        marker.header.frame_id, marker.header.stamp = frame, self._stamp
        marker.frame_locked = frame != self.floor_frame
        marker.scale = Vector3(x=float(size[0]), y=float(size[1]), z=float(size[2]))
        marker.pose.position = Point(x=float(at[0]), y=float(at[1]), z=float(at[2]))
        self._counts[group] += 1
        self._markers.append(marker)
        return marker

    def stamped(self, stamp: Time) -> MarkerArray:
        self._stamp.sec, self._stamp.nanosec = stamp.sec, stamp.nanosec
        return MarkerArray(markers=self._markers)


def rgba(colour: Triple, alpha: float = 1.0) -> ColorRGBA:
    return ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=alpha)
