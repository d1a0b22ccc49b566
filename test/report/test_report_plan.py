"""What the report's plan marks, its ways to a finding and back, and its form for signing."""

import json
import math
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from support.running.browser import chromium, screen_pixels, watched
from support.samples.trains import TYPES

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.findings import FAILURE, Finding
from agv_multitrailer.report.page.contents import (
    Actor,
    Contents,
    FloorShape,
    Plot,
    Scene,
    Series,
    Slope,
    Table,
)
from agv_multitrailer.report.page.html import render
from agv_multitrailer.report.page.scenes import scene_of
from agv_multitrailer.simulation.engine import Engine
from agv_multitrailer.world.occupancy import Grid

MARKUP = '<img src=x onerror=alert(1)>"'
BLUE = (0.0, 0.0, 1.0)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
WIDE, PHONE = {"width": 800, "height": 700}, {"width": 360, "height": 700}


def train(count, y):
    """It drives 20 m along x."""
    poses = np.array([[0, y, 0], [20, y, 0]], float)
    shapes = [FloorShape(SQUARE * (0.6, 0.4), BLUE)]
    return [
        Actor(f"trailer_{n}", shapes, poses - (1.6 * n, 0, 0), str(n)) for n in range(1, count + 1)
    ]


HIT = Finding(FAILURE, "collision", "It hits.", "", "trailer_2", 5.0, 7.4, 0.4)
FOLD = Finding(FAILURE, "jackknife", "It folds.", "", "trailer_1", 102.0, 2.4, 300.0)
SWING = Finding(FAILURE, "swing", MARKUP, "", None, 108.0, 10.0, 301.0)
PLANNED = Scene(
    "As planned",
    np.array([0.0, 10.0]),
    train(9, 0),
    np.empty(0),
    envelope=[SQUARE * (18, 1) + (2, 0)],
    stop_envelope=[SQUARE * (19, 3) + (2, 0), SQUARE * 0.6 + (15, -2)],
    fields=[
        FloorShape((SQUARE + np.array([1, 0])) * (reach, 0.5 + reach / 9), BLUE, label)
        for reach, label in ((1, "1.0 m/s"), (2, "2.0 m/s"), (3, MARKUP[:20]))
    ],
    slopes=[Slope(0.02, math.pi / 2), Slope(0.07, math.pi, SQUARE * 2 + (-8, 8))],
    findings=[HIT, FOLD, SWING],
    shown_in=[None, 1, 1],
)
TIMES = np.array([100.0, 110.0])
CURVES = [
    Series(f"trailer_{n}", np.array([0, {20: 9, 30: -9}.get(n, 1)]), BLUE, (n, 2))
    for n in range(1, 51)
]
STOP = Scene(
    MARKUP, TIMES, train(50, 300), np.empty(0), plots=[Plot("Roll", "", CURVES)], findings=[FOLD]
)
INPUTS = Table(
    "Inputs",
    [MARKUP, "SHA-256", "Why it matters"],
    [["/plant/hall_7" * 9, "0123456789abcdef" * 4, "It moves the verdict. " * 12]] * 2,
)
REPORT = Contents("Hall", False, "Fails", "", [], [PLANNED, STOP], [INPUTS], is_signed=True)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    file.write_text(render(REPORT), encoding="ascii")
    with chromium() as browser, watched(browser.new_page(viewport=WIDE)) as page:
        page.set_default_timeout(20_000)
        page.goto(file.as_uri())
        yield page


@pytest.fixture
def page(tab):
    tab.select_option("#scene", index=0)
    return tab


def click(page, selector):
    page.dispatch_event(selector, "click")


def show(page, index):
    click(page, f"[data-scene='0'] [data-finding='{index}'] button")


def boxes(page, selector):
    script = """all => all.map(one => one.getBoundingClientRect())
        .map(box => [box.left, box.top, box.right, box.bottom])"""
    return np.array(page.eval_on_selector_all(selector, script))


def scale(page):
    return page.eval_on_selector("#floor", "floor => floor.getScreenCTM().a")


def assert_pin_is_central(page):
    spot, plan = boxes(page, ".pin.chosen")[0], boxes(page, "#plan")[0]
    assert math.dist(spot[:2] + spot[2:], plan[:2] + plan[2:]) / 2 < 50
    assert 0 <= plan[1] < plan[3] <= WIDE["height"]


def assert_labels_are_apart(page):
    for a, b in combinations(boxes(page, ".tag rect, .pin circle"), 2):
        assert (np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).min() < 1


def test_show_closes_in_on_a_finding_and_its_unit_and_leads_back_to_the_whole_plan(page):
    whole = scale(page)
    show(page, 0)
    assert_pin_is_central(page)
    assert page.input_value("#time") == "5"
    assert 5 < page.locator("#plan").bounding_box()["height"] / scale(page) < 8
    assert "trailer_2" in page.locator(".name").all_text_contents()
    assert_labels_are_apart(page)
    click(page, "#leave-finding")
    assert scale(page) == whole


def test_show_switches_to_the_scene_that_replays_a_finding_and_back(page):
    assert f"in the run “{MARKUP}”" in page.inner_text("#findings")
    show(page, 1)
    assert (page.input_value("#scene"), page.input_value("#time")) == (MARKUP, "102")
    assert page.locator("#findings h3:visible").all_inner_texts() == [f"Run: {MARKUP}"]
    assert "where it is finding 1" in page.inner_text("#chosen-finding")
    assert page.locator(".pin text").all_text_contents() == ["1"]
    assert_pin_is_central(page)
    click(page, "#back-to-list")
    assert page.input_value("#scene") == "As planned"
    assert page.evaluate("document.activeElement.ariaLabel") == "Show finding 2"

    show(page, 2)  # which that scene does not list
    assert (page.text_content(".pin.chosen text"), page.input_value("#time")) == ("!", "108")
    assert_pin_is_central(page)
    assert page.locator("img").count() == 0


def test_units_are_numbered_from_afar_and_a_long_train_only_in_steps(page):
    assert sorted(page.locator(".name").all_text_contents()) == list("123456789")
    assert_labels_are_apart(page)
    page.select_option("#scene", index=1)
    names = page.locator(".name").all_text_contents()
    assert {"10", "50"} <= set(names) and len(names) <= 25
    assert_labels_are_apart(page)


def test_of_many_curves_the_extremes_are_named_and_any_can_be_singled_out(page):
    page.select_option("#scene", index=1)
    named = page.locator(".key:visible span:not(.reading)").all_inner_texts()
    assert named == [f"trailer_{n}" for n in (1, 20, 30, 50)]
    assert page.locator(".curve:not(.minor)").count() == 4
    click(page, "details .key >> nth=0")
    assert page.get_attribute(".curve:not(.faded)", "stroke-dasharray") == "2 2"
    assert page.get_attribute("[aria-pressed=true] path", "stroke-dasharray") == "2 2"


def test_slopes_fields_and_the_stop_envelope_are_drawn_only_where_there_are_any(page):
    assert page.locator(".tag.slope").all_text_contents() == ["whole floor 2 %", "7 %"]
    arrows = page.eval_on_selector_all(
        ".downhill", "all => all.map(one => one.getScreenCTM()).map(({a, b}) => [a, b])"
    )
    assert np.array(arrows) == pytest.approx(np.array([[0, -1], [-1, 0]]), abs=0.01)
    labels = page.locator(".field-label").all_text_contents()
    assert sorted(labels) == sorted(field.label for field in PLANNED.fields)

    # The plan's own frame begins at the first unit, rounded: at x = -2.
    places = page.eval_on_selector(
        "#floor",
        """floor => (floor.closest("svg").scrollIntoView(), [[19, 0.5], [19, -2], [17.3, -2]]
            .map(place => new DOMPoint(...place).matrixTransform(floor.getScreenCTM()))
            .map(({x, y}) => [y, x].map(Math.round)))""",
    )
    pixels = screen_pixels(page)
    driven, stopped, hole = (pixels[y, x, 0] - pixels[y, x, 2] for y, x in places)
    assert (driven < -20, stopped > 40, abs(hole) < 5) == (True, True, True)  # blue, amber, white

    entries = ("Swept in emergency stops", "Protective field", "Arrows point downhill")
    assert all(entry in page.inner_text("#legend") for entry in entries)
    page.select_option("#scene", index=1)
    assert not any(entry in page.inner_text("#legend") for entry in entries)
    assert page.locator("#stop-envelope, .field, .tag.slope").count() == 0


@pytest.mark.parametrize(("media", "width"), [("screen", PHONE["width"]), ("print", 688)])
def test_long_cells_and_the_lines_to_sign_fit_a_phone_and_paper(page, media, width):
    page.emulate_media(media=media)
    page.set_viewport_size(WIDE | {"width": width})
    rights = boxes(page, "td, #signature p")[:, 2]
    lines = page.locator("#signature p").all_inner_texts()
    page.set_viewport_size(WIDE)
    page.emulate_media(media="screen")
    assert rights.max() <= width
    assert lines == ["Name", "Date", "Signature"]
    assert 'id="signature"' not in render(replace(REPORT, is_signed=False))


def test_paper_gets_the_whole_plan_and_the_screen_keeps_its_close_up(page):
    show(page, 0)
    close = scale(page)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    plan, envelope = boxes(page, "#plan, #stop-outline")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert (envelope[:2] > plan[:2]).all() and (envelope[2:] < plan[2:]).all()
    assert scale(page) == close


def test_equal_maps_are_stored_once_and_a_wrong_scene_index_means_this_scene():
    scenes = [
        replace(PLANNED, map=Grid(np.full((4, 4), cell, np.int8), 1.0, (0, 0, 0)), shown_in=[7, 1])
        for cell in (0, 0, 100)
    ]
    data = json.loads(re.search('id="data">(.*?)</', render(replace(REPORT, scenes=scenes)))[1])
    assert [scene["map"]["image"] for scene in data["scenes"]] == [0, 0, 1]
    assert [finding["shownIn"] for finding in data["scenes"][0]["findings"]] == [0, 1, 0]


def test_a_run_gives_each_unit_one_look_of_its_own_and_marks_its_slopes():
    ramp = {"type": "ramp", "at": [5, 0], "yaw": math.pi / 2, "length": 2, "slope": 0.07, "top": 1}
    scenario = {
        "duration": 0.1,
        "model": "kinematic",
        "path": {"type": "line"},
        "trailers": [{"count": 49}, {"steering": "turntable", **TYPES["turntable"]}],
        "floor": {"slope": [0.003, 0.004], "relief": [ramp]},
    }
    run = Engine(load_scenario(scenario), keep_trace=False)
    run.drive_to_end()
    scene = scene_of("Run", run, [], fields=PLANNED.fields, shown_in=[1])
    assert (scene.fields, scene.shown_in) == (PLANNED.fields, [1])

    units = [actor for actor in scene.actors if actor.short_name]
    assert [unit.short_name for unit in units] == ["D", "T", *map(str, range(1, 51))]
    plots = {plot.title: plot.series for plot in scene.plots}
    assert [one.colour for one in plots["Height"]] == [unit.colour for unit in units]
    assert all(unit.colour in [shape.colour for shape in unit.shapes] for unit in units)
    for series in plots.values():
        assert len({(one.colour, one.dashes) for one in series}) == len(series)

    falls = [slope.gradient * np.exp(1j * slope.downhill) for slope in scene.slopes]
    assert falls == pytest.approx([-0.003 - 0.004j, -0.07j, 0.07j])
    middles = [slope.points.mean(axis=0) for slope in scene.slopes[1:]]
    assert np.array(middles) == pytest.approx(np.array([[5, 1], [5, 4]]), abs=1e-3)
