"""Reads the three kinds of command. A faulty one is ignored or clamped, with a warning."""

from __future__ import annotations

import math
from collections.abc import Callable

from geometry_msgs.msg import Twist
from sensor_msgs.msg import JointState

from ...control.command import Command, VelocityCommand
from ...control.velocity import STANDING
from ...inputs.fields import show
from ...scenario.schema.vehicle import SWIVELLING, Tractor
from ...topics.conventions import WHEELS

Warn = Callable[[str, str], None]  # the kind of fault, and the text


def read_efforts(
    message: JointState, radii: tuple[float, float], tractor: Tractor, warn: Warn
) -> Command | None:
    """Efforts over `radii` are forces: pass ones where they are forces already."""
    names, efforts, max_force = list(message.name), message.effort, tractor.drive_unit.max_force
    if len(set(names)) != len(names) or not set(WHEELS) <= set(names):
        given = ", ".join(map(show, names[:6]))
        warn("names", f"ignored: it names [{given}]; name {' and '.join(WHEELS)} once each")
        return None
    used = [name for name in names if name in (*WHEELS, "brake")]
    # ros2_control names all joints, but sends efforts only for those that take one.
    if len(efforts) not in (len(names), len(used)):
        warn("efforts", f"ignored: it has {len(names)} names but {len(efforts)} efforts")
        return None
    values = dict(zip(names if len(efforts) == len(names) else used, efforts, strict=True))
    if not all(math.isfinite(values[name]) for name in used):
        warn("finite", "ignored: an effort is NaN or infinite")
        return None
    steering = None
    if tractor.servo and "steering" in names:
        # As with efforts, the positions are those of all joints or of this one alone.
        if len(message.position) not in (1, len(names)):
            warn(
                "position",
                f"ignored: it has {len(names)} names but {len(message.position)} positions",
            )
            return None
        steering = message.position[names.index("steering") if len(message.position) > 1 else 0]
        if not math.isfinite(steering):
            warn("finite", "ignored: the steering position is NaN or infinite")
            return None
        if abs(steering) > (stop := tractor.drive_unit.max_steering_angle):
            warn("steering", f"{steering:.6g} rad is clamped to max_steering_angle, {stop:g} rad")
        used.append("steering")
    if unknown := [name for name in values if name not in used]:
        warn("unknown", f"this tractor has no use for the entry {show(unknown[0])}")
    left, right = (values[name] / radius for name, radius in zip(WHEELS, radii, strict=True))
    force, brake = max(left, right, key=abs), values.get("brake", 0.0)
    if abs(force) > max_force:
        warn("force", f"{force:.6g} N is clamped to max_force, {max_force:g} N")
    if not 0 <= brake <= 1:
        warn("brake", f"a brake of {brake:.6g} is clamped to the range 0 to 1")
    return Command(left, right, brake, steering)


def read_twist(
    twist: Twist, max_speed: float, tractor: Tractor, warn: Warn
) -> VelocityCommand | None:
    speed, yaw_rate = twist.linear.x, twist.angular.z
    if not (math.isfinite(speed) and math.isfinite(yaw_rate)):
        warn("finite", "ignored: it is NaN or infinite")
        return None
    if abs(speed) < STANDING and yaw_rate and tractor.type in SWIVELLING:
        warn("spot", "this tractor cannot turn on the spot, so at zero speed it stops")
    if abs(speed) <= max_speed:
        return VelocityCommand(speed, yaw_rate)
    warn("speed", f"{speed:.6g} m/s is clamped to max_speed, {max_speed:g} m/s")
    scale = max_speed / abs(speed)  # of both, which keeps the curve
    return VelocityCommand(scale * speed, scale * yaw_rate)
