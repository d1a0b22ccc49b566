"""The live view, in headless Chromium."""

import re
import socket
import sys
from pathlib import Path

import pytest
from support.ros.messages import FAST, LONG_STEPS
from support.running.browser import chromium, screen_pixels

from agv_multitrailer.launch_plan.plan import make_plan

SCENE_WIDTH = 450  # pixels left of the panel


@pytest.fixture
def page():
    pytest.importorskip("viser")
    with chromium(webgl=True) as browser:
        page = browser.new_page(viewport={"width": 800, "height": 600})
        page.set_default_timeout(120_000)
        yield page


def red_pixels(page):
    pixels = screen_pixels(page)[200:, :SCENE_WIDTH]
    return int((pixels[..., 0] > pixels[..., 1:].max(axis=-1) + 100).sum())


def test_it_shows_an_alarm_obeys_its_buttons_and_stays_on_this_machine(ros, page):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    demo = ros.demo(
        *("scenario:=capsize", "web:=true", f"web_port:={port}", "namespace:=one"),
        *(LONG_STEPS, *FAST),
    )
    address = ros.until(
        lambda: "outcome: capsize" in demo.log and re.search(r"http://\S+", demo.log)
    )[0]
    port = int(address.rpartition(":")[2])
    sockets = [
        line.split()
        for name in ("tcp", "tcp6")
        for line in Path("/proc/net", name).read_text().splitlines()
    ]
    assert [s[1] for s in sockets if s[1].endswith(f":{port:04X}") and s[3] == "0A"] == [
        f"0100007F:{port:04X}"
    ]

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda connection: requests.append(connection.url))
    page.goto(address)
    page.get_by_text("CAPSIZE on trailer_2").wait_for()
    assert page.locator(".uplot canvas").count() == 3
    ros.until(lambda: red_pixels(page) > 200)

    page.get_by_role("button", name="Pause").dispatch_event("click")
    page.get_by_role("button", name="Resume").wait_for()
    assert page.get_by_text("s: ended: capsize").count() == 1
    assert page.title() == "agv_multitrailer"
    page.get_by_role("button", name="Reset", exact=True).dispatch_event("click")
    page.get_by_text("t = 0.0 s: paused").wait_for()
    ros.until(lambda: red_pixels(page) == 0)
    outside = [
        url for url in requests if not re.match(rf"(blob:|data:|(http|ws)://127.0.0.1:{port})", url)
    ]
    assert (len(requests) > 1, outside) == (True, [])


def test_without_its_library_the_run_goes_on_with_a_note(monkeypatch):
    monkeypatch.setitem(sys.modules, "viser", None)
    plan = make_plan({"web": "true", "rviz": "false"})
    assert [node.executable for node in plan.nodes] == ["simulator", "controller"]
    assert "`pip install viser`" in plan.notes[0]
