"""Seeded random scenarios for the property tests."""

import numpy as np


def random_chassis(rng, lightest, heaviest):
    wheelbase, track = rng.uniform(0.6, 2.0), rng.uniform(0.5, 1.2)
    mass = float(np.exp(rng.uniform(np.log(lightest), np.log(heaviest))))

    def place():
        return [
            wheelbase * rng.uniform(0.3, 0.6),
            track * rng.uniform(-0.1, 0.1),
            rng.uniform(0.1, 0.7),
        ]

    packages = [
        {"mass": mass * rng.uniform(0, 1), "position": place()} for _ in range(rng.integers(3))
    ]
    return {
        "mass": mass,
        "cm": place(),
        "wheelbase": wheelbase,
        "track": track,
        "hitch_offset": rng.uniform(0, 0.6),
        "packages": packages,
    }


def random_train(rng, most_trailers=6):
    tractor = random_chassis(rng, 80, 600)
    tractor["pivot_height"] = rng.uniform(0.1, 0.25)
    tractor["drive_unit"] = {"mass": rng.uniform(20, 100), "max_force": 4 * tractor["mass"]}
    trailers = [random_chassis(rng, 50, 600) for _ in range(rng.integers(most_trailers + 1))]
    for trailer in trailers:
        trailer["length"] = trailer["wheelbase"] + rng.uniform(0.2, 0.8)
        trailer["hitch_height"] = rng.uniform(0.05, 0.4)
    return {"tractor": tractor, "trailers": trailers}


def rough_ride(seed, duration=10.0):
    """A random train under random forces and brakes, hard enough to spin, slide and fold it."""
    rng = np.random.default_rng(seed)
    scenario = random_train(rng)
    force = scenario["tractor"]["drive_unit"]["max_force"]
    points = []
    for t in np.sort(rng.uniform(0, duration, 10)):
        common, difference = force * rng.uniform(-0.6, 1), force * rng.normal(0, 0.1)
        points.append([t, common - difference, common + difference, rng.choice([0, 0, 0, 0.3, 1])])
    friction = rng.uniform(0.1, 1.0)
    return scenario | {
        "duration": duration,
        "stop_on": [],
        "record": "full",
        "tyre": {} if rng.random() < 0.6 else {"longitudinal_slip": 0, "lateral_slip": 0},
        "floor": {
            "friction": friction,
            "lateral_friction": friction * rng.choice([1, 1, 0.5]),
            "rolling_resistance": rng.choice([0, 0.015, 0.03]),
        },
        "controller": {"type": "forces", "points": points},
    }
