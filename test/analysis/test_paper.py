"""`agv-multitrailer paper`, its scenarios, and the page that maps the paper to the code."""

import csv
import importlib
import math
import re

import pytest
from support.paths import ROOT
from support.samples.trains import G, run

from agv_multitrailer import load_scenario, simulate
from agv_multitrailer.analysis.paper.tuning import search
from agv_multitrailer.cli.main import main
from agv_multitrailer.output.names import is_ours
from agv_multitrailer.resources import bundled_scenarios

FIGURES = [*range(19, 29), "23b", 30, 31]
SCENARIOS = [name for name in bundled_scenarios() if name.startswith("paper_")]
DOCS = (ROOT / "docs" / "paper.md").read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pytest.importorskip("matplotlib")
    folder = tmp_path_factory.mktemp("paper")
    assert main(["paper", "--out", str(folder)]) == 0
    return folder


def rows(folder, number, **where):
    with (folder / f"figure_{number}.csv").open() as file:
        found = [row for row in csv.DictReader(file) if where.items() <= row.items()]
    assert found
    return found


@pytest.mark.compiled
def test_force_knows_every_file_as_ours(folder):
    assert [file for file in folder.iterdir() if not is_ours(file)] == []


@pytest.mark.compiled
def test_every_figure_is_on_the_page_with_its_data_and_every_difference_has_a_reason(folder):
    page = (folder / "index.html").read_text()
    for number in FIGURES:
        assert f'<img src="figure_{number}.png"' in page
        assert (folder / f"figure_{number}.png").read_bytes().startswith(b"\x89PNG")
        assert {row["model"] for row in rows(folder, number)} == {"iterative", "multibody"}
    claims = page.split('<tr class="claim">')[1:]
    assert (
        [claim for claim in claims if "differs" in claim]
        == [c for c in claims if "Why:" in c]
        != []
    )
    assert main(["paper", "--out", str(folder)]) == 2


@pytest.mark.compiled
def test_the_figures_hold_the_closed_forms(folder):
    last = rows(folder, 20, model="multibody", unit="trailer_9")[-1]
    squared = 10**2 - 0.25**2 - 0.4**2 + 9 * (0.15**2 - 0.8**2)
    assert abs(complex(float(last["x_m"]), float(last["y_m"]) - 10)) == pytest.approx(
        squared**0.5, abs=0.005
    )
    for row in rows(folder, 28, model="iterative", radius_m="5.0"):
        assert float(row["speed_m_per_s"]) == pytest.approx(
            (float(row["friction"]) * G * 5) ** 0.5, rel=0.01
        )
    for row in rows(folder, 30, model="iterative", radius_m="10.0"):
        assert float(row["speed_m_per_s"]) == pytest.approx((G * 10 * 0.62 / 0.5) ** 0.5, rel=0.01)
    # On the 1 m line, the pivot's squared radius is 1 - 0.25², and the rear axle's 0.4² less.
    critical = (1 - 0.25**2 - 0.4**2) ** 0.5 / (1 - 0.25**2) / G
    for row in rows(folder, 31, model="iterative"):
        assert float(row["c_crit"]) == pytest.approx(critical, rel=0.02)
    assert max(float(row["outside_line_m"]) for row in rows(folder, 25, model="multibody")) > 1


@pytest.mark.compiled
@pytest.mark.parametrize("controller", ["pid", "fuzzy"])
def test_the_tuned_values_on_the_page_repeat_figure_23(folder, controller):
    page = (folder / "index.html").read_text()
    assert (folder / re.findall(r'src="(\w+surfaces.png)"', page)[0]).is_file()
    tuned = re.findall(rf"<tr><td>{controller}</td><td>(.*?)</td>", page)[0].split("<br>")
    assert len(tuned) == 3
    stated = ["controller.feed_forward=false", "sensors.speed_noise=0.005", "record_every=10"]
    scenario = load_scenario("paper_speed_sine", [*stated, *tuned, f"controller.type={controller}"])
    drawn = rows(folder, 23, model="multibody", controller=controller)
    assert [float(row["speed_m_per_s"]) for row in drawn] == pytest.approx(
        simulate(scenario).trace["drive_unit.speed"], abs=1e-5
    )


@pytest.mark.compiled
@pytest.mark.parametrize("controller", ["pid", "fuzzy"])
def test_after_the_payload_step_the_force_moves_twice_the_mass(folder, controller):
    found = rows(folder, "23b", model="multibody", controller=controller)
    forces = [float(row["force_N"]) for row in found if 24 <= float(row["t_s"]) <= 26]
    # The speed peaks at 25 s, so on average only rolling resistance is left.
    assert 2 * sum(forces) / len(forces) == pytest.approx(300 * G * 0.015, rel=0.05)


def test_the_search_finds_the_bottom_of_a_bowl_within_its_budget():
    bottom, tried = {"a": 5.0, "b": 0.3, "c": 40.0}, []

    def cost(gains):
        tried.append(gains)
        return sum(math.log(gains[name] / best) ** 2 for name, best in bottom.items())

    found = search(cost, {"a": 1.0, "b": 1.0, "c": 10.0}, 60)
    assert len(tried) == 60
    assert found.gains == pytest.approx(bottom, rel=0.05)


@pytest.mark.parametrize("model", ["iterative", "multibody"])
@pytest.mark.parametrize("kind", ["skid", "capsize"])
def test_the_limit_scenarios_end_as_they_say(kind, model):
    expected = "side_lift" if (kind, model) == ("capsize", "multibody") else kind
    assert run(f"paper_{kind}", model=model).outcome == expected


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_scenarios_share_one_vehicle_and_are_in_the_docs(name):
    scenario, first = (load_scenario(n, {"trailers.count": 1}) for n in (name, "paper_circle"))
    assert scenario.trailers == first.trailers
    assert (scenario.tractor == first.tractor) == (name != "paper_capsize")
    assert f"`{name}`" in DOCS


def test_the_docs_map_every_equation_to_a_function_that_exists():
    covered = set()
    for part, module, function in re.findall(
        r"^\| ([^|]*) \| [^|]* \| `([\w.]+)\.(\w+)` \|$", DOCS, re.M
    ):
        assert callable(getattr(importlib.import_module(f"agv_multitrailer.{module}"), function))
        if part.startswith("Equation"):
            for first, last in re.findall(r"(\d+)(?: to (\d+))?", part):
                covered |= set(range(int(first), int(last or first) + 1))
    assert covered == set(range(1, 49))
