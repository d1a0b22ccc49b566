"""Motors, battery, brakes, wear, elastic hitches and the energy balance against closed forms."""

import math

import numpy as np
import pytest
from support.random_trains import rough_ride
from support.samples.plants import waypoints
from support.samples.trains import MIXED, RIGID, G, events, open_loop, run, run_stiff

MOTOR = {"resistance": 0.5, "inductance": 0.01, "torque_constant": 0.1, "gear": 10}
MOTOR |= {"max_current": 1000, "max_voltage": 12}
FRICTIONLESS = {"tyre": RIGID, "floor": {"friction": 2, "rolling_resistance": 0}}
ANCHOR = [{"mass": 5000, "brake_force": 1e5}]


def motorised(*points, motor=(), **keys):
    drive = {"motor": MOTOR | dict(motor), "max_force": 5000, "brake_force": 0}
    return open_loop(*points, tractor={"drive_unit": drive}, **FRICTIONLESS, **keys)


def test_a_stalled_motor_reaches_its_closed_form_force_with_its_windings_lag():
    trace = run_stiff(
        motorised([0, 5000, 5000, 1], trailers=ANCHOR), duration=0.3, step=0.0005
    ).trace
    stall = 0.1 * 10 * (12 / 0.5) / 0.1
    expected = stall * (1 - np.exp(-trace["t"] * 0.5 / 0.01))
    assert trace["motor.force_left"] == pytest.approx(expected, abs=0.01 * stall)
    assert trace["motor.force_left"][-1] == pytest.approx(stall, rel=1e-4)
    limited = run_stiff(
        motorised([0, 5000, 5000, 1], motor={"max_current": 10}, trailers=ANCHOR), duration=0.3
    )
    assert limited.trace["motor.force_right"][-1] == pytest.approx(100)


@pytest.mark.parametrize("resistance", [0.5, 0.002])
def test_a_free_motor_nears_its_no_load_speed_with_the_mechanical_time_constant(resistance):
    motor = {"resistance": resistance, "inductance": 0, "max_current": 30}
    trace = run(motorised([0, 5000, 5000], motor=motor, trailers=[]), duration=5).trace
    assert trace["tractor.speed"][-1] == pytest.approx(12 / 10, rel=1e-3)
    assert np.diff(trace["tractor.speed"]).min() > -1e-3
    if resistance == 0.5:
        lag = 150 * 0.5 / (2 * 10**2)
        assert trace["tractor.speed"] == pytest.approx(
            1.2 * (1 - np.exp(-trace["t"] / lag)), abs=0.01
        )


def test_a_train_asked_for_more_than_its_motors_give_still_steers(load_warnings):
    tractor = {
        "drive_unit": {"motor": MOTOR | {"max_voltage": 24, "resistance": 0.2}, "max_force": 400}
    }
    result = run({"tractor": tractor, "speed": 4, "trailers": [{}]}, duration=15, step=0.02)
    assert "the motors' voltage allows about 2.36 m/s" in load_warnings.text
    assert events(result) == []
    assert 2.1 < result.trace["drive_unit.speed"][-1] < 2.36


def test_a_lap_costs_the_energy_of_rolling_the_windings_and_the_idle_load():
    battery = {"capacity": 10, "idle_power": 20, "resistance": 0, "full_voltage": 30}
    scenario = {
        "tractor": {"drive_unit": {"motor": MOTOR | {"max_voltage": 24}}},
        "battery": battery,
    }
    scenario |= {"path": {"radius": 100}, "start": {"speed": 1}, "speed": 1, "trailers": [{}]}
    result = run(scenario, duration=10, step=0.02, tyre=RIGID)
    force, metrics = 0.015 * 250 * G, result.summary["metrics"]
    power = force + 2 * 0.5 * (force / 2 / 10) ** 2 + 20
    assert metrics["wh_per_lap"] == pytest.approx(power * math.tau * 100 / 3600, rel=0.01)
    assert metrics["final_charge"] == pytest.approx(1 - power * 10 / 36000, abs=2e-4)
    assert result.trace["battery.current"][-1] == pytest.approx(power / 30, rel=0.01)


def test_a_battery_sags_under_load_and_a_flat_one_lets_the_train_roll_out():
    battery = {"full_voltage": 12, "empty_voltage": 12, "resistance": 0.05, "capacity": 0.1}
    result = run(motorised([0, 5000, 5000, 1], trailers=ANCHOR, battery=battery), duration=1.2)
    current = 12 / (0.5 + 2 * 0.05)
    assert result.trace["motor.current_left"][40] == pytest.approx(current, rel=1e-3)
    assert result.trace["battery.voltage"][40] == pytest.approx(0.5 * current, rel=1e-3)
    (event,) = (e for e in result.summary["events"] if e["kind"] == "battery_empty")
    assert event["t"] == pytest.approx(0.1 * 3600 / (12 * 2 * current), abs=0.04)
    assert result.trace["motor.force_left"][-1] == 0


@pytest.mark.parametrize("trailer_brake", [0, 60])
def test_the_stopping_distance_follows_from_all_the_brakes(trailer_brake):
    scenario = open_loop(
        [0, 0, 0, 1], tractor={"drive_unit": {"brake_force": 200}}, start={"speed": 2}
    )
    trace = run_stiff(
        scenario, trailers=[{"count": 3, "brake_force": trailer_brake}], duration=3
    ).trace
    force = 2 * 200 + 6 * trailer_brake + 0.015 * 450 * G
    assert trace["drive_unit.x"][-1] == pytest.approx(450 * 2**2 / (2 * force), rel=1e-4)


def test_a_wheel_wears_by_its_load_times_the_distance_it_slips():
    locked = [{"cm": [0.4, 0, 0], "hitch_height": 0, "wheels": {"rear_left": {"dry_friction": 99}}}]
    locked[0]["wheels"]["rear_right"] = {"dry_friction": 99}
    scenario = {
        "path": {"type": "line"},
        "trailers": locked,
        "tractor": {"mass": 300},
        "record": "full",
    }
    result = run(scenario, tyre={"wear_rate": 1e-6}, duration=8, step=0.02)
    trace = result.trace
    dragged = trace["trailer_1.x"][-1] - trace["trailer_1.x"][0]
    assert trace["trailer_1.wear_rear_left"][-1] == pytest.approx(1e-6 * 25 * G * dragged, rel=5e-3)
    creep = 0.006 * abs(trace["drive_unit.longitudinal_force_left"] * trace["drive_unit.speed"])
    assert trace["drive_unit.wear_left"][-1] == pytest.approx(1e-6 * creep.sum() * 0.02, rel=0.01)
    assert result.summary["metrics"]["max_wear"] == pytest.approx(
        trace["trailer_1.wear_rear_left"][-1], abs=1e-9
    )


def jerked(force=100, duration=3, **hitch):
    scenario = open_loop([0, force, force], trailers=[{"mass": 300, **hitch}], **FRICTIONLESS)
    return run_stiff(scenario, duration=duration, record="full").trace


@pytest.mark.parametrize("stiffness", [4e3, 4e4])
def test_a_hitch_rings_at_its_natural_frequency_and_snatches_twice_the_steady_pull(stiffness):
    trace = jerked(hitch_stiffness=stiffness, hitch_damping=0)
    steady, excess = 200 * 300 / 450, trace["hitch_1.stretch"] * stiffness - 200 * 300 / 450
    up = np.flatnonzero((excess[:-1] < 0) & (excess[1:] >= 0))
    crossings = trace["t"][up] - 0.01 * excess[up] / (excess[up + 1] - excess[up])
    assert math.tau / np.diff(crossings).mean() == pytest.approx(
        math.sqrt(stiffness / 100), rel=0.01
    )
    assert trace["hitch_1.force_x"].max() == pytest.approx(2 * steady, rel=0.01)


def test_a_damped_hitch_settles_as_the_closed_form_does():
    trace = jerked(hitch_stiffness=4e3, hitch_damping=300)
    decay, time = 300 / (2 * 100), trace["t"]
    rate = math.sqrt(40 - decay**2)
    swing = np.exp(-decay * time) * (np.cos(rate * time) + decay / rate * np.sin(rate * time))
    assert trace["hitch_1.stretch"] == pytest.approx((1 - swing) * 400 / 3 / 4e3, abs=1e-4)


@pytest.mark.parametrize("force", [100, -100])
def test_slack_is_taken_up_with_the_snatch_that_energy_gives(force):
    trace = jerked(force, duration=0.6, hitch_stiffness=2e4, hitch_damping=0, hitch_slack=0.1)
    is_free = abs(trace["hitch_1.stretch"]) < 0.045
    assert abs(trace["trailer_1.speed"][np.logical_and.accumulate(is_free)]).max() < 1e-9
    steady = 400 / 3
    peak = steady + math.sqrt(steady**2 + 2 * steady * 2e4 * 0.05)
    assert (np.sign(force) * trace["hitch_1.force_x"]).max() == pytest.approx(peak, rel=0.01)


@pytest.mark.compiled
@pytest.mark.parametrize("damping", [{}, {"hitch_damping": 0}])
def test_any_stiffness_is_stable_and_a_great_one_is_the_rigid_hitch(damping):
    scenario = {
        "path": waypoints((0, 0), (5, 0), (5, 12), corner_radius=3),
        "speed": 1,
        "duration": 25,
    }
    rigid = run(scenario, trailers=MIXED, record="full").trace
    for power in range(3, 16):
        hitch = {"hitch_stiffness": 10.0**power, **damping}
        result = run(scenario, trailers=[trailer | hitch for trailer in MIXED], record="full")
        assert (events(result), result.summary["metrics"]["unsettled_steps"]) == ([], 0)
        gap = abs(result.trace["trailer_5.y"] - rigid["trailer_5.y"]).max()
        assert gap < 5e3 / 10.0**power + 1e-4
        if power >= 10:
            moving = rigid["drive_unit.speed"] > 0.01  # at rest, statics leaves the force open
            assert abs(result.trace["hitch_1.force_x"] - rigid["hitch_1.force_x"])[moving].max() < 1


ENERGY_CASES = {
    "curve": {"path": {"radius": 3}, "speed": 1.5},
    "slope": {"floor": {"slope": [0.03, 0.02]}, "path": {"radius": 4}, "speed": 1},
    "ramp": {"floor": {"relief": [{"type": "ramp", "at": [2, 0], "slope": 0.04, "length": 4}]}},
    "bump": {
        "floor": {"relief": [{"type": "bump", "at": [2, 0], "height": 0.02}]},
        "path": {"type": "line"},
    },
    "wall": {
        "floor": {"relief": [{"type": "step", "at": [3, 0], "height": 0.2}]},
        "path": {"type": "line"},
    },
    "springs": {"trailers": [{"count": 3, "hitch_stiffness": 5e4, "hitch_slack": 0.03}]},
    "motors": {"tractor": {"drive_unit": {"motor": {}}}, "battery": {"idle_power": 5}, "speed": 1},
    "steered": {"tractor": {"type": "steered", "drive": "all"}, "trailers": MIXED},
    "tracks": {
        "tractor": {"type": "tracked"},
        "floor": {"zones": [{"center": [4, 0], "radius": 2, "friction_angle": 0.6}]},
    },
}


@pytest.mark.compiled
@pytest.mark.parametrize("case", ENERGY_CASES)
def test_the_energy_balance_closes(case):
    result = run(ENERGY_CASES[case], duration=25, record="full", record_every=100, stop_on=[])
    energy = result.summary["energy"]
    assert abs(energy["residual"]) < 0.01 * sum(abs(energy[k]) for k in energy if k != "supplied")
    assert (
        min(energy[name] for name in ("rolling_and_brakes", "tyre_slip", "electrical", "impacts"))
        >= 0
    )


def test_the_energy_of_a_straight_climb_is_the_closed_form():
    scenario = open_loop([0, 200, 200], floor={"slope": [0.05, 0]}, tyre=RIGID)
    result = run_stiff(scenario, duration=3, record="full")
    way, speed = result.trace["drive_unit.x"][-1], result.trace["drive_unit.speed"][-1]
    weight, angle = 450 * G, math.atan(0.05)
    expected = {
        "supplied": 400 * way,
        "kinetic": 225 * speed**2,
        "potential": weight * way * math.sin(angle),
    }
    expected["rolling_and_brakes"] = 0.015 * weight * math.cos(angle) * way
    energy = result.summary["energy"]
    assert energy == pytest.approx(dict.fromkeys(energy, 0) | expected, abs=0.01)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(16))
def test_a_violent_ride_with_everything_on_stays_finite_and_bounded(seed):
    scenario, rng = rough_ride(seed, duration=6), np.random.default_rng(seed)
    scenario["tractor"]["type"] = ["hybrid", "differential", "tracked", "steered"][seed % 4]
    scenario["tractor"]["drive_unit"]["motor"] = {"gear": rng.uniform(10, 60), "max_current": 200}
    for trailer in scenario["trailers"]:
        trailer["steering"] = rng.choice([t["steering"] for t in MIXED]).item()
        trailer |= {
            "hitch_stiffness": 10 ** rng.uniform(4, 12),
            "hitch_slack": rng.choice([0, 0.02]).item(),
        }
    bumps = [[x / 4, *rng.normal(0, 0.003, 2)] for x in range(-40, 80)]
    scenario["floor"]["relief"] = [{"type": "profile", "at": [0, 0], "points": bumps}]
    trace = run(scenario, battery={}).trace
    assert all(np.isfinite(values).all() for values in trace.values())
    assert max(abs(values).max() for name, values in trace.items() if name.endswith(".speed")) < 10
