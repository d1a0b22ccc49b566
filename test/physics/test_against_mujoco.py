"""Ramps, side slopes and emergency stops against a model in three dimensions.

Each tolerance is what the two models' assumptions allow, and is explained where it is used.
"""

import numpy as np
import pytest
from support.mujoco_train import SAMPLE, Train, replay
from support.samples.trains import RIGID, G, events, loads, open_loop, run_stiff, units

# Unlike and lopsided, so that no error hides behind a symmetry.
TRAILERS = [
    {"mass": 140, "cm": [0.35, 0.04, 0.6], "hitch_height": 0.3},
    {"mass": 80, "cm": [0.5, -0.03, 0.45], "wheelbase": 0.9, "length": 1.4, "hitch_height": 0.15},
]


@pytest.fixture
def mujoco():
    return pytest.importorskip("mujoco")


def scenario(left=0, right=0, brake=0, **keys):
    return open_loop((0, left, right, brake), **{"tyre": RIGID, "trailers": TRAILERS} | keys)


def both(mujoco, keys):
    result = run_stiff(keys)
    assert result.outcome == "completed"
    return result.trace, replay(mujoco, result.summary["scenario"])


def final(trace, *names):
    return np.array([trace[name][-1] for name in names])


def assert_same_loads(ours, theirs):
    # Statics in both. Contacts give by under 0.1 mm, which moves well under 0.5% of a unit's
    # weight; the lightest weighs 785 N.
    names = list(loads(ours))
    assert final(ours, *names) == pytest.approx(final(theirs, *names), abs=0.005 * 80 * G)


def acceleration(trace):
    settled = trace["t"] > 0.3
    return np.polyfit(trace["t"][settled], trace["drive_unit.speed"][settled], 1)[0]


@pytest.mark.parametrize(("slope", "force"), [(0.08, 250), (-0.08, 30)])
def test_a_force_on_a_slope_gives_the_same_acceleration_and_wheel_loads(mujoco, slope, force):
    keys = scenario(force, force, duration=1, floor={"slope": [slope, 0], "friction": 0.9})
    ours, theirs = both(mujoco, keys)
    # The inertia of MuJoCo's wheels adds 0.1% to the mass.
    assert acceleration(ours) == pytest.approx(acceleration(theirs), rel=0.005)
    assert_same_loads(ours, theirs)


@pytest.mark.compiled
def test_a_train_crosses_a_ramp_with_the_same_speed_and_pitch(mujoco):
    ramp = {"type": "ramp", "at": [1, 0], "yaw": 0, "length": 6, "slope": 0.08}
    floor = {"friction": 0.9, "relief": [ramp]}
    ours, theirs = both(mujoco, scenario(130, 130, duration=8, start={"speed": 1.5}, floor=floor))
    assert ours["trailer_2.x"][-1] > 7.5

    def at_our_places(unit, column):
        x = f"{unit}.x"
        shared = (ours[x] > theirs[x][0]) & (ours[x] < theirs[x][-1])
        name = f"{unit}.{column}"
        return ours[name][shared], np.interp(ours[x][shared], theirs[x], theirs[name])

    speed, expected = at_our_places("drive_unit", "speed")
    # Astride a kink a body pitches, and its centre of mass runs ahead of its wheels or behind
    # them by height x angle / wheelbase: 2.4% for the tractor, and 3% for a trailer on its hitch.
    assert speed == pytest.approx(expected, rel=0.03)
    # That is paid back on the plateau. The blows at two kinks are not: each costs about
    # angle squared, 0.6%, of the kinetic energy.
    assert speed[-1] == pytest.approx(expected[-1], rel=0.01)
    for unit in ("tractor", "trailer_1", "trailer_2"):
        # Real wheels round a kink off, and hop 1 to 2 mm at the crest, on a 0.8 m wheelbase.
        pitch, expected = at_our_places(unit, "pitch")
        assert pitch == pytest.approx(expected, abs=0.004)
        height, expected = at_our_places(unit, "z")
        assert height == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("slope", [[0, 0.15], [0.06, -0.15]])
def test_a_train_parked_on_a_side_slope_has_the_same_wheel_loads(mujoco, slope):
    # At rest, rolling resistance could hold any share of the weight.
    floor = {"slope": slope, "friction": 0.9, "rolling_resistance": 0}
    assert_same_loads(*both(mujoco, scenario(brake=1, duration=0.5, floor=floor)))


def tipping_slopes(mujoco, hitch_height):
    tall = {"mass": 150, "cm": [0.4, 0, 1.2], "hitch_height": hitch_height}
    floor = {"friction": 1.2, "rolling_resistance": 0}
    keys = scenario(brake=1, duration=0.05, trailers=[tall], floor=floor)
    low, high = 0.0, 0.5
    for _ in range(12):
        middle = (low + high) / 2
        tips = ("capsize", "trailer_1") in events(run_stiff(keys, floor__slope=[0, middle]))
        low, high = (low, middle) if tips else (middle, high)

    # Tilt the floor slowly until both uphill wheels are off it.
    train, slope = Train(mujoco, run_stiff(keys).summary["scenario"]), 0.0
    uphill = ("trailer_1.load_front_left", "trailer_1.load_rear_left")
    while slope < 0.1 or any(train.loads()[name] for name in uphill):
        slope += SAMPLE * (0.4 if slope < 0.22 else 0.04)
        train.tilt([0, slope])
        train.advance(SAMPLE, brake=1)
    # It is a fall, and no bounce.
    train.tilt([0, 1.01 * slope])
    train.advance(1.5, brake=1)
    assert train.trace()["trailer_1.roll"].max() > 0.02
    return high, slope


@pytest.mark.parametrize("hitch_height", [0, 0.4])
def test_a_tall_trailer_tips_on_the_same_side_slope(mujoco, hitch_height):
    ours, theirs = tipping_slopes(mujoco, hitch_height)
    # The tilt rises in steps of 0.16%, and the trailer leans a little on its contacts.
    assert ours == pytest.approx(theirs, rel=0.01)


def stopping_distance(trace):
    x, y = (np.concatenate([[0], trace[f"drive_unit.{axis}"]]) for axis in "xy")
    return np.hypot(np.diff(x), np.diff(y)).sum()


def joint_angles(trace):
    return -np.diff(final(trace, *(f"{unit}.yaw" for unit in units(trace))))


def emergency_stop(brake_force, friction):
    return scenario(
        brake=1,
        duration=2.2,
        start={"speed": 2, "turn_radius": 4},
        tractor={"drive_unit": {"brake_force": brake_force}},
        floor={"friction": friction},
    )


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("brake_force", "friction", "locks"),
    [(150, 0.7, False), (200, 0.4, True), (1000, 0.4, True), (1000, 0.7, True)],
    ids=["rolling", "inner wheel on the edge", "locked on a wet floor", "locked on a dry floor"],
)
def test_an_emergency_stop_in_a_curve_ends_in_the_same_place(mujoco, brake_force, friction, locks):
    result = run_stiff(emergency_stop(brake_force, friction))
    ours, theirs = result.trace, replay(mujoco, result.summary["scenario"])
    assert (("wheel_spin", "drive_unit") in events(result)) == locks
    assert ours["drive_unit.speed"][-1] == 0
    # The same laws in both. Half of the product's step at 2 m/s is 1 cm, under 1% of the way,
    # and turns a unit on a 1 m wheelbase by at most 0.01 rad.
    distance = stopping_distance(theirs)
    assert stopping_distance(ours) == pytest.approx(distance, rel=0.01)
    for unit in units(ours):
        place = f"{unit}.x", f"{unit}.y"
        assert np.hypot(*(final(ours, *place) - final(theirs, *place))) < 0.01 * distance
    assert joint_angles(ours) == pytest.approx(joint_angles(theirs), abs=0.01)
