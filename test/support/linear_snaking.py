"""A train's small sway about a straight line, as M q'' + (C / v + D) q' + K q = 0.

It reads a summary's `scenario`. The first coordinate is the pivot's sideways place, which perfect
guidance prescribes. The others are each body's yaw and, with `roll`, each chassis's lean about its
wheels' contacts. Every place and angle is a row of coefficients on those coordinates.

A wheel's side force is its load at rest, times its slip angle, over `tyre.lateral_slip`. Casters
take none, and nothing resists rolling, so the drawbars carry no steady pull.
"""

from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from support.independent import G, chassis_list

STEERED = ("turntable", "quad_steer")


def lumps(chassis, roll=False):
    """Mass, centre, yaw inertia and roll inertia of the chassis and of each package."""
    yield chassis["mass"], chassis["cm"], chassis["inertia"], chassis["roll_inertia"] if roll else 0
    for package in chassis["packages"]:
        mass, (x, y, z) = package["mass"], np.square(package["size"])
        yield mass, package["position"], mass * (x + y) / 12, mass * (y + z) / 12


def axles(chassis):
    """Each axle's place, its springs over `wheel_stiffness`, and its steering over the drawbar's.

    Casters have None for their steering.
    """
    kind, front = chassis.get("steering"), chassis["wheelbase"]
    if kind == "centre_axle":
        soft = (1 / chassis["axle_load_share"] - 1) / 2
        return [(0, 1, 0), (front, soft, None), (-front, soft, None)]
    return {
        "fixed_axle": [(0, 1, 0), (front, 1, None)],
        "turntable": [(0, 1, 0), (front, 1, 1)],
        "quad_steer": [(0, 1, -1), (front, 1, 1)],
    }.get(kind, [(0, 1, 0)])


def standing_loads(chassis, on_pin):
    """The loads on its axles, and on its eye or pivot, under its weight and that on its pin."""
    weights = [(G * mass, centre[0]) for mass, centre, *_ in lumps(chassis)]
    weights.append((on_pin, -chassis["hitch_offset"]))
    total, moment = sum(w for w, _ in weights), sum(w * x for w, x in weights)
    places, springs, _ = zip(*axles(chassis), strict=True)
    if len(places) == 1:
        on_eye = moment / chassis["length"]
        return [total - on_eye], on_eye
    shapes = np.array([np.ones(len(places)), places])
    sink = np.linalg.solve(shapes * springs @ shapes.T, [total, moment]) @ shapes
    return springs * sink, 0.0


class LinearTrain:
    def __init__(self, scenario, roll=False):
        assert scenario["tractor"]["type"] == "hybrid"
        self.roll, self.slip = roll, scenario["tyre"]["lateral_slip"]
        train = chassis_list(scenario)
        size = 1 + sum(1 + roll + (unit.get("steering") in STEERED) for unit in train)
        self.mass, self.tyres, self.dampers, self.springs = np.zeros((4, size, size))
        self.unused = iter(np.eye(size))
        self.frames = []

        carried, on_pin = [], 0.0
        for unit in reversed(train):
            loads, on_eye = standing_loads(unit, on_pin)
            carried.insert(0, (loads, on_eye, on_pin))
            on_pin = on_eye
        heights = [train[0]["pivot_height"], *(unit["hitch_height"] for unit in train[1:]), 0]
        pin = next(self.unused)
        for index, unit in enumerate(train):
            pin = self.add(unit, pin, *heights[index : index + 2], *carried[index])

    def add(self, unit, eye, eye_height, pin_height, loads, on_eye, on_pin):
        """Hang a unit on the place `eye`, and return the place of its own pin."""
        yaw = next(self.unused)
        lean = next(self.unused) if self.roll else 0 * yaw
        frame, steering = eye - unit["length"] * yaw + eye_height * lean, 0 * yaw
        if unit.get("steering") in STEERED:
            drawbar, length = next(self.unused), unit["drawbar_length"]
            steering = drawbar - yaw
            frame = frame - length * steering
            swing = unit["mass"] * (unit["track"] ** 2 / 4 + length**2 / 3) / 10
            self.mass += swing * np.outer(drawbar, drawbar)
        self.frames.append(frame)

        leaning = np.outer(lean, lean)
        for mass, (x, y, z), yaw_inertia, roll_inertia in lumps(unit, self.roll):
            # A mass off the middle would couple the sway with surge and heave.
            assert y == 0
            centre = frame + x * yaw - z * lean
            self.mass += mass * np.outer(centre, centre) + yaw_inertia * np.outer(yaw, yaw)
            self.mass += roll_inertia * leaning
            self.springs -= mass * G * z * leaning
        self.springs += (on_eye * eye_height - on_pin * pin_height) * leaning

        for (x, share, ratio), load in zip(axles(unit), loads, strict=True):
            if self.roll:
                levers = share * unit["track"] ** 2 / 2 * leaning
                self.springs += unit["wheel_stiffness"] * levers
                self.dampers += unit["wheel_damping"] * levers
            if ratio is not None:
                contact, heading = frame + x * yaw, yaw + ratio * steering
                self.tyres += load / self.slip * np.outer(contact, contact)
                self.springs -= load / self.slip * np.outer(contact, heading)
        return frame - unit["hitch_offset"] * yaw - pin_height * lean

    def eigenvalues(self, speed):
        forces = np.hstack([self.springs[1:, 1:], (self.tyres / speed + self.dampers)[1:, 1:]])
        size = len(forces)
        lower = -np.linalg.solve(self.mass[1:, 1:], forces)
        return np.linalg.eigvals(np.vstack([np.eye(size, 2 * size, size), lower]))

    def growth(self, speed):
        """Of the least stable mode, in 1/s."""
        return self.eigenvalues(speed).real.max()

    def snaking_speed(self, top=30.0):
        """The lowest speed at which a sway grows, or None."""
        speeds = np.geomspace(0.2, top, 120)
        for below, speed in pairwise(speeds):
            if self.growth(speed) > 0:
                return brentq(self.growth, below, speed, xtol=1e-6)
        return None

    def amplification(self, speed, wavelength):
        """The sway of the last unit's frame over the pivot's, on a weave of that length."""
        s = 2j * np.pi * speed / wavelength
        system = self.mass * s**2 + (self.tyres / speed + self.dampers) * s + self.springs
        sway = np.linalg.solve(system[1:, 1:], -system[1:, 0])
        return abs(self.frames[-1] @ np.concatenate([[1], sway]))
