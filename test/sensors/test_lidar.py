"""Lidar ranges, against shapely's intersections and closed forms."""

import math

import numpy as np
import pytest
import shapely
from shapely import affinity
from support.running.stepping import stepped
from support.samples.plants import write_map

from agv_multitrailer import Command, Simulation, load_scenario
from agv_multitrailer.world.rays import cast_rays


def placed(shape, x, y, yaw):
    return affinity.translate(affinity.rotate(shape, yaw, (0, 0), use_radians=True), x, y)


def distances(shapes, origin, angles, reach):
    start, solid = shapely.Point(origin), shapely.union_all(shapes)
    ends = np.add(origin, reach * np.column_stack([np.cos(angles), np.sin(angles)]))
    hits = [solid.intersection(shapely.LineString([origin, end])) for end in ends]
    return [math.inf if hit.is_empty else hit.distance(start) for hit in hits]


@pytest.mark.parametrize("seed", range(8))
def test_rays_meet_random_rectangles_where_shapely_does(seed):
    random = np.random.default_rng(seed)
    boxes = random.uniform((-15, -15, 0.02, 0.02, -4), (15, 15, 4, 0.5, 4), (30, 5))
    shapes = [placed(shapely.box(-a, -b, a, b), x, y, yaw) for x, y, a, b, yaw in boxes]
    x, y, first, fov = random.uniform((-5, -5, -20, 1), (5, 5, 20, math.tau))
    expected = distances(shapes, (x, y), first + fov / 150 * np.arange(150), 100)
    assert cast_rays(boxes, x, y, first, fov / 150, 150, 100) == pytest.approx(expected)


def test_a_late_scan_shows_walls_and_trailers_where_they_were(tmp_path):
    walls = [(6, -8, 6.5, 12), (-9, 7, 3, 7.2), (1, -4, 1.5, -3.5)]
    lidar = {"position": [0.3, 0.6, 0.2], "yaw": 2.0, "fov": 5.0, "beams": 200, "delay": 0.2}
    cart = {"count": 2, "track": 0.6, "body": {"front": 0.9, "rear": 0.1, "width": 0.8}}
    scenario = {"sensors": {"lidars": [lidar]}, "trailers": [cart], "start": {"speed": 1}}
    scenario["map"] = write_map(tmp_path, walls)
    scenario["keep_out"] = write_map(tmp_path, [(3, -3, 4, -1)], "zone")  # paint, not a wall
    readings, units = stepped(scenario, 155)
    scan, then = readings[-1].scans["scan"], units[130]
    assert (scan.time, scan.angle_min) == pytest.approx((1.3, -2.5))
    carts = [
        placed(shapely.box(-0.1, -0.4, 0.9, 0.4), unit.x, unit.y, unit.yaw)
        for unit in (then["trailer_1"], then["trailer_2"])
    ]
    tractor = then["tractor"]
    origin = placed(shapely.Point(0.3, 0.6), tractor.x, tractor.y, tractor.yaw).coords[0]
    angles = tractor.yaw + 2.0 + np.linspace(-2.5, 2.5, 200)
    bare = [shapely.box(*wall) for wall in walls]
    assert scan.ranges == pytest.approx(distances(bare + carts, origin, angles, 30))
    assert scan.ranges != pytest.approx(distances(bare, origin, angles, 30))


def first_scan(lidar, **scenario):
    """With the tractor's frame at the origin, and no body leaning."""
    scenario |= {"model": "kinematic", "start": {"x": 1}, "sensors": {"lidars": [lidar]}}
    readings, _ = stepped(scenario, 0)
    return np.array(readings[0].scans["scan"].ranges)


def test_a_high_beam_passes_over_a_deck_and_meets_only_a_load_that_is_there():
    def behind(height, mass):
        load = {"mass": mass, "position": [0.4, 0, 1.0], "size": [0.4, 0.4, 0.6]}
        cart = {"length": 1.5, "body": {"front": 0.9, "height": 0.5}, "packages": [load]}
        lidar = {"position": [0, 0, height], "yaw": math.pi, "fov": 0.01, "beams": 3}
        return first_scan(lidar, tractor={"hitch_offset": 0.3}, trailers=[cart])[1]

    assert [behind(0.3, 50), behind(1.0, 50)] == pytest.approx([1.8 - 0.9, 1.8 - 0.6])
    assert [behind(0.6, 50), behind(1.0, 0)] == [math.inf, math.inf]


def test_a_lidar_on_a_trailer_sees_the_tractor():
    lidar = {"unit": "trailer_1", "fov": 0.01, "beams": 3}
    tractor = {"hitch_offset": 0.3, "body": {"rear": 0.1}}
    assert first_scan(lidar, tractor=tractor, trailers=[{"length": 1.5}])[1] == pytest.approx(1.7)


def test_ranges_out_of_bounds_are_infinite_as_in_rep_117(tmp_path):
    lidar = {"position": [1, 0, 0.2], "fov": 2.0, "beams": 5, "min_range": 2.1, "max_range": 3}
    ranges = first_scan(lidar, map=write_map(tmp_path, [(3, -9, 4, 9)]))
    slant = 2 / math.cos(0.5)
    assert ranges == pytest.approx([math.inf, slant, -math.inf, slant, math.inf])


def test_a_full_turn_does_not_repeat_its_first_beam():
    readings, _ = stepped({"sensors": {"lidars": [{"fov": 6.283, "beams": 360}]}}, 0)
    assert readings[0].scans["scan"].angle_increment == pytest.approx(math.radians(1))


def test_range_noise_is_new_in_each_scan_and_each_lidar(tmp_path):
    lidar = {"position": [1, 0, 0.2], "fov": 1.0, "beams": 4000, "noise": 0.03}
    scenario = {"map": write_map(tmp_path, [(3, -9, 4, 9)]), "start": {"x": 1}}
    scenario["sensors"] = {"lidars": [lidar, lidar | {"topic": "rear/scan"}]}
    readings, _ = stepped(scenario, 10, Command(0, 0, 1))
    scans = [readings[0].scans["scan"], *readings[10].scans.values()]
    errors = np.array([scan.ranges for scan in scans]) - 2 / np.cos(np.linspace(-0.5, 0.5, 4000))
    assert np.cov(errors / 0.03) == pytest.approx(np.eye(3), abs=0.09)


def test_the_footprint_is_the_bodies_and_the_bars_between_them():
    tractor = {"hitch_offset": 0.5, "body": {"front": 1.4, "rear": 0.2, "width": 1.0}}
    cart = {"count": 2, "length": 1.5, "hitch_offset": 0.1}
    cart["body"] = {"front": 1.0, "rear": 0.1, "width": 0.8}
    keys = {"model": "kinematic", "tractor": tractor, "trailers": [cart], "start": {"yaw": 2}}
    outline = shapely.Polygon(Simulation(load_scenario(keys)).footprint)
    assert outline.exterior.is_ccw
    assert outline.area == pytest.approx(1.6 * 1.0 + 2 * 1.1 * 0.8 + 0.05 * (0.8 + 0.5), abs=2e-3)


def test_a_scan_shows_the_loads_of_the_instant_that_it_was_taken():
    lidar = {"beams": 3, "fov": 0.01, "yaw": math.pi, "position": [0, 0, 0.8]}
    mass = {"type": "table", "points": [[1.7, 0], [1.71, 50]]}
    scenario = {"speed": 0, "trailers": [{"packages": [{"mass": mass, "position": [0.4, 0, 0.8]}]}]}
    scenario["sensors"] = {"lidars": [lidar | {"rate": 1, "delay": 0.8}]}
    scans = [reading.scans["scan"] for reading in stepped(scenario, 290, Command(0, 0, 1))[0]]
    seen = {(round(scan.time), math.isfinite(scan.ranges[1])) for scan in scans}
    assert seen == {(0, False), (1, False), (2, True)}
