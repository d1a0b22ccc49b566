"""`agv-multitrailer proving-ground`, against statics."""

import json
import math

import pytest
from support.independent import limit_speed
from support.running.browser import chromium, watched
from support.running.proofs import proof_of
from support.samples.trains import RIGID, G

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.limits import ladder
from agv_multitrailer.analysis.limits.attempts import Attempt, Look
from agv_multitrailer.analysis.proving.search import proof_data
from agv_multitrailer.cli.main import main
from agv_multitrailer.output.names import is_ours
from agv_multitrailer.report.proving_report import proving_contents

pytestmark = pytest.mark.compiled

TRAIN = {
    "tyre": RIGID,
    "tractor": {"mass": 300, "drive_unit": {"max_force": 250, "brake_force": 300}},
    "trailers": [{"cm": [0.4, 0, 1.2], "hitch_height": 0, "wheel_stiffness": 1e9}],
    "floor": {"friction": 0.9},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ground")
    (folder / "train.yaml").write_text(json.dumps(TRAIN))
    arguments = [str(folder / "train.yaml"), "--out", str(folder), "--lane-scale", "0.25"]
    arguments += ["--top-speed", "4"]
    assert main(["proving-ground", *arguments]) == 0
    assert main(["proving-ground", *arguments]) == 2
    return folder


def test_each_limit_lies_where_statics_puts_it(folder):
    data = json.loads((folder / "proving_ground.json").read_text())
    found = {course["name"]: course for course in data["courses"]}
    assert len(found) == 13
    for course in found.values():
        if course["passed"] is None:  # this rigid cart rocks across its diagonal
            assert (course["name"], course["failed"]) in [("bump", 0.2), ("rough profile", 0.2)]
        elif course["failed"] is not None:
            assert course["passed"] < course["failed"] <= 1.02 * course["passed"]

    def limit(name):
        return found[name]["passed"], found[name]["failure"], found[name]["failed_unit"]

    tipping, _ = limit_speed(data["scenario"], math.sqrt(25 - 0.25**2), "tipping", 1)
    assert limit("steady circle") == (pytest.approx(tipping, rel=0.03), "side_lift", "trailer_1")
    assert limit("side slope") == (pytest.approx(0.3 / 1.2, rel=0.03), "capsize", "trailer_1")
    pull = 500 / (450 * G)
    for name in ("ramp up", "hill start"):
        assert limit(name) == (pytest.approx(pull - 0.015, rel=0.03), "lacks the pull", None)
    assert limit("ramp down") == (pytest.approx(pull + 0.015, rel=0.04), "runs away", None)
    stop = found["emergency stop, straight"]
    deceleration = 600 / 450 + 0.015 * G
    assert stop["stopping_distance"] == pytest.approx(
        stop["passed"] ** 2 / (2 * deceleration), rel=0.01
    )
    # Over the bump's brow a stiff wheel flies on, and that side rises by v² 0.2² / 2g or more.
    assert limit("bump")[1] == "side_lift"
    assert found["bump"]["failed"] < math.sqrt(2 * G * 0.6 * math.radians(0.5)) / 0.2
    lanes = found["double lane change"]
    assert f"within {0.25 * 24 + 1.3 + 1.2 + 0.3:g} m" in lanes["conditions"]
    assert 0.5 < lanes["rearward_amplification"] < 2
    assert found["step"]["passed"] < 0.68 * 0.075
    assert found["gap"]["passed"] > 0.04  # a wheel sinks only 2.7 mm into that


def test_force_knows_every_file_as_ours(folder):
    assert [file.name for file in folder.iterdir() if not is_ours(file)] == ["train.yaml"]


def test_its_report_replays_each_course(folder):
    with chromium() as browser, watched(browser.new_page()) as page:
        page.goto((folder / "report.html").as_uri())
        # On the bump, the tall, stiff cart lifts a side if it brakes there.
        assert "Not fit for 0.5 m/s" in page.inner_text("#verdict")
        assert page.locator("[data-show-scene]").count() == 13
        page.locator("[data-show-scene]").nth(5).click()
        assert "Side slope" in page.locator("#scene option:checked").inner_text()
        assert "trailer_1 tips over" in page.inner_text("#findings")
        assert "emergency stop" not in page.inner_text("#findings")


def test_a_ramp_is_climbed_on_the_rated_pull():
    sheet = {"rated_drawbar_pull": 100, "peak_drawbar_pull": 400, "peak_pull_time": 60}
    train = {"tractor": {"data_sheet": sheet}, "trailers": [{"mass": 200}]}
    gradient = (100 - 0.015 * 200 * G) / (350 * G)
    assert proof_of(train, "ramp up").limit == pytest.approx(gradient, rel=0.03)


def test_a_failed_stop_is_replayed_with_its_load_and_makes_the_train_unfit():
    load = {"mass": {"type": "table", "points": [[0, 300], [500, 0]]}}
    carts = [{"packages": [load]}, {"packages": [{"mass": 600}]}]
    train = {"tractor": {"mass": 600}, "trailers": carts, "speed": 3}
    proof = proof_of(train, "steady circle")
    result = proof_data(proof)
    assert (result["failed_load"], result["in_stop"]) == ("trailer_1 empty", True)
    contents = contents_of(train, 3, proof)
    assert contents.verdict == "Not fit for 3 m/s"
    assert float(contents.tables[0].rows[0][2].split()[0]) <= result["passed"]
    scene = contents.scenes[0]
    finding, pivot = scene.findings[0], scene.actors[0].poses[:, :2]
    assert (finding.kind, finding.unit) == (f"emergency_{result['failure']}", result["failed_unit"])
    assert pivot[scene.times.searchsorted(finding.t)] == pytest.approx([finding.x, finding.y])
    assert scene.plots[0].series[1].values[-1] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("slope", "is_fit"), [(0.02, True), (0.04, False)])
def test_a_train_is_not_fit_for_a_floor_that_it_cannot_climb(slope, is_fit):
    # 110 N move 250 kg up 110 / (250 g) - 0.015 = 3%.
    train = {"tractor": {"drive_unit": {"max_force": 55}}, "trailers": [{}]}
    train["floor"] = {"slope": [0, slope]}
    proofs = [proof_of(train, name, top_speed=0.5) for name in ("steady circle", "hill start")]
    assert contents_of(train, 0.5, *proofs).passes == is_fit


def contents_of(train, speed, *proofs):
    return proving_contents("", load_scenario(train), speed, [], [*proofs])


@pytest.mark.parametrize(
    ("fails", "first"),
    [
        (lambda load, v: v > 2 or 1.8 < v < 1.86, 1.8),
        (lambda load, v: v > 2 or (load == "light" and 1.8 < v < 1.86), 1.8),
        (lambda load, v: v > 2 or (load == "light" and 0.99 < v < 1.01), 0.99),
    ],
)
def test_a_limit_is_no_lucky_pass_above_a_failure(fails, first, monkeypatch):
    def attempt(load, trial, speed, look):
        return Attempt(speed, trial, None, ["fault"] * fails(load, speed), look, [])

    monkeypatch.setattr(ladder, "attempt", attempt)
    search = ladder.Ladder(["full", "light"], lambda _: [None], 0.2, also=[1.0], is_rough=True)
    assert 0.99 * first <= search.climb(10, Look()).limit <= first
