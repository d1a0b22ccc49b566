"""The train as URDF: links named as in TF, and moving joints as in `joint_states`."""

from __future__ import annotations

import math
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from ..report import colours
from ..scenario.schema.vehicle import Triple
from ..simulation.tour.stage import Consist
from ..vehicle.layout import encoder_axle
from ..vehicle.links import BAR_WIDTH, Link
from .conventions import WHEELS
from .frames import Frames
from .mounts import mounts


def describe(consist: Consist, frames: Frames) -> str:
    robot, links, scenario = (
        Element("robot", name="agv_multitrailer"),
        consist.links,
        consist.scenario,
    )
    tints = colours.of_units(len(consist.fleet))
    carrier, turning = encoder_axle(links)
    for link, colour in zip(links, (tints[body] for body in consist.bodies), strict=True):
        element = SubElement(robot, "link", name=frames.of(link.name))
        size, middle = link.box()
        _visual(element, link.name, colour, middle, "box", size=_text(size))
        if bar := bar_of(link):
            _visual(element, "wheel", colours.WHEEL, bar[1], "box", size=_text(bar[0]))
        for _, axle, y in link.wheels():
            if axle is not turning:
                _wheel(element, axle.wheel_radius, (axle.x, y, axle.wheel_radius))

    for name, side in zip(WHEELS, (1, -1), strict=True):
        hub = turning.x, side * turning.track / 2, turning.wheel_radius
        _wheel(SubElement(robot, "link", name=frames.of(name)), turning.wheel_radius, (0, 0, 0))
        _joint(robot, name, frames.of(carrier.name), frames.of(name), hub, axis=(0, 1, 0))
    for name, unit, position, yaw in mounts(scenario):
        SubElement(robot, "link", name=frames.of(name))
        _joint(robot, f"{name}_mount", frames.of(unit), frames.of(name), position, yaw=yaw)
    _steering(robot, links[1], frames)
    for ahead, link in pairwise(links[1:]):
        eye, pin = frames.eye_of(link.name), (-ahead.hitch_offset, 0, 0)
        SubElement(robot, "link", name=eye)
        # A hitch angle is the yaw ahead less the yaw behind, so its axis points down.
        _joint(robot, link.joint_name, frames.of(ahead.name), eye, pin, axis=(0, 0, -1))
        _joint(robot, f"{link.name}_mount", eye, frames.of(link.name), (-link.length, 0, 0))
    return tostring(robot, encoding="unicode")


def bar_of(link: Link) -> tuple[Triple, Triple] | None:
    """Size and middle of the drawbar and the rear hitch, as one bar from joint to joint."""
    reach = link.length + link.hitch_offset
    middle = link.length - reach / 2, 0.0, link.joint_height
    return ((abs(reach), BAR_WIDTH, 0.04), middle) if reach else None


def _steering(robot: Element, tractor: Link, frames: Frames) -> None:
    parent, child = frames.of(tractor.name), frames.of("drive_unit")
    joint = _joint(robot, tractor.joint_name, parent, child, (tractor.length, 0, 0), axis=(0, 0, 1))
    joint.set("type", "revolute")
    stop = (
        0.0 if tractor.is_welded else tractor.joint_stop
    )  # fixed drive wheels still have the joint
    SubElement(joint, "limit", lower=str(-stop), upper=str(stop), effort="0", velocity="100")


def _joint(
    robot: Element,
    name: str,
    parent: str,
    child: str,
    at: Triple,
    axis: Triple | None = None,
    yaw: float = 0.0,
) -> Element:
    joint = SubElement(robot, "joint", name=name, type="continuous" if axis else "fixed")
    SubElement(joint, "parent", link=parent)
    SubElement(joint, "child", link=child)
    SubElement(joint, "origin", xyz=_text(at), rpy=_text((0, 0, yaw)))
    if axis:
        SubElement(joint, "axis", xyz=_text(axis))
    return joint


def _wheel(link: Element, radius: float, at: Triple) -> None:
    size = {"radius": str(radius), "length": str(0.6 * radius)}
    _visual(link, "wheel", colours.WHEEL, at, "cylinder", **size).set("rpy", f"{math.pi / 2} 0 0")


def _visual(
    link: Element, material: str, colour: Triple, at: Triple, shape: str, **size: str
) -> Element:
    """Returns its origin."""
    visual = SubElement(link, "visual")
    SubElement(SubElement(visual, "geometry"), shape, size)
    SubElement(SubElement(visual, "material", name=material), "color", rgba=f"{_text(colour)} 1")
    return SubElement(visual, "origin", xyz=_text(at))


def _text(values: Triple) -> str:
    return " ".join(f"{value:.12g}" for value in values)
