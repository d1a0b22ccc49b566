"""Heave, roll and pitch against closed forms."""

import math
from itertools import pairwise

import numpy as np
import pytest
from support.samples.trains import (
    HEAVY,
    MIXED,
    REFERENCE,
    RIGID,
    TYPES,
    G,
    events,
    loads,
    open_loop,
    run,
    run_stiff,
    speed_table,
    units,
)

from agv_multitrailer import Command, Simulation, load_scenario

GRIPPY = {"friction": 1.2, "rolling_resistance": 0}
LEANING = {"steering": "centre_axle", "cm": [0, 0, 1.2]}
PARKED = [0, 0, 0, 1]


def kinds(result):
    return [kind for kind, _ in events(result)]


def tipping_speed(trailer, guess, radius=3, runner=run, **keys):
    """The pivot's speed, raised slowly, when the trailer's margin is first gone."""
    speed = speed_table((0, 0), (40, 0.8 * guess), (440, 1.2 * guess))
    scenario = REFERENCE | {"tractor": HEAVY, "trailers": [trailer], "floor": GRIPPY, **keys}
    path = {"center": [0, radius], "radius": radius}
    result = runner(scenario, duration=440, record_every=20, speed=speed, path=path)
    assert events(result)[-1] == ("capsize", "trailer_1")
    return result.trace["drive_unit.speed"][result.trace["trailer_1.capsize_margin"] > 0][-1]


@pytest.mark.compiled
@pytest.mark.parametrize("step", [0.01, 0.001])
@pytest.mark.parametrize(
    ("trailer", "expected"), [(LEANING, 2.26), ({"mass": 1000, "cm": [0.4, 0, 1.2]}, 2.75)]
)
def test_a_sprung_cart_tips_at_the_reference_speed(trailer, expected, step):
    assert tipping_speed(trailer, expected, step=step) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(("factor", "outcome"), [(0.98, "completed"), (1.02, "capsize")])
def test_a_parked_sprung_cart_tips_on_the_reference_slope(factor, outcome):
    parked = open_loop(PARKED, trailers=[LEANING], floor={"slope": [0, factor * 0.147]})
    assert run(parked, duration=1, stop_on=["capsize"]).outcome == outcome


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", TYPES)
def test_springs_lower_a_random_carts_tipping_speed_by_the_closed_form(kind, seed):
    """By sqrt(1 - s h / b²), against the same cart on stiff wheels."""
    rng = np.random.default_rng([seed, len(kind)])
    mass, height, half, sink = rng.uniform([150, 0.8, 0.3, 0.01], [700, 1.5, 0.45, 0.04])
    softness = sink * height / half**2
    # A two-wheel trailer stands on its axle alone, and a centre axle has 0.6 of the springs.
    wheels = {"two_wheel": 2, "centre_axle": 2 / 0.6}.get(kind, 4)
    x = 0 if kind in ("two_wheel", "centre_axle") else TYPES[kind].get("wheelbase", 0.87) / 2
    trailer = {"steering": kind, **TYPES[kind], "mass": mass, "track": 2 * half}
    trailer |= {"cm": [x, 0, height], "wheel_stiffness": mass * G / (wheels * sink)}
    guess = math.sqrt(G * 8 * half / height)
    rigid = tipping_speed(trailer, guess, 8, run_stiff)
    expected = rigid * math.sqrt(1 - softness)
    # That form is for small angles. Turning the cart about its outer wheels gives s / 2h less.
    assert (
        -max(0.02, sink / (2 * height)) < tipping_speed(trailer, expected, 8) / expected - 1 < 0.02
    )


def dropped_load(position, **trailer):
    """A cart on springs of 20 kN/m, onto which 10 kg are put after 0.1 s."""
    package = {"mass": speed_table((0.1, 0), (0.1, 10)), "position": position, "size": [0.01] * 3}
    trailer = {"wheel_stiffness": 2e4, "packages": [package], "hitch_height": 0, **trailer}
    return run(open_loop(PARKED, trailers=[trailer], floor={"friction": 2}), duration=3).trace


def ringing(trace, name):
    """Its angular frequency, and the rate at which it dies away."""
    slope = np.diff(trace[name])
    peaks = 1 + np.flatnonzero((slope[:-1] > 0) & (slope[1:] <= 0))[:6]
    times, swing = (
        trace["t"][peaks],
        [np.ptp(trace[name][a:b]) for a, b in pairwise(peaks)],
    )
    return math.tau / np.diff(times).mean(), -np.polyfit(times[:-1], np.log(swing), 1)[0]


def test_a_cart_bounces_at_its_natural_frequency_and_with_its_damping():
    trace = dropped_load([0.4, 0, 0.5], wheel_damping=100)
    decay = 4 * 100 / (2 * 110)
    rate, fading = ringing(trace, "trailer_1.z")
    assert rate == pytest.approx(math.sqrt(8e4 / 110 - decay**2), rel=0.02)
    assert fading == pytest.approx(decay, rel=0.1)
    assert trace["trailer_1.z"][-1] == pytest.approx(-10 * G / 8e4, rel=0.01)


def test_a_cart_rocks_about_its_axle_as_an_inverted_pendulum_on_springs():
    keys = {
        "steering": "centre_axle",
        "axle_load_share": 0.5,
        "roll_inertia": 12,
        "wheel_damping": 30,
    }
    trace = dropped_load([0, 0.1, 0.5], **keys)
    stiffness, inertia = 8e4 * 0.3**2 - 110 * G * 0.5, 12 + 110 * 0.5**2 + 10 * 0.1**2
    assert ringing(trace, "trailer_1.roll")[0] == pytest.approx(
        math.sqrt(stiffness / inertia), rel=0.02
    )


@pytest.mark.parametrize("tractor", ["hybrid", "differential", "tracked", "steered"])
def test_a_lopsided_train_starts_at_rest_on_its_springs_and_holds_exactly_still(tractor):
    load = {"packages": [{"mass": 60, "position": [0.2, 0.12, 0.9]}]}
    trailers = [trailer | load for trailer in MIXED]
    keys = {"tractor": {"type": tractor, "mass": 300, **load}, "floor": {"slope": [0.02, -0.03]}}
    trace = run(open_loop(PARKED, trailers=trailers, **keys), duration=1).trace
    for unit in units(trace):
        assert all(
            np.ptp(trace[f"{unit}.{name}"]) == 0 for name in ("x", "y", "yaw", "z", "roll", "pitch")
        )
    assert trace["trailer_2.roll"][0] < -0.04


def test_a_lopsided_load_leans_a_standing_cart_by_its_moment_over_the_net_stiffness():
    trailer = {"cm": [0.4, 0.05, 1.0], "mass": 400, "wheel_stiffness": 1e5}
    trace = run(open_loop(PARKED, trailers=[trailer]), duration=0.01).trace
    expected = 400 * G * 0.05 / (4e5 * 0.3**2 - 400 * G * 1.0)
    assert trace["trailer_1.roll"][0] == pytest.approx(-expected, rel=1e-3)


def test_a_rolling_start_in_a_turn_begins_with_its_lean():
    start = {"speed": 2.1, "turn_radius": math.sqrt(9 - 0.25**2)}
    keys = {"tractor": HEAVY, "trailers": [LEANING], "floor": GRIPPY, "start": start}
    result = run(
        keys,
        path={"center": [0, start["turn_radius"]], "radius": 3},
        speed=2.1,
        tyre=RIGID,
        duration=3,
    )
    radius = math.sqrt(start["turn_radius"] ** 2 - 1 + 0.3**2 - 1.2**2)
    sideways = (2.1 / start["turn_radius"]) ** 2 * radius
    assert events(result) == []
    assert result.trace["trailer_1.roll"] == pytest.approx(
        sideways * 1.2 / (G * (0.3**2 / 0.03 - 1.2)), rel=0.05
    )


@pytest.mark.parametrize(("factor", "goes_over"), [(0.93, False), (1.07, True)])
def test_a_rigid_cart_goes_over_with_the_energy_that_lifts_it_onto_its_edge(factor, goes_over):
    """Set rolling about its right wheels: ½ I ω² against m g (√(b² + h²) - h)."""
    trailer = {"steering": "centre_axle", "cm": [0, 0, 1.0], "hitch_height": 0, "roll_inertia": 10}
    parked = open_loop(PARKED, trailers=[trailer | {"wheel_stiffness": 1e9}], floor={"friction": 2})
    simulation = Simulation(load_scenario(parked | {"duration": 3, "stop_on": ["capsize"]}))
    reach = math.hypot(0.3, 1.0)
    rate = factor * math.sqrt(2 * 100 * G * (reach - 1.0) / (10 + 100 * reach**2))
    body = simulation._engine._state.physics.bodies[2]
    body.lean_rate_y, body.z_rate = -rate, 0.3 * rate
    while simulation.outcome == "running":
        simulation.step(Command(0, 0, 1))
    result = simulation.finish()
    assert set(kinds(result)[:2]) == {"wheel_lift", "side_lift"}
    assert (result.outcome == "capsize") == goes_over
    if goes_over:
        assert result.trace["trailer_1.roll"][-1] == pytest.approx(math.atan(0.3), abs=0.005)
    else:
        assert abs(result.trace["trailer_1.roll"][-1]) < 0.1 < result.trace["trailer_1.roll"].max()


@pytest.mark.compiled
@pytest.mark.parametrize("step", [0.001, 0.01, 0.05])
@pytest.mark.parametrize(
    "scenario",
    [
        {"duration": 10, "trailers": [{"hitch_stiffness": 1e7, "hitch_slack": 0.02}]},
        {
            "tractor": HEAVY,
            "trailers": [
                {"mass": 300, "cm": [0.4, 0, 1.2], "hitch_slack": 0.02, "hitch_stiffness": 1e6}
            ],
            "path": {"type": "line"},
            "duration": 6,
        },
        open_loop([0, -60, 100], trailers=[{}], start={"speed": 1}, duration=1.5)
        | {"tractor": {"drive_unit": {"max_steering_angle": 0.6}}},
    ],
    ids=["slack", "snatch", "steering stop"],
)
@pytest.mark.parametrize("runner", [run, run_stiff])
def test_one_blow_is_no_capsize_at_any_step(scenario, step, runner):
    result = runner(scenario, step=step)
    assert not {"capsize", "side_lift"} & set(kinds(result))


@pytest.mark.parametrize(("softness", "outcome"), [(0.9, "completed"), (1.1, "capsize")])
def test_a_cart_too_soft_to_stand_goes_over_even_on_an_exact_straight(
    softness, outcome, load_warnings
):
    trailer = {"cm": [0.4, 0, 1], "wheel_stiffness": 100 * G / (4 * 0.3**2) / softness}
    result = run(open_loop(PARKED, trailers=[trailer]), duration=15, stop_on=["capsize"])
    assert result.outcome == outcome
    assert "trailers[0].wheel_stiffness" in load_warnings.text


@pytest.mark.compiled
@pytest.mark.parametrize("tractor", ["hybrid", "differential", "tracked", "steered"])
@pytest.mark.parametrize("damping", [{}, {"wheel_damping": 0}])
def test_any_stiffness_is_stable_at_the_default_step(tractor, damping):
    bump = {"type": "bump", "at": [3, 0], "height": 0.004}
    scenario = {"floor": {"relief": [bump]}, "duration": 40}
    for power in range(5, 11):
        springs = {"wheel_stiffness": 10.0**power, **damping}
        trailers = [trailer | springs for trailer in MIXED]
        result = run(scenario, tractor={"type": tractor, "mass": 300, **springs}, trailers=trailers)
        assert set(kinds(result)) <= {"wheel_lift", "wheel_spin"}
        assert max(abs(result.trace[f"{unit}.roll"]).max() for unit in units(result.trace)) < 0.02
        assert max(np.ptp(load[-50:]) for load in loads(result.trace).values()) < 50


@pytest.mark.parametrize(("friction", "skids"), [(0.7, False), (0.12, True)])
def test_a_bump_makes_no_skid_of_a_slip_but_hides_no_real_one(friction, skids):
    bumps = [{"type": "bump", "at": [x / 2, x * x / 24], "height": 0.003} for x in range(1, 6)]
    start = {"speed": 1.8, "turn_radius": 3}
    floor = {"friction": friction, "relief": bumps}
    result = run_stiff(
        {"floor": floor, "start": start, "speed": 1.8, "path": {"radius": 3, "center": [0, 3]}},
        duration=1.5,
    )
    assert (result.outcome == "skid") == skids


def test_a_cliff_beside_a_feature_is_beyond_the_model():
    plate = {"type": "step", "at": [1, -5], "yaw": math.pi / 2, "height": 0.03, "width": 1}
    scenario = {"path": {"type": "line"}, "trailers": [], "duration": 3, "stop_on": []}
    assert ("jolt", "drive_unit") in events(run(scenario, floor={"relief": [plate]}))


def test_a_step_too_long_for_the_sway_gets_a_warning(load_warnings):
    train = {"trailers": [{"steering": "quad_steer", "count": 4}], "speed": 4}
    load_scenario(train)
    assert "too long" not in load_warnings.text
    load_scenario(train | {"step": 0.05})
    assert "step is 0.05 s, too long for this train's sway at 4 m/s" in load_warnings.text


@pytest.mark.compiled
@pytest.mark.parametrize("stiffness", [{}, {"wheel_stiffness": 1e9}])
@pytest.mark.parametrize("kind", TYPES)
def test_a_plane_ramp_is_the_same_floor_as_a_slope(kind, stiffness):
    """The two are worked out quite differently: one tilts gravity, and the other the bodies."""
    trailers = [{"steering": kind, **TYPES[kind], **stiffness, "count": 2}]
    ramp = {"type": "ramp", "at": [0, -50], "yaw": math.pi / 2, "length": 100, "slope": 0.08}
    scenario = {"start": {"speed": 1.5}, "speed": 1.5, "path": {"radius": 4}, "duration": 12}
    # Derived limits differ between the two, and so would the holding force at a start uphill.
    limits = {"max_force": 400, "max_reverse_force": 400, "max_acceleration": 0.3}
    scenario["controller"] = limits | {"speed_pid": {"kp": 3000, "ki": 3000}}
    slope, relief = (
        run(scenario, trailers=trailers, tractor={"mass": 400}, floor=floor).trace
        for floor in ({"slope": [0, 0.08]}, {"relief": [ramp]})
    )
    assert np.ptp(slope["trailer_2.yaw"]) > 0.3
    for name in ("x", "y", "yaw", "roll", "pitch"):
        assert relief[f"trailer_2.{name}"] == pytest.approx(slope[f"trailer_2.{name}"], abs=0.01)
    for left in (name for name in loads(slope, "trailer_2") if name.endswith("left")):
        axle = [
            (trace[left] + trace[left[:-4] + "right"])[-20:].mean() for trace in (relief, slope)
        ]
        assert axle[0] == pytest.approx(axle[1], abs=0.01 * 100 * G)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("height", "speed"), [(0.02, 0.6), (0.02, 0.9), (-0.02, 1.0), (-0.02, 1.5)]
)
def test_the_hop_at_an_edge_does_not_depend_on_the_step(height, speed):
    scenario = {
        "path": {"type": "line"},
        "tractor": {"mass": 200},
        "trailers": [{}],
        "speed": speed,
    }
    scenario |= {"floor": {"relief": [{"type": "step", "at": [1, 0], "height": height}]}}
    coarse, fine = (
        run(scenario, start={"speed": speed}, duration=5 / speed, step=step)
        for step in (0.01, 0.001)
    )
    assert set(events(coarse)) == set(events(fine))
    assert np.ptp(coarse.trace["trailer_1.pitch"]) == pytest.approx(
        np.ptp(fine.trace["trailer_1.pitch"]), rel=0.03
    )


@pytest.mark.compiled
@pytest.mark.parametrize("speed", [0.8, 1, 1.2])
def test_a_wall_lifts_no_unit_higher_than_the_trains_energy_could(speed):
    wall = {"type": "step", "at": [4, 0], "height": 0.2}
    result = run(
        {"path": {"type": "line"}, "trailers": [{}], "floor": {"relief": [wall]}},
        speed=speed,
        duration=12,
    )
    assert "capsize" not in kinds(result)
    assert result.trace["drive_unit.z"].max() < 250 * speed**2 / 2 / (100 * G) / 2


@pytest.mark.parametrize(
    "keys",
    [
        {
            "tractor": {
                "mass": 300,
                "cm": [0.8, 0, 0.3],
                "pivot_height": 1,
                "wheel_stiffness": 1.5e4,
            }
        },
        {
            "trailers": [
                {"steering": "centre_axle", "wheelbase": 0.25, "track": 1.2, "cm": [0, 0, 1.2]}
            ]
        },
        {"trailers": [{"wheel_stiffness": 1}]},
    ],
    ids=["under the tractor's nose", "in pitch", "never lifting a wheel"],
)
@pytest.mark.parametrize("yaw", [0, 0.7])
def test_whatever_is_too_soft_to_stand_goes_over(keys, yaw):
    parked = open_loop(PARKED, start={"yaw": yaw}, duration=8, **keys)
    assert run(parked, stop_on=["capsize"]).outcome == "capsize"


def test_default_springs_suit_a_load_that_comes_later():
    load = {"mass": speed_table((1, 0), (3, 500))}
    result = run(
        open_loop(PARKED, trailers=[{"steering": "centre_axle", "packages": [load]}]), duration=6
    )
    assert events(result) == []
    assert result.trace["trailer_1.z"][-1] == pytest.approx(-0.03 * 500 / 600, rel=0.01)


def test_a_live_payload_that_the_springs_cannot_hold_gets_a_warning(load_warnings):
    simulation = Simulation(load_scenario({"trailers": [{"steering": "centre_axle"}]}))
    simulation.set_payload("trailer_1", 50)
    assert "hardly stand" not in load_warnings.text
    simulation.set_payload("trailer_1", 500)
    assert "with 500 kg, trailer_1 can hardly stand" in load_warnings.text
