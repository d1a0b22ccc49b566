"""Routes through Nav2 route graphs and LIF layouts."""

import json
import math
from itertools import pairwise

import pytest
from support.paths import SHARED

from agv_multitrailer.errors import InputError
from agv_multitrailer.routes.graphs.request import Request
from agv_multitrailer.routes.graphs.shortest_route import shortest_route
from agv_multitrailer.routes.route import Waypoint

PLANTS = SHARED / "plants"
needs_plants = pytest.mark.skipif(not PLANTS.is_dir(), reason="the public plant files are absent")

CORNERS = {1: (0, 0), 2: (4, 0), 3: (4, 3), 4: (0, 9)}
QUARTER_CIRCLE = {  # of radius 5 about the origin
    "degree": 2,
    "knotVector": [0, 0, 0, 1, 1, 1],
    "controlPoints": [{"x": 5, "y": 0}, {"x": 5, "y": 5, "weight": 0.5**0.5}, {"x": 0, "y": 5}],
}


def feature(kind, coordinates, **properties):
    return {"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def line(start, end, coordinates=None, kind="LineString", **metadata):
    return feature(
        kind, coordinates, id=10 * start + end, startid=start, endid=end, metadata=metadata
    )


def nav2(*edges):
    return {"features": [*edges, *(feature("Point", xy, id=i) for i, xy in CORNERS.items())]}


def node(name, x, y, floor="ground"):
    return {"nodeId": name, "mapId": floor, "nodePosition": {"x": x, "y": y}}


def edge(start, end, **types):
    entries = [{"vehicleTypeId": name, **entry} for name, entry in (types or {"tug": {}}).items()]
    ends = {"startNodeId": start, "endNodeId": end}
    return {"edgeId": f"{start}-{end}", **ends, "vehicleTypeEdgeProperties": entries}


def lif(*edges, floor="ground"):
    hall = {"nodes": [node("Dock", 5, 0), node("Press", 0, 5)], "edges": edges}
    return {"layouts": [hall, {"nodes": [node("Store", -4, 5, floor)]}]}


def curved(**changes):
    return lif(edge("Dock", "Press", tug={"trajectory": QUARTER_CIRCLE | changes}))


def controls(*points):
    return [{"x": x, "y": y} for x, y in points]


def places(waypoints):
    return [(point.x, point.y) for point in waypoints]


def points_of(path, nodes, vehicle_type=None):
    """With no corner radius, the line keeps the graph's points."""
    legs = shortest_route(path, Request(tuple(nodes), vehicle_type))
    stretches = [stretch for leg in legs for stretch in leg.route.stretches]
    x, y, yaw, length, *_ = stretches[-1]
    end = Waypoint(round(x + length * math.cos(yaw), 9), round(y + length * math.sin(yaw), 9))
    return [*(Waypoint(one.x, one.y, one.speed_limit) for one in stretches), end]


@pytest.fixture
def route(tmp_path):
    def find(document, nodes, vehicle_type=None, encoding="utf-8"):
        text = document if isinstance(document, str) else json.dumps(document, ensure_ascii=False)
        (tmp_path / "graph").write_text(text, encoding)
        return points_of(tmp_path / "graph", nodes.split(), vehicle_type)

    return find


def test_the_shortest_way_passes_the_listed_nodes_in_order(route):
    graph = nav2(line(1, 4), line(4, 3), line(1, 2), line(2, 3), line(3, 1))
    assert places(route(graph, "1 3")) == [(0, 0), (4, 0), (4, 3)]
    assert places(route(graph, "1 4 4 1")) == [(0, 0), (0, 9), (4, 3), (0, 0)]


def test_length_is_measured_along_an_edge_and_not_between_its_nodes(route):
    graph = nav2(line(1, 3, [[0, 0], [0, 8], [4, 3]]), line(1, 2), line(2, 3))
    assert places(route(graph, "1 3")) == [(0, 0), (4, 0), (4, 3)]


@pytest.mark.parametrize("kind", ["LineString", "MultiLineString"])
@pytest.mark.parametrize(
    ("coordinates", "bends"),
    [
        ([[0, 0], [1, 1], [3, 1], [4, 0]], [(1, 1), (3, 1)]),
        ([[4.01, 0, 7], [3, 1, 7], [1, 1, 7], [0, 0, 7]], [(1, 1), (3, 1)]),
        ([[[0, 0], [1, 1]], [[4, 0], [3, 1], [1, 1]]], [(1, 1), (3, 1)]),
        ([[0, 0], [1, 1], [5, 0]], []),
        ([[[0, 0], [1, 1]], [[3, 1], [4, 0]]], []),
    ],
)
def test_an_edge_is_followed_only_where_it_joins_its_nodes(route, kind, coordinates, bends):
    assert places(route(nav2(line(1, 2, coordinates, kind)), "1 2")) == [(0, 0), *bends, (4, 0)]


def test_an_absolute_speed_limit_of_zero_is_none_in_nav2(route):
    graph = nav2(
        line(1, 2, abs_speed_limit=0.4), line(2, 3, speed_limit=100), line(3, 4, abs_speed_limit=0)
    )
    assert [point.speed_limit for point in route(graph, "1 4")] == [0.4] + [math.inf] * 3


def test_a_weighted_nurbs_gives_its_circle_within_half_a_millimetre(route):
    points = places(route(curved(), "Dock Press"))
    assert (points[0], points[-1]) == ((5, 0), (0, 5))
    assert all(math.hypot(*point) == pytest.approx(5, abs=1e-9) for point in points)
    longest_chord = max(math.dist(a, b) for a, b in pairwise(points))
    assert 0.0001 < longest_chord**2 / (8 * 5) <= 0.0005


def test_a_cubic_with_uneven_unclamped_knots_gives_its_parabola(route):
    # A polynomial's control points are its blossom at each three knots in a row.
    knots = [-3, -2, -0.5, 0, 0.3, 1, 1.5, 2, 4]
    triples = zip(knots[1:6], knots[2:7], knots[3:8], strict=True)
    blossom = [(5 - 5 * (a + b + c) / 3, 5 * (a * b + b * c + c * a) / 3) for a, b, c in triples]
    graph = curved(degree=3, knotVector=knots, controlPoints=controls(*blossom))
    points = places(route(graph, "Dock Press"))
    assert len(points) > 20
    assert all(y == pytest.approx((5 - x) ** 2 / 5) for x, y in points)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_nurbs_without_a_degree_is_its_control_polygon_either_way_round(route, direction):
    polygon = [(5, 0), (5, 5), (0, 5)]
    trajectory = {"knotVector": [0, 0, 0.5, 1, 1], "controlPoints": controls(*polygon[::direction])}
    graph = lif(edge("Dock", "Press", tug={"trajectory": trajectory}))
    assert places(route(graph, "Dock Press")) == polygon


def test_a_curve_that_just_misses_its_nodes_is_moved_onto_them(route):
    shifted = [point | {"x": point["x"] + 0.03} for point in QUARTER_CIRCLE["controlPoints"]]
    points = places(route(curved(controlPoints=shifted), "Dock Press"))
    assert all(math.hypot(*point) == pytest.approx(5) for point in points)


def test_a_way_may_cross_layouts_but_not_floors(route):
    edges = edge("Dock", "Press", tug={"maxSpeed": 1.5}), edge("Press", "Store")
    expected = [(5, 0, 1.5), (0, 5, math.inf), (-4, 5, math.inf)]
    assert route(lif(*edges), "Dock Store") == expected
    with pytest.raises(InputError, match=r"changes floor.*'ground'.*'loft' at node 'Store'"):
        route(lif(*edges, floor="loft"), "Dock Store")


def test_a_vehicle_type_is_needed_only_where_the_types_on_the_way_differ(route):
    graph = lif(
        edge("Dock", "Press", tug={"maxSpeed": 1}, lift={"maxSpeed": 1}),
        edge("Press", "Store", tug={"maxSpeed": 1}, lift={"maxSpeed": 2}),
    )
    assert route(graph, "Dock Press")[0].speed_limit == 1
    assert route(graph, "Dock Store", "lift")[1].speed_limit == 2
    with pytest.raises(InputError, match=r"'Press-Store'.*path.vehicle_type.*'lift', 'tug'"):
        route(graph, "Dock Store")
    with pytest.raises(InputError, match="no vehicle type 'Tug'; did you mean 'tug'"):
        route(graph, "Dock Store", "Tug")


def test_an_edge_is_closed_to_a_type_that_it_has_no_entry_for(route):
    graph = lif(edge("Dock", "Store", lift={}), edge("Dock", "Press"), edge("Press", "Store"))
    assert places(route(graph, "Dock Store", "tug")) == [(5, 0), (0, 5), (-4, 5)]
    with pytest.raises(InputError, match=r"no way.*for the vehicle type 'lift'"):
        route(graph, "Dock Press", "lift")
    with pytest.raises(InputError, match="no vehicle type may use every edge"):
        route(lif(edge("Dock", "Press", lift={}), edge("Press", "Store")), "Dock Store")


def test_a_faulty_edge_matters_only_on_the_route(route):
    graph = nav2(line(1, 2, abs_speed_limit="slow"), line(1, 3), line(3, 2), line(1, 7))
    assert places(route(graph, "1 3")) == [(0, 0), (4, 3)]
    with pytest.raises(InputError, match=r"edge 12.*abs_speed_limit is 'slow'"):
        route(graph, "1 2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_windows_encodings(route, encoding):
    text = json.dumps(lif(edge("Dock", "Press"))).replace("Dock", "Süd")
    assert places(route(text, "Süd Press", encoding=encoding)) == [(5, 0), (0, 5)]


def test_a_name_matches_however_its_accent_is_encoded(route):
    text = json.dumps(lif(edge("Dock", "Press"))).replace("Dock", "Su\u0308d", 1)
    assert places(route(text.replace("Dock", "Süd"), "Su\u0308d Press")) == [(5, 0), (0, 5)]


def test_a_zone_drawn_beside_the_graph_is_skipped(route):
    assert len(route(nav2(feature("Polygon", []), line(1, 2)), "1 2")) == 2


REFUSALS = [
    (lif(), "Dock pres", "no node 'pres'; did you mean 'Press'"),
    (nav2(), "1 12", "no node '12'; use one of '1', '2', '3', '4'"),
    (nav2(line(2, 1)), "1 2", "only in the reverse direction"),
    (nav2(line(1, 7)), "1 2", "no way .*edge 17 was left out, as its endid is 7"),
    (nav2(line(1, 2, kind="linestring")), "1 2", "geometry.type is 'linestring'"),
    (nav2(), "1 1", "at least two nodes"),
    (nav2(feature("Point", [1, 1], id=2.0)), "1 2", "node id '2' is repeated"),
    (lif(edge("Dock", "Press"), edge("Dock", "Press")), "Dock Press", "its id is repeated"),
    (nav2(feature("Point", [math.nan, 1], id=5)), "1 2", "node '5'.* finite"),
    (lif(edge("Dock", "Press", tug={"maxSpeed": 0})), "Dock Press", "maxSpeed is 0 m/s"),
    (curved(knotVector=[0, 0, 1, 1]), "Dock Press", "need 6 knots, and it has 4"),
    (curved(knotVector=[0, 0, 1, 0, 1, 1]), "Dock Press", "knots fall from 1 to 0"),
    (curved(knotVector=[1] * 6), "Dock Press", "knots span nothing"),
    (curved(controlPoints=controls((5, 1), (5, 5), (0, 7))), "Dock Press", r"1\.00 m.*2\.00 m"),
    ('{\n"features": [}', "1 2", "line 2, column 14: not valid JSON"),
    ('```json\n{"features": []}\n```', "1 2", "remove the Markdown fence"),
    ('{"features": [1, // a note\n2]}', "1 2", "remove the comment"),
    ('{"features": [],\n}', "1 2", "remove the comma"),
    ("[" * 100_000, "1 2", "nested too deeply"),
    ("[]", "1 2", "not a route graph"),
    ("", "1 2", "it is empty"),
]


@pytest.mark.parametrize(("document", "nodes", "message"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_a_refusal_names_its_cause(route, document, nodes, message):
    with pytest.raises(InputError, match=message):
        route(document, nodes)


def test_a_file_over_fifty_megabytes_is_refused(tmp_path):
    with (tmp_path / "graph").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(InputError, match="larger than 50 MB"):
        points_of(tmp_path / "graph", ["1", "2"])


def with_each_value_replaced(value, other):
    yield other
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (value | {key: new} for new in with_each_value_replaced(item, other))
    elif isinstance(value, list | tuple):
        for i, item in enumerate(value):
            for new in with_each_value_replaced(item, other):
                yield [*value[:i], new, *value[i + 1 :]]


@pytest.mark.parametrize(
    "other", [None, True, "x", math.inf, 10**400, [[]], {}], ids=lambda v: repr(v)[:8]
)
def test_a_wrong_value_anywhere_gives_a_route_or_a_one_line_refusal(route, other):
    bent = nav2(line(1, 2, [[0, 0], [1, 1], [4, 0]], abs_speed_limit=1))
    for graph, nodes in (bent, "1 2"), (curved(), "Dock Press"):
        for document in with_each_value_replaced(graph, other):
            try:
                assert all(math.isfinite(x + y) for x, y in places(route(document, nodes)))
            except InputError as error:
                assert str(error).isprintable()


@needs_plants
def test_the_depot_graph_leads_from_node_to_node_though_it_repeats_edge_ids():
    path = PLANTS / "nav2-depot" / "depot_graph.geojson"
    features = json.loads(path.read_text())["features"]
    position = {f["properties"]["id"]: f["geometry"]["coordinates"] for f in features}
    first, last = places(points_of(path, ["1", "3"]))
    assert [*first, *last] == pytest.approx([*position[1], *position[3]], abs=1e-9)


@needs_plants
def test_the_curve_in_the_lif_specification_is_said_to_miss_its_nodes():
    with pytest.raises(InputError, match=r"'N1-N2'.*misses its own nodes.* 5\.00 m.* 11\.40 m"):
        points_of(PLANTS / "lif" / "spec-10.17-trajectory.lif.json", ["N1", "N2"])


@needs_plants
def test_the_lif_example_can_be_driven_only_along_its_valid_edge():
    path = PLANTS / "lif" / "example-1.0.0.lif.json"
    assert points_of(path, ["node-002", "node-001"])[0] == (2000, 2500, 2)
    with pytest.raises(InputError, match=r"'edge-001'.*degree 3 needs at least 4 control points"):
        points_of(path, ["node-001", "node-002"])
