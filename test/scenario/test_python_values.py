"""What `load_scenario` takes from Python that a YAML file cannot hold."""

import numpy as np
import pytest
import yaml

from agv_multitrailer import InputError, load_scenario
from agv_multitrailer.inputs.fields import to_mapping

PLAIN = {
    "speed": {"type": "table", "points": [[0, 0], [2, 0.5]]},
    "trailers": [{"count": 2, "cm": [0.5, 0, 0.25]}],
    "path": {"type": "waypoints", "points": [[0, 0], [30, 0]], "closed": False},
    "stop_on": ["skid"],
}
NUMPY = {
    "speed": {"type": np.str_("table"), "points": np.array([[0, 0], [2, 0.5]], np.float32)},
    "trailers": np.array([{"count": np.uint8(2), "cm": (np.float16(0.5), np.array(0), 0.25)}]),
    "path": {"type": "waypoints", "points": [*np.array([[0, 0], [30, 0]])], "closed": np.False_},
    np.str_("stop_on"): np.array(["skid"]),
}


@pytest.mark.parametrize("arguments", [(NUMPY,), ({}, NUMPY)], ids=["mapping", "overrides"])
def test_numpy_values_are_stored_as_plain_ones(arguments):
    # safe_dump refuses even the numpy types that are subclasses of float and str.
    stored = yaml.safe_dump(to_mapping(load_scenario(*arguments)))
    assert stored == yaml.safe_dump(to_mapping(load_scenario(PLAIN)))


def test_an_override_reaches_into_an_array():
    assert load_scenario(NUMPY, "path.points[1][0]=40").path.points == ((0, 0), (40, 0))


def test_one_override_needs_no_list():
    assert load_scenario("lap", "speed=1").speed == 1


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"speed": np.True_}, "speed is true; must be a number"),
        ({"speed": np.float32("nan")}, "speed is nan; must be a finite number"),
        ({"tractor.cm": np.zeros((3, 1))}, r"tractor.cm\[0\] is a list of 1"),
        ({3: 1}, "3 is not a key"),
        ([("speed", 1)], "write key.path=value"),
        ("speed", "the override 'speed' has no value"),
    ],
)
def test_a_wrong_value_is_refused_with_the_cause(overrides, message):
    with pytest.raises(InputError, match=message):
        load_scenario({}, overrides)


def test_a_mapping_that_holds_itself_is_refused():
    data = {}
    data["tractor"] = data["floor"] = data
    with pytest.raises(InputError, match=r"tractor\.tractor is not a key"):
        load_scenario(data)
