"""`sweep --scheduler`, with a real Dask scheduler and worker processes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support.running.sweeps import BRIEF, cases_done, rows_of, sweep, write_site
from support.running.waiting import wait_for

import agv_multitrailer

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WITHOUT_THE_PACKAGE = "import sys; sys.modules['agv_multitrailer'] = None"
# Opening anything in the user's folders fails, as it would on another machine.
BLIND = """
import sys
def hide(event, arguments):
    if event == "open" and str(arguments[0]).startswith({folder!r}):
        raise FileNotFoundError(arguments[0])
sys.addaudithook(hide)
"""
DOOMED = """
import itertools, os, signal
from agv_multitrailer.simulation.engine import Engine
drive, runs = Engine.drive_to_end, itertools.count(1)
def third_is_fatal(self):
    return os.kill(os.getpid(), signal.SIGKILL) if next(runs) == 3 else drive(self)
Engine.drive_to_end = third_is_fatal
"""
FRAGILE = """
import os
from agv_multitrailer.simulation.engine import Engine
drive = Engine.drive_to_end
Engine.drive_to_end = lambda self: os._exit(1) if self.scenario.speed == 2 else drive(self)
"""


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        # The scheduler only passes messages on, so it must do without the package.
        options = ["--port", "0", "--scheduler-file", file]
        self.scheduler = self._start("scheduler", WITHOUT_THE_PACKAGE, options)
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def worker(self, prelude=""):
        options = [self.address, "--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        return self._start("worker", prelude, options)

    def wait_for_workers(self, count):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == count)

    def _start(self, role, prelude, options):
        code = f"{prelude}\nfrom distributed.cli.dask_{role} import main\nmain()"
        environment = os.environ | {
            "PYTHONPATH": str(Path(agv_multitrailer.__file__).parents[1]),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
        }
        command = [sys.executable, "-c", code, *LOOPBACK, *options]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))
        return self.processes[-1]

    def end(self, processes):
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    pytest.importorskip("distributed")
    dask = Dask(tmp_path_factory.mktemp("dask"))
    yield dask
    dask.end(dask.processes)


@pytest.fixture
def dask(scheduler, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)  # drawing is tested elsewhere
    scheduler.wait_for_workers(0)
    yield scheduler
    scheduler.end(scheduler.processes[1:])


@pytest.mark.compiled
def test_blind_workers_give_the_local_table_though_one_is_killed(dask, tmp_path):
    workers = [dask.worker(BLIND.format(folder=str(tmp_path)) + fate) for fate in (DOOMED, "")]
    site, out = write_site(tmp_path / "site"), tmp_path / "cluster"
    varied = ["--vary", "speed=uniform(0.3,1.5)", "path.file=route.csv,broken.csv,none.csv"]
    assert sweep(tmp_path / "local", *varied, "--samples", 40, scenario=site) == 0
    dask.wait_for_workers(2)
    assert sweep(out, *varied, "--samples", 40, "--scheduler", dask.address, scenario=site) == 0
    assert [worker.poll() for worker in workers] == [-signal.SIGKILL, None]
    assert {row["outcome"] for row in rows_of(out)} == {"completed", "collision", "invalid"}
    assert (out / "sweep.csv").read_bytes() == (tmp_path / "local" / "sweep.csv").read_bytes()
    assert "/" not in (out / "sweep.csv").read_text()

    checked = ["--vary", "speed=0.5,1", "--check", "--force"]
    assert sweep(tmp_path / "local", *checked, scenario=site) == 0
    assert sweep(out, *checked, "--scheduler", dask.address, scenario=site) == 0
    assert all(row["checked"] == "1" and "collision" in row["findings"] for row in rows_of(out))
    assert (out / "sweep.csv").read_bytes() == (tmp_path / "local" / "sweep.csv").read_bytes()


def test_only_the_case_that_kills_its_workers_is_blamed(dask, tmp_path, monkeypatch):
    monkeypatch.setenv("AGV_NO_NUMBA", "1")  # these workers start sooner without it
    for _ in range(3):
        dask.worker(FRAGILE)
    assert sweep(tmp_path, "--vary", "speed=1,2,3,4,5,6", *BRIEF, "--scheduler", dask.address) == 0
    outcomes = [row["outcome"] for row in rows_of(tmp_path)]
    assert outcomes == ["completed", "crashed", *["completed"] * 4]


@pytest.mark.parametrize(
    ("prelude", "message"),
    [
        (WITHOUT_THE_PACKAGE, "lacks agv_multitrailer"),
        (
            "from agv_multitrailer.analysis.sweep import identity\n"
            "identity.code_version = lambda: 'old'",
            "has another version",
        ),
    ],
    ids=["none", "another"],
)
def test_a_worker_without_this_version_is_refused(dask, tmp_path, capsys, prelude, message):
    dask.worker(prelude)
    assert sweep(tmp_path, "--samples", 2, "--scheduler", dask.address) == 2
    assert message in capsys.readouterr().err
    assert cases_done(tmp_path) == 0


def test_a_scheduler_with_no_workers_is_given_up(dask, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("agv_multitrailer.analysis.sweep.workers.cluster.WORKER_PATIENCE", 0.1)
    assert sweep(tmp_path, "--samples", 2, "--scheduler", dask.address) == 2
    assert "no workers" in capsys.readouterr().err


def test_an_unreachable_scheduler_is_named(tmp_path, capsys, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("agv_multitrailer.analysis.sweep.workers.cluster.CONNECT_PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert sweep(tmp_path / "out", "--samples", 2, "--scheduler", address) == 2
    assert f"cannot reach a Dask scheduler at '{address}'" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_without_dask_the_message_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert sweep(tmp_path, "--samples", 2, "--scheduler", "never-contacted") == 2
    assert "pip install distributed" in capsys.readouterr().err
