"""Builds the model's and the state's tables from a layout."""

from __future__ import annotations

import math
from typing import Any

from ..kernels import table, table_of
from ..scenario import train
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import initial
from ..scenario.turning import start_yaws
from ..vehicle.links import Link
from ..vehicle.model import Body, Constants, GridPoint, Model, OutlinePoint, Strip, Wave, Wheel
from ..vehicle.supports import safest_point, share_on_springs, support_edges
from ..world import build_floor
from .scratch import BodyWork, WheelWork
from .state import BodyState, Drive, Edge, Part, State, Surface, Train, WheelState

Fields = dict[str, Any]


def build_physics(scenario: Scenario, links: list[Link]) -> tuple[Model, State]:
    """The state is a train at rest, yet to be placed and weighed."""
    bodies: list[Fields] = []
    wheels: list[Fields] = []
    edges: list[Fields] = []
    parts: list[Fields] = []
    for index, (link, ahead) in enumerate(zip(links, [links[-1], *links], strict=False)):
        body = {**vars(link), "hitch": link.length + link.hitch_offset}
        body |= {"first_wheel": len(wheels), "first_edge": len(edges), "first_part": len(parts)}
        body["first_support"] = bodies[-1]["first_wheel"] if ahead.is_part_of_next else len(wheels)
        body["supports_swivel"] = ahead.is_drawbar and bool(ahead.axles)
        body["trail"] = link.trail
        wheels += _wheels(link, index)
        parts += _parts(link, index)
        if link.is_part_of_next:
            body["first_support"] = len(wheels)
        else:
            supports = wheels[body["first_support"] :]
            share_on_springs(link, supports)
            polygon = support_edges(link, supports)
            edges += polygon[:-1] if link.is_held_down else polygon
            body |= safest_point(polygon)
        bodies.append(
            body | {"end_wheel": len(wheels), "end_edge": len(edges), "end_part": len(parts)}
        )
    grid, constants = build_floor.grid(scenario.floor)
    gravity = dict(
        zip(("gravity_x", "gravity_y", "gravity_z"), train.gravity_on_floor(scenario), strict=True)
    )
    strips, outlines = build_floor.relief(scenario.floor)
    model = Model(
        table(Body, bodies),
        table(Wheel, wheels),
        table(Wave, build_floor.waves(scenario.floor, scenario.seed)),
        table(GridPoint, grid),
        table(Strip, strips),
        table_of(OutlinePoint, outlines),
        table(Constants, [constants | gravity | vars(scenario.tyre) | _options(scenario, wheels)]),
    )
    battery, yaws = scenario.battery, start_yaws(scenario)
    return model, State(
        table(
            BodyState,
            [
                {**vars(scenario.start), **gravity, "yaw": yaw, "anchor_yaw": math.inf}
                for yaw in yaws
            ],
        ),
        table(WheelState, [wheel | vars(scenario.tyre) for wheel in wheels]),
        table(Drive, [{}] * 2),
        table(
            Train, [{"charge": battery.charge if battery else 1.0, "steering": yaws[0] - yaws[1]}]
        ),
        table(Part, parts),
        table(Edge, edges),
        table(Surface, build_floor.surfaces(scenario.floor)),
        table(BodyWork, [{}] * len(links)),
        table(WheelWork, wheels),
    )


def _options(scenario: Scenario, wheels: list[Fields]) -> Fields:
    """The constants of the drive, and which parts of the solver are needed."""
    tractor, battery = scenario.tractor, scenario.battery
    motor = tractor.drive_unit.motor
    driven = [i for i, wheel in enumerate(wheels) if wheel["drive_share"]]
    options = {
        "first_driven": driven[0],
        "end_driven": driven[-1] + 1,
        "has_tracks": tractor.type == "tracked",
        "max_force": tractor.drive_unit.max_force,
        "is_plain": not (
            motor or scenario.floor.relief or any(wheel["steer_arm"] for wheel in wheels)
        ),
        "may_keep_loads": not (
            scenario.floor.zones
            or scenario.floor.friction_field
            or any(w["viscous_friction"] for w in wheels)
        ),
        "has_loose_parts": any(
            p.deck_friction is not None for u in (tractor, *scenario.trailers) for p in u.packages
        ),
        "has_soil": any(zone.friction_angle is not None for zone in scenario.floor.zones),
        "has_springs": any(trailer.hitch_stiffness for trailer in scenario.trailers),
        "keeps_books": scenario.model == "multibody"
        and any((motor, battery, scenario.record == "full")),
        "motor_gain": motor.torque_constant * motor.gear if motor else 0.0,
    }
    for prefix, keys in (("motor", motor), ("battery", battery), ("servo", tractor.servo)):
        options |= {
            f"{prefix}_{name}": value for name, value in (vars(keys) if keys else {}).items()
        }
    return options | {"battery_capacity": 3600 * battery.capacity if battery else 0.0}


def _parts(link: Link, index: int) -> list[Fields]:
    rows = []
    for part in link.parts:
        (x, y, z), (length, width, height) = part.position, part.size
        row = {"body": index, "mass": initial(part.mass), "x": x - link.length, "y": y, "z": z}
        row["inertia_per_mass"] = (length**2 + width**2) / 12
        if part.deck_friction is not None:
            row |= {"is_loose": True, "deck_friction": part.deck_friction}
            row |= {"steadiness_x": length / height, "steadiness_y": width / height}
        rows.append(row)
    rows[0]["inertia_per_mass"] = link.inertia / link.mass
    return rows


def _wheels(link: Link, index: int) -> list[Fields]:
    rows = []
    for name, axle, y in link.wheels():
        row = {**vars(axle), "body": index, "x": axle.x - link.length, "y": y, "steer_cos": 1.0}
        row["patch_length"], row["patch_area"] = axle.belt or (
            axle.wheel_radius,
            0.6 * axle.wheel_radius**2,
        )
        row |= {"is_special": axle.steer_arm != 0, "path_ratio": 1.0}
        # A body that is part of the next has that one's joint at its own frame.
        row |= {"support_x": axle.x if link.is_part_of_next else row["x"], "support_y": y}
        condition = vars(link.condition(name)).items()
        rows.append(
            row | {key: initial(axle.wheel_radius if v is None else v) for key, v in condition}
        )
    return rows
