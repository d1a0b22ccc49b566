"""Builds a run's tables from a scenario, and says which kernels they need."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from ..control.build import build_controller, build_controller_state
from ..control.command import CommandRow
from ..control.fuzzy import infer
from ..control.line_follower import steer_wheels
from ..control.reverse import back_up
from ..control.tables import FUZZY
from ..kernels import column, numbers, row, table
from ..physics.alarms import check_track_skid
from ..physics.build import build_physics_state
from ..physics.collision import check_parked, measure_clearances
from ..physics.drivetrain.energy import account_energy, wear_wheels
from ..physics.drivetrain.motor import run_motor
from ..physics.drivetrain.rating import derate, heat_drive
from ..physics.events import EVENT_KINDS
from ..physics.ground.friction import sample_varied_floor
from ..physics.ground.soil import soil_slip
from ..physics.ground.terrain import lie_on_terrain, sample_terrain, watch_for_bumps
from ..physics.iterative import advance_iterative, check_limits
from ..physics.multibody.caster import swivel_casters
from ..physics.multibody.hitch import prepare_hitches
from ..physics.multibody.joint import hitches_agree
from ..physics.multibody.settling import settle
from ..physics.multibody.step import advance
from ..physics.multibody.tyre import steer_wheel
from ..physics.payload import sheds_load
from ..physics.scratch import build_scratch
from ..physics.statics import find_static_loads
from ..physics.supports import swivel_supports
from ..scenario import train
from ..scenario.schema.root import MODEL, Scenario
from ..scenario.timing import whole_steps
from ..sensors.channels import build_channels
from ..sensors.odometer import build_odometer
from ..sensors.reading import ReadingRow
from ..sensors.sampling import sample_sensors
from ..sensors.tail import (
    Guard,
    Guidance,
    GuidanceRow,
    PlanSettings,
    ReversePlan,
    locate_tail,
    read_tail,
)
from ..vehicle.build import build_model
from ..vehicle.links import Link
from ..world.build import build_world
from ..world.obstacles import Box
from ..world.world import Parked, World
from . import loop
from .columns import record_details
from .disturbances import build_disturbances
from .driving.line_motion import advance_kinematic, stand_on_line
from .driving.mission import Mission, plan_mission
from .log import SPACING, log_width
from .rows import Array, build_buffer
from .tables import (
    ITERATIVE,
    KINEMATIC,
    MULTIBODY,
    NOISE_BLOCK,
    Extremes,
    LogState,
    Progress,
    RunSettings,
    RunState,
    Setup,
    Stretch,
    Watch,
    Workspace,
)


def build_run(
    scenario: Scenario, links: list[Link], fleet: list[Link], speed_limits: Array | None
) -> tuple[Mission, Setup, RunState]:
    """`links` are the train's, and `fleet` has the parked ones too. `loop.place` comes next."""
    world = build_world(scenario)  # first, so that a bad map is refused before any compiling
    mission, guide = plan_mission(scenario, speed_limits)
    odometer, odometry = build_odometer(scenario)
    channels, samples = build_channels(scenario, fleet)
    constant, changing = train_tables(scenario, links, world)
    setup = Setup(
        settings=_settings(scenario),
        world=world,
        sensor=mission.sensor,
        odometer=odometer,
        channels=channels,
        speed=mission.speed,
        stretch=row(Stretch, {"sign": 1.0}),
        parked=Parked(table(Box, [])),
        **constant,
    )
    progress = {"last_step": train.step_count(scenario), "last_speed": scenario.start.speed}
    state = RunState(
        guide=guide,
        odometer=odometry,
        samples=samples,
        reading=row(ReadingRow),
        controller=build_controller_state(scenario),
        command=row(CommandRow),
        commands_under_way=_first_commands(scenario),
        progress=row(Progress, progress | {"stops_at_end": scenario.stop_at_end}),
        log=row(LogState, {"spacing": SPACING}),
        **changing,
    )
    return mission, setup, state


def train_tables(
    scenario: Scenario, links: list[Link], world: World
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The members of `Setup` and of `RunState` that another load or trailer makes anew."""
    model, start = build_model(scenario, links)
    constant = {
        "model": model,
        "controller": build_controller(scenario),
        "disturbances": build_disturbances(scenario, links),
        "plan": ReversePlan(row(PlanSettings), numbers(0), table(Guard, [])),
    }
    guidance, size = row(GuidanceRow, {"distance_to_stop": math.inf}), len(links) + 1
    changing = {
        "physics": build_physics_state(scenario, model, world, start),
        "guidance": Guidance(guidance, numbers(size), numbers(size)),
        "watches": table(Watch, [{"showing_until": -1.0}] * (len(links) * len(EVENT_KINDS))),
        "extremes": table(Extremes, [{"skid_margin": 1.0, "capsize_margin": 1.0}] * len(links)),
    }
    return constant, changing


def _first_commands(scenario: Scenario) -> Sequence[CommandRow]:
    """Until one arrives, a standing train is braked and a moving one rolls."""
    delay = whole_steps(scenario.command_delay, scenario.step)
    waiting = {"brake": float(scenario.start.speed == 0), "steering": math.nan}
    return table(CommandRow, [waiting] * (delay + 1 if delay else 0))


def _settings(scenario: Scenario) -> RunSettings:
    stopping = [bit for bit, kind in enumerate(EVENT_KINDS) if kind in scenario.stop_on]
    is_uneven = any(scenario.floor.slope) or bool(scenario.floor.relief)
    settings = {
        "dt": scenario.step,
        "physics": MODEL.choices.index(scenario.model),
        "record_every": scenario.record_every,
        "records_all": scenario.record == "full",
        "records_heights": is_uneven,
        "records_lean": scenario.model == "multibody" and not is_uneven,
        "records_power": any((scenario.battery, scenario.tractor.drive_unit.motor)),
        "start_speed": scenario.start.speed,
        "start_yaw_rate": scenario.start.speed / (scenario.start.turn_radius or math.inf),
        "stopping_alarms": sum(1 << bit for bit in stopping),
    }
    return row(RunSettings, settings)


def build_workspace(setup: Setup, trace_width: int) -> Workspace:
    return Workspace(
        scratch=build_scratch(setup.model),
        noise=numbers(3 * NOISE_BLOCK),
        trace=build_buffer(trace_width),
        log=build_buffer(log_width(len(setup.model.bodies))),
    )


def kernels_for(setup: Setup) -> list[Callable[..., Any]]:
    """The loop, and the features that it may call in this run."""
    constants, world, physics = setup.model.constants, setup.world, setup.settings.physics
    control = setup.controller.settings
    features: list[tuple[Any, list[Callable[..., Any]]]] = [
        (True, [loop.place, loop.sense, loop.drive]),
        (physics == MULTIBODY, [advance, settle]),
        (physics != MULTIBODY, [find_static_loads]),
        (physics == ITERATIVE, [advance_iterative, check_limits]),
        (physics == KINEMATIC, [advance_kinematic, stand_on_line]),
        (any(column(setup.model.bodies, "supports_swivel")), [swivel_supports]),
        (constants.has_elastic_hitches, [prepare_hitches, hitches_agree]),
        (constants.has_caster_trail, [swivel_casters]),
        (any(column(setup.model.wheels, "steer_arm")), [steer_wheel]),
        (constants.has_tracks, [check_track_skid]),
        (constants.has_loose_parts, [sheds_load]),
        (control.steered_wheelbase, [steer_wheels]),
        (not world.floor.is_uniform, [sample_varied_floor]),
        (constants.motor_gain, [run_motor]),
        (constants.rated_force, [derate, heat_drive]),
        (constants.tracks_energy, [account_energy]),
        (constants.wear_rate, [wear_wheels]),
        (world.floor.has_soil, [soil_slip]),
        (constants.has_terrain, [lie_on_terrain, sample_terrain, watch_for_bumps]),
        (len(world.obstacles), [measure_clearances]),
        (control.type == FUZZY or control.has_fuzzy_steering, [infer]),
        (len(setup.channels.channels), [sample_sensors]),
        (len(setup.controller.reverse.gains), [back_up, locate_tail, read_tail]),
        (len(setup.parked.boxes), [check_parked]),
        (setup.settings.records_all, [record_details]),
    ]
    return [entry for is_used, entries in features if is_used for entry in entries]
