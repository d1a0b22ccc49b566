"""Random trains that back 30 m round a bend into a dock, with noisy and late sensors."""

import math

import numpy as np

TRACTORS = ("hybrid", "steered", "differential", "tracked")
RIGID_KINDS = ("fixed_axle", "centre_axle", "two_wheel")
ALL_KINDS = (*RIGID_KINDS, "turntable", "quad_steer")
ASKEW = math.radians(5)
SENSORS = {
    "speed_noise": 0.005,
    "hitch_noise": 0.002,
    "pose": {"noise": 0.002, "yaw_noise": 0.001, "delay": 0.05},
    "encoders": {"delay": 0.05},
}


def random_trailer(random, kinds):
    kind, length = str(random.choice(kinds)), random.uniform(1.3, 2.2)
    trailer = {"steering": kind, "mass": random.uniform(60, 160), "length": length, "track": 0.8}
    trailer |= {"hitch_offset": random.uniform(0.25, 0.5)}
    if kind == "centre_axle":
        trailer |= {"wheelbase": length / 4, "hitch_offset": length / 4 + 0.3, "cm": [0, 0, 0.4]}
    elif kind in ("turntable", "quad_steer"):
        trailer |= {"length": length + 0.6, "drawbar_length": random.uniform(0.8, 1.1)}
    return trailer


def docking(seed, count, kinds=RIGID_KINDS):
    """The scenario, the dock's place, and the heading there. One hitch begins 5° askew."""
    random = np.random.default_rng([seed, count])
    tractor = {"type": TRACTORS[seed % 4], "mass": random.uniform(300, 500), "track": 0.9}
    side, radius = int(random.choice([-1, 1])), random.uniform(6, 8)
    angles = [0.0] * count
    if count:
        angles[random.integers(count)] = ASKEW * int(random.choice([-1, 1]))
    points = [[0, 0], [-17, 0], [-17, 16 * side]]
    trailers = []
    for _ in range(count):  # a two_wheel's nose would tip a centre_axle cart over
        tips = trailers and trailers[-1]["steering"] == "centre_axle"
        trailers.append(
            random_trailer(random, [k for k in kinds if not (tips and k == "two_wheel")])
        )
    scenario = {
        "seed": seed,
        "tractor": tractor,
        "trailers": trailers,
        "path": {"type": "legs", "corner_radius": radius},
        "start": {"hitch_angles": angles},
        "sensors": SENSORS,
        "speed": 0.5,
    }
    scenario["path"]["legs"] = [{"reverse": True, "points": points}]
    return scenario, points[-1], -side * math.pi / 2
