"""A node that is yet to be started, and the files that are written for one."""

from __future__ import annotations

import atexit
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True)
class PlannedNode:
    package: str
    executable: str
    namespace: str
    parameters: dict[str, Any]
    arguments: list[str] = field(default_factory=list)
    remappings: list[tuple[str, str]] = field(default_factory=list)
    ends_the_run: bool = False  # its exit ends the others


def temporary_yaml(name: str, data: Any) -> str:
    """It lasts as long as this process, which outlives the nodes."""
    path = Path(tempfile.mkdtemp(prefix="agv_multitrailer_"), name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_text(yaml.safe_dump(data, sort_keys=False), encoding="utf-8")
    return str(path)
