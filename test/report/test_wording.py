"""Reports say what they assume, and what a figure is not."""

import subprocess

import pytest
from support.running.commands import COMMAND, checked, limits_of, python_without

from agv_multitrailer import load_scenario
from agv_multitrailer.report.failure_text import failure_text
from agv_multitrailer.report.load_notes import load_notes
from agv_multitrailer.report.page.contents import Contents
from agv_multitrailer.report.page.html import render

ROUTE = {"path": {"type": "waypoints", "points": [[0, 0], [6, 0]]}, "speed": 0.5}
LOADING = {"stops": [{"at": [3, 0], "load": {"trailer_1": 50}}]}
TALL = {"mass": 0, "size": [0.4, 0.4, 1.5]}


@pytest.mark.parametrize(
    ("packages", "keys", "is_secured", "is_cube"),
    [
        ([], {}, False, False),
        ([], LOADING, True, True),
        ([TALL], LOADING, True, False),
        ([TALL | {"deck_friction": 0.4}], LOADING, False, False),
        ([{"mass": 20, "position": [0.4, 0, 1]}], {}, True, False),
        ([{"mass": 20, "deck_friction": 0.4}], {}, False, True),
    ],
)
def test_what_is_assumed_of_a_load_is_said(packages, keys, is_secured, is_cube):
    notes = " ".join(
        load_notes(load_scenario(ROUTE | keys | {"trailers": [{"packages": packages}]}))
    )
    assert ("secured" in notes, "0.4 m cube" in notes) == (is_secured, is_cube)


@pytest.mark.compiled
def test_a_check_says_it_everywhere_and_names_its_two_swings_apart(tmp_path, capsys):
    summary = checked(tmp_path, ROUTE | LOADING | {"trailers": [{}]})
    assert summary["assumed"]["trailers[0].packages[0].deck_friction"] == "secured"
    (line,) = (s for s in capsys.readouterr().out.splitlines() if s.startswith("Assumed"))
    page = (tmp_path / "out" / "report.html").read_text()
    for words in ("taken to be secured", "trailer_1 is taken to be a 0.4 m cube"):
        assert words in line
        assert words in page
    assert "Out of lane in a stop" in page
    assert "Body deviation" in page
    assert ">Swing" not in page


@pytest.mark.compiled
def test_the_end_of_the_search_is_not_given_as_a_usable_speed(tmp_path, capsys):
    tractor = {"mass": 300, "drive_unit": {"mass": 100, "brake_force": 100}}
    scenario = {"tractor": tractor, "trailers": [], "floor": {"rolling_resistance": 0}}
    limits = limits_of(scenario | {"safety": {"max_swing": 50}}, tmp_path, "--radii", "3")
    assert limits["usable"][0] == {"radius": None, "speed": 12, "limited_by": "search"}
    # v² m / 2F, with two brakes.
    assert limits["stops"][0]["stopping_distance"] == pytest.approx(12**2 * 400 / 400, rel=0.05)
    text = capsys.readouterr().out
    assert "\nstraight   no limit found" in text
    assert "nothing failed up to 12 m/s" in text
    assert "An emergency stop from that speed takes up to 14" in text


def test_without_ros_the_demo_names_the_arguments_that_it_ignores(tmp_path):
    arguments = ["overrides:=duration=0.05", "web:=true", "rviz:=false", "payload.trailer_1:=9"]
    options = python_without("rclpy", tmp_path) | {"capture_output": True, "text": True}
    printed = subprocess.run([*COMMAND, "demo", *arguments], **options).stdout
    assert "ignored, because ROS is missing: web:=true payload.trailer_1:=9\n" in printed


@pytest.mark.parametrize(
    ("kind", "unit", "text"),
    [
        ("blocked", "drive_unit", "drive_unit is stopped by an edge in the floor"),
        ("rolls back", None, "the train rolls back"),
    ],
)
def test_a_failure_is_a_sentence(kind, unit, text):
    assert failure_text({"failure": kind, "failed_unit": unit, "in_stop": False}) == text


def test_the_banner_shows_a_key_as_code_and_a_users_name_as_text():
    page = render(Contents("", True, "Fit", "Use `check` at '`<b>`'.", [], [], [], []))
    assert "Use <code>check</code> at &#x27;`&lt;b&gt;`&#x27;." in page
