"""Finds the hardest form of a course that a train passes, with no failure below it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from .attempts import Attempt, Look, Place, Trial, attempt
from .own_train import SetUp

FIRST_RUNG, GROWTH, PRECISION, FIRST_RETREAT = 3.0, 1.6, 1.005, 1.03
GLANCE = Look(stops=True, near=Place(None, 1))
RECHECKS = (0.96, 0.92, 0.88)  # of a limit; a bouncing train may pass by luck above a failure

Trials = Callable[[float], Sequence[Trial]]  # for a severity; say, one left and one right
Case = tuple[SetUp, int]  # with which of those


class Bracket(NamedTuple):
    passed: list[Attempt]  # at the limit, one for each case; empty if nothing passes
    failed: Attempt | None  # the mildest

    @property
    def limit(self) -> float | None:
        return self.passed[0].severity if self.passed else None


class Ladder:
    """Searches with the one case and place that failed last, and confirms with all of them."""

    def __init__(
        self,
        set_ups: list[SetUp],
        trials: Trials,
        least: float,
        also: Sequence[float] = (),
        is_rough: bool = False,
    ) -> None:
        """Any of `also` that is below the limit is confirmed too.

        On a rough course each case may have its own lucky passes.
        """
        self._is_rough = is_rough
        self._trials, self._least, self._also = trials, least, also
        self._cases = [*product(set_ups, range(len(trials(least))))]
        self._case = self._cases[0]

    def climb(self, most: float, look: Look) -> Bracket:
        """Upward from a mild form, as a harder run can pass by luck or by momentum."""
        passed, severity = None, min(self._least * (1 if self._is_rough else FIRST_RUNG), most)
        while (tried := self._try(self._case, severity, GLANCE)).passes and severity < most:
            passed, severity = severity, min(GROWTH * severity, most)
        if tried.passes:
            return self.confirm(severity, None, look)
        return self.confirm(*self._narrow(passed, tried), look)

    def confirm(self, limit: float | None, failed: Attempt | None, look: Look) -> Bracket:
        """Lowers a limit, above which `failed` is known, until every case passes at it."""
        while limit is not None:
            passed = []
            for case, severity, how in self._confirmations(limit, failed, look):
                if not (tried := self._try(case, severity, how)).passes:
                    self._case = case
                    limit, failed = self._narrow(None, tried)
                    break
                passed += [tried] * (severity == limit)
            else:
                return Bracket(passed, failed)
        return Bracket([], failed)

    def _confirmations(
        self, limit: float, failed: Attempt | None, look: Look
    ) -> Iterator[tuple[Case, float, Look]]:
        cases = sorted(self._cases, key=lambda case: case is not self._case)
        again = failed.look if failed else GLANCE
        for lower in (share * limit for share in RECHECKS if share * limit > self._least):
            yield cases[0], lower, again
            yield from ((case, lower, Look()) for case in cases[1:] if self._is_rough)
        for severity in (limit, *(value for value in self._also if value < limit)):
            yield from ((case, severity, look) for case in cases)

    def _narrow(self, good: float | None, failed: Attempt) -> tuple[float | None, Attempt]:
        """Down from a failure, looking only for that."""
        retreat = FIRST_RETREAT
        while good is None or failed.severity > PRECISION * good:
            if good:
                severity = math.sqrt(good * failed.severity)
            elif failed.severity > self._least:
                severity = max(failed.severity / retreat, self._least)
                retreat = min(retreat**3, GROWTH)
            else:
                break
            if (tried := self._try(self._case, severity, failed.look)).passes:
                good = severity
            else:
                failed = tried
        return good, failed

    def _try(self, case: Case, severity: float, look: Look) -> Attempt:
        return attempt(case[0], self._trials(severity)[case[1]], severity, look)
