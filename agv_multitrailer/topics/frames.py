"""The names of a train's TF frames."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Frames:
    prefix: str
    has_map: bool  # the simulator publishes map -> odom
    drifts: bool  # odom -> base_link is wheel odometry, and not the truth

    @property
    def odom(self) -> str:
        return self.prefix + "odom"

    @property
    def floor(self) -> str:
        """The frame of the guide line: `map`, unless others relate that to an exact `odom`."""
        return "map" if self.has_map or self.drifts else self.odom

    @property
    def truth(self) -> str:
        """The frame of true poses."""
        return "map" if self.drifts else self.odom

    def of(self, unit: str) -> str:
        return self.prefix + ("base_link" if unit == "tractor" else unit)

    def eye_of(self, trailer: str) -> str:
        """On the floor under its towing eye; URDF needs a link at every joint."""
        return f"{self.of(trailer)}_eye"
