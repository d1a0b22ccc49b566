"""Real ROS processes and a listening node, on a domain that no other test uses."""

import fcntl
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import PolygonStamped, PoseStamped, PoseWithCovarianceStamped, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from nav_msgs.msg import Path as PathMessage
from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState, Imu, JointState, LaserScan
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger
from support.running.waiting import LIMIT, wait_for
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from agv_multitrailer.cli.nodes import node_command
from agv_multitrailer.launch_plan.plan import make_plan

TYPES = {
    "guide": PoseStamped,
    "speed_reference": TwistStamped,
    "joint_states": JointState,
    "wheel_forces": JointState,
    "odom": Odometry,
    "encoder_odom": Odometry,
    "tf": TFMessage,
    "tf_static": TFMessage,
    "clock": Clock,
    "path": PathMessage,
    "map": OccupancyGrid,
    "battery_state": BatteryState,
    "outcome": String,
    "emergency_stop_active": Bool,
    "robot_description": String,
    "markers": MarkerArray,
    "startup_markers": MarkerArray,
    "diagnostics": DiagnosticArray,
    "tour_state": DiagnosticStatus,
    "arrivals": DiagnosticStatus,
    "scan": LaserScan,
    "imu": Imu,
    "pose": PoseWithCovarianceStamped,
    "footprint": PolygonStamped,
    "map_with_keep_out": OccupancyGrid,
}
LATCHED = ("tf_static", "path", "map", "outcome", "robot_description")
LATCHED += ("startup_markers", "map_with_keep_out", "tour_state", "emergency_stop_active")
DOMAINS = itertools.cycle(range(30, 100))


def claim_domain():
    """A domain id, and the open file that keeps test runs beside this one off it."""
    for domain in DOMAINS:
        lock = Path(tempfile.gettempdir(), f"agv-test-{os.getuid()}-domain-{domain}").open("w")  # noqa: SIM115
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return domain, lock
        except BlockingIOError:
            lock.close()


def seconds(message):
    """The simulated time of a message."""
    return round(message.header.stamp.sec + 1e-9 * message.header.stamp.nanosec - 1, 6)


class Process(subprocess.Popen):
    def __init__(self, command, log_path, **options):
        self.log_path = log_path
        with log_path.open("w") as log:
            super().__init__(command, stdout=log, stderr=subprocess.STDOUT, **options)

    @property
    def log(self):
        return self.log_path.read_text()


class Bench:
    def __init__(self, folder):
        self.folder, self.processes, self.heard = folder, [], defaultdict(list)
        self.domain, self._lock = claim_domain()
        self._clients = {}
        self._context = rclpy.Context()
        rclpy.init(
            args=[],
            context=self._context,
            domain_id=self.domain,
            signal_handler_options=SignalHandlerOptions.NO,
        )
        self.node = rclpy.create_node("bench", context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def scenario(self, **keys):
        (self.folder / "scenario.yaml").write_text(json.dumps(keys))
        return str(self.folder / "scenario.yaml")

    def python(self, *arguments, **options):
        environment = os.environ | {
            "ROS_DOMAIN_ID": str(self.domain),
            "ROS_LOG_DIR": str(self.folder),
        }
        log = self.folder / f"process_{len(self.processes)}.txt"
        command = [sys.executable, *map(str, arguments)]
        self.processes.append(Process(command, log, env=environment, cwd=self.folder, **options))
        return self.processes[-1]

    def start(self, executable, **parameters):
        options = [part for item in parameters.items() for part in ("-p", "{}:={}".format(*item))]
        return self.python("-m", f"agv_multitrailer.ros.{executable}", "--ros-args", *options)

    def demo(self, *arguments, **options):
        return self.python("-m", "agv_multitrailer", "demo", "rviz:=false", *arguments, **options)

    def launch(self, *arguments):
        """The nodes that `demo` and the launch file plan, without a third process and its plot."""
        given = dict(argument.split(":=", 1) for argument in ("rviz:=false", *arguments))
        started = []
        for node in make_plan(given).nodes:
            file = self.folder / f"node_{len(self.processes)}.yaml"
            started.append(self.python(*node_command(node, file)[1:]))
            if node.executable == "simulator" and self.heard:  # a short run could end unheard
                self._await_discovery(f"{node.namespace}/simulator")
        return started

    def listen(self, *topics):
        for topic in topics:
            name = topic.split("/")[-1]
            qos = QoSProfile(depth=200)
            if name in LATCHED:
                qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
            self.node.create_subscription(TYPES[name], topic, self.heard[topic].append, qos)

    def latest(self, topic, condition=lambda _: True):
        """Wait until the newest message on a topic meets the condition."""
        self.until(lambda: self.heard[topic] and condition(self.heard[topic][-1]))
        return self.heard[topic][-1]

    def until(self, condition):
        return wait_for(condition, lambda: self._executor.spin_once(timeout_sec=0.02))

    def _ask(self, kind, service, **request):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
            self._await_discovery(service.split("/")[0])
        self.until(self._clients[service].service_is_ready)
        future = self._clients[service].call_async(kind.Request(**request))
        self.until(future.done)
        return future.result()

    def _await_discovery(self, node):
        """A server drops its reply to a client it has not yet found. Probe with a later client."""
        probe, futures = self.node.create_client(GetParameters, f"{node}/get_parameters"), []

        def is_answered():
            if probe.service_is_ready() and time.monotonic() > is_answered.next_try:
                is_answered.next_try = time.monotonic() + 0.5
                futures.append(probe.call_async(GetParameters.Request()))
            return any(future.done() for future in futures)

        is_answered.next_try = 0
        self.until(is_answered)

    def call(self, name):
        return self._ask(Trigger, f"simulator/{name}")

    def parameters(self, node, *names):
        values = self._ask(GetParameters, f"{node}/get_parameters", names=names).values
        return [parameter_value_to_python(value) for value in values]

    def set_parameters(self, node, values):
        parameters = [
            Parameter(name, value=value).to_parameter_msg() for name, value in values.items()
        ]
        service = f"{node}/set_parameters_atomically"
        return self._ask(SetParametersAtomically, service, parameters=parameters).result

    def exit_status(self, process):
        self.until(lambda: process.poll() is not None)
        return process.returncode

    def close(self):
        for process in self.processes:
            process.terminate()
            try:
                process.wait(LIMIT)
            finally:
                process.kill()
            print(process.log)
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()
        self._lock.close()
