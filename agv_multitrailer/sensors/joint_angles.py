"""The joints' angles as a `Reading` has them: a hitch's and a drawbar's for each trailer."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..kernels import Numbers, Tables, entry_point, numbers, table
from ..physics.state import PhysicsState
from ..vehicle.links import Link
from .channels import ENCODERS, Channels, Samples

NO_ENCODER = -1


class MeasuredJoint:
    body: int  # behind it
    sample: int  # its angle's place among the held samples, or NO_ENCODER
    place: int  # in `angles`


@dataclass(frozen=True)
class JointAngles(Tables):
    """What `measure_joints` found last. A snapshot needs none of it."""

    joints: Sequence[MeasuredJoint]
    angles: Numbers  # of all hitches, and then of all drawbars; a rigid drawbar's stays 0

    def of_hitches_and_drawbars(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        angles, trailers = self._layout.unpack(self.angles), len(self.angles) // 2  # type: ignore[arg-type]
        return angles[:trailers], angles[trailers:]

    @cached_property
    def _layout(self) -> struct.Struct:
        return struct.Struct(f"{len(self.angles)}d")


def build_joint_angles(links: list[Link], channels: Channels) -> JointAngles:
    first = next((one.first for one in channels.channels if one.kind == ENCODERS), None)
    trailers = sum(not link.is_drawbar for link in links[2:])
    joints, trailer = [], -1
    for body, ahead in enumerate(links[1:-1], 2):
        trailer += not ahead.is_drawbar
        sample = NO_ENCODER if first is None else first + 2 + 2 * body
        place = trailers + trailer if ahead.is_drawbar else trailer
        joints.append({"body": body, "sample": sample, "place": place})
    return JointAngles(table(MeasuredJoint, joints), numbers(2 * trailers))


@entry_point
def measure_joints(physics: PhysicsState, samples: Samples, found: JointAngles) -> None:
    """The yaw of the body ahead less that of the body behind, or the encoder's sample of it."""
    for index in range(len(found.joints)):
        joint = found.joints[index]
        if joint.sample == NO_ENCODER:
            angle = physics.bodies[joint.body - 1].yaw - physics.bodies[joint.body].yaw
        else:
            angle = samples.held[joint.sample]
        found.angles[joint.place] = angle
