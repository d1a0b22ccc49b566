"""Every released scenario key still reads, and format 1 keeps its physical defaults."""

import pytest
from support.running.released import SCENARIOS, assert_kept, pinned

from agv_multitrailer import load_scenario, simulate

KEYS, DEFAULTS = pinned("scenario_keys"), pinned("scenario_defaults")


@pytest.fixture(autouse=True)
def beside_the_stored_files(monkeypatch):
    monkeypatch.chdir(SCENARIOS)


def as_loaded(given):
    """File names come back absolute."""
    if isinstance(given, dict):
        return {key: as_loaded(value) for key, value in given.items()}
    if isinstance(given, list):
        return [*map(as_loaded, given)]
    is_file = isinstance(given, str) and given.startswith("site/")
    return str((SCENARIOS / given).resolve()) if is_file else given


@pytest.mark.parametrize("name", KEYS)
def test_keys_come_back_as_attributes(name):
    scenario = load_scenario(KEYS[name])
    assert_kept(as_loaded(KEYS[name]), {key: getattr(scenario, key) for key in KEYS[name]})


@pytest.mark.parametrize("name", [name for name in KEYS if name != "safe speed"])
def test_keys_run_and_come_back_in_the_summary(name):
    given = KEYS[name] | {"duration": 0.04}
    assert_kept(as_loaded(given), simulate(load_scenario(given)).summary["scenario"])


@pytest.mark.parametrize("name", DEFAULTS)
def test_the_defaults_of_format_1(name):
    case = DEFAULTS[name]
    assert_kept(case["defaults"], load_scenario({"format": 1} | case["given"]))


@pytest.mark.parametrize("name", pinned("bundled_scenarios"))
def test_a_bundled_name_loads(name):
    assert load_scenario(name).duration > 0
