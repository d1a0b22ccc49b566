"""The height of the floor's relief, as a round wheel rides on it."""

from __future__ import annotations

import math

from ..kernels import entry_point, kernel
from .world import TerrainStrip, World


@kernel
def rest_height(
    world: World, x: float, y: float, radius: float
) -> tuple[float, float, float, float]:
    """Of a wheel's lowest point; its gradient along x and y; and the height at which it touches.

    The strips' heights add up.
    """
    height = rise_x = rise_y = touched = 0.0
    for index in range(len(world.strips)):
        strip = world.strips[index]
        east, north = x - strip.x, y - strip.y
        if strip.right <= strip.cos_yaw * north - strip.sin_yaw * east < strip.left:
            along = strip.cos_yaw * east + strip.sin_yaw * north
            lift, gradient, touch = _on_outline(world, strip, along, radius)
            height, touched = height + lift, touched + touch
            rise_x, rise_y = rise_x + gradient * strip.cos_yaw, rise_y + gradient * strip.sin_yaw
    return height, rise_x, rise_y, touched


@kernel
def _on_outline(
    world: World, strip: TerrainStrip, along: float, radius: float
) -> tuple[float, float, float]:
    """A rigid wheel's envelope: the highest face or corner that the circle can rest on.

    Above the height h under the hub, a face of slope m lifts it by r (√(1 + m²) - 1). A corner at
    height h and d ahead lifts it to h + √(r² - d²) - r.
    """
    points, low, high = world.outlines, strip.first_point, strip.end_point - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if points[middle].distance < along - radius else (low, middle)
    best, gradient, touched = -math.inf, 0.0, 0.0
    while points[low].distance <= along + radius:
        start, end = points[low], points[low + 1]
        if end.distance > start.distance:
            slope = (end.height - start.height) / (end.distance - start.distance)
            secant = math.sqrt(1.0 + slope * slope)
            contact = along + radius * slope / secant
            touch = start.height + slope * (contact - start.distance)
            lift = touch + radius / secant - radius
            if start.distance <= contact <= end.distance and lift > best:
                best, gradient, touched = lift, slope, touch
        ahead = end.distance - along
        if abs(ahead) < radius:
            below_hub = math.sqrt(radius * radius - ahead * ahead)
            if end.height + below_hub - radius > best:
                best = end.height + below_hub - radius
                gradient = ahead / below_hub
                touched = end.height
        low += 1
    return best, gradient, touched


@kernel
def plane_height(world: World, x: float, y: float) -> float:
    """Of the sloping floor, under any relief. x and y are measured along it.

    z = -(g_x x + g_y y) / |g|, with gravity g in the floor's axes.
    """
    floor = world.floor
    gravity = math.sqrt(floor.gravity_x**2 + floor.gravity_y**2 + floor.gravity_z**2)
    return -(floor.gravity_x * x + floor.gravity_y * y) / gravity


@entry_point
def floor_height(world: World, x: float, y: float) -> float:
    """The height of the floor at a point: the sloping plane plus the relief."""
    return plane_height(world, x, y) + rest_height(world, x, y, 1e-6)[0]
