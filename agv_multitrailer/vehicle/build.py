"""Builds the model's tables from a layout."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from ..kernels import row, table
from ..scenario.schema.data_sheet import DataSheet
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import highest, initial
from ..scenario.train import sustained_force
from ..world.build import gravity
from .links import MOST_LEAN, Link
from .model import Body, BodyShape, Constants, Model, Part, Wheel
from .supports import (
    safest_point,
    set_rest_sinks,
    share_on_springs,
    spring_moments,
    spring_totals,
    support_edges,
)

Fields = dict[str, Any]


class StartValues(NamedTuple):
    """Rows for the state's tables of the same names."""

    wheels: list[Fields]
    parts: list[Fields]
    edges: list[Fields]


def build_model(scenario: Scenario, links: list[Link]) -> tuple[Model, StartValues]:
    bodies: list[Fields] = []
    wheels: list[Fields] = []
    edges: list[Fields] = []
    parts: list[Fields] = []
    for index, (link, ahead) in enumerate(zip(links, [links[-1], *links], strict=False)):
        body = {**vars(link), "exists": True, "hitch": link.length + link.hitch_offset}
        body |= _couplings(links, index)
        body |= {"first_wheel": len(wheels), "first_edge": len(edges), "first_part": len(parts)}
        body["first_support"] = bodies[-1]["first_wheel"] if ahead.is_part_of_next else len(wheels)
        body["supports_swivel"] = ahead.is_drawbar and bool(ahead.axles)
        body["trail"] = link.trail
        wheels += _wheels(link, index, scenario.start.caster_angle)
        parts += _parts(link, index)
        if link.is_part_of_next:
            body["first_support"] = len(wheels)
        else:
            supports = wheels[body["first_support"] :]
            share_on_springs(link, supports)
            polygon = support_edges(link, supports)
            sides = polygon[:-1] if link.is_held_down else polygon
            edges += [side | {"exists": True, "body": index} for side in sides]
            body["per_support"] = 1 / len(supports)
            body |= safest_point(polygon) | spring_totals(link, supports)
        bodies.append(
            body | {"end_wheel": len(wheels), "end_edge": len(edges), "end_part": len(parts)}
        )
    set_rest_sinks(links, bodies, wheels)
    for link, body in zip(links, bodies, strict=True):
        body |= spring_moments(link, wheels[body["first_wheel"] : body["end_wheel"]])
    shapes, extent = _shapes(links, MOST_LEAN if scenario.model == "multibody" else 0.0)
    model = Model(
        bodies=table(Body, bodies),
        wheels=table(Wheel, wheels),
        parts=table(Part, parts),
        shapes=table(BodyShape, shapes),
        constants=row(
            Constants, vars(scenario.tyre) | _options(scenario, wheels) | _ties(links) | extent
        ),
    )
    for wheel in wheels:  # in the state, x and y are where it touches the floor
        wheel["x"] -= wheel["trail"] * wheel["steer_cos"]
        wheel["y"] -= wheel["trail"] * wheel["steer_sin"]
    return model, StartValues(wheels, parts, edges)


def _couplings(links: list[Link], index: int) -> Fields:
    """How a body's heave and lean are tied to its neighbours'."""
    link, behind = links[index], links[index + 1 : index + 2]
    stands_on_ahead = index > 0 and links[index - 1].is_part_of_next
    carries_next = any(one.rests_on_joint for one in behind)
    is_tied = index < 2 or stands_on_ahead or carries_next or link.is_part_of_next
    is_tied |= link.rests_on_joint or bool(link.hitch_stiffness)
    is_tied |= any(one.joint_height != link.joint_height for one in behind)
    return {
        "stands_on_ahead": stands_on_ahead,
        "carries_next": carries_next,
        "is_towed": index > 1,
        "leans_alone": not is_tied,
    }


def _ties(links: list[Link]) -> Fields:
    """What `_couplings` come to for the whole train."""
    following = [
        index + 1
        for index, link in enumerate(links)
        if link.leans_on_next or link.is_part_of_next or link.rests_on_joint
    ]
    return {
        "has_split_bodies": any(link.is_part_of_next for link in links),
        "end_following": max(following, default=0),
    }


def _shapes(links: list[Link], lean: float) -> tuple[list[Fields], Fields]:
    """Their rows, and their part of the constants."""
    shapes, joint_x, reach = [], 0.0, 0.0
    for index, link in enumerate(links):
        owner = index + link.is_drawbar
        for x, y, length, width, kind, height in link.footprint(lean):
            x -= link.length
            shape = {"body": index, "owner": owner, "unit": -1 if kind == "bar" else max(owner, 1)}
            sizes = {"half_length": length / 2, "half_width": width / 2, "height": height}
            shapes.append({**shape, **sizes, "x": x, "y": y, "straight_x": joint_x + x})
            reach = max(reach, math.hypot(abs(x) + length / 2, abs(y) + width / 2))
        joint_x -= link.length + link.hitch_offset
    tallest = max(shape["height"] for shape in shapes)
    return shapes, {"reach": reach, "height": tallest, "span": 2 * reach - joint_x}


def _options(scenario: Scenario, wheels: list[Fields]) -> Fields:
    """The constants of the drive, and which parts of the solver are needed."""
    tractor, battery = scenario.tractor, scenario.battery
    motor, sheet = tractor.drive_unit.motor, tractor.data_sheet or DataSheet()
    has_losses = (sheet.drive_efficiency, sheet.regenerative_braking) != (None, None)
    driven = [i for i, wheel in enumerate(wheels) if wheel["drive_share"]]
    options = {
        "first_driven": driven[0],
        "end_driven": driven[-1] + 1,
        "has_tracks": tractor.type == "tracked",
        "max_force": tractor.drive_unit.max_force,
        **gravity(scenario),
        "leans": scenario.model == "multibody",
        "has_terrain": bool(scenario.floor.relief),
        "has_caster_trail": any(wheel["trail"] for wheel in wheels),
        "is_plain": not (motor or scenario.floor.relief or any(w["is_special"] for w in wheels)),
        "has_axle_friction": any(wheel["has_axle_friction"] for wheel in wheels),
        "has_loose_parts": any(
            p.deck_friction is not None for u in (tractor, *scenario.trailers) for p in u.packages
        ),
        "has_elastic_hitches": any(trailer.hitch_stiffness for trailer in scenario.trailers),
        "tracks_energy": scenario.model == "multibody"
        and any((motor, battery, has_losses, scenario.record == "full")),
        "has_drive_losses": has_losses,
        "drive_efficiency": sheet.drive_efficiency or 1.0,
        "recovers_energy": sheet.regenerative_braking is not False,
        "motor_gain": motor.torque_constant * motor.gear if motor else 0.0,
    }
    if sheet.rated_drawbar_pull and scenario.model != "kinematic":
        rated, peak = sustained_force(scenario), 2 * tractor.drive_unit.max_force
        budget = max(peak**2 - rated**2, 0.0) * sheet.peak_pull_time
        options |= {"rated_force": rated, "heat_budget": budget}
    for prefix, keys in (("motor", motor), ("battery", battery), ("servo", tractor.servo)):
        options |= {
            f"{prefix}_{name}": value for name, value in (vars(keys) if keys else {}).items()
        }
    return options | {"battery_capacity": 3600 * battery.capacity if battery else 0.0}


def _parts(link: Link, index: int) -> list[Fields]:
    rows = []
    for part in link.parts:
        (x, y, z), (length, width, height) = part.position, part.size
        fields = {"body": index, "mass": initial(part.mass), "x": x - link.length, "y": y, "z": z}
        fields["inertia_per_mass"] = (length**2 + width**2) / 12
        fields["roll_inertia_per_mass"] = (width**2 + height**2) / 12
        fields["pitch_inertia_per_mass"] = (length**2 + height**2) / 12
        if part.deck_friction is not None:
            fields |= {"is_loose": True, "deck_friction": part.deck_friction}
            fields |= {"steadiness_x": length / height, "steadiness_y": width / height}
        rows.append(fields)
    for name in ("inertia", "roll_inertia", "pitch_inertia"):
        rows[0][f"{name}_per_mass"] = getattr(link, name) / link.mass
    return rows


def _wheels(link: Link, index: int, caster_angle: float) -> list[Fields]:
    rows = []
    for name, axle, y in link.wheels():
        fields = {**vars(axle), "body": index, "x": axle.x - link.length, "y": y}
        swivel = caster_angle if axle.trail else 0.0
        fields |= {"steer_cos": math.cos(swivel), "steer_sin": math.sin(swivel)}
        fields["spring"] = axle.stiffness * link.wheel_stiffness
        fields["damper"] = axle.stiffness * link.wheel_damping
        fields["patch_length"], fields["patch_area"] = axle.belt or (
            axle.wheel_radius,
            0.6 * axle.wheel_radius**2,
        )
        fields |= {"exists": True, "path_ratio": 1.0}
        fields["is_special"] = any((axle.steer_arm, axle.steering_play, axle.trail))
        # A body that is part of the next has that one's joint at its own frame.
        fields |= {"support_x": axle.x if link.is_part_of_next else fields["x"], "support_y": y}
        own = link.condition(name)
        fields["has_axle_friction"] = highest(own.dry_friction) + highest(own.viscous_friction) > 0
        condition = vars(own).items()
        rows.append(
            fields | {key: initial(axle.wheel_radius if v is None else v) for key, v in condition}
        )
    return rows
