"""Logged and gridded copies of routes get the verdict of the route that they were made from."""

import math

import numpy as np
import pytest
from support.running.verdicts import failures, judged, warnings
from support.samples.plants import waypoints, write_map
from support.samples.rough_routes import dodge, gridded, logged, random_bends, traced

pytestmark = pytest.mark.compiled
pytest.importorskip("shapely")

TRAIN = {"trailers": [{}, {}], "speed": 1, "step": 0.02}


def with_column(folder, place):
    column = (place.real - 0.1, place.imag - 0.1, place.real + 0.1, place.imag + 0.1)
    return TRAIN | {"map": write_map(folder, [column], size=(70, 80), origin=(-20, -40, 0))}


def verdict(scenario, places, required):
    """The judgement, and its least clearance."""
    path = waypoints(*np.c_[places.real, places.imag].tolist(), corner_radius=2.5)
    judgement = judged(scenario, path=path, safety={"clearance": required})
    return judgement, judgement.drives[0].log["clearance"].min()


@pytest.mark.parametrize("seed", range(6))
def test_rough_copies_have_the_verdict_and_the_clearance_of_the_clean_route(seed, tmp_path):
    chance = np.random.default_rng(seed)
    bends = random_bends(chance, count=2)
    exact, clean = traced(bends, 0.002), traced(bends, 0.1)
    middle = round((bends[0][0] + bends[1][0] / 2) / 0.1)
    left = 10j * (clean[middle + 1] - clean[middle])
    scenario = with_column(tmp_path, clean[middle] + 1.4 * chance.choice([-1, 1]) * left)
    _, true = verdict(scenario, clean, 0.0)
    assert 0.2 < true < 1.5
    deviation, cell = chance.uniform(0.003, 0.03), chance.choice([0.05, 0.1])
    log = logged(traced(bends, chance.choice([0.05, 0.2])), deviation, chance, standstills=40)
    for places, noise in ((log, 2 * deviation), (gridded(exact, cell, seed % 3 > 0), cell / 2)):
        is_short = bool(seed % 2)
        rough, clearance = verdict(scenario, places, float(true + (noise if is_short else -noise)))
        assert clearance == pytest.approx(true, abs=noise)
        assert set(failures(rough)) == ({"clearance"} if is_short else set())
        assert "corner_radius" not in warnings(rough)


def test_a_dodge_in_a_sparse_log_still_comes_too_near_to_what_is_beside_it(tmp_path):
    bends = dodge(0.4)
    scenario = with_column(tmp_path, 12.4 + 1.3j)
    _, true = verdict(scenario, traced(bends, 0.1), 0.0)
    log = logged(traced(bends, 1.2), 0.02, np.random.default_rng(0))
    assert "clearance" in failures(verdict(scenario, log, float(true + 0.06))[0])


@pytest.mark.parametrize(("spare", "warns"), [(0.03, True), (0.3, False)])
def test_a_pass_by_less_than_the_scatter_is_a_warning(spare, warns, tmp_path):
    scenario, straight = with_column(tmp_path, 8 + 1.2j), traced([(16, 0)], 0.1)
    clean, true = verdict(scenario, straight, 0.0)
    assert "smoothing" not in warnings(clean) and true < math.inf
    rough, _ = verdict(scenario, logged(straight, 0.02, np.random.default_rng(0)), true - spare)
    assert rough.passes and ("smoothing" in warnings(rough)) == warns
