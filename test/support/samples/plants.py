"""Maps and routes that tests draw for themselves."""

import json

import numpy as np


def write_map(folder, rectangles, name="plant", size=(40, 30), origin=(-10, -10, 0), cell=0.05):
    """Rectangles are (left, bottom, right, top) in the map's own axes, shifted by its origin."""
    pixels = np.full((round(size[1] / cell), round(size[0] / cell)), 254, np.uint8)
    for edges in rectangles:
        left, bottom, right, top = np.rint((np.array(edges) - origin[:2] * 2) / cell).astype(int)
        pixels[bottom:top, left:right] = 0
    header = f"P5 {pixels.shape[1]} {pixels.shape[0]} 255\n".encode()
    (folder / f"{name}.pgm").write_bytes(header + pixels[::-1].tobytes())
    keys = {"image": f"{name}.pgm", "resolution": cell, "origin": origin, "negate": 0}
    keys |= {"occupied_thresh": 0.65, "free_thresh": 0.25}
    (folder / f"{name}.yaml").write_text(json.dumps(keys))
    return str(folder / f"{name}.yaml")


def waypoints(*points, **keys):
    return {"type": "waypoints", "points": [list(point) for point in points], **keys}


def write_graph(folder, points, speed_limits):
    """A Nav2 graph that leads through the points in order, with a limit or None on each edge."""

    def feature(kind, coordinates, **properties):
        geometry = {"type": kind, "coordinates": coordinates}
        return {"type": "Feature", "geometry": geometry, "properties": properties}

    features = [feature("Point", point, id=number) for number, point in enumerate(points)]
    for number, limit in enumerate(speed_limits):
        ends = {"id": 100 + number, "startid": number, "endid": number + 1}
        metadata = {"abs_speed_limit": limit} if limit else {}
        features.append(
            feature("LineString", points[number : number + 2], **ends, metadata=metadata)
        )
    (folder / "graph.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    return {"type": "graph", "file": str(folder / "graph.geojson"), "nodes": [0, len(points) - 1]}
