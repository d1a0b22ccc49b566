"""How hard a drive with a rated pull has worked."""

from __future__ import annotations

import math
from typing import NamedTuple

from ...physics.state import Train
from ...vehicle.model import Constants


class DriveDuty(NamedTuple):
    time: float  # s
    squared_force: float  # ∫ F² dt, with F for both sides together
    derated_time: float  # s in which it gave less than was asked, to keep to its rating
    heat: float  # the share of its heat budget that is used now
    most_heat: float  # the same at its highest, since the run began

    @property
    def rms_force(self) -> float:
        """In N. Work that is repeated without end needs it at or below `train.sustained_force`."""
        return math.sqrt(self.squared_force / self.time) if self.time > 0 else 0.0

    def rest_needed(self, rated: float) -> float:
        """Seconds with no force, after which the rms force has fallen to the rated one."""
        return max(self.squared_force / rated**2 - self.time, 0.0)

    def since(self, earlier: DriveDuty) -> DriveDuty:
        """For a part of the run, such as one lap."""
        return self._replace(
            time=self.time - earlier.time,
            squared_force=self.squared_force - earlier.squared_force,
            derated_time=self.derated_time - earlier.derated_time,
        )


def drive_duty(constants: Constants, train: Train, time: float) -> DriveDuty | None:
    """None where no pull is rated, or the model has no forces."""
    if not constants.rated_force:
        return None
    budget = constants.heat_budget or math.inf
    return DriveDuty(
        time, train.squared_force, train.derated_time, train.heat / budget, train.most_heat / budget
    )
