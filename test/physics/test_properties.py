"""What must hold for any train under any forces."""

import copy
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from support.independent import chassis_list, kinetic_energy, point_masses
from support.random_trains import random_train, rough_ride
from support.samples.trains import RIGID, G, loads, open_loop, run, run_stiff, units

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.kernels import COMPILED

SEEDS = range(60 if COMPILED else 6)


@pytest.mark.parametrize("seed", SEEDS)
def test_loads_carry_the_weight_and_no_force_exceeds_friction(seed):
    result = run(rough_ride(seed))
    trace, scenario = result.trace, result.summary["scenario"]
    assert all(np.isfinite(values).all() for values in trace.values())
    mass = sum(m for chassis in chassis_list(scenario) for m, _ in point_masses(chassis))
    weight = G * (mass + scenario["tractor"]["drive_unit"]["mass"])
    # From moment to moment the bodies bounce, but at the start and on average they do not.
    total = sum(loads(trace).values())
    assert total[0] == pytest.approx(weight, rel=1e-9)
    assert total.mean() == pytest.approx(weight, rel=2e-3)
    for name, load in loads(trace).items():
        along = trace[name.replace("load", "longitudinal_force")] / scenario["floor"]["friction"]
        across = (
            trace[name.replace("load", "lateral_force")] / scenario["floor"]["lateral_friction"]
        )
        assert load.min() >= 0
        assert (np.hypot(along, across) <= load + 1e-6 * weight).all()
    margins = np.array([values for name, values in trace.items() if name.endswith("margin")])
    assert 0 <= margins.min() <= margins.max() <= 1


@pytest.mark.parametrize("seed", SEEDS)
def test_energy_never_rises_without_drive(seed):
    scenario = rough_ride(seed, duration=5)
    scenario["controller"]["points"] += [[5, 0, 0, 0.2 * (seed % 2)]]
    result = run_stiff(scenario, duration=10)
    energy = kinetic_energy(result.summary["scenario"], result.trace, units(result.trace))[500:]
    # A body that lands gives back what lifting it took. Below 1e-12 J the train is at rest.
    is_down = np.min([*loads(result.trace).values()], axis=0)[490:] > 0
    has_been_down = np.convolve(is_down, np.ones(12), "valid") == 12
    assert np.diff(energy)[has_been_down].max(initial=0) <= 1e-6 * energy[0] + 1e-12


def test_a_free_turn_keeps_its_energy():
    # Against the steering stop, nothing slips and nothing rubs.
    scenario = open_loop(
        (0, 20, 80), (6, 20, 80), (6, -5, 5), duration=36, record="full", tyre=RIGID
    )
    result = run(scenario, floor__rolling_resistance=0, tractor__drive_unit__max_steering_angle=0.3)
    trace = result.trace
    energy = kinetic_energy(result.summary["scenario"], trace, units(trace))
    work = 10 * 0.26 * (trace["drive_unit.yaw"][-1] - trace["drive_unit.yaw"][600])
    assert trace["drive_unit.yaw"][-1] > 10
    assert energy[-1] - work == pytest.approx(energy[600], rel=1e-3)


def mirrored(scenario):
    image = copy.deepcopy(scenario)
    for chassis in (image["tractor"], *image["trailers"]):
        for place in (chassis["cm"], *(package["position"] for package in chassis["packages"])):
            place[1] *= -1
    for point in image["controller"]["points"]:
        point[1], point[2] = point[2], point[1]
    return image


@pytest.mark.parametrize("seed", SEEDS)
def test_mirrored_input_gives_mirrored_motion(seed):
    scenario = rough_ride(seed, duration=3)
    trace, image = run(scenario).trace, run(mirrored(scenario)).trace
    for unit in units(trace):
        for name, sign in (("x", 1), ("y", -1), ("yaw", -1)):
            assert image[f"{unit}.{name}"] == pytest.approx(
                sign * trace[f"{unit}.{name}"], abs=1e-5
            )


@pytest.mark.parametrize("seed", SEEDS[:10])
@pytest.mark.compiled
def test_halving_the_step_converges(seed):
    train = random_train(np.random.default_rng(seed), most_trailers=3)
    force = train["tractor"]["mass"]
    points = (0, force, force + 30), (1, force, force + 30), (1, force + 20, force)

    def final_places(step):
        trace = run_stiff(open_loop(*points, duration=3, step=step, **train)).trace
        return np.array([trace[f"{unit}.{axis}"][-1] for unit in units(trace) for axis in "xy"])

    # The bound halves with the step: 0.5 mm at the default one.
    limit = final_places(0.0005)
    for step in (0.02, 0.01, 0.005, 0.0025):
        assert np.abs(final_places(step) - limit).max() < 0.05 * step


def test_the_same_seed_gives_the_same_bytes_and_another_seed_others(tmp_path):
    def files(seed, name):
        noise = {"guide_noise": 0.002, "speed_noise": 0.01}
        simulate(load_scenario({"duration": 3, "seed": seed, "sensors": noise}), tmp_path / name)
        return [(tmp_path / name / file).read_bytes() for file in ("trace.csv", "summary.json")]

    first = files(7, "a")
    assert files(7, "b") == first
    assert files(8, "c")[0] != first[0]


@pytest.mark.compiled
@pytest.mark.parametrize(
    "scenario",
    [
        rough_ride(2, duration=4),
        {"duration": 5, "sensors": {"guide_noise": 0.001}, "controller": {"type": "fuzzy"}},
        {"duration": 10, "speed": 2, "path": {"type": "s_curve"}, "floor": {"slope": [0.02, 0.01]}},
    ],
)
def test_plain_kernels_agree_with_compiled_ones(scenario, tmp_path):
    (tmp_path / "s.yaml").write_text(json.dumps(scenario))
    command = [sys.executable, "-m", "agv_multitrailer", "run", "s.yaml", "--out", "plain"]
    environment = os.environ | {"AGV_NO_NUMBA": "1"}
    plain = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert plain.stderr.count("plain Python") == 1
    rows = np.loadtxt(tmp_path / "plain" / "trace.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(rows.T, list(run(scenario).trace.values()), rtol=1e-9, atol=1e-9)


@pytest.mark.compiled
@pytest.mark.parametrize("shift", [0, 1])
def test_a_train_of_several_blocks_of_lanes_moves_as_one_body_at_a_time(shift):
    """Plain Python has one lane. One of the two has a drawbar at the end of every block."""
    kinds = ["fixed_axle"] * shift + ["turntable"] * 5 + ["two_wheel", "centre_axle", "fixed_axle"]
    trailers = [{"steering": kind, "mass": 60 + 7 * i} for i, kind in enumerate(kinds)]
    scenario = {"trailers": trailers, "duration": 2, "start": {"hitch_angles": [0.1] * len(kinds)}}
    program = (
        "import json, sys; from agv_multitrailer import load_scenario, simulate\n"
        "trace = simulate(load_scenario(json.loads(sys.argv[1]))).trace\n"
        "print(json.dumps([column.tolist() for column in trace.values()]))"
    )
    environment = os.environ | {"AGV_NO_NUMBA": "1"}
    command = [sys.executable, "-c", program, json.dumps(scenario)]
    plain = json.loads(subprocess.check_output(command, env=environment))
    np.testing.assert_allclose(plain, list(run(scenario).trace.values()), rtol=1e-9, atol=1e-9)
