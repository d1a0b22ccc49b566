"""The life of a node's process: start-up, the loop, signals and exit status."""

from __future__ import annotations

import atexit
import gc
import logging
import os
import signal
import sys
import time
from importlib import import_module
from importlib.metadata import version
from typing import Any

from ..errors import InputError
from ..interrupts import has_abandoned_work
from ..output.terminal import tolerant_streams
from .stop_signals import defer_stop, is_stop_asked, on_stop_signal

SPIN_PERIOD = 0.04  # s between the executor's turns, for services and parameters
LIBRARIES = "'shapely>=2' 'numpy>=1.26,<2' 'scipy>=1.11' 'transforms3d>=0.4.1' 'networkx>=2.8'"
NO_ROS = "ROS 2 is missing ({}); source a distribution, or run `make setup` in the checkout"


def missing_ros() -> str | None:
    """What to tell a user whose Python cannot run the nodes."""
    try:
        for module in ("rclpy", "tf2_msgs.msg", "visualization_msgs.msg"):
            import_module(module)
    except ImportError as error:
        return NO_ROS.format(str(error).splitlines()[0])
    return None


def old_library() -> str | None:
    if (found := version("shapely")).startswith("1."):
        return (
            f"shapely is {found}, as with Humble; `pip install {LIBRARIES}` brings what is needed"
        )
    return None


class _ToRosLog(logging.Handler):
    def __init__(self, logger: Any) -> None:
        super().__init__()
        self._logger = logger

    def emit(self, record: logging.LogRecord) -> None:
        self._logger.warning(record.getMessage())


@tolerant_streams()
def run_node(module: str, class_name: str) -> int:
    """Run a `ServedNode`. It is imported here, as that is slow."""
    # Until `prepare` is done there is nothing to save, and numba would swallow an exception.
    on_stop_signal(lambda *_: os._exit(0))
    # On a busy machine, collecting numba's objects at exit outlasts launch's five seconds.
    atexit.register(gc.freeze)
    if problem := missing_ros() or old_library():
        print(problem, file=sys.stderr)
        return 2
    import rclpy
    from rclpy.executors import ExternalShutdownException, SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    from .parameters import warn_of_unused_parameters

    node_class = getattr(import_module(f".nodes.{module}", __package__), class_name)
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = node_class()
    except RuntimeError as error:  # how rcl refuses its arguments
        print(f"ROS cannot start with these arguments: {error}", file=sys.stderr)
        return 2
    logging.getLogger("agv_multitrailer").addHandler(_ToRosLog(node.get_logger()))
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    try:
        node.prepare()
        warn_of_unused_parameters(node)
        defer_stop()
        try:
            spin_due = 0.0
            while not is_stop_asked() and (patience := node.work()) is not None:
                if (now := time.monotonic()) >= spin_due:
                    spin_due, patience = now + SPIN_PERIOD, 0.0  # a service may have made work
                    executor.spin_once(timeout_sec=0)
                node.direct_subscriptions.serve(min(patience, spin_due - now))
        except (ExternalShutdownException, KeyboardInterrupt):
            pass
        finally:
            node.close()
    except InputError as error:
        node.get_logger().fatal(str(error))
        return 2
    finally:
        # Python puts back the default handlers as it exits, and a late Ctrl-C would then kill it.
        on_stop_signal(signal.SIG_IGN)
        executor.shutdown()
        node.destroy_node()
        rclpy.try_shutdown()
    if has_abandoned_work():
        os._exit(0)
    return 0
