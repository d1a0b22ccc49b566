"""The folder that takes a run's results."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..errors import InputError

TRACE = "trace.csv"
SUMMARY = "summary.json"
PICTURE = "paths.png"
BAG_DRAFT, BAG_FILES = "recording", ("recording.mcap", "metadata.yaml")
REPORT = "report.html"
GEOJSON, DXF, SAFE_SPEED = "envelope.geojson", "envelope.dxf", "safe_speed.csv"
RUN_FILES = (TRACE, SUMMARY, PICTURE, REPORT, GEOJSON, DXF, SAFE_SPEED, *BAG_FILES)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot write the results there: {error.strerror}") from None


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place, so that a kill leaves no half file."""
    draft = file.with_name(f".{file.name}")
    with writing(file.parent):
        try:
            yield draft
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def check_output_folder(
    folder: str | os.PathLike[str], force: bool, names: Iterable[str] = RUN_FILES
) -> None:
    """Refuse a folder that cannot take results, or that would lose earlier ones."""
    if not os.fspath(folder):
        raise InputError("the output folder's name is empty; name one")
    path = Path(os.path.expanduser(folder))
    with writing(path):
        existing = next(part for part in (path, *path.absolute().parents) if part.exists())
        if not existing.is_dir():
            raise InputError(f"{existing} is a file; the results need a folder")
        earlier = [name for name in names if (path / name).exists()]
    if earlier and not force:
        raise InputError(
            f"{path} holds an earlier result ({earlier[0]}); choose another folder, or replace it "
            "with --force (in ROS force:=true, in Python force=True)"
        )


def new_folder(command: str) -> str:
    """A name under runs/ that is not taken."""
    stem = time.strftime(f"runs/{command}-%Y%m%d-%H%M%S")
    names = (stem + (f"-{number}" if number else "") for number in count())
    return next(name for name in names if not os.path.exists(name))


def set_aside(folder: Path) -> Path:
    """Move a run's files to a new subfolder, to make room for the next run's."""
    names = (folder / f"before_reset_{number}" for number in count(1))
    with writing(folder):
        aside = next(name for name in names if not name.exists())
        aside.mkdir()
        for name in RUN_FILES:
            if (folder / name).exists():
                (folder / name).rename(aside / name)
    return aside
