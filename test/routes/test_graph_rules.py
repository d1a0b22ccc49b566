"""What a graph says about its nodes and edges is obeyed, or is a remark."""

import json
import math

import pytest
from support.samples.graphs import length, lif, limits, nav2, on_graph, remarks

from agv_multitrailer.errors import InputError
from agv_multitrailer.inputs.fields import to_mapping
from agv_multitrailer.scenario.checks.warnings import warnings_for
from agv_multitrailer.scenario.files import legs_of, route_of
from agv_multitrailer.scenario.load import load_without_warnings

NODES = {"A": (0, 0), "B": (40, 0), "C": (20, 15), "D": (80, 0), "E": (60, 15)}
CORNER = {"A": (0, 0), "B": (20, 0), "C": (20, 20)}
SHARP, RADIUS_4 = {"corner_radius": 0}, {"corner_radius": 4}
EMPTY_ONLY = {"loadRestriction": {"unloaded": True, "loaded": False}}
LOADED_ONLY = {"loadRestriction": {"unloaded": False, "loaded": True}}
VARYING = {"type": "table", "points": [[0, 0], [9, 50]]}


def carrying(mass, **package):
    return {"trailers": [{"packages": [{"mass": mass, **package}]}]}


def for_set(name, speed):
    return {"maxSpeed": speed, "loadRestriction": {"loaded": True, "loadSetNames": [name]}}


@pytest.mark.parametrize(
    "types",
    [{"vehicleTypeIds": ["m.s"]}, {"mobileRobotTypes": [{"manufacturer": "m", "seriesName": "s"}]}],
)
def test_lif_2_gives_its_curve_and_its_limit(tmp_path, types):
    points = [{"x": x, "y": y} for x, y in NODES.values()]
    curve = {"knotVector": [0, 0, 0.5, 1, 1], "controlPoints": [points[0], points[2], points[1]]}
    [layout] = lif(NODES)["layouts"]
    entry = {**types, "maximumSpeed": 0.4, "trajectory": curve}
    layout["edges"] = [
        {"startNodeId": "A", "endNodeId": "B", "mobileRobotTypeEdgeProperties": [entry]}
    ]
    graph = {"origins": [{"originId": "hall", "layouts": [layout]}]}
    scenario = on_graph(tmp_path, graph, "AB", SHARP | {"vehicle_type": "m.s"})
    assert (length(scenario), limits(scenario), remarks(scenario)) == (50, [0.4], [])
    graph["origins"].append({"originId": "yard", "layouts": [{"nodes": [layout["nodes"].pop(1)]}]})
    with pytest.raises(InputError, match=r"changes floor.*'hall'.*'yard'"):
        on_graph(tmp_path, graph, "AB")


@pytest.mark.parametrize(
    ("entry", "train", "is_open"),
    [
        (EMPTY_ONLY, carrying(50), False),
        (EMPTY_ONLY, carrying(0), True),
        (EMPTY_ONLY, carrying(VARYING), False),
        (EMPTY_ONLY, {}, True),
        (LOADED_ONLY, carrying(50), True),
        (LOADED_ONLY, carrying(0), False),
        (LOADED_ONLY, carrying(VARYING), False),
        ({"maxHeight": 1.9}, carrying(9, position=[0, 0, 1.5], size=[0.4, 0.4, 1]), False),
        ({"maximumMobileRobotHeight": 2}, carrying(9, position=[0, 0, 1.5], size=[1, 1, 1]), True),
        ({"vehicleOrientation": math.pi / 2}, {}, False),
        ({"vehicleOrientations": [math.pi / 2, 0]}, {}, True),
        ({"vehicleOrientation": 0.3, "orientationType": "GLOBAL"}, {}, False),
    ],
)
def test_a_closed_edge_is_avoided_or_fails(tmp_path, entry, train, is_open):
    free = on_graph(tmp_path, lif(NODES, ("AB", entry), "AC", "CB"), "AB", SHARP, **train)
    assert (length(free), remarks(free)) == (40 if is_open else 50, [])
    forced = on_graph(tmp_path, lif(NODES, ("AB", entry)), "AB", **train)
    assert [fails for _, fails in remarks(forced)] == ([] if is_open else [True])


@pytest.mark.parametrize("entry", [EMPTY_ONLY, {"theta": 1.0}, {"vehicleTypeId": "lift"}])
def test_a_closed_node_is_avoided_or_fails(tmp_path, entry):
    nodes = NODES | {"M": (20, 0, entry)}
    free = on_graph(tmp_path, lif(nodes, "AM", "MB", "AC", "CB"), "AB", SHARP, **carrying(5))
    assert (length(free), remarks(free)) == (50, [])
    forced = on_graph(tmp_path, lif(nodes, "AM", "MB"), "AB", **carrying(5))
    [remark] = route_of(forced.path).remarks
    assert (remark.fails, remark.x, remark.y) == (True, 20, 0)


def test_a_train_without_packages_avoids_an_edge_for_loaded_ones_but_may_take_it(tmp_path):
    assert (
        length(on_graph(tmp_path, lif(NODES, ("AB", LOADED_ONLY), "AC", "CB"), "AB", SHARP)) == 50
    )
    forced = on_graph(tmp_path, lif(NODES, ("AB", LOADED_ONLY)), "AB")
    assert remarks(forced) == [("load_restriction", False)]
    assert any("only for loaded vehicles" in text for text in warnings_for(forced))


@pytest.mark.parametrize("at", ["B", [40, 0]])
@pytest.mark.parametrize("nodes", ["AD", "ABD"])
def test_the_load_follows_the_stops(tmp_path, at, nodes):
    graph = lif(NODES, ("AB", EMPTY_ONLY), "AC", "CB", ("BD", EMPTY_ONLY), "BE", "ED")
    stops = [{"at": at, "load": {"trailer_1": 80}}]
    scenario = on_graph(tmp_path, graph, nodes, SHARP, stops=stops)
    assert (length(scenario), remarks(scenario)) == (40 + 50, [])


def test_a_load_that_stays_on_for_the_next_lap_counts(tmp_path):
    graph, load = lif(NODES, ("AB", EMPTY_ONLY), "BC", "CA"), {"at": "B", "load": {"trailer_1": 80}}
    kept = on_graph(tmp_path, graph, "ABCA", SHARP, stops=[load])
    assert remarks(kept) == [("load_restriction", True)]
    unload = {"at": "A", "load": {"trailer_1": 0}}
    assert remarks(on_graph(tmp_path, graph, "ABCA", SHARP, stops=[load, unload])) == []


def test_the_way_is_chosen_anew_for_another_load_and_its_facts_are_no_key(tmp_path):
    graph = lif(NODES, ("AB", EMPTY_ONLY), "AC", "CB")
    written = json.loads(json.dumps(to_mapping(on_graph(tmp_path, graph, "AB", SHARP))))
    assert written["path"].keys() == {"type", "file", "nodes", "corner_radius", "closed"}
    assert length(load_without_warnings(written | carrying(5))) == 50
    with pytest.raises(InputError, match=r"path\.train is not a key"):
        load_without_warnings(written, {"path.train": 1})


@pytest.mark.parametrize("order", [1, -1])
def test_of_parallel_edges_the_slower_counts_unless_it_is_closed(tmp_path, order):
    graph = lif(NODES, *[("AB", for_set("crates", 1.5)), ("AB", for_set("drums", 0.4))][::order])
    unnamed = on_graph(tmp_path, graph, "AB")
    assert (limits(unnamed), remarks(unnamed)) == ([0.4], [("parallel_edges", False)])
    crates = on_graph(tmp_path, graph, "AB", {"load_set": "crates"})
    assert (limits(crates), remarks(crates)) == ([1.5], [])
    assert ("load_restriction", True) in remarks(on_graph(tmp_path, graph, "AB", {"load_set": "x"}))


def test_a_rotation_speed_limits_the_arc_alone(tmp_path):
    entry = {"maxRotationSpeed": 0.1, "maxSpeed": 1}
    scenario = on_graph(tmp_path, lif(CORNER, ("AB", entry), ("BC", entry)), "AC", RADIUS_4)
    found = [stretch.speed_limit for stretch in route_of(scenario.path).stretches]
    assert found == pytest.approx([1, 0.1 * 4, 1])


# An arc of 4 m misses a square corner by 4 (sqrt 2 - 1) = 1.66 m, and its sides by 1.17 m.
@pytest.mark.parametrize(
    ("node", "edge", "expected"),
    [
        ({"maximumAllowedDeviation": 1.6}, {}, [("deviation", True)]),
        ({"maximumAllowedDeviation": 1.7}, {}, []),
        ({}, {"corridor": {"maximumLeftWidth": 1.1, "maximumRightWidth": 9}}, [("corridor", True)]),
        ({}, {"corridor": {"maximumLeftWidth": 1.2, "maximumRightWidth": 0}}, []),
        ({"theta": math.pi / 2}, {}, []),
        ({"theta": -0.2}, {}, [("orientation", True)]),
        ({}, {"rotationAtEndNodeAllowed": "CW"}, [("rotation", False)]),
        ({}, {"rotationAtEndNodeAllowed": "CCW"}, []),
        ({}, {"maxRotationSpeed": 0}, [("rotation", True)]),
        ({"slope": 3}, {"maxWeight": 1}, [("unread_property", False)] * 2),
    ],
)
def test_what_the_rounded_corner_does_not_keep_is_remarked(tmp_path, node, edge, expected):
    graph = lif(CORNER | {"B": (20, 0, node)}, ("AB", edge), "BC")
    assert remarks(on_graph(tmp_path, graph, "AC", RADIUS_4)) == expected


def test_an_action_that_halts_a_vehicle_wants_a_stop(tmp_path):
    action = {"actionType": "pick", "requirementType": "REQUIRED", "blockingType": "HARD"}
    graph = lif(NODES | {"B": (40, 0, {"actions": [action]})}, "AB", "BD")
    assert remarks(on_graph(tmp_path, graph, "AD")) == [("action", False)]
    assert remarks(on_graph(tmp_path, graph, "AD", stops=[{"at": "B"}])) == []


def test_a_station_is_reached_at_the_node_that_leads_on(tmp_path):
    graph = lif(NODES, "AC", "AB", "BD", stations=[("S", "CB")])
    assert length(on_graph(tmp_path, graph, "AS")) == 25
    assert length(on_graph(tmp_path, graph, "ASD")) == 80


def test_types_whose_restrictions_differ_on_the_way_must_be_told_apart(tmp_path):
    graph = lif(NODES, ("AB", EMPTY_ONLY))
    graph["layouts"][0]["edges"][0]["vehicleTypeEdgeProperties"].append({"vehicleTypeId": "lift"})
    assert remarks(on_graph(tmp_path, graph, "AB")) == []
    with pytest.raises(InputError, match=r"path\.vehicle_type"):
        on_graph(tmp_path, graph, "AB", **carrying(5))


@pytest.mark.parametrize(("percent", "limit"), [(20, 0.3), (0, math.inf), (100, math.inf)])
def test_nav2s_speed_limit_is_a_percentage(tmp_path, percent, limit):
    graph = nav2(NODES, ("AB", {"metadata": {"speed_limit": percent}}))
    assert limits(on_graph(tmp_path, graph, "AB", speed=1.5)) == [pytest.approx(limit)]


@pytest.mark.parametrize(
    ("direct", "detour", "expected"),
    [
        ({"cost": 51, "overridable": False}, {}, 50),
        ({"cost": 49, "overridable": False}, {}, 40),
        ({"cost": 51}, {}, 40),
        ({"cost": 3, "overridable": False}, {"cost": 1, "overridable": False}, 50),
        ({"metadata": {"speed_limit": 79}}, {"metadata": {"speed_limit": 100}}, 50),
        ({"metadata": {"speed_limit": 81}}, {"metadata": {"speed_limit": 100}}, 40),
    ],
)
def test_nav2s_costs_choose_the_way(tmp_path, direct, detour, expected):
    graph = nav2(NODES, ("AB", direct), ("AC", detour), ("CB", detour))
    assert length(on_graph(tmp_path, graph, "AB", SHARP)) == expected


def test_a_fixed_cost_must_be_given(tmp_path):
    with pytest.raises(InputError, match=r"'AB'.*cost.*overridable"):
        on_graph(tmp_path, nav2(NODES, ("AB", {"overridable": False})), "AB")


@pytest.mark.parametrize(
    ("properties", "kinds"),
    [
        ({"metadata": {"abs_speed_limit": 0.4}}, ["nav2_speed_limit"]),
        ({"metadata": {"abs_speed_limit": 0.6}}, []),
        ({"metadata": {"penalty": 9.0}}, ["nav2_way"]),
        ({"operations": {"door": {"type": "open_door", "trigger": "ON_ENTER"}}}, ["action"]),
        ({"speed_limit": 20}, ["unread_property"]),
    ],
)
def test_where_nav2_may_act_otherwise_is_a_warning(tmp_path, properties, kinds):
    scenario = on_graph(tmp_path, nav2(NODES, ("AB", properties)), "AB", speed=0.5)
    assert remarks(scenario) == [(kind, False) for kind in kinds]


@pytest.mark.parametrize(("frame", "expected"), [("map", []), ("hall_2", [("nav2_frame", False)])])
def test_a_frame_that_nav2_would_transform_is_a_warning(tmp_path, frame, expected):
    graph = nav2(NODES, "AB")
    for feature in graph["features"][:-1]:
        feature["properties"]["frame"] = frame
    assert remarks(on_graph(tmp_path, graph, "AB")) == expected


def test_a_percentage_above_the_judged_speed_fails(tmp_path):
    graph = nav2(NODES, ("AB", {"metadata": {"speed_limit": 150.0}}))
    assert remarks(on_graph(tmp_path, graph, "AB")) == [("nav2_speed_limit", True)]


@pytest.mark.parametrize(
    ("in_file", "in_layout", "entry"),
    [
        ({"zones": [{"maximumSpeed": 0.2}]}, {}, {}),
        ({}, {"zones": [{"maximumSpeed": 0.2}]}, {}),
        ({}, {}, {"loadRestriction": {"Loaded": False}}),
        ({}, {}, {"corridor": {"width": 0.1}}),
    ],
)
def test_an_unknown_property_is_remarked_at_any_depth(tmp_path, in_file, in_layout, entry):
    graph = lif(NODES, ("AB", entry)) | in_file
    graph["layouts"][0] |= in_layout
    assert remarks(on_graph(tmp_path, graph, "AB")) == [("unread_property", False)]


RING = {"A": (10, 0), "B": (20, 0), "C": (30, 0), "D": (30, 20), "E": (0, 20), "F": (0, 0)}


def test_there_and_back_goes_round_a_loop_and_nav2_is_told_its_nodes(tmp_path):
    graph = nav2(RING, "AB", "BA", "BC", "CD", "DE", "EF", "FA")
    scenario = on_graph(tmp_path, graph, "ABA", RADIUS_4)
    assert length(scenario) == pytest.approx(100 - 4 * (8 - 2 * math.pi))
    [remark] = route_of(scenario.path).remarks
    assert (remark.kind, remark.fails, remark.x) == ("nav2_way", False, 20)
    assert "A, B, C, D, E, F, A" in remark.cure


def test_a_way_back_to_a_dead_end_is_no_loop(tmp_path):
    graph = lif(RING | {"G": (-20, 0)}, "GF", "FG", "FA", "AF", "AC", "CD", "DE", "EF")
    scenario = on_graph(tmp_path, graph, "GAG", RADIUS_4)
    assert length(scenario) == pytest.approx(140 - 4 * (8 - 2 * math.pi), abs=0.01)
    assert not route_of(scenario.path).is_closed
    assert remarks(scenario) == [("one_tour", False)]


@pytest.mark.parametrize(("jog", "is_taken"), [(1.9, False), (2.1, True)])
def test_two_corners_need_the_straight_between_them_however_many_edges_it_has(
    tmp_path, jog, is_taken
):
    """Arcs of 1 m take 1 m each. The other way has its corners 10 m apart, in edges of 0.5 m."""
    nodes = {"A": (0, 0), "B": (20, 0), "C": (20, jog), "D": (40, jog)}
    nodes |= {"E": (0, -10), "F": (39.5, -10), "G": (40, -10), "H": (40, -9.5)}
    graph = lif(nodes, "AB", "BC", "CD", "AE", "EF", "FG", "GH", "HD")
    scenario = on_graph(tmp_path, graph, "AD", {"corner_radius": 1})
    assert length(scenario) == pytest.approx((40 if is_taken else 60) + jog - 4 + math.pi)


def test_a_train_backs_only_where_its_heading_stays(tmp_path):
    back = {"vehicleOrientation": math.pi}
    nodes = {"A": (0, 0), "B": (40, 0), "C": (60, 0), "D": (80, 0)}
    askew = on_graph(tmp_path, lif(nodes | {"C": (30, 15)}, "AB", ("BC", back)), "AC")
    assert remarks(askew) == [("orientation", True)]
    shunt = on_graph(tmp_path, lif(nodes, "AB", ("BC", back), "BD", ("DC", back)), "AC")
    assert ([leg.is_reverse for leg in legs_of(shunt.path)], length(shunt)) == ([False, True], 100)
