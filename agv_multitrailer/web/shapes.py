"""One marker as one viser shape. It knows the marker types that the simulator sends."""

from __future__ import annotations

from typing import Any

import numpy as np
import viser
from numpy.typing import NDArray

from ..topics.bus import Message
from ..topics.markers.status import without_lift

# As in visualization_msgs/Marker.
DELETE = 2
CUBE, CYLINDER, LINE_STRIP, LINE_LIST, TEXT, TRIANGLE_LIST = 1, 3, 4, 5, 9, 11

LINE_SPACING = 1.5  # labels here keep their size on the screen, and have a margin
GAMMA = 2.2  # viser takes the colours of a batch as linear light
SQUARE = np.array([[-0.5, -0.5, 0], [0.5, -0.5, 0], [0.5, 0.5, 0], [-0.5, 0.5, 0]])


def looks(marker: Message) -> object:
    """Equal for markers that need no redrawing."""
    colour = marker.color
    return colour.r, colour.g, colour.b, colour.a, marker.text, _points(marker).tobytes()


def draw(scene: viser.SceneApi, name: str, marker: Message, old: Any) -> Any:
    """A shape under a name in use replaces the old one."""
    size, place, turn = marker.scale, marker.pose.position, marker.pose.orientation
    pose: dict[str, Any] = {
        "position": (place.x, place.y, place.z),
        "wxyz": (turn.w, turn.x, turn.y, turn.z),
    }
    solid: dict[str, Any] = {"color": _bytes(marker.color), **pose}
    if marker.color.a < 1:
        solid |= {"opacity": marker.color.a, "cast_shadow": False}
    if marker.type == CUBE:
        return scene.add_box(name, dimensions=(size.x, size.y, size.z), **solid)
    if marker.type == CYLINDER:
        return scene.add_cylinder(name, size.x / 2, size.z, **solid)
    if marker.type == TEXT:
        text, lift = without_lift(marker.text)
        return scene.add_label(
            name,
            text.replace("\n", "  "),
            anchor="bottom-center",
            font_screen_scale=1.0 if marker.ns in ("floor_zones", "stops") else 1.4,
            position=(place.x, place.y, place.z + LINE_SPACING * lift * size.z),
        )
    points = _points(marker)
    if marker.type == TRIANGLE_LIST:  # the floor's tiles: squares of two triangles
        lower, upper = points[0::6], points[2::6]
        tints = np.array([(colour.r, colour.g, colour.b) for colour in marker.colors])
        return scene.add_batched_meshes_simple(
            name,
            SQUARE * (upper - lower)[0, 0],
            np.array([[0, 1, 2], [0, 2, 3]]),
            np.tile([1.0, 0, 0, 0], (len(lower), 1)),
            (lower + upper) / 2,
            batched_colors=(255 * tints.reshape(-1, 6, 3).mean(axis=1) ** GAMMA).astype(np.uint8),
            cast_shadow=False,
            **pose,
        )
    if marker.type not in (LINE_STRIP, LINE_LIST):
        return None
    pairs = (
        points.reshape(-1, 2, 3)
        if marker.type == LINE_LIST
        else np.stack([points[:-1], points[1:]], 1)
    )
    if old is None:
        return scene.add_line_segments(name, pairs, _bytes(marker.color), thickness=size.x, **pose)
    old.points = pairs  # in place, so that it does not flicker
    return old


def _points(marker: Message) -> NDArray[np.float32]:
    return np.array([(point.x, point.y, point.z) for point in marker.points], np.float32)


def _bytes(colour: Message) -> tuple[int, int, int]:
    return round(255 * colour.r), round(255 * colour.g), round(255 * colour.b)
