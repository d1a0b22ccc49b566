"""Runs cases on a Dask cluster."""

from __future__ import annotations

import logging
import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from distributed import Client, Future, KilledWorker
from distributed import TimeoutError as FetchTimeout

from ....errors import InputError
from ....inputs.fields import show
from ..identity import code_version
from ..plan import SweepPlan
from ..results import CaseResult, killed_its_worker

CONNECT_PATIENCE, WORKER_PATIENCE, FETCH_PATIENCE = 10.0, 30.0, 5.0  # s
PAUSE, CENSUS_EVERY = 0.02, 0.5  # s
BATCH_SECONDS, MAX_BATCH = 0.5, 100
BATCHES_PER_THREAD = 2
RESUME = "the same command resumes"

logger = logging.getLogger(__name__)


def _remote_task() -> Callable[..., Any]:
    """A nested function travels by value, so it runs where this package is missing, to say so."""
    package = __package__.removesuffix(".workers")

    def sweep_cases(version: str, packed_plan: bytes | None = None, cases: Any = ()) -> Any:
        try:
            found = import_module(f"{package}.identity").code_version()
            if found != version:
                return f"has another version of agv_multitrailer ({found}, here {version})"
            worker = import_module(f"{package}.workers.cluster_worker")
        except ImportError as error:
            return f"lacks agv_multitrailer, or has an older one ({error})"
        return worker.run_batch(packed_plan, cases) if packed_plan else None

    return sweep_cases


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        client = Client(address, timeout=CONNECT_PATIENCE, set_as_default=False)
    except Exception as error:  # each transport has its own
        raise InputError(
            f"--scheduler: cannot reach a Dask scheduler at {show(address)} ({error}); give the "
            "address that `dask scheduler` prints, such as tcp://HOST:8786"
        ) from None
    try:
        cluster = Cluster(client)
        cluster.check_workers()
        yield cluster
    finally:
        client.close(timeout=2)


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client, self._task = client, _remote_task()
        self._threads, self._counted, self._last_staffed = 0, -CENSUS_EVERY, time.monotonic()

    def check_workers(self) -> None:
        """Those that join later are checked with each batch."""
        with _reporting_loss():
            answers = self._client.run(self._task, code_version(), on_error="ignore")
        for address, answer in sorted(answers.items()):
            _refuse_complaint(answer, f"the worker at {address}")
        if not answers:
            logger.warning("the scheduler has no workers; waiting %g s for one", WORKER_PATIENCE)

    def run(self, plan: SweepPlan, cases: Iterable[int]) -> Generator[list[CaseResult], None, None]:
        """Yields what has arrived, at least every PAUSE."""
        with _reporting_loss():
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # Unlike scattered data, a task's result outlives the workers that hold it.
                packed = self._client.submit(bytes, pickle.dumps(plan), pure=False)
            suspects: list[int] = []
            yield from self._run_together(packed, deque(cases), suspects)
            # Dask blames all that a dying worker had in hand; alone, a case has no excuse.
            for case in suspects:
                guilty: list[int] = []
                yield from self._run_together(packed, deque([case]), guilty)
                yield [*map(killed_its_worker, guilty)]

    def _run_together(
        self, packed: Future, waiting: deque[int], suspects: list[int]
    ) -> Iterator[list[CaseResult]]:
        batches: dict[Future, list[int]] = {}
        size = 1
        while waiting or batches:
            room = BATCHES_PER_THREAD * max(1, self._count_threads())
            while waiting and len(batches) < room:
                cases = [
                    waiting.popleft() for _ in range(min(size, 1 + len(waiting) // (room + 1)))
                ]
                arguments = (code_version(), packed, tuple(cases))
                batches[self._client.submit(self._task, *arguments, pure=False)] = cases
            time.sleep(PAUSE)
            yield []
            for future in [future for future in batches if future.done()]:
                try:
                    answer = future.result(timeout=FETCH_PATIENCE)
                except FetchTimeout:  # its worker has just died, and Dask runs it again
                    continue
                except KilledWorker:
                    if packed.status == "error":
                        raise ConnectionError("workers die on receiving the files") from None
                    suspects += batches.pop(future)
                    continue
                del batches[future]
                _refuse_complaint(answer, "a worker")
                rows, seconds = answer
                fitting = int(BATCH_SECONDS * len(rows) / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, MAX_BATCH))
                yield [CaseResult(*row) for row in rows]

    def _count_threads(self) -> int:
        now = time.monotonic()
        if now >= self._counted + CENSUS_EVERY:
            if self._client.status != "running":
                raise ConnectionError("the connection has closed")
            self._threads, self._counted = sum(self._client.nthreads().values()), now
            if self._threads:
                self._last_staffed = now
            elif now > self._last_staffed + WORKER_PATIENCE:
                raise InputError(
                    f"--scheduler: it has had no workers for {WORKER_PATIENCE:g} s; start some "
                    f"with `dask worker ADDRESS`, and {RESUME}"
                )
        return self._threads


def _refuse_complaint(answer: Any, who: str) -> None:
    if isinstance(answer, str):
        raise InputError(f"--scheduler: {who} {answer}; install this one there, and restart it")


@contextmanager
def _reporting_loss() -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(f"--scheduler: the cluster failed ({reason}); {RESUME}") from None
