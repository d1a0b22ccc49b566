"""`agv-multitrailer proving-ground`, against statics."""

import json
import math

import pytest
from support.browser import chromium, watched
from support.independent import limit_speed
from support.trains import RIGID, G

from agv_multitrailer.cli.main import main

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
    assert main(["proving-ground", *arguments]) == 0
    assert main(["proving-ground", *arguments]) == 2
    return folder


def test_each_limit_lies_where_statics_puts_it(folder):
    data = json.loads((folder / "proving_ground.json").read_text())
    found = {course["name"]: course for course in data["courses"]}
    assert len(found) == 13
    for course in found.values():
        assert (
            course["failed"] is None
            or course["passed"] < course["failed"] <= 1.02 * course["passed"]
        )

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
    assert limit("bump")[0] < math.sqrt(2 * G * 0.6 * math.radians(0.5)) / 0.2
    lanes = found["double lane change"]
    assert f"within {0.25 * 24 + 1.3 + 1.2 + 0.3:g} m" in lanes["conditions"]
    assert 0.5 < lanes["rearward_amplification"] < 2
    assert found["step"]["passed"] < 0.68 * 0.075


def test_its_report_replays_each_course(folder):
    with chromium() as browser, watched(browser.new_page()) as page:
        page.goto((folder / "report.html").as_uri())
        assert "Fit for 0.5 m/s" in page.inner_text("#verdict")
        assert page.locator("[data-show-scene]").count() == 13
        page.locator("[data-show-scene]").nth(5).click()
        assert "Side slope" in page.locator("#scene option:checked").inner_text()
        assert "trailer_1 tips over" in page.inner_text("#findings")
