"""Lists the files that a run reads, so that no result takes the place of one."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .map_file import read_map_file
from .schema.root import Scenario


def input_files(scenario: Scenario, source: str = "") -> list[str]:
    """`source` is the scenario's own file, which it does not know."""
    maps = [name for name in (scenario.map, scenario.keep_out) if isinstance(name, str)]
    parts = (scenario.map, scenario.keep_out, scenario.path, *scenario.floor.relief)
    files = [getattr(part, "file", None) for part in parts]
    for name in maps:
        with suppress(InputError):  # whoever reads the map says what is wrong with it
            files.append(str(read_map_file(Path(name)).image))
    return [name for name in dict.fromkeys((source, *maps, *files)) if name]
