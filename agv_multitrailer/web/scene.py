"""The 3D view: markers, placed by TF."""

from __future__ import annotations

from typing import Any

import numpy as np
import viser
from numpy.typing import NDArray
from transforms3d.quaternions import mat2quat, quat2mat

from ..report.colours import Colour
from ..topics.bus import Message
from ..topics.markers.status import STATUS
from ..world.occupancy import OCCUPIED
from .shapes import DELETE, draw, looks

BACKGROUND = (226, 230, 236)
VIEW = np.array([0.42, -0.72, 0.55])  # from the train to the camera


class LiveScene:
    def __init__(self, server: viser.ViserServer) -> None:
        self._server, scene = server, server.scene
        scene.set_background_image(np.full((2, 2, 3), BACKGROUND, np.uint8), format="png")
        # To follow the train, the floor moves; so the camera stays the user's.
        self._floor = scene.add_frame("/floor", show_axes=False)
        scene.add_grid(
            "/floor/grid",
            400,
            400,
            cell_size=1,
            section_size=5,
            cell_color=(186, 192, 202),
            section_color=(160, 168, 182),
            fade_distance=70,
            shadow_opacity=0.2,
            position=(0, 0, -0.025),
        )
        self._transforms: dict[str, Message] = {}
        self._frames: dict[str, tuple[str, Any]] = {}  # by TF name: path in the scene, and handle
        self._drawn: dict[tuple[str, int], tuple[object, Any]] = {}
        self._has_aimed = False

    def show(self, transforms: list[Message], markers: list[Message], follows: bool) -> None:
        self._transforms |= {stamped.child_frame_id: stamped for stamped in transforms}
        with self._server.atomic():
            for marker in markers:
                if marker.ns != STATUS:  # the panel says it
                    self._draw(marker)
            if transforms or markers:
                self._place_frames(follows)

    def show_grid(self, name: str, grid: Message, colour: Colour, depth: float) -> None:
        """Its occupied cells, as a picture on the floor."""
        info, place, turn = grid.info, grid.info.origin.position, grid.info.origin.orientation
        is_occupied = np.asarray(grid.data).reshape(info.height, info.width, 1) == OCCUPIED
        pixels = is_occupied * (255 * np.array([*colour, 1.0])).astype(np.uint8)
        width = info.width * info.resolution
        height = info.height * info.resolution
        scene = self._server.scene
        pose: dict[str, Any] = {
            "position": (place.x, place.y, -depth),
            "wxyz": (turn.w, turn.x, turn.y, turn.z),
        }
        scene.add_frame(f"/floor/{name}", show_axes=False, **pose)
        middle = (width / 2, height / 2, 0)
        scene.add_image(
            f"/floor/{name}/cells",
            pixels,
            width,
            height,
            format="png",
            cast_shadow=False,
            position=middle,
        )

    def _draw(self, marker: Message) -> None:
        key = (marker.ns, marker.id)
        old_looks, handle = self._drawn.pop(key, (None, None))
        if marker.action == DELETE:
            if handle:
                handle.remove()
            return
        frame, new_looks = marker.header.frame_id, looks(marker)
        if frame not in self._frames:
            path = f"/floor/frame_{len(self._frames)}"
            self._frames[frame] = path, self._server.scene.add_frame(path, show_axes=False)
        if new_looks != old_looks:
            handle = draw(
                self._server.scene,
                f"{self._frames[frame][0]}/{marker.ns}_{marker.id}",
                marker,
                handle,
            )
        self._drawn[key] = new_looks, handle

    def _place_frames(self, follows: bool) -> None:
        poses: dict[str, NDArray[np.float64]] = {}
        places = []
        for frame, (_, handle) in self._frames.items():
            pose = self._pose(frame, poses)
            handle.position, handle.wxyz = pose[:3, 3], mat2quat(pose[:3, :3])
            if frame in self._transforms and not frame.endswith("odom"):
                places.append(pose[:3, 3])
        if not places:
            return
        if follows or not self._has_aimed:
            self._floor.position = -np.mean(places, axis=0)
        if not self._has_aimed:
            self._has_aimed = True
            self._aim(8 + 0.9 * float(np.linalg.norm(np.ptp(places, axis=0))))

    def _pose(self, frame: str, known: dict[str, NDArray[np.float64]]) -> NDArray[np.float64]:
        """In the root of its tree."""
        if frame not in known:
            known[frame] = pose = np.eye(4)
            if stamped := self._transforms.get(frame):
                shift, turn = stamped.transform.translation, stamped.transform.rotation
                pose[:3, :3] = quat2mat((turn.w, turn.x, turn.y, turn.z))
                pose[:3, 3] = shift.x, shift.y, shift.z
                known[frame] = self._pose(stamped.header.frame_id, known) @ pose
        return known[frame]

    def _aim(self, distance: float) -> None:
        clients = [client.camera for client in self._server.get_clients().values()]
        for camera in (self._server.initial_camera, *clients):
            camera.position, camera.look_at, camera.fov = distance * VIEW, (0, 0, 1.2), 0.8  # type: ignore[attr-defined]
