"""The onset of snaking, and rearward amplification, against a linear model at the 10 ms step."""

from functools import cache

import numpy as np
import pytest
from support.linear_snaking import LinearTrain
from support.samples.trains import CART, TYPES, run, units

TOLERANCE = 0.05
STIFF = {"wheel_stiffness": 1e9}
# The linear model's guidance is perfect. Carts that outweigh their tractor push its pivot about,
# and then the controller moves the onset by several percent. So random trains get a heavy one.
HEAVY = 4000
# Each with its snaking speed from a second linear model, written apart from ours.
REFERENCE = {
    "4 carts": (CART | {"count": 4}, 2.84),
    "5 carts": (CART | {"count": 5}, 2.11),
    "6 carts": (CART | {"count": 6}, 1.65),
    "8 carts": (CART | {"count": 8}, 1.12),
    "4 quad_steer": ({"steering": "quad_steer", "count": 4}, 10.05),
    "4 turntable": ({"steering": "turntable", "count": 4}, 12.25),
}


def train(*trailers, wheels=STIFF, tractor_mass=400):
    return {
        "step": 0.01,
        "tractor": {"mass": tractor_mass, "drive_unit": {"max_force": 2000}} | wheels,
        "trailers": [trailer | wheels for trailer in trailers],
        "floor": {"rolling_resistance": 0},
        "path": {"type": "line"},
    }


def linear(keys, roll=False):
    return LinearTrain(run(keys, duration=0.01).summary["scenario"], roll)


def random_trailer(rng, kind):
    wheelbase, mass = rng.uniform(0.6, 1.3), rng.uniform(80, 400)
    middle = 0 if kind == "centre_axle" else wheelbase * (0.2 if kind == "two_wheel" else 0.5)
    places = [[middle + wheelbase * rng.uniform(-0.1, 0.1), 0, z] for z in rng.uniform(0.3, 0.6, 2)]
    return {
        "steering": kind,
        "mass": mass,
        "cm": places[0],
        "packages": [{"mass": mass * rng.uniform(0, 1), "position": places[1]}],
        "wheelbase": wheelbase,
        "length": wheelbase + rng.uniform(0.4, 0.8),
        "track": rng.uniform(0.7, 1.0),
        "hitch_offset": rng.uniform(0.3, 0.8) + (wheelbase if kind == "centre_axle" else 0),
        "hitch_height": rng.uniform(0.1, 0.3),
    }


@cache
def random_trailers(seed):
    """The seed's first that snake below 12 m/s. Seeds 0 to 4 are of one kind each."""
    rng, kinds = np.random.default_rng(seed), list(TYPES)
    while True:
        chosen = rng.choice(kinds[seed : seed + 1] or kinds, rng.integers(3, 7))
        trailers = [random_trailer(rng, str(kind)) for kind in chosen]
        if linear(train(*trailers, tractor_mass=HEAVY)).snaking_speed(top=12):
            return trailers


def random_train(seed, wheels=STIFF):
    return train(*random_trailers(seed), wheels=wheels, tractor_mass=HEAVY)


def sway_growth(keys, speed, duration):
    """In 1/s: of the last trailer's yaw, once the faster modes of a small offset have died."""
    start = {"x": 0, "y": 1e-5, "yaw": 0, "speed": speed}
    line = {"type": "line", "origin": [0, 0]}
    result = run(keys | {"path": line, "start": start, "speed": speed, "duration": duration})
    assert result.outcome == "completed"
    yaw = result.trace[f"{units(result.trace)[-1]}.yaw"]
    *_, earlier, later = (np.std(part) for part in np.array_split(yaw, 3))
    return np.log(later / earlier) / (duration / 3)


def growth_near_onset(keys, model, factor):
    speed = factor * model.snaking_speed()
    # Long enough for the model's sway to grow or shrink 150 times.
    return sway_growth(keys, speed, duration=5 / abs(model.growth(speed)))


def assert_same_onset(keys, roll=False):
    model = linear(keys, roll)
    assert growth_near_onset(keys, model, 1 - TOLERANCE) < 0
    assert growth_near_onset(keys, model, 1 + TOLERANCE) > 0


def amplification(keys, speed, wavelength):
    """The last trailer's sway over the pivot's, in the second half of 40 s on a 1 mm weave."""
    # The line must go on for so long that the train does not slow down for its end.
    x = np.arange(0, 45 * speed + 3 * speed**2, wavelength / 60)
    points = np.column_stack([x, 0.0005 * (1 - np.cos(2 * np.pi * x / wavelength))])
    path = {"type": "waypoints", "points": points.tolist(), "corner_radius": 0}
    start = {"x": 0, "y": 0, "yaw": 0, "speed": speed}
    result = run(keys | {"path": path, "start": start, "speed": speed, "duration": 40})
    assert result.outcome == "completed"
    late = result.trace["t"] > 20

    def sway(unit, height):
        y = result.trace[f"{unit}.y"] - height * result.trace[f"{unit}.roll"]
        phase = 2 * np.pi * result.trace[f"{unit}.x"][late] / wavelength
        shapes = np.column_stack([np.cos(phase), np.sin(phase), np.ones_like(phase)])
        return np.hypot(*np.linalg.lstsq(shapes, y[late], None)[0][:2])

    pivot_height = result.summary["scenario"]["tractor"]["pivot_height"]
    return sway(units(result.trace)[-1], 0) / sway("drive_unit", pivot_height)


def resonant_weave(model):
    """60% of the snaking speed, and the wavelength of the sway that is least damped at it."""
    speed = 0.6 * model.snaking_speed()
    sway = max(model.eigenvalues(speed), key=lambda root: root.real / abs(root))
    return speed, 2 * np.pi * speed / abs(sway.imag)


@pytest.mark.parametrize("name", REFERENCE)
def test_the_linear_model_gives_the_reference_snaking_speed(name):
    trailers, speed = REFERENCE[name]
    assert linear(train(trailers)).snaking_speed() == pytest.approx(speed, abs=0.005)


def test_the_linear_model_gives_the_reference_amplification():
    model = linear(train(REFERENCE["4 quad_steer"][0]))
    assert model.amplification(4, 2.7) == pytest.approx(2.41, abs=0.005)


@pytest.mark.compiled
@pytest.mark.parametrize("name", REFERENCE)
def test_a_reference_train_begins_to_snake_at_the_linear_models_speed(name):
    assert_same_onset(train(REFERENCE[name][0]))


@pytest.mark.compiled
@pytest.mark.parametrize("wheels", [STIFF, {}], ids=["stiff", "sprung"])
@pytest.mark.parametrize("seed", range(10))
def test_a_random_train_begins_to_snake_at_the_linear_models_speed(seed, wheels):
    assert_same_onset(random_train(seed, wheels), roll=wheels != STIFF)


@pytest.mark.compiled
@pytest.mark.parametrize("name", REFERENCE)
def test_roll_on_default_springs_moves_the_onset_as_in_the_linear_model(name):
    assert_same_onset(train(REFERENCE[name][0], wheels={}), roll=True)


@pytest.mark.compiled
@pytest.mark.parametrize("wheels", [STIFF, {}], ids=["stiff", "sprung"])
def test_four_quad_steer_trailers_amplify_a_weave_as_in_the_linear_model(wheels):
    keys = train(REFERENCE["4 quad_steer"][0], wheels=wheels)
    expected = linear(keys, roll=wheels != STIFF).amplification(4, 2.7)
    assert amplification(keys, 4, 2.7) == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(10))
def test_a_random_train_amplifies_a_resonant_weave_as_in_the_linear_model(seed):
    keys = random_train(seed)
    model = linear(keys)
    weave = resonant_weave(model)
    assert amplification(keys, *weave) == pytest.approx(model.amplification(*weave), rel=TOLERANCE)
