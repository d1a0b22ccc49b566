"""Seeded halls, each built round a line that is known to pass, with a poor route through it."""

import json
import math

import numpy as np
import shapely
from PIL import Image

from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.analysis.envelope import swept_area, united
from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.scenario.turning import tightest_line, train_length

from .samples.plants import waypoints

CELL = 0.05
TRACTORS = ("hybrid", "steered", "differential")
TRAILERS = ("fixed_axle", "two_wheel", "turntable", "quad_steer")


def random_hall(seed, folder):
    """The scenario. By turns its route has wrong corners, has only its ends, or is a `goal`."""
    rng = np.random.default_rng([seed, 16])
    while True:
        train, points, radius = _train_and_line(rng)
        known = train | {"path": waypoints(*points.tolist(), corner_radius=radius)}
        verdict = judge(load_without_warnings(known))
        if verdict.passes and not verdict.run.scenario.path.closed:
            swept = united(swept_area(one.engine.links, one.log) for one in verdict.drives)
            spare = train["safety"]["clearance"] + rng.uniform(0.04, 0.4)
            hall = {"map": _write_hall(rng, swept.buffer(spare), folder)}
            if judge(load_without_warnings(known | hall)).passes:
                break
    start = verdict.scenario.start
    if seed % 3 == 2:
        place = {"x": start.x, "y": start.y, "yaw": start.yaw}
        return train | hall | {"start": place, "goal": points[-1].tolist()}
    if seed % 3 == 1:
        return train | hall | {"path": waypoints(*points[[0, -1]].tolist())}
    points[2:-1] += rng.normal(0, 0.6, points[2:-1].shape)
    points[1] += (points[1] - points[0]) * rng.uniform(-0.15, 0.15)
    return train | hall | {"path": waypoints(*points.tolist(), corner_radius=0.7 * radius)}


def _train_and_line(rng):
    trailer = {"steering": str(rng.choice(TRAILERS)), "wheelbase": rng.uniform(0.7, 1.4)}
    trailer |= {"count": int(rng.integers(1, 6)), "track": rng.uniform(0.6, 0.9)}
    train = {
        "tractor": {"type": str(rng.choice(TRACTORS)), "mass": 400},
        "trailers": [trailer],
        "speed": rng.uniform(0.5, 1.2),
        "safety": {"clearance": float(rng.choice([0.2, 0.3, 0.5]))},
    }
    scenario = load_without_warnings(train)
    radius = max(tightest_line(scenario) * rng.uniform(1.0, 1.6), 1.5)
    turns = rng.choice([-1, 1], 3) * rng.choice([math.pi / 2, rng.uniform(0.5, 1.8)], 3)
    turns = turns[: rng.integers(2, 4)]
    setbacks = np.pad(radius * np.tan(abs(turns) / 2), 1)
    lengths = (
        setbacks[:-1] + setbacks[1:] + rng.uniform(1, 3 + train_length(scenario), len(turns) + 1)
    )
    places = np.cumsum([0, *lengths * np.exp(1j * np.cumsum([rng.uniform(-3, 3), *turns]))])
    return train, np.column_stack([places.real, places.imag]), float(radius)


def _write_hall(rng, free, folder):
    """Walls, racks and columns wherever that floor is not; in some halls, all else is solid."""
    low, high = np.reshape(free.bounds, (2, 2)) + np.array([[-1.5], [1.5]])
    x, y = np.meshgrid(*(np.arange(a, b, CELL) + CELL / 2 for a, b in zip(low, high, strict=True)))
    is_solid = np.full(x.shape, rng.random() < 0.3)
    for _ in range(int(np.prod(high - low) / 8)):
        (at_x, at_y), halves = rng.uniform(low, high), rng.uniform(0.1, rng.choice([0.3, 2.5]), 2)
        is_solid |= (abs(x - at_x) < halves[0]) & (abs(y - at_y) < halves[1])
    is_solid[[0, -1]] = is_solid[:, [0, -1]] = True
    shapely.prepare(free := free.buffer(CELL / 2))
    is_solid &= ~shapely.contains_xy(free, x, y)
    Image.fromarray(np.where(is_solid, 0, 254).astype(np.uint8)[::-1]).save(folder / "hall.png")
    keys = {"image": "hall.png", "resolution": CELL, "origin": [*low.tolist(), 0], "negate": 0}
    (folder / "hall.yaml").write_text(
        json.dumps(keys | {"occupied_thresh": 0.65, "free_thresh": 0.2})
    )
    return str(folder / "hall.yaml")
