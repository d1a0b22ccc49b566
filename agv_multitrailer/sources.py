"""Digests of the package's own source, for what must be redone when the code changes."""

from __future__ import annotations

import hashlib
from pathlib import Path
from xml.etree import ElementTree

from .resources import share_folder

ROOT = Path(__file__).parent


def source_digest(*names: str, root: Path = ROOT) -> str:
    """Of these modules and folders, with all their subfolders. Moving a file changes it too."""
    digest = hashlib.sha256()
    for name in names:
        path = root / name
        for file in sorted(path.rglob("*.py")) if path.is_dir() else [path]:
            digest.update(f"{file.relative_to(root).as_posix()}\0".encode() + file.read_bytes())
    return digest.hexdigest()


def version() -> str:
    """The package's number, and a digest that tells apart two builds that share one."""
    number = ElementTree.parse(share_folder() / "package.xml").findtext("version")
    return f"{number}, source {source_digest('.')[:12]}"
