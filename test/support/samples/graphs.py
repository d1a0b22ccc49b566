"""Small LIF layouts and Nav2 graphs, and scenarios on them."""

import json

from agv_multitrailer.scenario.files import route_of
from agv_multitrailer.scenario.load import load_without_warnings


def lif(nodes, *edges, stations=None):
    """A node is (x, y) or (x, y, entry); an edge is "AB" or ("AB", entry)."""

    def entries(given=None):
        return [{"vehicleTypeId": "tug", **(given or {})}]

    pairs = [(edge, {}) if isinstance(edge, str) else edge for edge in edges]
    layout = {
        "nodes": [
            {
                "nodeId": n,
                "nodePosition": {"x": x, "y": y},
                "vehicleTypeNodeProperties": entries(*e),
            }
            for n, (x, y, *e) in nodes.items()
        ],
        "edges": [
            {"edgeId": f"{a}{b}{number}", "startNodeId": a, "endNodeId": b}
            | {"vehicleTypeEdgeProperties": entries(entry)}
            for number, ((a, b), entry) in enumerate(pairs)
        ],
        "stations": [{"stationId": n, "interactionNodeIds": [*at]} for n, at in stations or ()],
    }
    return {"layouts": [layout]}


def nav2(nodes, *edges):
    """The same, with an edge's properties; its `coordinates` go into its geometry."""
    features = [
        {"properties": {"id": name}, "geometry": {"type": "Point", "coordinates": place}}
        for name, place in nodes.items()
    ]
    for (a, b), given in ((edge, {}) if isinstance(edge, str) else edge for edge in edges):
        properties = {"id": a + b, "startid": a, "endid": b, **given}
        line = {"type": "LineString", "coordinates": properties.pop("coordinates", None)}
        features.append({"properties": properties, "geometry": line})
    return {"features": features}


def on_graph(folder, graph, nodes, path=None, **keys):
    (file := folder / "graph.json").unlink(missing_ok=True)
    file.write_text(json.dumps(graph))
    path = {"type": "graph", "file": str(file), "nodes": [*nodes], **(path or {})}
    return load_without_warnings({"path": path, **keys})


def limits(scenario):
    return sorted({stretch.speed_limit for stretch in route_of(scenario.path).stretches})


def remarks(scenario):
    return [(remark.kind, remark.fails) for remark in route_of(scenario.path).remarks]


def length(scenario):
    return sum(stretch.length for stretch in route_of(scenario.path).stretches)
