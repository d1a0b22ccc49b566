"""The files that a sweep's cases name, as bytes that can go wherever the cases do."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...inputs import yaml_text
from ...inputs.dxf.document import is_drawing
from ...inputs.fields import show
from ...inputs.files import read_text
from ...output.yaml_output import yaml_of
from ...scenario.map_file import read_map_file

MAX_BYTES = 500_000_000
MAP_KEYS = ("map", "keep_out")


def with_files_renamed(data: Mapping[str, Any], rename: Callable[[str, str], str]) -> Any:
    """A scenario's data, valid or not, with `rename(key, name)` for each file's name."""

    def renamed(node: Any, name: str, where: str) -> Any:
        if isinstance(node, Mapping) and isinstance(node.get(name), str):
            return {**node, name: rename(where, node[name])}
        return node

    changed = dict(data)
    for name in MAP_KEYS:
        changed = renamed(changed, name, name)
        if name in changed:
            changed[name] = renamed(changed[name], "file", name)
    if "path" in changed:
        changed["path"] = renamed(changed["path"], "file", "path.file")
    floor = changed.get("floor")
    if isinstance(floor, Mapping) and isinstance(floor.get("relief"), list):
        features = enumerate(floor["relief"])
        relief = [renamed(entry, "file", f"floor.relief[{i}].file") for i, entry in features]
        changed["floor"] = {**floor, "relief": relief}
    return changed


@dataclass
class NamedFiles:
    places: dict[str, str] = field(default_factory=dict)  # by the user's name; relative
    contents: dict[str, bytes] = field(default_factory=dict)  # by place
    originals: list[Path] = field(default_factory=list)

    def add(self, name: str, file: Path, is_map: bool) -> None:
        folder = str(len(self.places) + 1)  # one each, since names may repeat
        place = self.places[name] = f"{folder}/{file.name}"
        self._read(place, file)
        if not is_map or is_drawing(file.name):
            return
        try:
            image = read_map_file(file).image
        except InputError:
            return  # its cases will say what is wrong with it
        self._read(f"{folder}/{image.name}", image)
        keys = yaml_text.parse(read_text(file))
        if keys["image"] != image.name:
            self.contents[place] = yaml_of(keys | {"image": image.name}).encode()

    def _read(self, place: str, file: Path) -> None:
        self.originals.append(file)
        try:
            if file.stat().st_size + sum(map(len, self.contents.values())) > MAX_BYTES:
                raise InputError(f"with {file}, the files pass the limit of {MAX_BYTES / 1e6:g} MB")
            self.contents[place] = file.read_bytes()
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}") from None

    def unpack(self, folder: Path) -> None:
        for place, content in self.contents.items():
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            (folder / place).write_bytes(content)

    def paths(self, folder: Path) -> dict[str, str]:
        """By the user's names, once unpacked in this folder."""
        return {name: str(folder / place) for name, place in self.places.items()}


def with_paths(data: Mapping[str, Any], paths: Mapping[str, str]) -> dict[str, Any]:
    def path_of(where: str, name: str) -> str:
        if name not in paths:
            raise InputError(
                f"{where} is {show(name)}, but there is no such file; "
                "names are relative to the scenario"
            )
        return paths[name]

    return with_files_renamed(data, path_of)
