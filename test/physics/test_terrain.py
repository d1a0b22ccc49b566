"""Slopes, ramps, edges and soft ground against closed forms."""

import math

import numpy as np
import pytest
from support.samples.trains import RIGID, G, events, loads, open_loop, run, run_stiff

from agv_multitrailer import InputError, load_scenario

LINE = {"path": {"type": "line"}}
GRIPPY = {"friction": 2}
SAND = {"center": [0, 0], "radius": 1000, "friction_angle": math.radians(35)}


def on(*relief, **floor):
    return {"relief": [{"at": [1, 0], **feature} for feature in relief], **floor}


def ramp(slope, length=30, **keys):
    return {"type": "ramp", "slope": slope, "length": length, **keys}


@pytest.mark.parametrize("slope", [0.05, 0.15, -0.1])
@pytest.mark.parametrize("whole_floor", [False, True])
def test_the_force_on_a_ramp_is_that_of_weight_and_rolling_resistance(slope, whole_floor):
    floor = {"slope": [slope, 0], **GRIPPY} if whole_floor else on(ramp(slope), **GRIPPY)
    scenario = {**LINE, "floor": floor, "trailers": [{}], "start": {"speed": 1}, "speed": 1}
    result = run(scenario, duration=14, step=0.02)
    trace, angle = result.trace, math.atan(slope)
    expected = 250 * G * (math.sin(angle) + 0.015 * math.cos(angle))
    assert events(result) == []
    assert trace["force_left"][-1] + trace["force_right"][-1] == pytest.approx(expected, rel=1e-3)
    assert sum(loads(trace).values())[-1] == pytest.approx(250 * G * math.cos(angle), rel=1e-4)
    climbed = trace["trailer_1.x"][-1] - (0 if whole_floor else 1)
    assert trace["trailer_1.z"][-1] == pytest.approx(climbed * math.sin(angle), abs=2e-3)
    assert (trace["trailer_1.pitch"][-1], trace["trailer_1.roll"][-1]) == pytest.approx(
        (-angle, 0), abs=1e-3
    )


@pytest.mark.parametrize("whole_floor", [False, True])
def test_a_parked_trailer_tips_on_a_side_slope_at_half_track_over_height(whole_floor):
    trailer = {"hitch_height": 0, "cm": [0.4, 0, 1.2]}
    for factor, outcome in ((0.99, "completed"), (1.01, "capsize")):
        slope = factor * 0.3 / 1.2
        across = on(ramp(slope, at=[0, -9], yaw=math.pi / 2), **GRIPPY)
        floor = {"slope": [0, slope], **GRIPPY} if whole_floor else across
        result = run_stiff(
            open_loop([0, 0, 0, 1], trailers=[trailer], floor=floor),
            stop_on=["capsize"],
            duration=0.2,
        )
        assert result.outcome == outcome
        roll = result.trace["trailer_1.roll"][0]
        assert (roll == pytest.approx(math.atan(slope), abs=1e-6)) == (outcome == "completed")


def test_a_braked_train_holds_still_on_a_ramp_and_an_unbraked_one_rolls_back():
    floor = on(ramp(0.08, at=[-20, 0], yaw=0.1))
    held = run(open_loop([0, 0, 0, 1], floor=floor), duration=3).trace
    assert all(np.ptp(held[name]) == 0 for name in held if name.endswith((".x", ".y", ".yaw")))
    floor, angle = on(ramp(0.08, at=[-20, 0])), math.atan(0.08)
    free = run(open_loop([0, 0, 0], floor=floor), duration=2).trace
    expected = -2 * G * (math.sin(angle) - 0.015 * math.cos(angle))
    assert free["tractor.speed"][-1] == pytest.approx(expected, rel=1e-3)


def test_coasting_onto_a_plateau_trades_speed_for_height():
    floor = on(ramp(0.05, length=2), rolling_resistance=0)
    trace = run(open_loop([0, 0, 0], floor=floor, start={"speed": 2}), duration=7).trace
    height = 2 * math.sin(math.atan(0.05))
    assert trace["trailer_3.z"][-1] == pytest.approx(height)
    assert 2**2 - trace["tractor.speed"][-1] ** 2 == pytest.approx(2 * G * height, rel=0.01)


def test_a_bump_under_one_side_rolls_each_unit_and_warps_its_loads():
    floor = on({"type": "bump", "height": 0.03, "top": 3})
    result = run_stiff(
        {**LINE, "floor": floor, "trailers": [{"hitch_height": 0}]},
        speed=0.5,
        duration=13,
        step=0.02,
    )
    trace = result.trace
    wholly_on = (trace["trailer_1.x"] > 1.3) & (trace["trailer_1.x"] < 3.2)
    assert trace["trailer_1.roll"][wholly_on] == pytest.approx(math.asin(0.03 / 0.6), abs=1e-4)
    assert trace["trailer_1.z"][wholly_on] == pytest.approx(0.015, abs=1e-4)
    # Leaning to the right, the centre of mass is 0.5 tan(roll) off the middle.
    assert np.median(trace["trailer_1.capsize_margin"][wholly_on]) == pytest.approx(
        1 - 0.025 / 0.3, abs=2e-3
    )
    assert events(result) == [("wheel_lift", "trailer_1")] * len(events(result)) != []
    assert sum(loads(trace).values()).mean() == pytest.approx(250 * G, rel=5e-3)


def test_one_wheel_on_a_shim_takes_load_as_its_spring_says():
    shim = {"type": "step", "at": [-2, 0], "height": 0.002, "side": "left", "top": 0.6}
    trailer = {"cm": [0.4, 0, 0], "hitch_height": 0, "wheel_stiffness": 1e5}
    trace = run(open_loop([0, 0, 0, 1], floor=on(shim), trailers=[trailer]), duration=0.01).trace
    warp = 1e5 * 0.002 / 4
    found = [load[0] for load in loads(trace, "trailer_1").values()]
    assert np.array(found) == pytest.approx(25 * G + warp * np.array([1, -1, -1, 1]), rel=1e-3)


@pytest.mark.parametrize("height", [0.01, 0.02])
def test_a_step_stops_a_train_that_lacks_the_force_to_climb_it(height):
    """From rest against the edge, a driven wheel needs its load times the sine of its contact."""
    reach = math.sqrt(0.1**2 - (0.1 - height) ** 2)
    floor = on({"type": "step", "at": [reach, 0], "height": height}, rolling_resistance=0, **GRIPPY)
    low = {"cm": [0.5, 0, 0.1], "pivot_height": 0.1}
    sine = reach / 0.1
    for factor, climbs in ((0.85, False), (1.15, True)):
        force = factor * 50 * G * sine
        result = run_stiff(
            open_loop([0, 0, 0], [2, force, force], floor=floor, tractor=low, trailers=[]),
            duration=3,
        )
        assert (result.trace["drive_unit.z"][-1] == pytest.approx(height, abs=1e-7)) == climbs
        if not climbs:
            assert np.ptp(result.trace["tractor.x"][-50:]) == 0
            assert ("blocked", "drive_unit") in events(result)


@pytest.mark.parametrize("speed", [0.3, 2])
@pytest.mark.parametrize(
    "feature", [{"type": "step", "height": 0.12}, {"type": "gap", "length": 0.19}]
)
def test_an_edge_as_high_as_the_hub_stops_the_train_at_any_speed(feature, speed):
    scenario = {
        **LINE,
        "floor": on(feature),
        "start": {"speed": speed},
        "speed": speed,
        "trailers": [{}],
    }
    result = run(scenario, duration=10, stop_on=[])
    trace = result.trace
    if feature["type"] == "gap" and speed == 2:  # it has the momentum to climb out
        assert ("jolt", "drive_unit") in events(result)
        return
    assert ("blocked", "drive_unit") in events(result)
    assert trace["drive_unit.x"].max() < 1.15
    assert np.ptp(trace["trailer_1.x"][-50:]) == 0
    assert feature["type"] == "gap" or "capsize" not in dict(events(result))


def test_a_wheel_dips_into_a_gap_by_its_sagitta_and_into_a_pothole_by_its_depth():
    scenario = {
        **LINE,
        "trailers": [],
        "speed": 0.2,
        "duration": 9,
        "tractor": {"drive_unit": {"max_force": 600}},
    }
    gap = run_stiff(scenario, floor=on({"type": "gap", "length": 0.06})).trace
    assert gap["drive_unit.z"].min() == pytest.approx(math.sqrt(0.1**2 - 0.03**2) - 0.1, abs=4e-4)
    hole = run_stiff(scenario, floor=on({"type": "pothole", "depth": 0.005})).trace
    in_hole = hole["drive_unit.roll"] < 0.9 * hole["drive_unit.roll"].min()
    assert np.median(hole["drive_unit.roll"][in_hole]) == pytest.approx(-0.005 / 0.52, rel=1e-3)


def test_it_warns_where_the_floor_throws_a_wheel_up_too_fast():
    """At a kink, that is a change of 1 g times 0.1 s in the vertical speed."""
    limit = G * (0.1 + 0.01) / math.sin(math.atan(0.2))
    for factor in (0.9, 1.15):
        coasting = open_loop([0, 0, 0], start={"speed": factor * limit}, trailers=[])
        result = run(coasting, floor=on(ramp(0.2, at=[0.2, 0]), rolling_resistance=0), duration=0.3)
        assert (("jolt", "drive_unit") in events(result)) == (factor > 1)


def test_a_profile_from_a_file_gives_each_side_its_own_heights(tmp_path):
    rows = [f"{x / 10};{20 * math.sin(x / 10):.6f};{x}".replace(".", ",") for x in range(-50, 60)]
    (tmp_path / "p.csv").write_text("\n".join(["Distance [m];Left [mm];Right [mm]", *rows]))
    floor = on({"type": "profile", "at": [0, 0], "file": str(tmp_path / "p.csv")})
    trace = run_stiff({**LINE, "floor": floor, "trailers": []}, duration=8, step=0.02).trace
    left, right = 0.02 * np.sin(trace["drive_unit.x"]), 0.01 * trace["drive_unit.x"]
    assert trace["drive_unit.z"] == pytest.approx((left + right) / 2, abs=2e-4)
    assert trace["drive_unit.roll"] == pytest.approx((left - right) / 0.52, abs=5e-4)


@pytest.mark.parametrize(("cohesion", "angle"), [(0, 35), (2000, 20)])
def test_a_tracks_pull_tops_out_at_the_soils_strength(cohesion, angle):
    soil = SAND | {
        "cohesion": cohesion,
        "friction_angle": math.radians(angle),
        "rolling_resistance": 0,
    }
    anchor = {"mass": 5000, "brake_force": 1e5, "hitch_height": 0.05}
    tractor = {"type": "tracked", "drive_unit": {"max_force": 2000, "brake_force": 0}}
    scenario = open_loop([0, 0, 0, 1], [1, 2000, 2000, 1], tractor=tractor, trailers=[anchor])
    result = run(scenario, floor={"zones": [soil]}, duration=1.2, record="full")
    strength = 2 * 1.0 * 0.15 * cohesion + 150 * G * math.tan(math.radians(angle))
    assert result.trace["hitch_1.force_x"][-1] == pytest.approx(strength, rel=1e-3)
    assert cohesion or strength / (150 * G) == pytest.approx(0.70, abs=5e-4)
    assert events(result) == [("wheel_spin", "drive_unit")]


@pytest.mark.parametrize("share", [0.2, 0.6, 0.9])
def test_traction_builds_with_shear_as_janosi_says(share):
    force = share * 75 * G * math.tan(math.radians(35))
    floor = {"zones": [SAND | {"shear_modulus": 0.025, "rolling_resistance": 0}]}
    scenario = open_loop([0, force, force], tractor={"type": "tracked"}, trailers=[], floor=floor)
    slip = run_stiff(scenario, tyre=RIGID, duration=0.3, record="full").trace[
        "drive_unit.longitudinal_slip_2_left"
    ][-1]
    shear = slip * (np.arange(10_000) + 0.5) / 10_000  # along the metre of track
    assert np.mean(1 - np.exp(-shear / 0.025)) == pytest.approx(share, rel=1e-3)


@pytest.mark.parametrize(("share", "moves"), [(0.98, True), (1.02, False)])
def test_a_tractor_on_soil_tows_with_its_thrust_less_its_own_sinkage(share, moves):
    towed = share * 150 * (math.tan(math.radians(35)) - 0.1) / 0.1
    tractor = {"type": "tracked", "drive_unit": {"max_force": 2000}}
    trailer = {"mass": towed, "hitch_height": 0.05}
    scenario = open_loop([0, 2000, 2000], tractor=tractor, trailers=[trailer], duration=3)
    trace = run(scenario, floor={"zones": [SAND | {"rolling_resistance": 0.1}]}).trace
    assert (trace["drive_unit.speed"][-1] > 0.01) == moves


@pytest.mark.parametrize(
    "kind", ["fixed_axle", "centre_axle", "two_wheel", "turntable", "quad_steer"]
)
def test_a_long_train_on_a_side_slope_starts_with_the_loads_that_it_keeps(kind):
    trailers = [{"count": 8, "mass": 300, "steering": kind}]
    result = run(LINE, trailers=trailers, floor={"slope": [0, 0.1]}, speed=0, duration=1)
    assert events(result) == []
    for load in loads(result.trace).values():
        assert load[0] == pytest.approx(load[-1], rel=0.05)


def test_distance_is_the_way_that_the_pivot_went():
    result = run(open_loop([0, 0, 0, 0.2], start={"speed": 2}, step=0.1, duration=8))
    moved = result.trace["drive_unit.x"][-1]
    assert result.summary["metrics"]["distance"] == pytest.approx(moved, abs=1e-6)


def test_sinkage_slows_a_coasting_train_as_the_zones_rolling_resistance():
    floor = {"zones": [SAND | {"rolling_resistance": 0.1}]}
    trace = run(open_loop([0, 0, 0], floor=floor, start={"speed": 1}), duration=2).trace
    assert trace["drive_unit.x"][-1] == pytest.approx(1 / (2 * 0.1 * G), rel=1e-3)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"floor": on({"type": "profile"})}, r"floor.relief\[0\]: a profile needs one of"),
        ({"floor": on({"type": "profile", "points": [[1, 0, 0], [0, 0, 0]]})}, "sort the rows"),
        ({"floor": on({"type": "profile", "file": "no.csv"})}, r"relief\[0\].file is 'no.csv'"),
        ({"floor": {"zones": [SAND | {"friction_angle": 35}]}}, "35 rad; must be at most 1.2"),
        (
            {"floor": {"zones": [{"center": [0, 0], "radius": 1, "cohesion": 1}]}},
            "needs a friction_angle",
        ),
        ({"floor": on(ramp(0.1)), "model": "iterative"}, "floor.relief is not in the paper's"),
    ],
)
def test_bad_terrain_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario(keys)
