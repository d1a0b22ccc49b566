"""The released commands: their flags, exit statuses, and the files that they write."""

import re
import runpy
import signal
import subprocess
import sys
from unittest.mock import MagicMock

import pytest
from support.running.released import (
    COMMAND,
    ROOT,
    SCENARIOS,
    assert_in_order,
    assert_json_keys,
    assert_kept,
    command,
    header,
    installed,
    pinned,
    read_json,
    read_rows,
)
from support.running.waiting import LIMIT, wait_for

from agv_multitrailer.launch_plan.arguments import ARGUMENTS

PINS, HEADERS = pinned("commands"), pinned("csv_headers")
SHORT = ("--set", "duration=0.05", "trailers.count=1")
LOSES_THE_LINE = ("--set", "path={type: line, origin: [0, 5]}")
IDLE = """
from agv_multitrailer import Command

class Idle:
    def __call__(self, reading):
        return Command(0, 0)
"""


def assert_files(name, folder):
    files = PINS["files"][name]
    wanted = [file for file, extra in files.items() if extra is None or installed(extra)]
    assert [file for file in wanted if not (folder / file).is_file()] == []


def flags_in(help_text):
    """Each flag's paragraph, on one line."""
    paragraphs = re.findall(r"^  (--[\w-]+)(.*(?:\n {3,}.*)*)", help_text, re.MULTILINE)
    return {flag: " ".join(text.split()) for flag, text in paragraphs}


def test_the_console_scripts(monkeypatch):
    setuptools = MagicMock()
    monkeypatch.setitem(sys.modules, "setuptools", setuptools)
    monkeypatch.chdir(ROOT)
    runpy.run_path("setup.py")
    given = setuptools.setup.call_args.kwargs
    scripts = dict(re.split(r"\s*=\s*", line) for line in given["entry_points"]["console_scripts"])
    assert given["name"] == "agv_multitrailer"
    assert set(PINS["console_scripts"]) <= set(scripts)
    assert set(PINS["extras"]) <= set(given["extras_require"])
    program = "from pkgutil import resolve_name; import sys\n"
    program += "assert all(callable(resolve_name(target)) for target in sys.argv[1:])"
    subprocess.run([sys.executable, "-c", program, *scripts.values()], check=True)


def test_the_launch_arguments_and_their_defaults():
    """sim.launch.py declares these; test_launch.py holds it to that with the real `launch`."""
    assert_kept(
        PINS["launch_arguments"], {name: default for name, (default, _) in ARGUMENTS.items()}
    )


def test_demo_lists_the_launch_arguments():
    listed = re.findall(r"^ +(\w+)", command("demo", "--help").stdout, re.MULTILINE)
    assert set(PINS["launch_arguments"]) <= set(listed)


@pytest.mark.parametrize("name", PINS["flags"])
def test_the_flags_and_their_defaults(name):
    flags = flags_in(command(name, "--help").stdout)
    assert set(PINS["flags"][name]) <= set(flags)
    for flag, details in PINS["flags"][name].items():
        if "default" in details:
            assert float(re.search(r"default:? ([\d.]*\d)", flags[flag])[1]) == details["default"]
        assert set(details.get("choices", [])) <= set(re.findall(r"\w+", flags[flag]))


@pytest.mark.parametrize(
    "arguments",
    [
        "no_such_command",
        "run circle --out out --set tractor.mass=-5",
        "check no_such_scenario --out out",
        "proving-ground circle --out out --top-speed -1",
        "limits no_such_scenario",
        "sweep circle --out out --vary no_such_key=1,2",
        "score pid --cases no_such_case",
        "demo no_such_argument:=1",
    ],
)
def test_bad_input_exits_with_2(arguments, tmp_path):
    assert command(*arguments.split(), status=2, cwd=tmp_path).stderr


def test_run_completes_refuses_a_used_folder_and_stops_at_an_event(tmp_path):
    command("run", "circle", "--out", tmp_path, *SHORT, "--set", "speed=1")
    assert_files("run", tmp_path)
    assert_in_order(HEADERS["trace.csv"], header(tmp_path / "trace.csv"))
    assert_kept(
        {"format": 1, "outcome": "completed", "time": 0.05, "scenario": {"speed": 1}},
        read_json(tmp_path / "summary.json"),
    )
    command("run", "circle", "--out", tmp_path, *LOSES_THE_LINE, status=2)
    command("run", "circle", "--out", tmp_path, *LOSES_THE_LINE, "--force", status=1)
    assert_json_keys("run summary.json", read_json(tmp_path / "summary.json"))


def test_an_interrupted_run_exits_with_130_and_writes_both_files(tmp_path):
    trace = tmp_path / "trace.csv"
    with subprocess.Popen(
        [*COMMAND, "run", "circle", "--out", tmp_path, "--set", "duration=1e6", "record_every=100"],
        # A shell starts background jobs with SIGINT ignored, which children inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(lambda: process.poll() is not None or (trace.exists() and read_rows(trace)))
            process.send_signal(signal.SIGINT)
            assert process.wait(LIMIT) == 130
        finally:
            process.kill()
    assert read_json(tmp_path / "summary.json")["outcome"] == "interrupted"


def test_run_records_the_topics(tmp_path):
    reader = pytest.importorskip("rosbags.rosbag2").Reader
    command(
        "run", SCENARIOS / "every_topic.yaml", "--out", tmp_path, "--mcap", "--set", "duration=0.3"
    )
    assert_files("run --mcap", tmp_path)
    with reader(tmp_path) as bag:
        topics = {
            c.topic: {
                "type": c.msgtype,
                "durability": c.ext.offered_qos_profiles[0].durability.name,
            }
            for c in bag.connections
            if c.msgcount
        }
    assert_kept(pinned("ros")["recording"], topics)


@pytest.mark.compiled
def test_check_fails_a_route_and_writes_its_files(tmp_path):
    command(
        "check",
        "plant_shortcut",
        "--out",
        tmp_path,
        "--force",
        "--set",
        "record_every=50",
        status=1,
    )
    assert_files("check", tmp_path)
    summary = read_json(tmp_path / "summary.json")
    assert summary["verdict"] == "fail"
    assert ("failure", "collision") in [(f["severity"], f["kind"]) for f in summary["findings"]]
    assert_json_keys("check summary.json", summary)
    assert_in_order(HEADERS["safe_speed.csv"], header(tmp_path / "safe_speed.csv"))
    envelope = read_json(tmp_path / "envelope.geojson")
    assert_json_keys("envelope.geojson", envelope)
    layers = {f["properties"]["name"]: f["geometry"]["type"] for f in envelope["features"]}
    assert_kept(PINS["geojson_layers"], layers)
    if installed("ezdxf"):
        lines = (tmp_path / "envelope.dxf").read_text(errors="replace").splitlines()
        assert set(PINS["dxf_layers"]) <= set(lines)


@pytest.mark.compiled
def test_limits(tmp_path):
    command(
        "limits",
        "circle",
        "--out",
        tmp_path,
        "--force",
        "--set",
        "trailers.count=1",
        "--radii",
        3,
        "--deck-friction",
        0.4,
    )
    assert_files("limits", tmp_path)
    limits = read_json(tmp_path / "limits.json")
    assert_json_keys("limits.json", limits)
    assert limits["deck_friction"] == 0.4
    curves = {(curve["radius"], curve["kind"]) for curve in limits["curves"]}
    assert {(3, "skid"), (3, "capsize"), (3, "load_shift")} <= curves


@pytest.mark.compiled
def test_proving_ground(tmp_path):
    command(
        "proving-ground",
        "circle",
        "--out",
        tmp_path,
        "--force",
        "--set",
        "trailers.count=1",
        "--top-speed",
        0.2,
        "--lane-scale",
        0.2,
    )
    assert_files("proving-ground", tmp_path)
    ground = read_json(tmp_path / "proving_ground.json")
    assert_json_keys("proving_ground.json", ground)
    assert_kept(PINS["proving_courses"], {c["name"]: c["unit"] for c in ground["courses"]})


@pytest.mark.compiled
def test_score_passes_a_shipped_controller(tmp_path):
    command(
        "score",
        "fuzzy",
        "--out",
        tmp_path,
        "--force",
        "--cases",
        "circle",
        "--max-error",
        0.1,
        "--max-speed-error",
        0.5,
        "--timeout",
        LIMIT,
    )
    assert_files("score", tmp_path)
    assert_json_keys("score.json", read_json(tmp_path / "score.json"))


@pytest.mark.compiled
def test_score_fails_a_class_that_stands_still(tmp_path):
    (tmp_path / "idle.py").write_text(IDLE)
    command(
        "score",
        "idle.py:Idle",
        "--out",
        "out",
        "--cases",
        "circle",
        "--timeout",
        LIMIT,
        status=1,
        cwd=tmp_path,
    )
    score = read_json(tmp_path / "out" / "score.json")
    assert score["passes"] is False
    assert score["cases"][0]["failure"]
    assert score["cases"][0]["metrics"]["control_effort"] == 0


@pytest.mark.compiled
def test_sweep_with_every_form_of_values(tmp_path):
    command(
        "sweep",
        "circle",
        "--out",
        tmp_path,
        "--samples",
        4,
        "--seed",
        1,
        "--workers",
        1,
        "--set",
        "duration=8",
        "--vary",
        *PINS["vary"],
    )
    assert_files("sweep", tmp_path)
    assert_in_order(HEADERS["sweep.csv"], header(tmp_path / "sweep.csv"))
    assert_json_keys("sweep.json", read_json(tmp_path / "sweep.json"))
