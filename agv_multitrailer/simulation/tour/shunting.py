"""Changes a standing train: its loads, and which trailers are coupled."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...kernels import column, load
from ...physics.collision import check_parked
from ...physics.drivetrain.energy import stored_energy
from ...physics.payload import update_mass_properties
from ...scenario.schema.root import Scenario, Start
from ...scenario.tour.makeup import Makeup, first_makeup, whole_fleet, with_makeup
from ...sensors.channels import show_new_body
from ...vehicle.layout import lay_out
from ...world.obstacles import obstacle_tree
from ...world.world import Parked
from .. import loop
from ..build import build_run, train_tables
from ..columns import JOINT_COLUMNS, record
from ..log import Log, log_instant, log_width
from ..readout.unit_state import UnitState
from ..recorder import Recorder
from ..rows import Array
from .coupling import parked_boxes
from .stage import Consist, LastSeen
from .state import StageStart, Tour

KEPT_OF_WHEELS = ("x", "y", "radius", "worn", "steer_cos", "steer_sin")
ZERO_WHEN_PARKED = ("speed", "yaw_rate", "lateral_speed", *JOINT_COLUMNS)


class Shunting(Recorder):
    def _assemble(self, scenario: Scenario, speed_limits: Array | None) -> None:
        """The train at its start, and the parked trailers where they stand."""
        self.links, seen = lay_out(whole_fleet(scenario)), None
        first = len(first_makeup(scenario).trailers) + 1
        for parked in scenario.parked:  # each stands for a moment behind the tractor
            makeup = Makeup(tuple(range(first, first := first + parked.trailer.count)))
            if makeup.trailers:
                train = with_makeup(scenario, makeup)
                links = lay_out(replace(train, trailers=train.trailers[:1]))
                ahead = (
                    sum(link.length + link.hitch_offset for link in links) - links[-1].hitch_offset
                )
                x, y = (
                    parked.x + ahead * math.cos(parked.yaw),
                    parked.y + ahead * math.sin(parked.yaw),
                )
                self._build(
                    replace(train, start=Start(x, y, parked.yaw), speed=0.0), makeup, None, seen
                )
                seen = self._look()
        self._build(scenario, first_makeup(scenario), speed_limits, seen)
        self._note_train(self._stored_energy())

    def _build(
        self, train: Scenario, makeup: Makeup, limits: Array | None, seen: LastSeen | None
    ) -> None:
        consist = Consist(makeup, train, self.links)
        mission, setup, self._state = build_run(train, consist.links, self.links, limits)
        self._use(Tour(consist, setup, mission, seen=seen), is_new_train=True)
        loop.place(self._setup, self._state, self._work)

    def _change_train(self, makeup: Makeup) -> None:
        """Each body that stays keeps its pose, and settles on its springs with its new load."""
        self._log_now()
        self._take_trace()
        self._take_log()
        seen, old, before, stored = self._look(), self._state, self.consist, self._stored_energy()
        consist = Consist(makeup, with_makeup(self.scenario, makeup), self.links)
        kept = min(len(before.bodies), len(consist.bodies))
        yaws = column(old.physics.bodies, "yaw")[:kept]
        turns = [*before.turns, *[0.0] * kept][:kept]
        for body in consist.bodies[kept:]:  # a joint's angle is the plain difference of yaws
            turns.append(math.tau * round((yaws[-1] - seen.units[body].yaw) / math.tau))
            yaws.append(seen.units[body].yaw + turns[-1])
        consist = replace(consist, turns=tuple(turns))

        constant, changing = train_tables(consist.scenario, consist.links, self._setup.world)
        physics = replace(changing["physics"], drives=old.physics.drives, train=old.physics.train)
        self._state = state = replace(old, **changing | {"physics": physics})
        for index, (body, yaw) in enumerate(zip(physics.bodies, yaws, strict=True)):
            body.x, body.y, body.yaw = old.physics.bodies[0].x, old.physics.bodies[0].y, yaw
            body.stretch = old.physics.bodies[index].stretch if index < kept else 0.0
        for new, wheel in zip(physics.wheels, old.physics.wheels, strict=False):
            for name in KEPT_OF_WHEELS:
                setattr(new, name, getattr(wheel, name))
        for new_watch, watch in zip(state.watches, old.watches, strict=False):
            new_watch.showing_until = watch.showing_until
        physics.proximity.exact_within = old.physics.proximity.exact_within
        guidance, earlier = state.guidance.row, old.guidance.row
        guidance.is_reversing = guidance.needs_plan = earlier.is_reversing
        guidance.direction, guidance.distance_to_stop = earlier.direction, earlier.distance_to_stop

        setup = replace(self._setup, **constant)
        self._use(replace(self._tour, consist=consist, setup=setup, seen=seen, coming=None))
        for unit, mass in self._tour.payloads:
            self._put_payload(unit, mass)
        loop.place(setup, state, self._work)
        for index in range(kept, len(yaws)):
            unit_state = seen.units[consist.bodies[index]]
            pose, angle = (unit_state.x, unit_state.y, yaws[index]), yaws[index - 1] - yaws[index]
            parts = range(setup.model.bodies[index].first_part, setup.model.bodies[index].end_part)
            masses = {part: physics.parts[part].mass for part in parts}
            show_new_body(setup.channels, state.samples, index, pose, angle, masses)
        self._note_train(np.add(self._tour.stored_energy, self._stored_energy()) - stored)
        self._begin_stage()

    def _note_train(self, stored: Array | tuple[float, float]) -> None:
        consist, setup = self.consist, self._setup
        if consist.parked:
            poses = np.array([(unit.x, unit.y, unit.yaw) for unit in self.units()])
            boxes = parked_boxes(self.links, consist.parked, poses)
            setup = replace(setup, parked=Parked(obstacle_tree(boxes)))
            load(check_parked)
        elif len(setup.parked.boxes):
            setup = replace(setup, parked=Parked(obstacle_tree(np.zeros((0, 5)))))
        margins, energy = tuple(m for _, m in self.margins()), (float(stored[0]), float(stored[1]))
        self._use(replace(self._tour, setup=setup, rest_margins=margins, stored_energy=energy))

    def _begin_stage(self) -> None:
        tour, log = self._tour, self._state.log
        log.stage, log.time_due = len(tour.stages), 0.0
        stage = StageStart(tour.consist.makeup, tour.consist.bodies, tour.leg)
        self._tour = replace(tour, stages=(*tour.stages, stage))

    def _stored_energy(self) -> tuple[float, float]:
        if not self._setup.model.constants.tracks_energy:
            return 0.0, 0.0
        return stored_energy(self._setup.model, self._setup.world, self._state.physics)

    def _put_payload(self, unit: str, mass: float) -> int | None:
        """Gives its body, unless it is parked."""
        names = [link.name for link in self.consist.links]
        if unit not in names:
            return None
        model, body = self._setup.model, names.index(unit)
        self._state.physics.parts[model.bodies[body].end_part - 1].mass = mass
        update_mass_properties(model, self._state.physics, body)
        return body

    def _look(self) -> LastSeen:
        """The whole fleet as if it were all parked now. No rows may be waiting."""
        links, work, state = self.links, self._work, self._state.copy()
        if not self._tour.seen:
            wheels, parts = sum(2 * len(x.axles) for x in links), sum(len(x.parts) for x in links)
            rows = np.zeros(len(self._columns.names)), np.zeros(log_width(len(links)))
            units = [UnitState(*[0.0] * 6)] * len(links)
            blank = LastSeen(units, [0.0] * wheels, [0.0] * wheels, [0.0] * parts, *rows)
            self._tour = replace(self._tour, seen=blank)
        record(self._setup, state, work.trace)
        log_instant(self._setup.model, self._setup.world, state, work.log)
        trace = self._columns.trace(work.trace.take(), self._tour.seen)[0]
        trace[[name.rpartition(".")[2] in ZERO_WHEN_PARKED for name in self._columns.names]] = 0.0
        log = Log(self._columns.log(work.log.take(), self._tour.seen))
        for name in ("speed", "joint_force", "joint_angle"):
            log[name][:] = 0.0
        log["clearance"][:] = math.inf
        log["skid_margin"][0], log["capsize_margin"][0] = np.transpose(self.margins())
        still = dict.fromkeys(
            ("speed", "lateral_speed", "yaw_rate", "roll_rate", "pitch_rate"), 0.0
        )
        units = [replace(unit, vertical_speed=0.0, **still) for unit in self.units()]
        wheel_values = self.wheel_loads(), self.wheel_steering_angles()
        return LastSeen(units, *wheel_values, self.part_masses(), trace, log.rows[0])

    def _load_kernels_of_fleet(self) -> None:
        """So that no coupling has to wait for the compiler."""
        if any(stop.drop for stop in self.scenario.stops):
            load(check_parked)
