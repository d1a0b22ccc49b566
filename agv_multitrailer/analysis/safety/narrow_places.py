"""Where the bodies of one drive touch an obstacle, or lack their clearance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..findings import FAILURE, WARNING
from ..rounding import at_most
from .drives import Drive
from .faults import Entries, Fault, fault_at, runs_of

CONTACT, CLEARANCE = "contact", "clearance"  # a family, and a kind
CRAWL_TOLERANCE = 1.05
SAME_PLACE = 0.5  # m


def is_narrow_place(fault: Fault) -> bool:
    return fault.family == CONTACT or fault.finding.kind == CLEARANCE


def narrow_faults(drive: Drive, is_crawl: bool = False) -> Iterator[Fault]:
    """The first entry of each is its tightest. `check.clearances` finds the obstacle.

    A drive that `is_crawl` stands for one at `crawl_speed`, also where its pivot is a bit faster.
    """
    gaps, safety = drive.log["clearance"], drive.engine.scenario.safety
    if gaps.min() >= max(safety.clearance, 1e-9):
        return
    stations = drive.log["station"][:, None] + drive.behind
    contacts = [
        _fault(drive, run, body, is_crawl)
        for body in range(gaps.shape[1])
        for run in runs_of(gaps[:, body] <= 0)
    ]
    yield from sorted(contacts, key=lambda fault: fault.entries[0])
    is_narrow = (gaps > 0) & (gaps < safety.clearance)
    for contact in contacts:  # which says all that there is to say of its place
        low, high = surroundings(contact)
        is_narrow &= (stations < low) | (stations > high)
    for body in range(gaps.shape[1]):
        for counts in (drive.is_settled, ~drive.is_settled):
            yield from (
                _fault(drive, run, body, is_crawl) for run in runs_of(is_narrow[:, body] & counts)
            )


def surroundings(contact: Fault) -> tuple[float, float]:
    """The stations of any body that the obstacle of a contact may be too near to."""
    longest = max(link.outline.front + link.outline.rear for link in contact.drive.engine.links)
    reach = longest + 2 * contact.drive.engine.scenario.safety.clearance + SAME_PLACE
    low, high = contact.span + contact.drive.behind[contact.body]
    return low - reach, high + reach


def _fault(drive: Drive, run: Entries, body: int, is_crawl: bool) -> Fault:
    safety, gaps = drive.engine.scenario.safety, drive.log["clearance"][run, body].clip(0)
    unit, gap, entries = (
        drive.engine.links[body].unit,
        float(gaps.min()),
        [run[gaps.argmin()], *run],
    )
    if gap == 0:
        words = (FAILURE, "collision", f"{unit} hits an obstacle.", "")
        outline, direction = drive.engine.links[body].outline, drive.course.samples.direction
        middle = drive.behind[body] + direction * (outline.front - outline.rear) / 2
        reach = (outline.front + outline.rear) / 2 + SAME_PLACE
        onset = float(drive.log["station"][run[0]] + middle)
        return replace(
            fault_at(drive, entries, body, *words, reach=reach), family=CONTACT, onset=onset
        )
    crawls = (
        is_crawl or abs(drive.log["speed"][run, 0]).max() <= CRAWL_TOLERANCE * safety.crawl_speed
    )
    is_excused = (crawls and gap >= safety.crawl_clearance) or not drive.is_settled[run[0]]
    text = f"{unit} passes {at_most(gap)} m from an obstacle."
    words = (WARNING if is_excused else FAILURE, CLEARANCE, text, "")
    return replace(fault_at(drive, entries, body, *words, reach=SAME_PLACE), degree=-round(gap, 3))
