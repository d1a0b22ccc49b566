"""Reads what LIF 1 and 2 say about a vehicle type on a node or an edge."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from ....errors import InputError
from ....inputs.fields import Choice, Flag, Number, show
from ..parts import ANGLE_TOLERANCE, Point, heading, optional, read_id, read_list, read_object
from ..rules import Corridor, LoadRestriction, Note, Rules, unknown_keys

ANGLE = Number("rad", -1e3, 1e3)
SIZE = Number("m", 0, 1e300)
ROTATION = Choice("NONE", "CCW", "CW", "BOTH")
ORIENTATION_TYPE = Choice("TANGENTIAL", "GLOBAL")

# The releases and the drafts of LIF spell these keys in several ways.
NODE_ENTRIES = ("vehicleTypeNodeProperties", "mobileRobotTypeNodeProperties")
EDGE_ENTRIES = ("vehicleTypeEdgeProperties", "mobileRobotTypeEdgeProperties")
TYPES = (
    *("vehicleTypeId", "vehicleTypeIds"),
    *("mobileRobotTypeId", "mobileRobotTypeIds", "mobileRobotTypes"),
)
ORIENTATIONS = (
    *("vehicleOrientation", "vehicleOrientations"),
    *("mobileRobotOrientation", "mobileRobotOrientations"),
)
SPEED = ("maxSpeed", "maximumSpeed")
ROTATION_SPEED = ("maxRotationSpeed", "maximumRotationSpeed")
MAX_HEIGHT = ("maxHeight", "maximumHeight", "maximumMobileRobotHeight", "maximumVehicleHeight")
MIN_HEIGHT = ("minHeight", "minimumHeight", "minimumLoadHandlingDeviceHeight")
ROTATIONS = ("rotationAtStartNodeAllowed", "rotationAtEndNodeAllowed")
DEVIATION = ("maximumAllowedDeviation", "allowedDeviationXY")

INNER_KEYS = {
    "loadRestriction": {"unloaded", "loaded", "loadSetNames"},
    "trajectory": {"degree", "knotVector", "controlPoints"},
    "corridor": {
        *("maximumLeftWidth", "maximumRightWidth", "leftWidth", "rightWidth"),
        *("corridorReferencePoint", "corridorRefPoint"),
    },
}
COMMON_KEYS = {*TYPES, *MAX_HEIGHT, *MIN_HEIGHT, *DEVIATION, "loadRestriction", "actions"}
NODE_ENTRY_KEYS = {*COMMON_KEYS, "theta"}
EDGE_ENTRY_KEYS = {
    *(*COMMON_KEYS, *ORIENTATIONS, *SPEED, *ROTATION_SPEED, *ROTATIONS),
    *("orientationType", "trajectory", "corridor"),
    # These mean nothing to a train that stays on its line:
    *("rotationAllowed", "reentryAllowed", "reachOrientationBeforeEntering"),
}


def spelled(group: dict[str, Any], keys: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """Each value under any of the keys, with its place. A list gives its entries."""
    for key in keys:
        if isinstance(value := group.get(key), list):
            yield from ((f"{key}[{index}]", entry) for index, entry in enumerate(value))
        elif value is not None:
            yield key, value


def lowest(entry: dict[str, Any], keys: Sequence[str], kind: Number) -> float:
    given = (kind.read(entry[key], key) for key in keys if entry.get(key) is not None)
    return min(given, default=math.inf)


def entries_by_type(owner: dict[str, Any], keys: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for where, entry in spelled(owner, keys):
        types = [*spelled(read_object(entry, where), TYPES)]
        if not types:
            raise InputError(f"{where} names no vehicle type; give it vehicleTypeId")
        for name in dict.fromkeys(_type_name(value, f"{where}.{key}") for key, value in types):
            yield name, entry


def _type_name(value: Any, where: str) -> str:
    if not isinstance(value, dict):
        return read_id(value, where)
    return ".".join(read_id(value.get(k), f"{where}.{k}") for k in ("manufacturer", "seriesName"))


def read_rules(entry: dict[str, Any], known: set[str], notes: Sequence[Note]) -> Rules:
    notes = [*notes, *unknown_keys(entry, known)]
    for key, inner in INNER_KEYS.items():
        notes += unknown_keys(read_object(optional(entry, key, {}), key), inner)
    if 0 < (height := lowest(entry, MIN_HEIGHT, SIZE)) < math.inf:
        text = f"wants the load handling device at {height:g} m or higher, which is not simulated"
        notes.append(Note("unread_property", text, "Check that this train has it so high."))
    start, end = (ROTATION.read(optional(entry, key, "BOTH"), key) for key in ROTATIONS)
    theta = entry.get("theta")
    return Rules(
        _load_restriction(entry),
        lowest(entry, MAX_HEIGHT, SIZE),
        tuple(_halting_actions(entry)),
        tuple(notes),
        None if theta is None else ANGLE.read(theta, "theta"),
        _deviation(entry),
        _corridor(entry),
        (start, end),
    )


def _load_restriction(entry: dict[str, Any]) -> LoadRestriction:
    where = "loadRestriction"
    given = read_object(optional(entry, where, {}), where)
    unloaded, loaded = (
        Flag().read(optional(given, key, True), f"{where}.{key}") for key in ("unloaded", "loaded")
    )
    sets = (read_id(name, f"{where}.{key}") for key, name in spelled(given, ["loadSetNames"]))
    return LoadRestriction(unloaded, loaded, tuple(sets))


def _halting_actions(entry: dict[str, Any]) -> Iterator[str]:
    for index, action in enumerate(read_list(optional(entry, "actions", []), "actions")):
        action = read_object(action, f"actions[{index}]")
        is_required = str(action.get("requirementType")).upper() == "REQUIRED"
        is_blocking = str(action.get("blockingType")).upper() not in ("NONE", "SINGLE")
        if is_blocking and (is_required or action.get("required") is True):
            yield show(action.get("actionType"))


def _deviation(entry: dict[str, Any]) -> tuple[float, float]:
    sizes = []
    for where, value in spelled(entry, DEVIATION):
        if isinstance(value, dict):
            sizes += [SIZE.read(value.get(axis), f"{where}.{axis}") for axis in "ab"]
        else:
            sizes.append(SIZE.read(value, where))
    return min(sizes, default=math.inf), max(sizes, default=math.inf)


def _corridor(entry: dict[str, Any]) -> Corridor | None:
    if not (given := read_object(optional(entry, "corridor", {}), "corridor")):
        return None
    left, right = (
        lowest(given, (f"maximum{side}Width", f"{side.lower()}Width"), SIZE)
        for side in ("Left", "Right")
    )
    point = given.get("corridorReferencePoint") or given.get("corridorRefPoint")
    return Corridor(left, right, str(point).upper() == "CONTOUR")


def read_directions(
    entry: dict[str, Any], points: Sequence[Point]
) -> tuple[tuple[bool, ...], list[Note]]:
    """Whether the vehicle backs, for each way that it may face; and why a train cannot."""
    angles = [ANGLE.read(value, where) for where, value in spelled(entry, ORIENTATIONS)]
    headings = [heading(a, b) for a, b in pairwise(points) if a != b]
    if not (angles and headings):
        return (False,), []
    kind = str(optional(entry, "orientationType", "TANGENTIAL")).upper()
    if ORIENTATION_TYPE.read(kind, "orientationType") == "TANGENTIAL":
        headings = [0.0]
    possible = tuple(
        backs
        for backs in (False, True)
        if any(
            all(math.cos(angle - h - math.pi * backs) > math.cos(ANGLE_TOLERANCE) for h in headings)
            for angle in angles
        )
    )
    if possible:
        return possible, []
    text = f"asks for a {kind} orientation of {angles[0]:.4g} rad, but a train faces along its line"
    cure = "Give it the TANGENTIAL orientation 0 or pi, in radians, or list other nodes."
    backs = math.cos(angles[0] - headings[0]) < -math.cos(math.pi / 4)
    return (backs,), [Note("orientation", text, cure, fails=True)]
