"""What the tests of the released interface share. Later releases may add, but never take away.

The results and observed names under data/ were recorded from release 0.1.0 (commit da57381). Do not
record them again to make a test pass: pin what a later release adds beside them.
"""

import csv
import functools
import importlib.util
import json
import subprocess
import sys
from collections.abc import Mapping

import pytest
import yaml
from support.paths import ROOT

DATA = ROOT / "test" / "release" / "data"
SCENARIOS = DATA / "scenarios"
COMMAND = (sys.executable, "-m", "agv_multitrailer")
TOLERANCE = 1e-9
EXACT = {"abs": TOLERANCE}
# For figures of `multibody`, whose bodies were rigid in the release and now lean on their springs.
CORRECTED = {"rel": 0.02, "abs": 1e-6}
SPRUNG = (
    "max_hitch_force",
    "max_force",
    "potential",
)  # peaks and heights that the springs move more
ABSENT = object()


@functools.cache
def pinned(name):
    return yaml.safe_load((DATA / f"{name}.yaml").read_text(encoding="utf-8"))


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def header(path):
    with path.open(newline="", encoding="utf-8") as file:
        return next(csv.reader(file))


def installed(module):
    return importlib.util.find_spec(module) is not None


def command(*arguments, status=0, cwd=None):
    """Run the command line, and hold it to an exit status unless that is None."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, check=False
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def changes(released, now, place="", tolerance=EXACT):
    """Where `now` lacks or alters a part of `released`. Keys match keys or attributes."""
    if now is ABSENT:
        return [f"{place} is gone"]
    if isinstance(released, Mapping):
        return [
            change
            for key, value in released.items()
            if tolerance != CORRECTED or key not in SPRUNG
            for change in changes(value, _part(now, key), f"{place}.{key}".lstrip("."), tolerance)
        ]
    if isinstance(released, list) and isinstance(now, list | tuple) and len(now) == len(released):
        return [
            change
            for index, pair in enumerate(zip(released, now, strict=True))
            for change in changes(*pair, f"{place}[{index}]", tolerance)
        ]
    expected = pytest.approx(released, **tolerance) if isinstance(released, float) else released
    return [] if now == expected else [f"{place} was {released!r} and is {now!r}"]


def _part(whole, key):
    return whole.get(key, ABSENT) if isinstance(whole, Mapping) else getattr(whole, key, ABSENT)


def assert_kept(released, now, tolerance=EXACT):
    found = changes(released, now, tolerance=tolerance)
    assert not found, "\n".join(found)


def assert_in_order(released, now):
    """New names may stand anywhere among the released ones."""
    kept = [name for name in now if name in released]
    assert kept == list(released), f"gone: {set(released) - set(now)}; the order is {kept}"


def json_kinds(value, place=""):
    """The place and JSON type of everything in a document, as in `events[].t: number`."""
    if isinstance(value, dict):
        parts = [(f"{place}.{key}".lstrip("."), part) for key, part in value.items()]
    else:
        parts = [(f"{place}[]", part) for part in value] if isinstance(value, list) else []
    names = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    kinds = {(place, names.get(type(value), "number"))}
    return kinds.union(*(json_kinds(part, where) for where, part in parts))


def assert_json_keys(name, document):
    """A key that was null in the release's document need only be there."""
    now = json_kinds(document)
    places = {place for place, _ in now}
    lost = {
        place: kind
        for place, kind in pinned("json_keys")[name].items()
        if place not in places or (kind is not None and (place, kind) not in now)
    }
    assert not lost, f"gone from {name}, or of another type: {lost}"
