"""Set up .venv: the package, its development tools and, where possible, ROS 2 from wheels.

Each stage leaves a stamp when it has finished, so an interrupted set-up resumes where it stopped.
Only the standard library is available here.
"""

from __future__ import annotations

import fcntl
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
ROOT = TOOLS.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMPS = VENV / "stamps"
LOG = VENV / "setup.log"
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
SUPPORTED_VERSIONS = ("3.10", "3.11", "3.12", "3.13")
SITE_PACKAGES = VENV / "lib" / f"python{VERSION}" / "site-packages"


class SetupError(Exception):
    """A stage cannot finish; the message says why."""


def run(*command: str | Path) -> None:
    """Run a command inside the environment, with its output in the log."""
    environment = {
        **os.environ,
        "PATH": f"{VENV / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}",
        "AMENT_PREFIX_PATH": str(VENV),
    }
    with LOG.open("w") as log:
        status = subprocess.call(command, stdout=log, stderr=log, env=environment, cwd=ROOT)
    if status:
        tail = "\n".join(LOG.read_text(errors="replace").splitlines()[-15:])
        raise SetupError(f"`{' '.join(map(str, command))}` failed:\n{tail}\nFull output: {LOG}")


def stage(title: str, action: Callable[[bool], None], *inputs: Path) -> None:
    """Run `action(was_interrupted)` unless it has already finished with these input files."""
    stamp = STAMPS / action.__name__
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    previous = stamp.read_text() if stamp.exists() else None
    if previous == digest:
        return
    print(f"set-up: {title}", flush=True)
    stamp.write_text("started")
    try:
        action(previous == "started")
    except SetupError:
        stamp.unlink()
        raise
    stamp.write_text(digest)


def pip_install(was_interrupted: bool, *arguments: str | Path) -> None:
    # pip takes a half-unpacked package for an installed one.
    overwrite = ["--ignore-installed"] if was_interrupted else []
    run(PYTHON, "-m", "pip", "install", *overwrite, *arguments)


def create_environment() -> None:
    """Make .venv, or make it anew if it is unfinished, moved or of another Python."""
    stamp, identity = STAMPS / "environment", f"{VENV} {VERSION}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == identity:
        return
    if not all(importlib.util.find_spec(name) for name in ("venv", "ensurepip")):
        raise SetupError(f"Python's venv module is missing: apt install python{VERSION}-venv")
    print(f"set-up: creating .venv with Python {VERSION}", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        raise SetupError("could not create .venv")
    (VENV / "COLCON_IGNORE").touch()
    STAMPS.mkdir()
    stamp.write_text(identity)


def install_package(was_interrupted: bool) -> None:
    pip_install(
        was_interrupted,
        "-r",
        TOOLS / "requirements-dev.txt",
        "-e",
        ".[fast,plot,mcap,web,dxf,cluster,gym]",
    )


def compile_kernels(_was_interrupted: bool) -> None:
    run(PYTHON, "-m", "compileall", "-q", "agv_multitrailer")  # pip leaves out an editable one
    run(PYTHON, "-c", "import agv_multitrailer.simulation.engine as e; e.compile_kernels()")


def install_ros_wheels(was_interrupted: bool) -> None:
    pip_install(was_interrupted, "-r", TOOLS / "requirements-ros.txt")
    # With this, any script run by .venv/bin/python can use rclpy without sourcing anything.
    (SITE_PACKAGES / "ament_prefix.pth").write_text(
        "import os, sys; os.environ.setdefault('AMENT_PREFIX_PATH', sys.prefix)\n"
    )


def build_tf2_msgs(_was_interrupted: bool) -> None:
    run(PYTHON, TOOLS / "build_tf2_msgs.py")
    run(PYTHON, "-c", "import rclpy, tf2_msgs.msg as m; m.TFMessage.__import_type_support__()")


def missing_for_ros() -> list[str]:
    """What this system lacks for the ROS wheels and for building tf2_msgs."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return ["Linux on x86_64, the only platform that has ROS wheels"]
    missing = [
        f"{name} (apt install {package})"
        for name, variable, command, package in (
            ("a C compiler", "CC", "cc", "gcc"),
            ("a C++ compiler", "CXX", "c++", "g++"),
        )
        if not shutil.which((os.environ.get(variable) or command).split()[0])
    ]
    if not Path(sysconfig.get_paths()["include"], "Python.h").exists():
        missing.append(f"Python's headers (apt install python{VERSION}-dev)")
    return missing


def set_up_ros() -> None:
    requirements = TOOLS / "requirements-ros.txt"
    stage("installing the ROS 2 wheels", install_ros_wheels, requirements)
    stage("building tf2_msgs", build_tf2_msgs, requirements, TOOLS / "build_tf2_msgs.py")


def go_without_ros(reason: str) -> None:
    if os.environ.get("AGV_REQUIRE_ROS"):
        raise SetupError(f"ROS 2 cannot be set up: {reason}")
    print(f"set-up: going on without ROS 2: {reason}", flush=True)


def set_up() -> None:
    if VERSION not in SUPPORTED_VERSIONS:
        raise SetupError(f"Python is {VERSION}; use 3.10 to 3.13, as in `make PYTHON=python3.12`")
    missing = [] if (STAMPS / build_tf2_msgs.__name__).exists() else missing_for_ros()
    if missing:
        go_without_ros(f"this system lacks {' and '.join(missing)}")
    create_environment()
    inputs = (ROOT / "setup.py", TOOLS / "requirements-dev.txt")
    stage("installing the package and its tools", install_package, *inputs)
    sources = sorted((ROOT / "agv_multitrailer").rglob("*.py"))
    stage("compiling the kernels", compile_kernels, *sources)
    if not missing:
        try:
            set_up_ros()
        except SetupError as error:
            go_without_ros(str(error))


def main() -> int:
    try:
        with open(__file__) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # a second `make` waits for the first
            set_up()
    except SetupError as error:
        print(f"set-up failed: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("set-up interrupted; the same command resumes it", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
