"""Numbers as people write them, with either decimal mark and with thousands separators."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from .fields import show

_OTHER_MARK = {".": ",", ",": "."}
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d+|\.(?<=[{mark}]))?([eE][-+]?\d+)?"
    )
    for mark, other in _OTHER_MARK.items()
}


class Cell(NamedTuple):
    line: int
    column: str
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.column} is {show(self.text or None)}"


def is_number(text: str) -> bool:
    return bool(_SPELLINGS["."].fullmatch(text) or _SPELLINGS[","].fullmatch(text))


def read_numbers(cells: Sequence[Cell], *, points_may_group: bool) -> list[float]:
    """Read with one decimal mark. `points_may_group` makes 1.234 as ambiguous as 1,234."""
    proofs: dict[str, Cell] = {}  # per decimal mark, a cell that can be read with no other
    ambiguous: dict[str, Cell] = {}  # per mark, a cell such as 1,234
    is_grouped = False
    for cell in cells:
        marks = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(cell.text)]
        if not marks:
            raise InputError(f"{cell}; write a finite number there, or delete the row")
        if len(marks) == 1:
            proofs.setdefault(marks[0], cell)
            is_grouped = is_grouped or _OTHER_MARK[marks[0]] in cell.text
        elif "," in cell.text or "." in cell.text:
            ambiguous.setdefault("," if "," in cell.text else ".", cell)
    if len(proofs) > 1:
        earlier, later = proofs.values()
        raise InputError(
            f"{later}, but line {earlier.line} has {show(earlier.text)}; "
            "use either decimal points or decimal commas throughout"
        )
    decimal_mark = next(iter(proofs), None if points_may_group else ".")
    for mark, cell in ambiguous.items():
        if mark != decimal_mark and not is_grouped:
            raise InputError(
                f"{cell}, where {mark!r} may be a decimal mark or separate thousands; write "
                f"{show(cell.text + '0')} for the one, or leave the separators out for the other"
            )
    decimal_mark = decimal_mark or "."
    to_plain = str.maketrans(decimal_mark, ".", _OTHER_MARK[decimal_mark] + " '")
    return [float(cell.text.translate(to_plain)) for cell in cells]
