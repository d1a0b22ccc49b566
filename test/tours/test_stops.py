"""Stops by place: where the train stands, for how long, and what changes there."""

import json

import numpy as np
import pytest
from support.samples.trains import G, loads, run

from agv_multitrailer import InputError, load_scenario

pytestmark = pytest.mark.compiled
LINE = {"type": "waypoints", "points": [[0, 0], [40, 0]]}
TRAIN = {"tractor": {"mass": 400, "drive_unit": {"max_force": 900}}, "path": LINE, "speed": 1.2}


def standing(trace, stop):
    return (trace["t"] >= stop["arrived"]) & (trace["t"] <= stop["left"])


@pytest.mark.parametrize("tractor", ["hybrid", "steered", "differential"])
@pytest.mark.parametrize("slope", [0, -0.03])
def test_stops_are_within_2_cm_from_empty_to_full(tractor, slope):
    full = {f"trailer_{number}": 400 for number in (1, 2, 3)}
    stops = [{"at": [10, 0], "dwell": 3, "load": full}, {"at": [25, 0], "dwell": 3}]
    keys = TRAIN | {"stops": stops, "trailers": [{"count": 3, "packages": [{"mass": 0}]}]}
    result = run(keys, tractor__type=tractor, floor__slope=[slope, 0])
    for wanted, stop in zip((10, 25), result.summary["stops"], strict=False):
        assert stop["left"] - stop["arrived"] == pytest.approx(3, abs=0.011)
        assert abs(result.trace["drive_unit.x"][standing(result.trace, stop)] - wanted).max() < 0.02
    assert [stop["stop"] for stop in result.summary["stops"]] == [1, 2, None]


def test_a_load_is_carried_from_its_stop_on():
    stops = [{"at": [10, 0], "dwell": 4, "load": {"trailer_1": 250}}]
    result = run(TRAIN | {"stops": stops, "trailers": [{"mass": 70, "packages": [{"mass": 20}]}]})
    weight = sum(loads(result.trace, "trailer_1").values())
    assert (weight[0], weight[-1]) == pytest.approx((90 * G, 320 * G), rel=0.01)


def test_a_charger_adds_its_power_for_the_dwell():
    battery = {"capacity": 100, "charge": 0.5, "idle_power": 0}
    charges = [
        run(
            TRAIN | {"battery": battery, "stops": [{"at": [10, 0], "dwell": 36, "charge": power}]}
        ).summary["stops"][-1]["charge"]
        for power in (0, 1000)
    ]
    assert charges[1] - charges[0] == pytest.approx(1000 * 36 / 3600 / 100, rel=0.002)


def test_on_a_loop_it_stops_in_every_lap():
    path = {"type": "circle", "center": [0, 4], "radius": 4}
    result = run({"path": path, "speed": 1, "duration": 90, "stops": [{"at": [0, 8], "dwell": 1}]})
    places = [(stop["x"], stop["y"]) for stop in result.summary["stops"]]
    assert len(places) == 3
    assert np.abs(np.array(places)[:, 0]).max() < 0.02


def test_a_lif_layout_gives_stations_and_reverse_edges(tmp_path):
    nodes = {"A": (0, 0), "B": (25, 0), "C": (8, 0)}

    def edge(start, end, orientation):
        properties = {"vehicleTypeId": "tug", "vehicleOrientation": orientation}
        ends = {"startNodeId": start, "endNodeId": end}
        return {"edgeId": start + end, **ends, "vehicleTypeEdgeProperties": [properties]}

    layout = {
        "nodes": [{"nodeId": n, "nodePosition": {"x": x, "y": y}} for n, (x, y) in nodes.items()],
        "edges": [edge("A", "B", 0), edge("B", "C", 3.1416)],
        "stations": [{"stationId": "dock", "interactionNodeIds": ["C"]}],
    }
    (tmp_path / "hall.json").write_text(json.dumps({"layouts": [layout]}))
    path = {"type": "graph", "file": str(tmp_path / "hall.json"), "nodes": ["A", "C"]}
    result = run(
        {"path": path, "speed": 1, "trailers": [{}], "stops": [{"at": "dock", "dwell": 2}]}
    )
    assert result.trace["drive_unit.x"].max() == pytest.approx(25, abs=0.02)
    assert result.trace["trailer_1.x"][-1] == pytest.approx(8, abs=0.02)
    assert result.summary["stops"][-1]["stop"] == 1


@pytest.mark.parametrize(
    ("stops", "cause"),
    [
        ([{"at": [10, 3]}], "does not come within 0.5 m"),
        ([{"at": [20, 0]}, {"at": [10, 0]}], "list them as driven"),
        ([{"at": "store"}], "only a `graph` has names"),
        ([{"at": [10, 0], "load": {"trailer_9": 1}}], "trailer_9"),
        ([{"at": [10, 0], "drop": 4}], "the train then has 3"),
        ([{"at": [10, 0], "pick_up": 1}], "0 are then parked"),
        ([{"at": [10, 0], "charge": 500}], "needs a `battery`"),
    ],
)
def test_a_stop_that_cannot_be_made_is_refused(stops, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario(TRAIN | {"stops": stops})


def test_a_stop_near_a_crossing_is_on_the_pass_that_it_lies_on():
    points = [[0, 0], [20, 0], [20, 8], [10, 8], [10, -8]]
    path = {"type": "waypoints", "points": points, "corner_radius": 3}
    stop = run(TRAIN | {"path": path, "stops": [{"at": [10, 0.4]}]}).summary["stops"][0]
    assert (stop["x"], stop["y"]) == pytest.approx((10, 0.4), abs=0.02)
