"""Each kind of trailer and tractor against closed forms."""

import math

import numpy as np
import pytest
from support.random_trains import rough_ride
from support.samples.trains import (
    MIXED,
    SMOOTH,
    TYPES,
    G,
    events,
    loads,
    open_loop,
    radius,
    run,
    run_stiff,
    speed_table,
)

from agv_multitrailer import Command, InputError, Simulation, load_scenario


def frame_and_pin_radii(kind, eye_squared):
    """Squared, by Pythagoras: every axle points at the centre."""
    keys = TYPES[kind]
    if "length" in keys:
        frame = eye_squared - keys["length"] ** 2
        return frame, frame + keys["hitch_offset"] ** 2
    front, wheelbase = eye_squared - keys["drawbar_length"] ** 2, keys["wheelbase"]
    if kind == "turntable":
        return front - wheelbase**2, front - wheelbase**2 + keys["hitch_offset"] ** 2
    return front, front - (wheelbase / 2) ** 2 + (wheelbase / 2 + keys["hitch_offset"]) ** 2


@pytest.mark.parametrize("model", ["multibody", "kinematic"])
@pytest.mark.parametrize("tractor", ["hybrid", "differential"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.compiled
def test_a_mixed_train_circles_on_its_closed_form_radii(model, tractor, order):
    side, trailers = order, MIXED[::order]
    scenario = {**SMOOTH, "model": model, "tractor": {"type": tractor}, "trailers": trailers}
    circle = {"center": [0, 4 * side], "radius": 4}
    result = run(scenario, path=circle, duration=50, speed=0.8, step=0.02, record_every=1000)
    assert events(result) == []
    pivot = 4.0 if model == "kinematic" else math.sqrt(4**2 - 0.25**2)
    squared = pivot**2 - (1.0 if tractor == "hybrid" else 0.0)
    assert radius(result.trace, "tractor", circle["center"]) == pytest.approx(
        squared**0.5, abs=1e-3
    )
    squared += 0.3**2
    for number, trailer in enumerate(trailers, 1):
        frame, squared = frame_and_pin_radii(trailer["steering"], squared)
        found = radius(result.trace, f"trailer_{number}", circle["center"])
        assert found == pytest.approx(frame**0.5, abs=1e-3)


def test_a_train_started_in_a_turn_is_already_steady():
    scenario = {"model": "kinematic", "trailers": MIXED, "start": {"turn_radius": -4}}
    trace = run(scenario, path={"center": [0, -4], "radius": 4}, duration=5).trace
    for number in range(1, 6):
        lag = trace["drive_unit.yaw"] - trace[f"trailer_{number}.yaw"]
        assert np.ptp(lag) < 1e-4 < -lag[0]


@pytest.mark.parametrize("x", [0, 0.1, -0.15])
def test_a_centre_axle_carries_its_stated_share_wherever_the_load_is(x):
    trailer = {
        "steering": "centre_axle",
        "axle_load_share": 0.7,
        "cm": [x, 0, 0.5],
        "wheelbase": 0.6,
    }
    trace = run_stiff({"trailers": [trailer]}, duration=0.01).trace
    axles = {a: 2 * trace[f"trailer_1.load_{a}_left"][0] for a in ("front", "centre", "rear")}
    shift = x / (2 * 0.6)
    expected = {"front": 0.15 + shift, "centre": 0.7, "rear": 0.15 - shift}
    assert axles == pytest.approx({name: 100 * G * share for name, share in expected.items()})


@pytest.mark.parametrize("kind", ["turntable", "quad_steer"])
def test_a_wagon_stands_on_its_four_wheels_by_the_lever_rule(kind):
    trailer = {"steering": kind, "wheelbase": 1, "drawbar_length": 0.5, "cm": [0.3, 0, 0.5]}
    found = loads(run({"trailers": [trailer]}, duration=0.01).trace, "trailer_1")
    assert {name: load[0] for name, load in found.items()} == pytest.approx(
        {
            f"trailer_1.load_{axle}_{side}": 50 * G * share
            for axle, share in (("front", 0.3), ("rear", 0.7))
            for side in ("left", "right")
        }
    )


def test_a_differential_tractor_shares_its_weight_between_drive_wheels_and_casters():
    def drive_load(**keys):
        trace = run_stiff(
            {"tractor": {"type": "differential", **keys}, "trailers": []}, duration=0.01
        ).trace
        assert sum(load[0] for load in loads(trace).values()) == pytest.approx(150 * G)
        return 2 * trace["drive_unit.load_left"][0] / G

    assert drive_load(cm=[0.3, 0, 0.3]) == pytest.approx(50 + 70)
    assert drive_load(rear_casters=0.4, axle_load_share=0.8) == pytest.approx(0.8 * 150)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("turn_radius", [4, 2.2])
def test_a_turned_front_axle_narrows_a_turntables_support(side, turn_radius):
    shapely = pytest.importorskip("shapely")
    trailer = {"steering": "turntable", "wheelbase": 1.5, "drawbar_length": 0.8, "track": 0.8}
    trailer |= {"cm": [1.1, 0.1, 0.5], "max_hitch_angle": 1.5}
    start = {"turn_radius": side * turn_radius}
    trace = run_stiff({"trailers": [trailer], "start": start, "stop_on": []}, duration=0.01).trace
    angle = trace["trailer_1_drawbar.yaw"][0] - trace["trailer_1.yaw"][0]
    assert abs(angle) == pytest.approx(math.asin(1.5 / math.sqrt(turn_radius**2 - 1 + 0.09 - 0.64)))
    spots = {"rear_left": (0, 0.4), "rear_right": (0, -0.4)}
    for name, y in (("front_left", 0.4), ("front_right", -0.4)):
        spots[name] = (1.5 - y * math.sin(angle), y * math.cos(angle))
    polygon = shapely.MultiPoint([*spots.values()]).convex_hull
    distance = polygon.exterior.distance(shapely.Point(1.1, 0.1))
    assert trace["trailer_1.capsize_margin"][0] == pytest.approx(distance / 0.4)
    weights = np.array([trace[f"trailer_1.load_{name}"][0] for name in spots])
    assert weights.min() >= 0
    assert [weights.sum(), *weights @ [*spots.values()]] == pytest.approx(
        100 * G * np.array([1, 1.1, 0.1])
    )


@pytest.mark.parametrize("kind", ["centre_axle", "turntable", "quad_steer"])
def test_it_tips_on_a_side_slope_at_half_track_over_height(kind):
    trailer = {"steering": kind, "hitch_height": 0, "cm": [0.2, 0, 1.5]}
    for factor, outcome in ((0.98, "completed"), (1.02, "capsize")):
        floor = {"friction": 2, "slope": [0, factor * 0.3 / 1.5]}
        parked = open_loop([0, 0, 0, 1], trailers=[trailer], floor=floor, stop_on=["capsize"])
        assert run_stiff(parked, duration=0.2).outcome == outcome


@pytest.mark.compiled
@pytest.mark.parametrize("kind", ["turntable", "quad_steer"])
def test_a_wagons_axles_take_the_side_forces_of_statics(kind):
    keys = {"steering": kind, **TYPES[kind]}
    scenario = {**SMOOTH, "trailers": [keys], "path": {"radius": 3}, "record": "full"}
    trace = run_stiff(scenario, duration=40, speed=1.5, record_every=4000).trace
    last = {name: values[-1] for name, values in trace.items()}

    def point(frame, ahead):
        place = complex(last[f"{frame}.x"], last[f"{frame}.y"] - 3)
        return place + ahead * np.exp(1j * last[f"{frame}.yaw"])

    # Forces from the floor point at the centre, so the drawbar's pull, which does not, is zero.
    front, rear = point("trailer_1_drawbar", 0), point("trailer_1", 0)
    needed = 100 * last["trailer_1.yaw_rate"] ** 2 * point("trailer_1", keys["wheelbase"] / 2)
    inward = np.array([[p.real / abs(p), p.imag / abs(p)] for p in (front, rear)]).T
    expected = np.linalg.solve(inward, [needed.real, needed.imag])
    found = [
        sum(last[f"trailer_1.lateral_force_{axle}_{side}"] for side in ("left", "right"))
        for axle in ("front", "rear")
    ]
    assert found == pytest.approx(expected, rel=0.01)
    assert math.hypot(last["hitch_1.force_x"], last["hitch_1.force_y"]) < 0.01 * abs(needed)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(12))
def test_a_violent_ride_keeps_every_type_within_its_laws(seed):
    scenario, kinds = rough_ride(seed, duration=6), [*TYPES]
    scenario["tractor"]["type"] = ["hybrid", "differential"][seed % 2]
    for index, trailer in enumerate(scenario["trailers"]):
        trailer["steering"] = kinds[(seed + index) % len(kinds)]
    result = run(scenario)
    trace, floor = result.trace, scenario["floor"]
    assert all(np.isfinite(values).all() for values in trace.values())
    assert result.summary["metrics"]["unsettled_steps"] <= 3
    weight = G * sum(values for name, values in trace.items() if name.endswith(".mass"))
    assert sum(loads(trace).values()).mean() == pytest.approx(weight[0], rel=2e-3)
    for name, load in loads(trace).items():
        along, across = (
            trace[name.replace("load", f"{w}_force")] for w in ("longitudinal", "lateral")
        )
        assert (np.hypot(along, across) <= floor["friction"] * load + 1e-4 * weight).all()


@pytest.mark.parametrize("kind", TYPES)
def test_every_type_follows_a_square_and_parks_dead_still(kind):
    scenario = {"tractor": {"type": "differential", "mass": 200}, "path": {"type": "square"}}
    speed = speed_table([0, 1], [9, 1], [9, 0])
    result = run(
        scenario, trailers=[{"steering": kind, "count": 2}], speed=speed, duration=16, step=0.02
    )
    assert events(result) == []
    assert result.summary["metrics"]["max_guide_error"] < 0.03
    assert np.ptp(result.trace["trailer_2.x"][-20:]) == 0 < result.trace["trailer_2.yaw"][-1]


def test_a_reading_has_an_angle_of_each_kind_for_each_trailer():
    scenario = load_scenario({"trailers": MIXED[1:3], "start": {"turn_radius": 5}, "stop_on": []})
    simulation = Simulation(scenario)
    reading = simulation.step(Command(0, 0))
    yaws = {
        name[:-4]: v[-1] for name, v in simulation.finish().trace.items() if name.endswith(".yaw")
    }
    hitches = yaws["tractor"] - yaws["trailer_1"], yaws["trailer_1"] - yaws["trailer_2_drawbar"]
    assert reading.hitch_angles == pytest.approx(hitches)
    assert reading.drawbar_angles == pytest.approx(
        (0, yaws["trailer_2_drawbar"] - yaws["trailer_2"])
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trailers": [{"drawbar_length": 0.5}]}, "drawbar_length needs `steering: turntable`"),
        ({"trailers": [{"axle_load_share": 0.5}]}, "axle_load_share needs `steering: centre_axle`"),
        ({"trailers": [{**MIXED[2], "length": 2}]}, "give two of the three"),
        ({"trailers": [{**MIXED[1], "cm": [-0.6, 0, 0.5]}]}, "between -0.5 and 0.5 m"),
        ({"trailers": [{"wheels": {"centre_left": {}}}]}, "front and rear wheels only"),
        ({"tractor": {"rear_casters": 0.3}}, "needs `type: differential`"),
        ({"trailers": MIXED, "model": "iterative"}, "steering turntable is not in the paper's"),
    ],
)
def test_keys_that_do_not_suit_the_type_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario(keys)
