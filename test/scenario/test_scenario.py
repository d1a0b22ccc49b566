"""Reading scenarios: what is accepted, and what is refused with which words."""

import re

import pytest
from support.paths import ROOT

from agv_multitrailer import InputError, load_scenario, simulate
from agv_multitrailer.inputs.fields import to_mapping
from agv_multitrailer.kernels import COMPILED
from agv_multitrailer.resources import bundled_scenarios

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trailers: [{}, {}, {mass: -5}]", "trailers[2].mass is -5 kg; must be above 0"),
        ("tractor: {wheelbse: 1}", "tractor.wheelbse is not a key; did you mean wheelbase?"),
        ("speed: 1\nstep: 0.01\nspeed: 2", "line 3: the key 'speed' is repeated from line 1"),
        ("floor: {<<: {friction: 1, friction: 2}}", "the key 'friction' is repeated"),
        ("duration: .nan", "duration is nan; must be a finite number"),
        ("duration: 1e999", "duration is inf; must be a finite number"),
        ("duration: true", "duration is true; must be a number"),
        ("duration: 1:30", "duration is '1:30'; must be a number, in s"),
        ("duration:", "duration is empty"),
        ("duration: !!int x", "not valid YAML"),
        ("seed: " + "9" * 400, "seed is a number of over 30 digits; must be at most"),
        ("speed: 0,5", "with a decimal point"),
        ("speed: [[0, 1]]", "type: table"),
        ("speed: {type: table}", "speed.points is missing"),
        (
            "speed: {type: table, points: [[2, 1], [1, 1]]}",
            "speed.points[1][0] is 1; times must not",
        ),
        (
            "speed: {type: table, points: [[0, 99]]}",
            "speed.points[0][1] is 99 m/s; must be at most",
        ),
        ("trailers: [{count: 1.5}]", "trailers[0].count is 1.5; must be a whole number"),
        ("trailers: 3", "trailers is 3; must be a list"),
        ("trailers: [{count: 150}, {count: 51}]", "201 in all; the limit is 200"),
        ("trailers: [{cm: [0.9, 0, 0.5]}]", "trailers[0].cm puts the centre of mass at x = 0.9"),
        ("tractor: {cm: [0.5, 0.2, 0.3]}", "outside the wheels; y must be within 0.175 m"),
        (
            "trailers: [{packages: [{mass: 200, position: [0.4, 0.6, 1]}]}]",
            "with trailers[0].packages",
        ),
        ("tractor: {cm: [0.5, 0]}", "tractor.cm is a list of 2; must be a list [x, y, z]"),
        ("path: {type: cirle}", "path.type is 'cirle'; did you mean circle?"),
        ("path: {type: line, radius: 3}", "path.radius is not a key"),
        ("path: {type: square, side: 4, corner_radius: 3}", "at most half the side, 2 m"),
        ("stop_on: [skids]", "stop_on[0] is 'skids'; did you mean skid?"),
        ("controller: {type: forces}", "controller.points is missing"),
        ("controller: {points: [[0, 1, 1]]}", "needs `type: forces`"),
        ("controller: {fuzzy: {rate_sets: {a: [-1, 0, 1]}}}", "rate_sets has no set at -1"),
        ("controller: {fuzzy: {rules: {NB: [ZE]}}}", "must have one row for each of"),
        (
            "controller: {fuzzy: {output_sets: {a: [1, 0, 2]}}}",
            "output_sets.a must have rising corners",
        ),
        ("duration: 1e8\nstep: 0.001", "steps; the limit is"),
        (
            "model: iterative\nfloor: {slope: [0.1, 0]}",
            "floor.slope is not in the paper's algorithm",
        ),
        ("speed: {type: pulses}", "speed needs one of `values"),
        (
            "floor: {friction: {type: pulses, between: [0.1, 7]}}",
            "friction.between[1] is 7; must be",
        ),
        ("floor: {zones: [{center: [0, 0], friction: 0.1}]}", "zones[0] needs one of `size"),
        ("floor: {zones: [{center: [0, 0], radius: 1}]}", "zones[0] changes nothing"),
        ("floor: {friction_field: {factors: [[1, 1], [1]]}}", "rows of one length"),
        (
            "tractor: {wheels: {left: {}}}",
            "is 'left'; use one of front_left, front_right, rear_left",
        ),
        ("trailers: [{steering: two_wheel, wheels: {front_left: {}}}]", "rear wheels only"),
        (
            "tractor: {packages: [{mass: {type: pulses, values: [400]}, position: [-0.2, 0, 1]}]}",
            "x = -0.06, y = 0 m, outside the wheels",
        ),
        ("start: {turn_radius: -2}", "start.turn_radius is -2; this train needs more than 2.267"),
        ("format: 2", "format is 2; this release reads 1"),
        ("- 1", "the scenario is a list of 1; must be a mapping"),
        ("floor:\n\tfriction: 1", "indent with spaces, not tabs"),
        ('"\\e[31m\\n": 1', r"'\x1b[31m\n' is not a key"),
        ("a: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("floor:\n  friction:\xa01\n  slope: [0, 0]", "no-break space"),
        ("a: &a [*a]", "contains itself"),
        pytest.param(LAUGHS, "once its aliases are expanded", id="aliases"),
        pytest.param("[" * 100_000, "nesting", id="nesting"),
        pytest.param("#" * 8_000_001, "larger than 8 MB", id="size"),
        ("\x00\x01", "not valid YAML"),
    ],
)
def test_bad_input_names_the_file_the_key_and_the_cure(text, message, tmp_path):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises(InputError) as refusal:
        load_scenario(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_are_read_as_people_save_them(encoding, tmp_path):
    text = "# café\r\nduration: 1e3\r\nseed: 010\r\nfloor:\r\n"
    text += "trailers:\r\n- &t {mass: 7E+1}\r\n- {<<: *t, count: 2}\r\n"
    (tmp_path / "s.yaml").write_bytes(text.encode(encoding))
    scenario = load_scenario(tmp_path / "s.yaml")
    assert (scenario.duration, scenario.seed) == (1000, 10)
    assert [(trailer.mass, trailer.count) for trailer in scenario.trailers] == [(70, 1), (70, 2)]


def test_a_missing_file_suggests_a_bundled_scenario():
    with pytest.raises(InputError, match=r"capsise: no such file.*did you mean capsize"):
        load_scenario("capsise")


@pytest.mark.parametrize("name", list(bundled_scenarios()))
def test_a_filled_in_scenario_reads_back_the_same(name):
    scenario = load_scenario(name)
    assert load_scenario(to_mapping(scenario)) == scenario


def test_an_override_changes_one_entry_and_neither_its_aliases_nor_the_callers_data():
    shared = {"mass": 70}
    scenario = load_scenario(
        {"trailers": [shared, shared]}, ["trailers[1].mass=90", "speed.type=sine"]
    )
    assert [trailer.mass for trailer in scenario.trailers] == [70, 90]
    assert (shared, scenario.speed.type) == ({"mass": 70}, "sine")


@pytest.mark.parametrize(("total", "counts"), [(0, [0, 0]), (1, [1, 0]), (7, [2, 5])])
def test_the_trailer_count_cuts_the_train_or_repeats_its_last_kind(total, counts):
    scenario = load_scenario({"trailers": [{"count": 2}, {"mass": 70}]}, {"trailers.count": total})
    assert [trailer.count for trailer in scenario.trailers] == counts


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("speed", "write key.path=value"),
        ("trailers[3].mass=1", "gives 1 entries there"),
        ("trailers.mass=1", "name an entry"),
        ("a..b=1", "is not a key"),
        ("speed=[1", "the value for 'speed'"),
    ],
)
def test_a_bad_override_is_refused(override, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_scenario({}, [override])


def test_a_train_too_heavy_to_start_or_to_hold_back_gets_a_warning(load_warnings):
    heavy = {"trailers": [{"count": 5, "mass": 1000}], "path": {"type": "line"}}
    load_scenario(heavy)
    assert f"stall: pulling it takes {0.015 * 5150 * 9.81:.0f} N" in load_warnings.text
    load_scenario(heavy | {"floor": {"slope": [-0.04, 0]}})
    assert "run away downhill" in load_warnings.text


@pytest.mark.parametrize("page", ["README.md", "docs/scenario.md"])
def test_the_examples_in_the_docs_run(page, tmp_path):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "s.yaml").write_text(example)
        scenario = load_scenario(tmp_path / "s.yaml")
        assert scenario != load_scenario({})
        assert not COMPILED or simulate(scenario).outcome == "completed"


@pytest.mark.compiled
def test_the_python_examples_in_the_docs_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/running.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


def test_the_key_reference_is_up_to_date(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    from scenario_reference import PAGE, render

    assert PAGE.read_text() == render(), "run `make docs`"
