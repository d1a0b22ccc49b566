"""The controller node: answers each reading with wheel forces, as any outside controller would."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped, TwistStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from ...control.build import build_controller, build_controller_state
from ...control.command import CommandRow, command_of
from ...control.fuzzy import infer
from ...control.line_follower import control, steer_wheels
from ...control.reverse import back_up
from ...control.reverse_build import regulates_reverse
from ...kernels import load, numbers, row
from ...scenario.tour.makeup import Makeup, all_trailers, first_makeup, with_makeup
from ...scenario.turning import chain_links
from ...sensors.reading import ReadingRow
from ...sensors.tail import Guidance, GuidanceRow
from ...topics.conventions import SECOND, START, WHEELS, fill_answer, nanoseconds, yaw_of
from ...topics.guidance import LOAD, has_guidance, read_numbers
from ..parameters import declare_scenario
from ..subscriptions import ServedNode
from ..transport import FROM_ANYONE, LATCHED, RELIABLE
from .controller_parameters import ControllerParameters

EARLIER_PARTS = {"speed_reference": TwistStamped, "guide": PoseStamped}
MAX_INCOMPLETE = 40
MAX_GAP = 0.5  # s between readings, beyond which its memory is of no use
IDLE = 0.1  # s
HITCH = "hitch_"


class ControllerNode(ServedNode):
    def __init__(self) -> None:
        super().__init__("controller")

    def prepare(self) -> None:
        scenario = declare_scenario(self, warn=False)
        self._settings = ControllerParameters(self, scenario)
        self._scenario, self._makeup = self._settings.applied_to(scenario), first_makeup(scenario)
        self._parts = {"guidance": JointState} if has_guidance(scenario) else {}
        self._parts |= EARLIER_PARTS
        self._reading, self._command = row(ReadingRow), row(CommandRow)
        load(control, infer, steer_wheels)  # a parameter may make it fuzzy later
        if regulates_reverse(scenario):
            load(back_up)
        self._follow_train()
        self._memory = build_controller_state(self._scenario)
        self._incomplete: dict[int, dict[str, Any]] = {}
        self._answer = JointState()
        self._answered: int | None = None
        self._first_stamp = START
        self._publisher = self.create_publisher(JointState, "wheel_forces", RELIABLE)
        self._is_stopped, self._fleet_size = False, len(all_trailers(scenario))
        self._joint_names: list[str] = []
        self.direct_subscriptions.subscribe(
            Bool, "emergency_stop_active", self._on_emergency_stop, LATCHED, wakes=False
        )
        # joint_states is sent last, so one wake-up nearly always finds the whole reading.
        # Best effort saves the acknowledgements; in lockstep a lost reading is repeated.
        for topic, kind in self._parts.items():
            self.direct_subscriptions.subscribe(
                kind, topic, partial(self._collect, topic), FROM_ANYONE, wakes=False
            )
        self.direct_subscriptions.subscribe(
            JointState, "joint_states", self._on_joints, FROM_ANYONE
        )
        self.get_logger().info(f"ready, type {self._scenario.controller.type}")

    def work(self) -> float:
        if self._settings.have_changed():
            self._scenario = self._settings.applied_to(self._scenario)
            self._follow_train()
        return IDLE

    def _follow_train(self) -> None:
        train = with_makeup(self._scenario, self._makeup)
        self._controller, size = build_controller(train), len(chain_links(train)) + 2
        self._guidance = Guidance(row(GuidanceRow), numbers(size), numbers(size))

    def _read_train(self, joints: list[str], guidance: JointState | None) -> None:
        """The hitches' names say which trailers are coupled."""
        named = dict(zip(guidance.name, guidance.position, strict=False)) if guidance else {}
        trailers = tuple(int(name[len(HITCH) :]) for name in joints if name.startswith(HITCH))
        loads = tuple(
            (n.removeprefix(LOAD), mass) for n, mass in named.items() if n.startswith(LOAD)
        )
        is_known = max(trailers, default=0) <= self._fleet_size and "steering" in joints
        if is_known and (makeup := Makeup(trailers, loads)) != self._makeup:
            self._makeup = makeup
            self._follow_train()
        if named and is_known:
            read_numbers(named, joints, self._guidance)

    def _on_emergency_stop(self, message: Bool) -> None:
        self._is_stopped = message.data

    def _on_joints(self, message: JointState) -> None:
        if not set(WHEELS) <= set(message.name[: len(message.velocity)]):
            return  # some other robot's joints
        self.direct_subscriptions.all_wake = True  # until the reading is whole
        self._collect("joint_states", message)

    def _collect(self, topic: str, message: Any) -> None:
        stamp = nanoseconds(message.header.stamp)
        parts = self._incomplete.setdefault(stamp, {})
        parts[topic] = message
        if len(parts) > len(self._parts):
            del self._incomplete[stamp]
            self.direct_subscriptions.all_wake = False
            # A repeated reading gets the same answer, and leaves the controller's memory alone.
            if stamp == self._answered or self._decide(stamp, **parts):
                self._answer.header.stamp = message.header.stamp
                self._publisher.publish(self._answer)
        elif len(self._incomplete) > MAX_INCOMPLETE:
            del self._incomplete[next(iter(self._incomplete))]

    def _decide(
        self,
        stamp: int,
        guide: PoseStamped,
        joint_states: JointState,
        speed_reference: TwistStamped,
        guidance: JointState | None = None,
    ) -> bool:
        left, right = (joint_states.velocity[joint_states.name.index(name)] for name in WHEELS)
        if not math.isfinite(left + right + speed_reference.twist.linear.x):
            return False
        step = self._scenario.step
        dt = step if self._answered is None else self._seconds(stamp - self._answered)
        if not 0 < dt <= MAX_GAP:
            self._memory, dt = build_controller_state(self._scenario), step
            if stamp % SECOND == 0:  # a run begins on a whole second
                self._first_stamp = stamp
        elif self._is_stopped:  # or it would wind up, and leap off on release
            self._memory = build_controller_state(self._scenario)
        error, heading = guide.pose.position.y, yaw_of(guide.pose.orientation)
        reading = self._reading
        reading.time = self._seconds(stamp - self._first_stamp)
        reading.guide_error = error if math.isfinite(error + heading) else math.nan
        reading.guide_heading = heading
        reading.speed_reference = self._settings.speed(speed_reference.twist.linear.x)
        reading.left_wheel_rate, reading.right_wheel_rate = left, right
        angles = dict(zip(joint_states.name, joint_states.position, strict=False))
        reading.steering_angle = angles.get("steering", 0.0)
        steers = self._scenario.tractor.servo is not None
        if guidance or joint_states.name != self._joint_names:
            self._joint_names = joint_states.name
            self._read_train([name for name in joint_states.name if name not in WHEELS], guidance)
        if self._guidance.row.is_reversing:
            back_up(self._controller, self._memory, reading, self._guidance, self._command, dt)
        else:
            control(self._controller, self._memory, reading, self._command, dt)
        fill_answer(self._answer, command_of(self._command), steers)
        self._answered = stamp
        return True

    def _seconds(self, duration: int) -> float:
        """Undoes the stamps' rounding to nanoseconds, so that a run repeats one without ROS."""
        seconds, step = duration / SECOND, self._scenario.step
        whole_steps = round(seconds / step) * step
        return whole_steps if abs(whole_steps - seconds) < 2 / SECOND else seconds
