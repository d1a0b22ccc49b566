"""Each disturbance of the paper's Table 2, against a value worked out by hand."""

import numpy as np
import pytest
from support.independent import roll_without_slip
from support.samples.trains import (
    RIGID,
    G,
    events,
    loads,
    open_loop,
    run,
    run_stiff,
    speed_table,
    units,
)

MODELS = pytest.mark.parametrize("model", ["multibody", "iterative"])
FREE = {"rolling_resistance": 0}
LINE = {"path": {"type": "line"}}


def at(trace, name, time):
    return trace[name][round(time / 0.01)]


@MODELS
def test_payload_pulses_change_mass_loads_and_acceleration(model):
    pulses = {"type": "pulses", "values": [100, 300], "start": 1, "period": 2}
    trailer = {"packages": [{"mass": pulses, "position": [0.2, 0, 0.5]}]}
    scenario = open_loop((0, 50, 50), duration=6, floor=FREE, trailers=[trailer], model=model)
    trace = run_stiff(scenario).trace
    masses = [250, 350, 250, 550, 250, 350]
    assert np.diff(trace["tractor.speed"][::100]) == pytest.approx(
        [100 / m for m in masses], rel=1e-6
    )
    assert sum(loads(trace).values())[50::100] == pytest.approx([m * G for m in masses])
    # 400 kg at x = 0.25 of 0.8, less what acceleration shifts from 0.5 m to the hitch's 0.2 m.
    front = 400 * (G * 0.25 - 100 / 550 * 0.3) / 0.8
    assert 2 * at(trace, "trailer_1.load_front_left", 3.5) == pytest.approx(front, rel=1e-6)


def test_a_payload_that_arrives_brings_its_inertia():
    def scenario(mass):
        package = {"mass": mass, "position": [0.1, 0.1, 0.4], "size": [1.5, 1, 0.3]}
        keys = {"tractor": {"packages": [package]}, "trailers": [{"packages": [package]}]}
        points = (1, 0, 0), (1, 180, 220), (2, 180, 220), (2, 220, 180)
        return open_loop(
            *points, duration=3, step=0.002, tyre=RIGID, floor=FREE | {"friction": 3}, **keys
        )

    trace = run(scenario(speed_table((0.5, 0), (0.5, 80)))).trace
    laden = run(scenario(80), duration=0.01).summary["scenario"]
    # The forces swap between two of the integrator's steps.
    expected = roll_without_slip(laden, lambda t: (180, 220) if t < 1 else (220, 180), 2, dt=0.002)
    assert [trace[f"{unit}.yaw"][-1] for unit in units(trace)] == pytest.approx(
        expected[2:], abs=2e-3
    )


def test_random_pulses_follow_the_seed_and_differ_between_units():
    packages = [{"mass": {"type": "pulses", "between": [20, 60], "period": 0.02, "duty": 1}}]
    scenario = {"duration": 8, "record": "full", "trailers": [{"count": 2, "packages": packages}]}
    trace = run(scenario).trace
    payload = trace["trailer_1.mass"][::2] - 100
    assert 20 <= payload.min() < payload.max() <= 60
    assert (payload.mean(), payload.std()) == pytest.approx((40, 40 / np.sqrt(12)), rel=0.08)
    assert (
        run(scenario, duration=1).trace["trailer_1.mass"] == trace["trailer_1.mass"][:101]
    ).all()
    assert (trace["trailer_2.mass"] != trace["trailer_1.mass"]).all()
    assert (run(scenario, seed=1).trace["trailer_1.mass"] != trace["trailer_1.mass"]).all()


@pytest.mark.parametrize("controller", ["pid", "fuzzy"])
def test_the_controllers_ride_out_a_payload_of_twice_the_trains_mass(controller):
    packages = [{"mass": {"type": "pulses", "values": [300], "start": 10, "period": 40}}]
    scenario = {"duration": 50, "speed": 1, "trailers": [{"count": 3, "packages": packages}]}
    result = run(scenario, controller__type=controller)
    assert events(result) == []
    assert result.trace["drive_unit.speed"][[2900, -1]] == pytest.approx(1, abs=0.01)


@MODELS
def test_friction_in_time_limits_traction(model):
    floor = FREE | {"friction": speed_table((1, 0.7), (1, 0.1))}
    result = run(open_loop((0, 100, 100), duration=2, floor=floor, trailers=[], model=model))
    spinning = 0.1 * 100 * G / (150 + 0.1 * 35)
    assert np.diff(result.trace["tractor.speed"][::100]) == pytest.approx(
        [200 / 150, spinning], rel=2e-3
    )
    assert result.summary["events"] == [{"t": 1.01, "kind": "wheel_spin", "unit": "drive_unit"}]


def wheel_friction_along_x(**floor):
    """x of the drive wheels, and the friction under the left one (y = 0.26) and the right."""
    trace = run(
        LINE | {"duration": 10, "speed": 1, "record": "full", "trailers": [], "floor": floor}
    ).trace
    return (
        trace["drive_unit.x"],
        trace["drive_unit.friction_left"],
        trace["drive_unit.friction_right"],
    )


def test_each_wheel_feels_its_own_zone_and_a_later_zone_lies_on_top():
    strip = {"center": [3, 1], "size": [2, 4], "yaw": np.pi / 2, "friction": 0.3}
    spot = {"center": [4, 0.26], "radius": 0.4, "friction": 0.5}
    x, left, right = wheel_friction_along_x(zones=[strip, spot])
    assert left == pytest.approx(
        np.where(abs(x - 4) < 0.4, 0.5, np.where(abs(x - 3) < 2, 0.3, 0.7))
    )
    assert right == pytest.approx(0.7)


def test_a_zone_blends_smoothly_into_the_floor():
    x, left, _ = wheel_friction_along_x(
        zones=[{"center": [4, 0], "size": [2, 9], "blend": 2, "friction": 0.3}]
    )
    nearness = np.clip((3 - abs(x - 4)) / 2, 0, 1)
    assert left == pytest.approx(0.7 - 0.4 * (3 * nearness**2 - 2 * nearness**3))


def test_a_grid_field_is_bilinear_and_level_beyond_its_edge():
    field = {"origin": [2, -1], "spacing": 2, "factors": [[1, 0.5, 1], [1, 0.9, 0.6]]}
    x, *felt = wheel_friction_along_x(friction_field=field)
    low, high = (np.interp(x, [2, 4, 6], row) for row in field["factors"])
    for friction, y in zip(felt, (0.26, -0.26), strict=True):
        assert friction == pytest.approx(0.7 * (low + (high - low) * (y + 1) / 2))


def test_a_random_field_is_smooth_seeded_and_has_its_stated_spread():
    floor = {"friction_field": {"type": "random", "amplitude": 0.4, "wavelength": 0.5}}
    scenario = LINE | {"duration": 40, "speed": 2, "record": "full", "trailers": [], "floor": floor}
    factor, other = (
        run(scenario, seed=seed).trace["drive_unit.friction_left"] / 0.7 for seed in (0, 1)
    )
    assert abs(factor - 1).max() <= 0.4
    assert factor.std() == pytest.approx(0.4 / np.sqrt(12), rel=0.15)
    assert abs(np.diff(factor)).max() < 0.4 * 2 * np.pi / 0.35 * 0.021
    assert abs(np.corrcoef(factor, other)[0, 1]) < 0.5


def test_a_wet_patch_makes_a_train_skid_where_it_lies():
    zone = {"center": [0, 6], "radius": 1.5, "friction": 0.08}
    result = run({"path": {"radius": 3}, "speed": 1.7, "floor": {"zones": [zone]}, "duration": 20})
    ((kind, unit),) = events(result)
    assert kind == "skid"
    assert np.hypot(result.trace[f"{unit}.x"][-1], result.trace[f"{unit}.y"][-1] - 6) < 1.5


@MODELS
def test_a_ramp_of_dry_axle_friction_takes_torque_over_radius(model):
    wheel = {"dry_friction": speed_table((0, 0), (4, 2))}
    casters = {"front_left": {"dry_friction": 0.75}, "front_right": {"dry_friction": 0.75}}
    keys = {
        "tractor": {"wheels": {"rear_left": wheel, "rear_right": wheel}},
        "trailers": [{"wheels": casters}],
    }
    trace = run(open_loop((0, 50, 50), duration=4, floor=FREE, model=model, **keys)).trace
    # On average 10 N at each rear wheel, and 10 N at each caster of radius 0.075 m.
    assert trace["tractor.speed"][-1] == pytest.approx(4 * (100 - 20 - 20) / 250, rel=2e-3)


@MODELS
def test_viscous_axle_friction_gives_a_terminal_speed(model):
    wheels = {"left": {"viscous_friction": 0.5}, "right": {"viscous_friction": 0.5}}
    scenario = open_loop((0, 50, 50), duration=8, floor=FREE, trailers=[], model=model)
    trace = run(scenario, tractor__drive_unit__wheels=wheels).trace
    assert trace["tractor.speed"] == pytest.approx(1 - np.exp(-trace["t"] * 100 / 150), abs=2e-3)


def test_a_blocked_wheel_drags_with_all_its_friction_and_pulls_its_trailer_aside():
    blocked = {"rear_left": {"dry_friction": speed_table((5, 0), (5, 1000))}}
    trace = run(LINE | {"duration": 25, "record": "full", "trailers": [{"wheels": blocked}]}).trace
    drag = np.hypot(
        *(trace[f"trailer_1.{axis}_force_rear_left"][-1] for axis in ("longitudinal", "lateral"))
    )
    assert drag == pytest.approx(0.7 * trace["trailer_1.load_rear_left"][-1], rel=1e-4)
    assert trace["trailer_1.yaw"][-1] > 0.01
    assert trace["drive_unit.speed"][-1] == pytest.approx(0.5, abs=0.002)


@MODELS
def test_wheels_that_wear_at_their_own_rates_mislead_speed_and_odometry(model):
    wear = {"left": 0.004, "right": 0.001}
    wheels = {
        side: {"radius": speed_table((0, 0.1), (20, 0.1 - lost))} for side, lost in wear.items()
    }
    scenario = LINE | {
        "duration": 30,
        "record": "full",
        "tyre": RIGID,
        "model": model,
        "trailers": [],
    }
    trace = run(scenario, tractor__drive_unit__wheels=wheels).trace
    left, right = (0.1 / (0.1 - lost * np.minimum(trace["t"] / 20, 1)) for lost in wear.values())
    assert trace["drive_unit.speed"][-1] == pytest.approx(
        0.5 / ((left[-1] + right[-1]) / 2), rel=1e-4
    )
    drift = np.sum(np.gradient(trace["drive_unit.x"]) * (right - left)) / 0.52
    assert trace["encoder_yaw"][-1] == pytest.approx(drift, rel=2e-3)
    assert trace["tractor.yaw"][-1] == 0


def test_odometry_is_true_without_slip_and_runs_ahead_by_k1_with_it():
    trace = run_stiff(
        {"duration": 30, "record": "full", "tyre": RIGID, "path": {"radius": 4}}
    ).trace
    for name in ("x", "y", "yaw"):
        assert trace[f"encoder_{name}"] == pytest.approx(trace[f"tractor.{name}"], abs=1e-3)
    trace = run_stiff(
        open_loop((0, 75, 75), duration=4, floor=FREE, trailers=[], record="full")
    ).trace
    slip = 0.006 * 150 / (100 * G - 35)
    assert (trace["encoder_x"][-1] + 1) / 8 == pytest.approx(1 + slip, abs=1e-6)


@MODELS
@pytest.mark.parametrize(
    ("package", "limit"),
    [({"deck_friction": 0.1}, 0.1), ({"deck_friction": 1, "size": [0.3, 1, 2]}, 0.15)],
)
def test_an_unsecured_package_slides_or_topples_at_its_limit(model, package, limit):
    tractor = {"packages": [{"mass": 50, "position": [0.5, 0, 0.3], **package}]}
    scenario = open_loop(
        (0, 0, 0), (10, 200, 200), floor=FREE, trailers=[], tractor=tractor, model=model
    )
    result = run(scenario, stop_on=["load_shift"], duration=10)
    assert events(result) == [("load_shift", "tractor")]
    assert result.summary["time"] == pytest.approx(limit * G * 200 / 40, abs=0.021)
