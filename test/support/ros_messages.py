"""Arguments, scenarios and readers of messages that the ROS tests share."""

import math

WHEELS = ["left_wheel", "right_wheel"]

FREE_LINE = {"path": {"type": "line"}, "floor": {"rolling_resistance": 0, "friction": 2}}
FAST = ("lockstep:=true", "real_time_factor:=0", "on_end:=hold")


def yaw_of(rotation):
    return 2 * math.atan2(rotation.z, rotation.w)


def pose_in_map(transforms, frame):
    place, yaw = 0j, 0.0
    while frame != "map":
        stamped = transforms[frame]
        shift, turn = stamped.transform.translation, yaw_of(stamped.transform.rotation)
        place = complex(shift.x, shift.y) + place * complex(math.cos(turn), math.sin(turn))
        yaw, frame = yaw + turn, stamped.header.frame_id
    return place, yaw
