"""What a train must drive for its drive to count as evidence."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...control.sampled_line import SampledLine, sample_line
from ...scenario.guide_line import build_guide_line
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size, only_reverses
from ...scenario.tour.halts import Halt, is_tour, itinerary_of
from ...scenario.tour.stretches import couples
from ...scenario.turning import to_last_frame, train_length
from ...sensors.guide import build_guide_sensor
from ...simulation.log import Log
from ...simulation.rows import Array

SETTLING_LENGTHS, SETTLING_TIME = 2.0, 4.0  # of the train, and s at its speed
LONGEST_RUN_UP, PAST_THE_STOP = 150.0, 1.0  # m


@dataclass(frozen=True, eq=False)
class Course:
    """Progress is how far the pivot has come along the line, the way that it should go."""

    samples: SampledLine
    length: float  # of the line; inf if it is endless
    start: float  # the pivot's station
    way: int  # 1 if the stations rise as it drives, else -1
    run_in: float  # the progress at which a flying lap begins; 0 if there is none
    is_tour: bool = False

    @property
    def goal(self) -> float:
        """The progress at which it has all been driven."""
        if self.samples.is_closed or self.length == math.inf:
            return self.run_in + self.length
        return self.length - self.start if self.way > 0 else self.start

    @property
    def perimeter(self) -> float:
        """After which stations repeat."""
        return self.length if self.samples.is_closed else math.inf

    def progress(self, log: Log) -> Array:
        return self.way * (log["station"] - self.start)


def course_of(scenario: Scenario) -> Course:
    line, speed = build_guide_line(scenario), wanted_speed(scenario)
    guide = build_guide_sensor(scenario, line)[1]
    samples, run_in = sample_line(scenario, line, guide), 0.0
    # A lap that leaves or takes trailers cannot be driven twice, so it counts from rest to rest.
    if line.is_closed and scenario.controller.type != "forces" and not couples(scenario):
        top = min(largest_size(speed), float(samples.speed_limits.max()))
        run_up = min(top**2 / (2 * scenario.controller.max_acceleration), LONGEST_RUN_UP)
        run_in = run_up + SETTLING_TIME * top + SETTLING_LENGTHS * train_length(scenario)
    way = samples.direction * (-1 if only_reverses(speed) else 1)
    if not is_tour(scenario):
        return Course(samples, line.length, guide.pivot_station, way, run_in)
    plan = itinerary_of(scenario)
    start = plan.start - plan.way * to_last_frame(scenario) * plan.legs[0].is_reverse
    if run_in:
        station = _loads_repeat_from(plan.halts).station
        run_in = max(run_in, plan.way * (station - plan.start) + PAST_THE_STOP)
    return Course(samples, line.length, start, plan.way, run_in, is_tour=True)


def _loads_repeat_from(halts: list[Halt]) -> Halt:
    """The halt by which each unit that any stop loads has been loaded."""
    last, loaded = halts[0], set[str]()
    for halt in halts:
        if new := set(halt.stop.load or ()) - loaded:
            last, loaded = halt, loaded | new
    return last
