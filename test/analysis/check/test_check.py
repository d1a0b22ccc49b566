"""`agv-multitrailer check`: its verdict, its figures and its files."""

import json
import math
import sys

import numpy as np
import pytest
from support.independent import axle_radii, limit_speed
from support.running.browser import chromium, watched
from support.running.commands import checked
from support.running.verdicts import failures, judged, stops_of
from support.samples.plants import waypoints, write_map
from support.samples.trains import REFERENCE, RIGID, G, events, run

from agv_multitrailer.cli.main import main

STRAIGHT = {"path": waypoints((0, 0), (9, 0)), "speed": 1, "step": 0.04, "trailers": [{}]}
BEND = {"path": waypoints((0, 0), (15, 0), (15, 25), corner_radius=3), "floor": {"friction": 0.2}}
# Its stops are so soft that only driving limits its speed.
GENTLE = {
    "tractor": {"drive_unit": {"brake_force": 15}},
    "trailers": [{"count": 3, "brake_force": 10}],
    "safety": {"top_speed": 2.4, "max_swing": 100, "max_fold": 1.5},
}


def kinds(summary):
    return [(finding["severity"], finding["kind"]) for finding in summary["findings"]]


def layer(folder, name):
    from shapely.geometry import shape

    features = json.loads((folder / "out" / "envelope.geojson").read_text())["features"]
    return next(shape(f["geometry"]) for f in features if f["properties"]["name"] == name)


@pytest.mark.compiled
def test_the_sample_plant_has_a_route_that_passes_and_one_that_fails(tmp_path, capsys):
    assert kinds(checked(tmp_path, "plant_ring")) == [("warning", "other_load")]
    assert capsys.readouterr().out.startswith("PASSES")
    summary = checked(tmp_path, "plant_shortcut")
    assert kinds(summary) == [("failure", "collision")] * 2
    assert summary["metrics"]["min_clearance"] <= 0
    corners = [(finding["x"], finding["y"]) for finding in summary["findings"]]
    assert np.array(corners) == pytest.approx(np.array([(20, 7.5), (20, 18.3)]), abs=0.15)
    assert "A load on trailer_4 hits an obstacle on its left" in capsys.readouterr().out


def test_too_little_clearance_fails_with_its_place_unit_and_cure(tmp_path):
    plant = write_map(tmp_path, [(4, -2, 4.5, -0.7)])
    summary = checked(tmp_path, STRAIGHT, map=plant)
    (finding,) = summary["findings"]
    assert 0.7 - 0.39 - 2 * 0.001 < summary["metrics"]["min_clearance"] <= 0.7 - 0.39  # it wavers
    assert (finding["unit"], finding["y"]) == ("tractor", pytest.approx(-0.7))
    assert 4 <= finding["x"] <= 4.5
    assert "0.20 m to the left" in finding["cure"]
    assert checked(tmp_path, STRAIGHT, map=plant, safety={"clearance": 0.3})["verdict"] == "pass"


@pytest.mark.compiled
def test_a_narrow_place_is_crawled_until_the_last_trailer_is_clear(tmp_path):
    keys = {"map": write_map(tmp_path, [(8, 0.7, 9, 1)]), "path": waypoints((0, 0), (25, 0))}
    keys |= {"safety": {"crawl_clearance": 0.2}, "trailers": [{"count": 3}]}
    assert kinds(checked(tmp_path, STRAIGHT, **keys)) == [("failure", "clearance")]
    assert kinds(checked(tmp_path, STRAIGHT, **keys, speed={"type": "safe"})) == [
        ("warning", "clearance")
    ]
    trace = np.genfromtxt(tmp_path / "out/trace.csv", delimiter=",", names=True, deletechars="")
    passing = (trace["tractor.x"] + 1.125 > 8) & (trace["trailer_3.x"] - 0.1 < 9)
    assert trace["drive_unit.speed"][passing] == pytest.approx(0.3, abs=0.015)
    assert trace["drive_unit.speed"][trace["drive_unit.x"] > 15].max() > 1.5


@pytest.mark.compiled
def test_on_a_circle_the_envelope_and_the_aisle_are_the_closed_form_ring(tmp_path):
    pivot = math.sqrt(3**2 - 0.25**2)
    circle = {"start": {"turn_radius": pivot}, "path": {"center": [0, pivot], "radius": 3}}
    summary = checked(tmp_path, REFERENCE, **circle)
    radii = axle_radii(summary["scenario"], pivot)
    inner, outer = radii[-1] - 0.34, math.hypot(radii[0] + 0.39, 1.125)
    ring = layer(tmp_path, "envelope")
    for edge, expected in ((ring.exterior, outer), (*ring.interiors, inner)):
        assert np.hypot(*(np.array(edge.coords) - (0, pivot)).T) == pytest.approx(
            expected, abs=4e-3
        )
    metrics = summary["metrics"]
    assert metrics["swept_area"] == pytest.approx(math.pi * (outer**2 - inner**2), rel=3e-3)
    assert metrics["aisle_width"] == pytest.approx(outer - inner + 1, abs=5e-3)
    found = [unit["off_tracking"] for unit in summary["units"].values()]
    assert found == pytest.approx(3 - np.array([pivot, *radii]), abs=3e-3)
    assert metrics["lap_time"] == pytest.approx(math.tau * pivot / 0.5 + 1.5, abs=1)

    ezdxf = pytest.importorskip("ezdxf")
    drawing = ezdxf.readfile(tmp_path / "out" / "envelope.dxf")
    lines = drawing.modelspace().query("LWPOLYLINE[layer=='envelope']")
    reaches = sorted(math.hypot(line[0][0], line[0][1] - pivot) for line in lines if line.closed)
    assert (drawing.units, reaches) == (ezdxf.units.M, pytest.approx([inner, outer], abs=4e-3))


@pytest.mark.compiled
@pytest.mark.parametrize("friction", [0.7, 0.12])
def test_the_envelope_is_the_union_of_the_train_at_every_step(tmp_path, friction):
    """On the slippery floor it slides sideways, and turns back."""
    import shapely

    speed = {"type": "table", "points": [[0, 2], [14, 2], [14, -0.3]]}
    keys = {"speed": speed, "duration": 22, "stop_on": [], "floor": {"friction": friction}}
    forces = {"type": "forces", "points": [[0, 50, 50], [8, 50, 56], [11, 50, 56], [11, -50, -50]]}
    summary = checked(tmp_path, keys, controller=forces, trailers=[{}], path={"type": "line"})
    trace = np.genfromtxt(tmp_path / "out/trace.csv", delimiter=",", names=True, deletechars="")
    shapes, scenario = [], summary["scenario"]
    bodies = {"tractor": scenario["tractor"]["body"], "trailer_1": scenario["trailers"][0]["body"]}
    for unit, body in (bodies | {"drive_unit": {"front": 0.2, "rear": 0.2, "width": 0.52}}).items():
        outline = np.array([body["front"], -body["rear"]])[[0, 1, 1, 0]] + body["width"] * np.array(
            [0.5j, 0.5j, -0.5j, -0.5j]
        )
        placed = (trace[f"{unit}.x"] + 1j * trace[f"{unit}.y"])[:, None]
        placed = placed + np.exp(1j * trace[f"{unit}.yaw"])[:, None] * outline
        shapes += [*shapely.polygons(np.stack([placed.real, placed.imag], -1))]
    expected, found = shapely.union_all(shapes), layer(tmp_path, "envelope")
    assert expected.difference(found.buffer(0.01)).area < 1e-3
    slivers = [hole for hole in map(shapely.Polygon, expected.interiors) if hole.area < 0.001]
    assert found.difference(shapely.union_all([expected, *slivers]).buffer(0.02)).area < 1e-3


def test_the_emergency_stop_is_that_of_the_loaded_train_at_the_worst_place(tmp_path):
    """The brakes lock nothing on the dry floor, and on the wet patch the grip is all there is."""
    load = {"mass": {"type": "table", "points": [[100, 0], [101, 200]]}}
    keys = {"tractor": {"drive_unit": {"brake_force": 150}}, "trailers": [{"packages": [load]}]}
    keys |= {"step": 0.02, "path": waypoints((0, 0), (14, 0))}
    summary = checked(tmp_path, STRAIGHT, **keys)
    deceleration = (300 + 0.015 * 450 * G) / 450
    assert summary["metrics"]["stopping_distance"] == pytest.approx(
        1 / (2 * deceleration), rel=0.03
    )
    assert summary["emergency_stop"]["jackknifes"] is False
    wet = {"zones": [{"center": [8.5, 0], "size": [3, 3], "friction": 0.15}]}
    summary = checked(tmp_path, STRAIGHT, **keys, floor=wet)
    assert 7 <= summary["emergency_stop"]["x"] <= 9
    assert summary["metrics"]["stopping_distance"] > 1.4 / (2 * deceleration)


@pytest.mark.compiled
def test_heavy_unbraked_trailers_fold_the_train_in_an_emergency_stop(tmp_path):
    """The tractor's weight is on its braked wheels, so the push swings its light rear round."""
    keys = {
        "tractor": {"mass": 150, "cm": [0.7, 0, 0.3], "drive_unit": {"mass": 200}},
        "speed": 2.5,
    }
    keys |= {"trailers": [{"count": 2, "mass": 400}], "floor": {"rolling_resistance": 0.005}}
    keys |= {"path": waypoints((0, 0), (30, 0), (30, 20), corner_radius=8)}
    summary = checked(tmp_path, keys)
    assert (summary["events"], summary["verdict"]) == ([], "fail")
    assert summary["emergency_stop"]["jackknifes"] is True
    assert ("failure", "emergency_jackknife") in kinds(summary)


HEAVY = {
    "tractor": {"type": "differential", "mass": 1000, "drive_unit": {"max_force": 2500}},
    "trailers": [{"count": 4, "steering": "turntable", "mass": 1000, "length": 2.4}],
    "path": waypoints((0, 0), (100, 0)),
}


@pytest.mark.compiled
def test_a_stop_on_an_exact_straight_can_fold_the_train_too():
    assert "emergency_jackknife" in failures(judged(HEAVY, speed=4.5))
    assert judged(HEAVY, speed=1).findings == []


@pytest.mark.compiled
def test_a_lopsided_train_that_stops_downhill_is_not_called_a_runaway(tmp_path):
    trailers = [HEAVY["trailers"][0] | {"cm": [0.8, 0.02, 0.5]}]
    floor = {"friction": 0.5, "slope": [-0.04, 0]}
    found = judged(
        HEAVY, trailers=trailers, floor=floor, speed=1.5, path=waypoints((0, 0), (30, 0))
    )
    assert max(stop.distance for stop in stops_of(found)) < 5
    assert "emergency_stop" not in failures(found)


def loaded_later(mass, height):
    later = {"type": "table", "points": [[500, 0], [500, mass]]}
    return [{"mass": later, "position": [0.7, 0, height]}]


CART = {"mass": 200, "track": 0.9, "wheelbase": 1.4, "length": 2.4, "hitch_offset": 0.4}
TUGGER = {"mass": 1000, "wheelbase": 1.3, "track": 0.85, "hitch_offset": 0.4}
TUGGER["drive_unit"] = {"mass": 100, "max_force": 2500, "wheel_radius": 0.16, "track": 0.6}


@pytest.mark.compiled
def test_stops_are_also_tried_as_loaded_where_a_light_trailer_leads_heavy_ones():
    light = CART | {"packages": loaded_later(800, 0.9), "brake_force": 800}
    heavy = CART | {"count": 3, "packages": [{"mass": 800, "position": [0.7, 0, 0.9]}]}
    path = waypoints((0, 0), (30, 0), (30, 30), corner_radius=6)
    found = judged({}, tractor=TUGGER, trailers=[light, heavy], path=path, speed=1.8)
    assert "emergency_jackknife" in failures(found)


@pytest.mark.compiled
def test_a_load_that_comes_later_and_would_tip_fails_the_route():
    trailer = CART | {"packages": loaded_later(1500, 2.2), "brake_force": 300}
    path = waypoints((0, 0), (30, 0), (30, 30), corner_radius=5)
    found = judged({}, tractor=TUGGER, trailers=[trailer], path=path, speed=3.6)
    assert ("capsize", "full") in [(finding.kind, finding.drive) for finding in found.findings]


@pytest.mark.compiled
def test_the_safe_speed_in_a_long_curve_spends_the_grip_down_to_the_margin():
    path = waypoints((-25, 0), (5, 0), (5, 10), (-5, 10), (-5, -25), corner_radius=5)
    floor = {"friction": 0.15, "rolling_resistance": 0}
    result = run({"tyre": RIGID, "floor": floor, "path": path, "speed": {"type": "safe"}} | GENTLE)
    limit, _ = limit_speed(
        result.summary["scenario"], math.sqrt(25 - 0.25**2), "demand", 0.8 * 0.15
    )
    in_curve = (result.trace["drive_unit.yaw"] > 3) & (result.trace["drive_unit.yaw"] < 4)
    assert events(result) == []
    assert result.trace["drive_unit.speed"][in_curve] == pytest.approx(0.95 * limit, rel=0.05)


@pytest.mark.compiled
def test_the_safe_speed_holds_until_the_last_trailer_has_left_the_curve(tmp_path):
    keys = {
        **BEND,
        "tyre": RIGID,
    }
    keys |= GENTLE | {"tractor": GENTLE["tractor"] | {"mass": 300}}
    too_fast = checked(tmp_path, keys, speed=2.4)
    assert too_fast["verdict"] == "fail"
    profile = np.genfromtxt(tmp_path / "out" / "safe_speed.csv", delimiter=",", names=True)
    result = run(keys, speed={"type": "safe"})
    trace, metrics = result.trace, result.summary["metrics"]
    assert events(result) == []
    assert result.summary["time"] == too_fast["metrics"]["safe_lap_time"]
    assert 0.19 < metrics["min_skid_margin"] < 0.35
    in_curve = (trace["drive_unit.x"] > 12) & (trace["trailer_3.y"] < 2.5)
    assert trace["drive_unit.speed"][in_curve] == pytest.approx(profile["speed"].min(), rel=0.03)
    assert trace["drive_unit.speed"].max() > 1.15 * profile["speed"].min()


@pytest.mark.compiled
def test_a_train_that_stalls_fails_and_a_tight_corner_is_reported(tmp_path):
    path = waypoints((0, 0), (3, 0), (3, 1), corner_radius=2)
    summary = checked(tmp_path, STRAIGHT, path=path, trailers=[{"mass": 9000}], step=0.1, speed=0)
    assert kinds(summary) == [("failure", "unfinished"), ("warning", "corner_radius")]
    assert summary["metrics"]["lap_time"] is None


def test_without_ezdxf_it_says_how_to_get_the_drawing(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ezdxf", None)
    assert checked(tmp_path, STRAIGHT, model="kinematic")["verdict"] == "pass"
    assert "`pip install ezdxf`" in capsys.readouterr().out
    assert main(["check", "circle", "--out", str(tmp_path / "out")]) == 2


def test_both_commands_reports_open_offline_with_names_as_text(tmp_path):
    name = "<img src=x onerror=alert(1)> &amp;.yaml"
    checked(tmp_path, STRAIGHT, name, map=write_map(tmp_path, [(4, -2, 4.5, -0.3)]))
    assert main(["run", str(tmp_path / name), "--out", str(tmp_path / "run")]) == 1
    with chromium() as browser, watched(browser.new_page()) as page:
        for folder, verdict in (("out", "Fails"), ("run", "Stopped: collision")):
            page.goto((tmp_path / folder / "report.html").as_uri())
            assert name in page.inner_text("h1")
            assert verdict in page.inner_text("#verdict.fail")
            assert "tractor hits an obstacle on its right" in page.inner_text("#findings")
            assert page.locator("#map, #envelope, .pin").count() == 3
            places = []
            for time in ("0", "2"):
                page.fill("#time", time)
                places.append(page.locator("#train .actor").first.bounding_box()["x"])
            assert places[1] > places[0] + 10
