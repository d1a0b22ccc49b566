"""Records a run as a rosbag2 bag in MCAP, with no ROS."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from rosbags import interfaces
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from ..output.folder import Folder
from ..simulation.engine import Engine
from ..simulation.readout.view import RUNNING
from ..simulation.result import Result
from .bus import MESSAGE_TYPES, Message, Publisher
from .conventions import START, fill_answer, nanoseconds, stamp_at
from .diagnostics import LinkState
from .displays import Displays
from .frames import Frames
from .motion import Motion
from .publishers.reading import ReadingTopics

FOREVER = interfaces.QosTime(0, 0)  # to DDS, the default


def record(
    engine: Engine,
    folder: Folder,
    interrupted: Callable[[], bool],
    progress: Callable[[float], None],
) -> Result:
    """Run under the scenario's controller, with simulated time setting the display rates."""
    with folder.bag_draft() as draft:
        bag = BagBus(draft)
        try:
            frames = Frames("", has_map=True, drifts=engine.scenario.sensors.odom is not None)
            readings = ReadingTopics(bag, engine, frames)
            forces = bag.publisher(bag.msg.JointState, "wheel_forces")
            motion = Motion(bag, engine, frames, publish_clock=True)
            displays = Displays(bag, "simulator", engine, frames)
            answer = bag.msg.JointState()
            while True:
                if interrupted():
                    engine.finish()
                answer.header.stamp = stamp = stamp_at(bag, engine.time)
                bag.time = nanoseconds(stamp)
                motion.publish(stamp, engine.time)
                displays.publish(stamp, engine.time, LinkState())
                readings.publish(stamp)
                if engine.outcome != RUNNING:
                    return engine.finish()
                command = engine.own_command()
                fill_answer(answer, command, engine.scenario.tractor.servo is not None)
                forces.publish(answer)
                engine.step(command)
                progress(engine.time)
        finally:
            bag.close()


class BagBus:
    def __init__(self, folder: Path) -> None:
        self._store, self.time = get_typestore(Stores.ROS2_JAZZY), START
        self._classes: dict[str, type] = {}
        self.msg = SimpleNamespace(
            **{
                name: self._class(f"{package}/msg/{name}")
                for package, names in MESSAGE_TYPES.items()
                for name in names
            }
        )
        self._writer = Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        self._writer.open()

    def publisher(
        self, kind: type, topic: str, latched: bool = False, depth: int = 10
    ) -> Publisher:
        durability = interfaces.QosDurability
        qos = interfaces.Qos(
            history=interfaces.QosHistory.KEEP_LAST,
            depth=1 if latched else depth,
            reliability=interfaces.QosReliability.RELIABLE,
            durability=durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
            deadline=FOREVER,
            lifespan=FOREVER,
            liveliness=interfaces.QosLiveliness.AUTOMATIC,
            liveliness_lease_duration=FOREVER,
            avoid_ros_namespace_conventions=False,
        )
        name = kind.__msgtype__  # type: ignore[attr-defined]
        connection = self._writer.add_connection(
            "/" + topic.lstrip("/"), name, typestore=self._store, offered_qos_profiles=[qos]
        )

        def publish(message: Message) -> None:
            self._writer.write(connection, self.time, self._store.serialize_cdr(message, name))

        return SimpleNamespace(publish=publish, get_subscription_count=lambda: 1)

    def sequence(self, values: Any) -> Any:
        return values

    def close(self) -> None:
        self._writer.close()

    def _class(self, name: str) -> type:
        """rosbags' class for a message, with defaults for the fields left out."""
        if name not in self._classes:
            base: Any = self._store.types[name]
            makers = {field: self._maker(kind) for field, kind in self._store.fielddefs[name][1]}
            if name.endswith("/Quaternion"):
                makers["w"] = lambda: 1.0

            def initialise(message: Message, /, **given: Any) -> None:
                for field, make in makers.items():
                    setattr(message, field, given[field] if field in given else make())

            self._classes[name] = type(base.__name__, (base,), {"__init__": initialise})
        return self._classes[name]

    def _maker(self, kind: Any) -> Callable[[], Any]:
        node, details = kind
        if node == interfaces.Nodetype.NAME:
            return self._class(details)
        if node == interfaces.Nodetype.BASE:
            return {"string": str, "bool": bool}.get(details[0], int)
        (entry_node, entry), length = details
        if entry_node == interfaces.Nodetype.NAME or entry[0] == "string":
            return list
        return lambda: np.zeros(length if node == interfaces.Nodetype.ARRAY else 0, entry[0])
