"""A sweep's cases: from a case's number to its values and its scenario."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...inputs.fields import to_mapping
from ...scenario.load import load_without_warnings
from ...scenario.overrides import apply_overrides
from ...scenario.schema.root import Scenario
from .named_files import NamedFiles, with_paths
from .variations import Variation, key_parts

Paths = Mapping[str, str]  # where each file that the user named is to be found


@dataclass(frozen=True)
class SweepPlan:
    written: dict[str, Any]  # the scenario with no defaults filled in; a `seed` here is for all
    variations: tuple[Variation, ...]
    samples: int
    seed: int
    files: NamedFiles
    is_checked: bool = False  # each case is judged as by `check`, and not merely run

    @cached_property
    def size(self) -> int:
        return self.samples * math.prod(len(v.arguments) for v in self.variations if v.is_grid)

    @cached_property
    def sampling(self) -> str:
        kinds = {"grid" if variation.is_grid else "random" for variation in self.variations}
        return "mixed" if len(kinds) > 1 else next(iter(kinds), "random")

    def values(self, case: int) -> dict[str, Any]:
        """By key, and the `seed`. The last grid turns fastest, and the samples slowest."""
        values, rest = {}, case
        for variation in reversed(self.variations):
            if variation.is_grid:
                rest, index = divmod(rest, len(variation.arguments))
                values[variation.key] = variation.arguments[index]
            else:
                values[variation.key] = variation.quantile(self.draw(case, variation.key))
        noise_seed = self.written.get("seed", int(self.draw(case, "noise seed") * 2**32))
        return {"seed": noise_seed} | dict(reversed(values.items()))

    def draw(self, case: int, purpose: str) -> float:
        """Uniform between 0 and 1. A hash has no state for order or other keys to disturb."""
        digest = hashlib.sha256(f"{self.seed} {case} {purpose}".encode()).digest()
        return ((int.from_bytes(digest[:8], "big") >> 12) + 0.5) / 2**52

    def scenario(self, case: int, paths: Paths) -> Scenario:
        return load_without_warnings(with_paths(self.data(case, paths), paths))

    def data(self, case: int, paths: Paths) -> dict[str, Any]:
        """The case as the user would have written it."""
        data, inside_defaults = self.written, []
        for key, value in sorted(self.values(case).items(), key=lambda item: _turn(item[0])):
            try:
                data = apply_overrides(data, {key: value})
            except InputError:
                inside_defaults.append((key, value))
        # These come last, so that the rest of each default list follows the case too.
        for key, value in inside_defaults:
            filled = to_mapping(load_without_warnings(with_paths(data, paths)))
            data = apply_overrides(_with_list(data, filled, key_parts(key)), {key: value})
        return data


def _turn(key: str) -> tuple[int, bool]:
    """Wholes before their parts; a package's default position follows from its size."""
    parts = key_parts(key)
    return len(parts), "position" in parts


def _with_list(node: Any, filled: Any, parts: list[str]) -> Any:
    """`node`, with the default in place of a list that it leaves out on the way to a key."""
    if not parts:
        return node
    name, rest = parts[0], parts[1:]
    if isinstance(filled, list) and node is None:
        return filled
    if isinstance(filled, list) and name.isdigit():
        return [
            _with_list(entry, filled[index], rest) if index == int(name) else entry
            for index, entry in enumerate(node)
        ]
    if isinstance(filled, dict) and name in filled:
        given = node or {}
        return {**given, name: _with_list(given.get(name), filled[name], rest)}
    return node
