"""Leads a run from halt to halt: the arrival, the work there, and the next stretch."""

from __future__ import annotations

import math
from dataclasses import replace

from ...errors import InputError
from ...kernels import row
from ...kernels.tables import declared
from ...physics.events import COUPLING_FAILED, EVENT_KINDS, GUIDE_LOST, MISSED_STOP, Event
from ...scenario.checks.tour import lost_sensor
from ...scenario.schema.root import Start
from ...scenario.schema.tour import TOLERANCE
from ...scenario.timing import whole_steps
from ...scenario.tour.halts import Halt
from ...scenario.turning import to_last_frame
from ...sensors.guide import STOPPING_SHARE
from ...sensors.tail import against_line
from .. import loop
from ..driving.mission import plan_mission
from ..driving.wanted_speed import TURNING_POINT
from ..rows import Array
from ..tables import Stretch
from .coupling import plan_coupling
from .reversing import reverse_plan, tail_station
from .shunting import Shunting
from .stage import DrawIn
from .state import NEVER, Visit

COUPLING_TIME = 1.0  # s
COUPLING_REACH = 0.3  # m, beyond the clearance
STANDING = 0.01  # m/s
ROLLS = "it rolls"


class Touring(Shunting):
    speed_limits: Array | None  # as given

    def go_on(self) -> None:
        """Cut the dwell short."""
        if not self.is_at_halt or self.has_finished_tour:
            raise InputError("the train is not waiting at a stop")
        self._tour = replace(self._tour, leaves_at=self._state.progress.step)
        self._wake()
        self._after_steps()

    def uncouple(self) -> None:
        """Leave the last trailer where it stands."""
        self._require_standing()
        self._drop(1)
        self._sense()
        self._after_steps()

    def couple(self) -> None:
        """Draw in the parked trailer whose eye is at the last pin, which takes COUPLING_TIME."""
        self._require_standing()
        self._draw_in(1, TOLERANCE)
        self._wake()
        self._after_steps()

    def _require_standing(self) -> None:
        if (speed := loop.fastest_body(self._state.physics)) > STANDING:
            raise InputError(f"the train must stand, but moves at {speed:.2f} m/s")
        if self._tour.coming:
            raise InputError("a trailer is just being coupled")

    def _sense(self) -> None:
        raise NotImplementedError

    def _after_steps(self) -> None:
        raise NotImplementedError

    def _attend(self) -> None:
        """To the loop's news."""
        progress, tour = self._state.progress, self._tour
        if progress.is_at_stop and (halt := self.itinerary.halt(tour.halt)):
            self._arrive(halt)
        elif progress.is_held and progress.step >= progress.wakes_at:
            self._wake()
        elif self._state.guidance.row.needs_plan and not progress.is_held:
            self._plan_reversing(is_new_leg=False)
            self._sense()

    def _begin_stretch(self, is_new_leg: bool) -> None:
        plan, tour, state = self.itinerary, self._tour, self._state
        train, halt = tour.consist.scenario, plan.halt(tour.halt)
        number = halt.leg if halt else tour.leg
        leg, setup, mission = plan.legs[number], tour.setup, tour.mission
        if tour.stages:
            pivot = state.physics.bodies[0]
            start = Start(pivot.x, pivot.y, pivot.yaw) if is_new_leg else train.start
            mission, guide = plan_mission(replace(train, start=start), self.speed_limits, number)
            setup = replace(setup, sensor=mission.sensor, speed=mission.speed)
            self._state = state = replace(state, guide=guide if is_new_leg else state.guide)
        may_reverse = len(setup.controller.reverse.gains) > 0
        stretch = {
            **{name: getattr(setup.stretch, name) for name in ("has_dropped", "drop_x", "drop_y")},
            "sign": -1.0 if leg.is_reverse and plan.line.legs else 1.0,
            "may_reverse": may_reverse and (leg.is_reverse or not plan.line.legs),
            "way": plan.way,
            "deceleration": STOPPING_SHARE * train.controller.max_deceleration,
            "coupling_reach": train.safety.clearance + COUPLING_REACH,
        }
        if halt:
            station = halt.station - plan.way * to_last_frame(train) * leg.is_reverse
            stretch |= {
                "has_stop": True,
                "stop_station": station,
                "picks_up": halt.stop.pick_up > 0,
            }
        setup = replace(setup, stretch=row(Stretch, stretch))
        self._use(replace(tour, setup=setup, mission=mission, leg=number, leaves_at=None))
        progress, guidance = state.progress, state.guidance.row
        progress.is_held = progress.is_stopping = guidance.needs_plan = False
        progress.steps_at_rest, guidance.distance_to_stop = 0, math.inf
        guidance.is_reversing = may_reverse and leg.is_reverse and self.speeds()[0] < TURNING_POINT
        if guidance.is_reversing:
            is_lost = not (tour.stages or state.guide.sees_line)
            self._plan_reversing(is_new_leg and (bool(plan.line.legs) or is_lost))
        elif (
            plan.line.legs
            and is_new_leg
            and (state.guide.direction < 0 or not state.guide.sees_line)
        ):
            state.guide.pivot_station = leg.first
            state.physics.bodies[0].alarms |= GUIDE_LOST
        self._begin_stage()

    def _plan_reversing(self, is_new_leg: bool) -> None:
        plan, tour, guidance = self.itinerary, self._tour, self._state.guidance.row
        train, leg, halt = tour.consist.scenario, plan.legs[tour.leg], plan.halt(tour.halt)
        tail = self.units()[tour.consist.bodies[-1]]
        near = tail_station(train, leg, self._state.guide, tail, is_new_leg)
        end = math.inf if leg.last == math.inf else leg.last if near[1] < 0 else leg.first
        ends = halt.station if halt else None, end
        made = reverse_plan(train, tour.setup.sensor, near, tail, self.joint_angles(), ends)
        self._use(replace(tour, setup=replace(tour.setup, plan=made)))
        guidance.station, guidance.needs_plan = made.settings.first_station, False

    def _arrive(self, halt: Halt) -> None:
        progress, stop, tour = self._state.progress, halt.stop, self._tour
        progress.is_at_stop, progress.is_held = False, True
        visit = self._visit(halt)
        miss = math.hypot(visit.overshoot, visit.offset * visit.is_reverse)
        if miss > stop.tolerance:
            problem = f"it stands {miss:.3f} m from its stop; the tolerance is {stop.tolerance:g} m"
            visit = self._raise(MISSED_STOP, visit, problem)
        leaves_at = progress.step + whole_steps(stop.dwell, self.scenario.step)
        pivot = self._state.physics.bodies[0]
        self._tour = replace(tour, leaves_at=leaves_at, stood_at=(pivot.x, pivot.y))
        if battery := self.scenario.battery:
            progress.charging = stop.charge / (3600 * battery.capacity)
        if (makeup := tour.consist.makeup.loaded(stop.load)) != tour.consist.makeup:
            self._change_train(makeup)
        try:
            if stop.drop:
                self._drop(stop.drop)
            if stop.pick_up:
                self._draw_in(stop.pick_up, stop.tolerance)
        except InputError as error:
            visit = self._raise(COUPLING_FAILED, visit, str(error))
            progress.stopped_by |= COUPLING_FAILED
        self._tour = replace(self._tour, visits=(*tour.visits, visit))
        self._wake()

    def _visit(self, halt: Halt) -> Visit:
        state, is_reverse = self._state, self.itinerary.legs[halt.leg].is_reverse
        unit = self.units()[self.consist.bodies[-1 if is_reverse else 0]]
        facing = -self.itinerary.way if is_reverse else self.itinerary.way
        near = state.guidance.row.station if state.guidance.row.is_reversing else halt.station
        station, offset, angle = against_line(
            self._setup.sensor, facing, near, unit.x, unit.y, unit.yaw
        )
        return Visit(
            *(halt.number, halt.leg + 1, unit.x, unit.y, round(self.time, 9), None),
            overshoot=self.itinerary.way * (station - halt.station),
            offset=-offset,
            heading_error=-angle if is_reverse else None,
            is_reverse=is_reverse,
            energy=state.physics.train.supplied,
            charge=state.physics.train.charge if self.scenario.battery else None,
        )

    def _raise(self, bit: int, visit: Visit, problem: str) -> Visit:
        """An event of the last unit or, for a forward stop that is missed, of the drive unit."""
        index, kind = bit.bit_length() - 1, EVENT_KINDS[bit.bit_length() - 1]
        body = len(self.consist.bodies) - 1 if visit.is_reverse or bit == COUPLING_FAILED else 0
        self.events += (Event(round(self.time, 9), kind, self.consist.links[body].name),)
        self._state.watches[body * len(EVENT_KINDS) + index].showing_until = (
            self.time + loop.ALARM_HOLD
        )
        return visit._replace(problem="; ".join(filter(None, (visit.problem, problem))))

    def _drop(self, count: int) -> None:
        makeup = self.consist.makeup
        if count > len(makeup.trailers):
            raise InputError(f"the train has only {len(makeup.trailers)} trailers")
        makeup = makeup._replace(trailers=makeup.trailers[:-count])
        if name := lost_sensor(self.scenario, makeup):
            raise InputError(f"{name} carries a sensor, so it cannot be left behind")
        self._change_train(makeup)
        pivot = self._state.physics.bodies[0]
        keys = {name: getattr(self._setup.stretch, name) for name in declared(Stretch)}
        stretch = row(Stretch, keys | {"has_dropped": True, "drop_x": pivot.x, "drop_y": pivot.y})
        self._use(replace(self._tour, setup=replace(self._setup, stretch=stretch)))

    def _draw_in(self, count: int, tolerance: float) -> None:
        coupling = plan_coupling(self.consist, self.units(), count, tolerance)
        self._take_trace()
        self._take_log()
        progress, step, tour = self._state.progress, self.scenario.step, self._tour
        progress.is_held, progress.wakes_at = True, progress.step + whole_steps(COUPLING_TIME, step)
        assert tour.seen
        seen = tour.seen._replace(
            draw_in=DrawIn(self.time, progress.wakes_at * step, coupling.moves)
        )
        makeup = tour.consist.makeup
        coming = makeup._replace(trailers=makeup.trailers + coupling.trailers)
        self._tour = replace(tour, seen=seen, coming=coming)

    def _wake(self) -> None:
        """Do what is due at a halt, and say when more will be."""
        progress, coming = self._state.progress, self._tour.coming
        if coming and progress.step >= progress.wakes_at:
            self._change_train(coming)
        leaves_at = self._tour.leaves_at
        if self._tour.coming or progress.stopped_by:
            pass
        elif leaves_at is None:  # it was held only to couple
            progress.is_held = False
        elif progress.step < leaves_at:
            progress.wakes_at = leaves_at
        else:
            self._leave()
        self._sense()

    def _leave(self) -> None:
        progress, plan, tour = self._state.progress, self.itinerary, self._tour
        visit, pivot = tour.visits[-1], self._state.physics.bodies[0]
        rolled, halt = math.dist((pivot.x, pivot.y), tour.stood_at), plan.halt(tour.halt)
        if halt and rolled > halt.stop.tolerance:
            visit = self._raise(MISSED_STOP, visit, f"{ROLLS} {rolled:.3f} m while it should wait")
        visits = (*tour.visits[:-1], visit._replace(left=round(self.time, 9)))
        self._tour, progress.charging = replace(tour, visits=visits), 0.0
        following = plan.halt(tour.halt + 1)
        if following is None and plan.line.length < math.inf:
            self._tour, progress.wakes_at = replace(self._tour, leaves_at=NEVER), NEVER
            progress.has_arrived = progress.stops_at_end
            return
        self._log_now()
        self._tour = replace(self._tour, halt=tour.halt + 1)
        self._begin_stretch(is_new_leg=following is not None and following.leg != tour.leg)
