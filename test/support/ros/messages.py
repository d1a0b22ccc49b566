"""Arguments, scenarios and readers of messages that the ROS tests share."""

import numpy as np
from transforms3d.euler import mat2euler
from transforms3d.quaternions import quat2mat

WHEELS = ["left_wheel", "right_wheel"]

FREE_LINE = {"path": {"type": "line"}, "floor": {"rolling_resistance": 0, "friction": 2}}
STIFF = {"wheel_stiffness": 1e10}  # the description has no joints for lean
FAST = ("lockstep:=true", "real_time_factor:=0", "on_end:=hold")
LONG_STEPS = "overrides:=[step=0.04]"  # in lockstep, each step costs a round of messages


def matrix_of(rotation):
    return quat2mat([rotation.w, rotation.x, rotation.y, rotation.z])


def yaw_of(rotation):
    return mat2euler(matrix_of(rotation))[2]


def pose_in_map(transforms, frame):
    """Its place as x + iy, and its yaw."""
    place, turn = np.zeros(3), np.eye(3)
    while frame != "map":
        stamped = transforms[frame]
        shift, own = stamped.transform.translation, matrix_of(stamped.transform.rotation)
        place = own @ place + (shift.x, shift.y, shift.z)
        turn, frame = own @ turn, stamped.header.frame_id
    return complex(*place[:2]), mat2euler(turn)[2]
