"""What `check` tells beside its verdict: fields, stop envelope, assumptions, cures and replays."""

import hashlib
import json
import math
import subprocess

import numpy as np
import pytest
from support.running.browser import chromium, watched
from support.running.commands import COMMAND, checked, python_without
from support.running.verdicts import UNBRAKED, judged, wagons
from support.samples.plants import waypoints, write_map
from support.samples.trains import G, speed_table

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.assumptions import settings_of
from agv_multitrailer.analysis.rounding import at_least, at_most

shapely = pytest.importorskip("shapely")

LINE = {"path": waypoints((0, 0), (14, 0)), "trailers": [{}], "step": 0.02}


def features(folder, name):
    found = json.loads((folder / "out" / "envelope.geojson").read_text())["features"]
    return [
        (f["properties"], shapely.geometry.shape(f["geometry"]))
        for f in found
        if f["properties"]["name"] == name
    ]


@pytest.mark.compiled
def test_protective_fields_are_the_closed_form_of_the_worst_load_gradient_and_wear(tmp_path):
    trailer = {"packages": [{"mass": speed_table((900, 0), (901, 200))}]}
    ramp = {"relief": [{"type": "ramp", "at": [8, 0], "length": 10, "slope": -0.03}]}
    safety = {"response_time": 0.25, "brake_wear": 0.2, "field_allowance": 0.15}
    keys = {"tractor": {"drive_unit": {"brake_force": 200}}, "trailers": [trailer], "floor": ramp}
    keys |= {"path": waypoints((0, 0), (25, 0)), "speed": 1.4, "safety": safety, "step": 0.01}
    fields = (summary := checked(tmp_path, keys))["protective_fields"]
    fastest = summary["metrics"]["top_speed"]  # it overshoots on the ramp
    assert [field["speed"] for field in fields] == [0.5, 1, math.ceil(100 * fastest) / 100]
    deceleration = 0.8 * 400 / 450 + (0.015 - 0.03) * G
    for field, (sizes, outline) in zip(fields, features(tmp_path, "protective_field"), strict=True):
        speed = field["speed"]
        length = 0.25 * speed + speed**2 / (2 * deceleration) + 0.15
        assert field["length"] == pytest.approx(length, rel=0.02)
        assert 0.78 + 0.3 < field["width"] < 0.78 + 0.3 + 0.2
        half = field["width"] / 2
        assert sizes["speed"] == speed
        assert outline.bounds == pytest.approx((0.2, -half, 0.2 + field["length"], half), abs=1e-6)


@pytest.mark.compiled
def test_brakes_that_stop_it_only_while_new_give_no_field(tmp_path):
    holding = 250 * G * (0.06 - 0.015) / 2
    tractor = {"drive_unit": {"brake_force": 1.3 * holding}}
    keys = {"floor": {"slope": [-0.06, 0]}, "safety": {"brake_wear": 0.3}, "tractor": tractor}
    summary = checked(tmp_path, LINE, **keys)
    assert {field["length"] for field in summary["protective_fields"]} == {None}
    assert "worn_brakes" in [finding["kind"] for finding in summary["findings"]]
    assert features(tmp_path, "protective_field") == []


@pytest.mark.compiled
def test_the_stop_envelope_holds_stops_from_places_that_were_not_tried(tmp_path):
    from agv_multitrailer.control.command import Command
    from agv_multitrailer.simulation.engine import Engine

    train = UNBRAKED | {"trailers": [w | {"mass": 1190, "packages": []} for w in wagons(0, 0, 0)]}
    summary = checked(tmp_path, train, speed=2.6)
    ((_, driving),), ((_, stopping),) = (
        features(tmp_path, n) for n in ("envelope", "stop_envelope")
    )
    metrics, corners = summary["metrics"], []
    assert metrics["stop_aisle_width"] > metrics["aisle_width"] + 0.2
    assert stopping.contains(driving)
    body = summary["scenario"]["trailers"][0]["body"]
    outline = np.add.outer(
        [body["front"], -body["rear"]], [0.5j * body["width"], -0.5j * body["width"]]
    )
    engine = Engine(load_scenario(train | {"speed": 2.6}, "stop_on=[]"))
    for time in np.arange(8, 19, 0.37):
        engine.drive_until(time)
        state = engine.get_state()
        while engine.time < time + 4:
            engine.step(Command(0, 0, 1), 50)
        for link, unit in zip(engine.links, engine.units(), strict=True):
            if link.name == link.unit and link.name.startswith("trailer"):
                corners += [*(complex(unit.x, unit.y) + np.exp(1j * unit.yaw) * outline).ravel()]
        engine.set_state(state)
    points = shapely.points(np.real(corners), np.imag(corners))
    assert shapely.distance(driving, points).max() > 0.2
    assert shapely.distance(stopping, points).max() < 0.02


@pytest.mark.compiled
def test_a_load_that_is_not_declared_gives_a_warning_and_a_speed_that_passes(tmp_path):
    summary = checked(tmp_path, UNBRAKED, speed=1, safety={"top_speed": 1})
    cases = {case["name"]: case for case in summary["load_cases"]}
    assert summary["verdict"] == "pass"
    assert (cases["trailer_1 empty"]["declared"], cases["trailer_1 empty"]["passes"]) == (
        False,
        False,
    )
    speed = cases["trailer_1 empty"]["suitable_speed"]
    assert any(
        f"keep to {at_most(speed)} m/s" in finding["cure"] for finding in summary["findings"]
    )
    springs = {"wheel_damping": summary["scenario"]["trailers"][0]["wheel_damping"]}
    assert judged(UNBRAKED, trailers=wagons(0, 950, 950, **springs), speed=speed).passes


def test_defaults_are_marked_as_assumed_and_what_follows_from_a_data_sheet_is_not():
    def assumed(keys):
        return {s.key for s in settings_of(load_scenario(keys)) if s.is_assumed}

    usual = {"floor.friction", "safety.disturbance", "safety.misalignment"}
    usual |= {
        "trailers[0].brake_force",
        "trailers[0].wheel_stiffness",
        "controller.max_acceleration",
    }
    usual |= {"tractor.drive_unit.max_force", "tractor.drive_unit.brake_force"}
    assert usual <= assumed({})
    given = {"floor": {"friction": 0.5}, "safety": {"disturbance": 0.002, "misalignment": 0.02}}
    given |= {"trailers": [{"brake_force": 9, "wheel_stiffness": 1e5}]}
    given |= {"tractor": {"data_sheet": {"peak_drawbar_pull": 600, "braking_deceleration": 2}}}
    assert usual & assumed(given | {"controller": {"max_acceleration": 0.2}}) == set()


@pytest.mark.parametrize("side", [1, -1])
def test_the_cure_for_a_collision_is_its_depth_plus_the_clearance(side, tmp_path):
    low, high = sorted((side * 0.2, side * 1.0))
    plant = write_map(tmp_path, [(5, low, 6, high)])
    (finding,) = judged(LINE, map=plant, step=0.04).findings
    assert f"at least 0.70 m to the {'right' if side > 0 else 'left'}" in finding.cure  # 0.691
    moved = waypoints((0, -side * 0.7), (14, -side * 0.7))
    assert judged(LINE, map=plant, path=moved, step=0.04).passes


def test_a_wall_across_the_route_is_not_cured_by_a_shift(tmp_path):
    (finding,) = judged(LINE, map=write_map(tmp_path, [(5, -5, 6, 5)]), step=0.04).findings
    assert "right across" in finding.cure


@pytest.mark.compiled
def test_a_cure_names_only_what_can_be_changed():
    slides = judged(LINE, floor={"friction": 0.2, "slope": [0, 0.22]})
    assert not slides.passes
    assert not any("widen" in finding.cure for finding in slides.findings)
    tight = {"path": {"radius": 1.2}, "step": 0.02}
    cures = [
        judged(tight, trailers=[{"count": 3, "steering": kind, "length": 3}]).findings
        for kind in ("turntable", "quad_steer")
    ]
    assert [any("quad_steer" in f.cure for f in found) for found in cures] == [True, False]
    assert cures[1]


def test_numbers_are_rounded_to_the_safe_side():
    assert (at_most(1.499), at_least(1.491), at_most(0.29), at_least(0.07)) == (
        "1.49",
        "1.50",
        "0.29",
        "0.07",
    )


@pytest.mark.compiled
def test_the_report_states_its_inputs_and_each_replay_has_its_own_findings(tmp_path):
    checked(tmp_path, LINE, map=write_map(tmp_path, [(5, 0.3, 6, 1)]))
    digest = hashlib.sha256((tmp_path / "plant.pgm").read_bytes()).hexdigest()
    with chromium() as browser, watched(browser.new_page()) as page:
        page.goto((tmp_path / "out" / "report.html").as_uri())
        text = " ".join(page.inner_text("body").split())
        for words in (digest, "0.1.0, source", "floor.friction 0.7 assumed", "Load cases tried"):
            assert words in text
        assert "claims compliance with no standard" in text
        page.locator("select").first.select_option(label="Slowed down, but still not safe")
        assert "tractor hits an obstacle" in page.inner_text("#findings")


def test_without_numba_it_gives_its_estimate_first(tmp_path):
    arguments = [*COMMAND, "check", "plant_ring", "--out", "out"]
    options = python_without("numba", tmp_path) | {"stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, **options) as process:
        try:
            line = next(line for line in process.stderr if not line.startswith("warning"))
        finally:
            process.kill()
    assert line.startswith("without numba, this check takes roughly")
    assert 1 < float(line.split()[-2]) < math.inf
