"""report.html, from made-up contents, in headless Chromium."""

import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from support.running.browser import chromium, screen_pixels, watched

from agv_multitrailer.analysis.findings import FAILURE, WARNING, Finding
from agv_multitrailer.report.page.contents import (
    Actor,
    Contents,
    Figure,
    FloorShape,
    Plot,
    Scene,
    Series,
    Table,
)
from agv_multitrailer.report.page.html import render
from agv_multitrailer.world.occupancy import OCCUPIED, UNKNOWN, Grid

FAR = np.array([1_234_567.89, -5_432_109.87])  # float32 steps by up to 0.5 m out here
BLUE = (0.0, 0.0, 1.0)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
DARK, GREY, WHITE = (51, 60, 72), (217, 221, 226), (255, 255, 255)
OFF_THE_MAP = (238, 240, 243)
POSES = np.array([[0, 0, 0], [4, 0, 0], [12, 8, math.pi], [12, 10, math.pi]]) + np.append(FAR, 0)
SCENE = Scene(
    title="First",
    times=np.array([0.0, 1.0, 9.0, 10.0]),
    actors=[Actor("tractor", [FloorShape(0.3 * SQUARE, BLUE)], POSES)],
    guide_line=np.array([[0, 0], [3000, 0]]) + FAR,
    plots=[Plot("Force", "N", [Series("hitch", np.array([0, 10, np.nan, 30]), BLUE)], 48, "Rated")],
    findings=[
        Finding(WARNING, "brakes", "No brakes.", "Fit some."),
        Finding(FAILURE, "clearance", "Too close.", "Move it.", "tractor", 5.0, *(FAR + 4)),
        Finding(WARNING, "skid", "Slippery.", "Dry it.", "tractor", 9.0, *(FAR + 4)),
    ],
)
TABLE = Table("Runs", ["Name", "Gap"], [["First", "1 m"], ["Other", "2 m"]], scenes=[None, 1])


def contents(*scenes):
    figures = [Figure("Lap", "10 s")]
    return Contents("Hall", False, "Fails", "It hits.", figures, scenes, [TABLE], ["A note."])


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 800, "height": 800})
        page.set_default_timeout(20_000)
        yield page


@pytest.fixture
def show(tab, tmp_path):
    def open_report(report):
        file = tmp_path / "report.html"
        file.write_text(render(report), encoding="ascii")
        tab.goto(file.as_uri())
        return tab

    with watched(tab):
        yield open_report


def click(page, selector):
    page.dispatch_event(selector, "click")


def pixel_of(page, place):
    """Where a place on the floor is in the window, going by the plan's axes."""
    pixel = []
    for axis, name in enumerate("xy"):
        values, pixels = page.eval_on_selector_all(
            f".{name}-tick",
            """(ticks, name) => [ticks.map(t => +t.textContent), ticks.map(t =>
                new DOMPoint(+t.getAttribute("x")).matrixTransform(t.getScreenCTM())[name])]""",
            name,
        )
        scale = (pixels[-1] - pixels[0]) / (values[-1] - values[0])
        pixel.append(pixels[0] + (place[axis] - values[0]) * scale)
    return np.array(pixel)


def colours_at(page, places):
    page.evaluate("document.getElementById('plan').scrollIntoView()")
    pixels = screen_pixels(page)
    return [pixels[int(y), int(x)] for x, y in (pixel_of(page, place) for place in places)]


def centres(page, selector):
    script = """all => all.map(one => one.getBoundingClientRect())
        .map(box => [box.x + box.width / 2, box.y + box.height / 2])"""
    return np.array(page.eval_on_selector_all(selector, script))


def packed(report):
    return json.loads(re.search(r'id="data">(.*?)</script>', render(report))[1])


def test_the_verdict_comes_first_and_everything_in_words_needs_no_script():
    def order(report, parts):
        static = render(report).partition("<main>")[2].partition("<script")[0]
        return sorted(parts, key=static.index)

    parts = ["It hits.", "10 s", 'id="plan"', "Move it.", "Runs", 'id="plots"', "A note."]
    assert (
        order(replace(contents(SCENE, SCENE), tables=[replace(TABLE, scenes=())]), parts) == parts
    )
    assert order(contents(SCENE, SCENE), parts)[2:4] == ["Runs", 'id="plan"']


def test_a_long_run_stays_small_and_scenes_share_their_map():
    times = np.arange(2000.0)
    actors = [replace(SCENE.actors[0], poses=np.zeros((2000, 3)))] * 11
    plots = [Plot("Force", "N", [Series("hitch", times, BLUE)] * 11)] * 6
    grid = Grid(np.zeros((1700, 1700), np.int8), 0.03, (0, 0, 0))
    line = np.outer(np.arange(200_000), [0.03, 0.04])
    scene = Scene("Long", times, actors, line, plots=plots, map=grid)
    assert len(render(contents(scene))) < 1.3e6
    assert len(packed(contents(*[replace(SCENE, map=grid)] * 3))["images"]) == 1


def test_the_slider_puts_the_train_between_its_poses_and_the_plots_follow(show):
    page = show(contents(SCENE))
    page.fill("#time", "5")
    assert centres(page, ".actor")[0] == pytest.approx(
        pixel_of(page, FAR + np.array([8, 4])), abs=1
    )
    nose = page.eval_on_selector(".actor", "a => [a.getScreenCTM().a, a.getScreenCTM().b]")
    assert nose / np.hypot(*nose) == pytest.approx([0, -1], abs=1e-5)  # up the screen
    assert nose[1] < -20  # pixels a metre: the view fits the drive, not the guide line
    assert page.inner_text("#time-readout") == "5.00 / 10.00 s"

    page.fill("#time", "4")
    tick = page.locator(".chart text").get_by_text("4", exact=True).bounding_box()
    assert centres(page, ".cursor")[0, 0] == pytest.approx(tick["x"] + tick["width"] / 2, abs=1.5)
    assert page.get_attribute(".curve", "d").count("M") == 2
    assert page.locator(".value-tick").all_text_contents() == ["0", "10", "20", "30", "40", "50"]
    assert "Rated: 48 N" in page.inner_text(".plot .legend")
    page.locator(".chart text").get_by_text("8", exact=True).click()
    assert float(page.input_value("#time")) == pytest.approx(8, abs=0.1)

    page.select_option("#speed", "64")
    click(page, "#play")
    page.get_by_text("10.00 / 10.00 s").wait_for()
    assert page.inner_text("#play") == "Play"


def test_a_yawed_map_its_mask_and_the_envelope_land_on_their_floor_coordinates(show):
    cells, mask = np.zeros((2, 3, 4), np.int8)
    cells[0, 3], cells[2, 1], cells[1, 3], mask[1, 2] = OCCUPIED, UNKNOWN, 50, OCCUPIED
    yaw, corner = 0.5, FAR + np.array([3.3, 1.2])
    turn = np.array([[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]])
    hole = FAR + np.array([0.7, 8.6])
    grids = {"map": Grid(cells, 1.5, (*corner, yaw)), "keep_out": Grid(mask, 1.5, (*corner, yaw))}
    rings = [hole + 1.5 * SQUARE, hole + 0.5 * SQUARE]
    page = show(contents(replace(SCENE, findings=(), envelope=rings, **grids)))
    places = [
        corner + turn @ (1.5 * np.array([column + 0.5, row + 0.5]))
        for row, column in ((0, 3), (2, 1), (1, 3), (0, 0), (1, 2))
    ]
    *plain, masked, in_hole, swept = colours_at(page, [*places, hole, hole + 1])
    expected = [DARK, GREY, np.add(DARK, WHITE) / 2, WHITE, OFF_THE_MAP]
    assert np.array([*plain, in_hole]) == pytest.approx(np.array(expected), abs=20)
    assert (masked[0] - masked[2] > 30, swept[2] - swept[0] > 20) == (True, True)
    assert page.locator("#legend li").all_inner_texts() == [
        *("Train", "Guide line", "Swept envelope"),
        *("Obstacle", "Possible obstacle", "Unknown", "Keep-out"),
    ]


def test_a_wall_one_cell_thick_survives_in_a_huge_map(show):
    cells = np.full((30, 8002), UNKNOWN, np.int8)
    cells[:, 8001] = OCCUPIED
    grid = Grid(cells, 0.2, (FAR[0] + 5 - 8001 * 0.2, FAR[1], 0))
    report = contents(replace(SCENE, findings=(), map=grid))
    assert packed(report)["images"][0]["columns"] <= 4000
    wall, beside = colours_at(show(report), FAR + np.array([[5.1, 3], [4.7, 3]]))
    assert np.array([wall, beside]) == pytest.approx(np.array([DARK, GREY]), abs=20)


def test_findings_at_one_place_keep_their_pins_apart_and_move_the_replay(show):
    page = show(contents(SCENE))
    assert page.locator(".pin text").all_text_contents() == ["2", "3"]
    assert centres(page, ".spot")[0] == pytest.approx(pixel_of(page, FAR + 4), abs=1)
    assert math.dist(*centres(page, ".pin")) > 22
    page.click(".pin[data-finding='2']")
    assert page.input_value("#time") == "9"
    click(page, ".finding[data-finding='1']")
    assert (page.input_value("#time"), page.inner_text("#chosen-finding")) == ("5", "2. Too close.")


def test_the_plan_zooms_pans_and_resets_but_leaves_the_plain_wheel_to_the_page(show):
    page = show(contents(SCENE))
    wheel = """(plan, ctrlKey) => plan.dispatchEvent(
        new WheelEvent("wheel", {deltaY: -100, ctrlKey, cancelable: true}))"""
    fitted = page.get_attribute("#floor", "transform")
    before = centres(page, ".actor")[0]
    page.mouse.move(600, 600)
    page.mouse.down()
    page.mouse.move(630, 580)
    page.mouse.up()
    assert centres(page, ".actor")[0] - before == pytest.approx([30, -20], abs=0.1)
    click(page, "#zoom-reset")
    assert page.eval_on_selector("#plan", wheel, False)
    assert page.get_attribute("#floor", "transform") == fitted
    assert not page.eval_on_selector("#plan", wheel, True)
    assert page.get_attribute("#floor", "transform") != fitted


def test_the_selector_and_a_rows_button_switch_scenes_and_paper_gets_all_findings(show):
    crowd = Plot("Crowd", "m", [Series(f"unit {i}", np.ones(1), BLUE) for i in range(200)])
    actors = [replace(SCENE.actors[0], poses=np.zeros((1, 3)))] * 2
    findings = [Finding(WARNING, "start", "It never moved.", "")]
    still = Scene("Still", np.array([3.0]), actors, np.empty(0), plots=[crowd], findings=findings)
    page = show(contents(SCENE, still))

    def counts():
        selectors = (".actor", ".pin", ".finding:visible", ".curve", "#time:enabled")
        return [page.locator(selector).count() for selector in selectors]

    click(page, "[data-show-scene]")
    assert (counts(), page.input_value("#scene")) == ([2, 0, 1, 200, 0], "Still")
    page.select_option("#scene", index=0)
    assert counts() == [1, 2, 3, 1, 1]
    page.emulate_media(media="print")
    parts = (".finding", "#plan", "button:not(.key)")
    printed = [page.locator(f"{part}:visible").count() for part in parts]
    page.emulate_media(media="screen")
    assert printed == [4, 1, 0]


def test_missing_and_infinite_numbers_leave_gaps_not_errors(show):
    nothing = Series("nothing", np.array([np.nan, np.inf, -np.inf, 1e300]), BLUE)
    broken = replace(
        SCENE,
        actors=[replace(SCENE.actors[0], poses=np.full((4, 3), np.nan))],
        plots=[Plot("Margin", "", [nothing], math.inf), Plot("No series", "", [])],
        findings=[Finding(FAILURE, "lost", "Lost.", "", None, math.nan, math.nan, 0.0)],
    )
    page = show(contents(broken, Scene("Empty", np.empty(0), [], np.empty(0))))
    assert page.locator(".pin, .actor:visible, .limit").count() == 0
    page.select_option("#scene", index=1)
    assert show(replace(contents(), passes=None)).get_attribute("#verdict", "class") == "open"


def test_names_from_users_files_stay_text_and_within_the_page(show):
    start = "</script></title><img src=x onerror=alert(1)><!--<script>\"'&amp;\u2028ö"
    name, shown = (start + odd + "W" * 300 for odd in ("\udcff\0", "\ufffd\ufffd"))
    scene = replace(
        SCENE,
        title=name,
        note=name,
        actors=[Actor(name, [FloorShape(SQUARE, BLUE, name)], POSES)],
        floor=[FloorShape(FAR + SQUARE, BLUE, name)],
        plots=[Plot(name, name, [Series(name, SCENE.times, BLUE)], 1.0, name)],
        findings=[Finding(name, name, name, name, name, 1.0, *FAR)],
    )
    table = Table(name, [name], [[name]], name, [1])
    figures = [Figure(name, name, name)]
    page = show(Contents(name, True, name, name, figures, [scene, scene], [table], [name]))
    click(page, ".pin")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for selector in ("h1", ".value", "td.words", "#scene option", ".pin title", "#notes li"):
        assert page.text_content(selector) == shown
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")
