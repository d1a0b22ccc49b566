"""The step's short cut for rolling wheels, held against the general solver."""

import numpy as np
import pytest
from support.random_trains import random_train, rough_ride
from support.samples.trains import REFERENCE, speed_table

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.simulation.engine import Engine

pytestmark = pytest.mark.compiled

CRUISE = {"duration": 50, "speed": 1.0, "path": {"type": "circle", "center": [0, 4], "radius": 4}}
LATE = 40  # s; the train has settled by then


def late_change(before, after, over=0):
    return speed_table((LATE, before), (LATE + over, after))


CASES = {
    "cruise": {},
    "rigid tyres": REFERENCE,
    "square with noise": {"path": {"type": "square"}, "sensors": {"guide_noise": 0.001}},
    "stop": {"speed": late_change(1.0, 0.0)},
    "creeping speed": {"speed": speed_table((0, 1.0), (50, 1.01))},
    "slope": {"floor": {"slope": [0.03, 0.01]}},
    "new payload": {"trailers": [{"count": 3, "packages": [{"mass": late_change(0, 80)}]}]},
    "fading grip": {"floor": {"friction": late_change(0.7, 0.02, over=8)}},
    "rougher floor": {"floor": {"rolling_resistance": late_change(0.01, 0.04)}},
    "wet patch": {"floor": {"zones": [{"center": [4, 4], "radius": 1, "friction": 0.2}]}},
    "stiff axle": {"trailers": [{"wheels": {"rear_left": {"dry_friction": late_change(0, 3)}}}]},
    "elastic hitches": {"trailers": [{"count": 3, "hitch_stiffness": 2e4}]},
    "slow jackknife": {"trailers": [{"count": 11}], "duration": 90},
    "mixed": {"trailers": [{"steering": k} for k in ("turntable", "centre_axle", "two_wheel")]},
}


def both_ways(data):
    quick, general = Engine(load_scenario(data)), Engine(load_scenario(data))
    assert general._setup.model.constants.is_plain
    general._setup.model.constants.is_plain = False
    return quick.drive_to_end(), general.drive_to_end()


def largest_gap(quick, general, ending):
    rows = min(len(quick.trace["t"]), len(general.trace["t"]))
    names = [name for name in general.trace if ending in name]
    return max(abs(quick.trace[name][:rows] - general.trace[name][:rows]).max() for name in names)


def assert_alike(quick, general):
    assert max(largest_gap(quick, general, axis) for axis in (".x", ".y")) < 1e-4
    assert largest_gap(quick, general, ".load_") < 0.5  # N, of some hundreds
    assert largest_gap(quick, general, "_margin") < 2e-3
    for ours, theirs in zip(quick.summary["events"], general.summary["events"], strict=True):
        assert ours == theirs | {"t": pytest.approx(theirs["t"], abs=0.011)}


@pytest.mark.parametrize("name", CASES)
def test_the_short_cut_changes_no_result(name):
    assert_alike(*both_ways(CRUISE | CASES[name]))


@pytest.mark.parametrize("seed", range(6))
def test_nor_for_random_trains(seed):
    train = random_train(np.random.default_rng(seed), most_trailers=4)
    assert_alike(*both_ways(CRUISE | train | {"path": {"type": "s_curve"}, "duration": 30}))


@pytest.mark.parametrize("seed", range(6))
def test_a_violent_ride_meets_the_same_first_trouble(seed):
    quick, general = both_ways(rough_ride(seed) | {"stop_on": ["skid", "capsize", "jackknife"]})
    assert quick.summary["outcome"] == general.summary["outcome"]
    assert quick.summary["time"] == pytest.approx(general.summary["time"], abs=0.011)


@pytest.mark.parametrize("seed", range(4))
def test_springs_summed_by_their_moments_push_as_they_do_one_by_one(seed):
    kinds = ("turntable", "centre_axle", "two_wheel", "fixed_axle")
    lopsided = [{"mass": 60, "position": [0.1, 0.1, 0.8]}]
    train = {"trailers": [{"steering": kind, "packages": lopsided} for kind in kinds]}
    train = random_train(np.random.default_rng(seed), most_trailers=4) if seed else train
    data = CRUISE | train | {"path": {"type": "s_curve"}, "duration": 15}
    # The energy balance needs each wheel's own law.
    summed, single = (simulate(load_scenario(data | more)) for more in ({}, {"record": "full"}))
    for name, values in summed.trace.items():
        assert values == pytest.approx(single.trace[name], abs=1e-6, nan_ok=True), name
