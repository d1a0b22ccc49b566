"""The reference train in MuJoCo, set up for speed: physics alone, circling under fixed controls."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from itertools import product
from typing import Any

import mujoco
import numpy as np
from circling import ACCURACY, RADII, SPEED, Timing, axle_radii, settling_time
from mujoco import rollout

WHEEL, HALF_TRACK, SERVO = 0.1, 0.26, 200.0  # m, m, N·m·s/rad
TIMED = 20.0  # simulated s


def _axle(name: str, half_track: float, damping: float = 0.0) -> str:
    return "".join(
        f"""<body pos="0 {side * half_track} {WHEEL}"><geom size="{WHEEL}" mass="1"/>
        <joint name="{name}/{side}" axis="0 1 0" damping="{damping}"/></body>"""
        for side in (1, -1)
    )


def _tractor(steering: float) -> str:
    return f"""<inertial mass="98" pos="0.5 0 0.3" diaginertia="8 12 12"/>{_axle("0", 0.35)}
        <body pos="1 0 0" euler="0 0 {steering}">
          <joint axis="0 0 1"/><joint axis="1 0 0" pos="0 0 0.2"/>
          <inertial mass="48" pos="0 0 0.1" diaginertia="1 1 1.8"/>
          {_axle("drive", HALF_TRACK, SERVO)}</body>"""


def _trailer(number: int) -> str:
    """Its casters are balls that slide without friction, and its eye slides up and down freely."""
    casters = "".join(
        f'<geom size="{WHEEL}" pos="0.8 {y} {WHEEL}" condim="1" priority="1" mass="0"/>'
        for y in (0.3, -0.3)
    )
    return f"""<inertial mass="93" pos="0.357 0 0.5" diaginertia="8 12 12"/>
        {_axle(str(number), 0.3)}{casters}
        <body name="eye{number}" pos="1.2 0 0.2"><joint type="slide" axis="0 0 1"/>
          <inertial mass="5" pos="0 0 0" diaginertia=".01 .01 .01"/></body>"""


def _model(trailers: int, radius: float, step: float, options: str) -> Any:
    """Already curled up on its circle about the origin."""
    bodies, eye, bearing = "", radius, 0.0
    for number, axle in enumerate(axle_radii(radius, trailers)):
        bearing -= math.acos(axle / eye)
        bodies += f"""<body name="unit{number}" euler="0 0 {bearing + math.pi / 2}"
            pos="{axle * math.cos(bearing)} {axle * math.sin(bearing)} 0">
            <freejoint name="unit{number}"/>
            {_trailer(number) if number else _tractor(-bearing)}</body>"""
        eye, bearing = math.hypot(axle, 0.3), bearing - math.atan2(0.3, axle)
    hitches = "".join(
        f'<connect body1="eye{n + 1}" body2="unit{n}" anchor="0 0 0"/>' for n in range(trailers)
    )
    return mujoco.MjModel.from_xml_string(f"""<mujoco><compiler angle="radian"/>
        <option timestep="{step}" integrator="Euler" cone="elliptic" impratio="10" {options}/>
        <default><geom friction="0.8" contype="1" conaffinity="0" solref="{1.5 * step} 1"/>
          <equality solref="{2 * step} 1" solimp="0.99 0.999 0.001"/></default>
        <worldbody><geom type="plane" size="0 0 1" contype="0" conaffinity="1"/>{bodies}</worldbody>
        <equality>{hitches}</equality>
        <actuator><motor joint="drive/1"/><motor joint="drive/-1"/></actuator></mujoco>""")


def _set_circling(data: Any, trailers: int, radius: float) -> None:
    rate, axles = SPEED / radius, {"drive": (radius, HALF_TRACK)}
    for number, axle in enumerate(axle_radii(radius, trailers)):
        unit = data.joint(f"unit{number}")
        unit.qvel = [-rate * unit.qpos[1], rate * unit.qpos[0], 0, 0, 0, rate]
        axles[str(number)] = axle, 0.3 if number else 0.35
    for (name, (axle, half_track)), side in product(axles.items(), (1, -1)):
        data.joint(f"{name}/{side}").qvel = rate * (axle - side * half_track) / WHEEL
    # A torque against the joint's damping, which Euler treats implicitly, holds a wheel's speed.
    data.ctrl = [SERVO * data.joint(f"drive/{side}").qvel[0] for side in (1, -1)]


def _settled(trailers: int, step: float, options: str) -> tuple[Any, Any, Any]:
    """Its model, data and state."""
    model = _model(trailers, RADII[trailers], step, options)
    data, kind = mujoco.MjData(model), mujoco.mjtState.mjSTATE_FULLPHYSICS
    _set_circling(data, trailers, RADII[trailers])
    mujoco.mj_step(model, data, round(settling_time(trailers) / step))
    state = np.zeros(mujoco.mj_stateSize(model, kind))
    mujoco.mj_getState(model, data, state, kind)
    return model, data, state


def _timer(trailers: int, step: float, options: str) -> Callable[[], Timing]:
    """Of one `rollout`, which takes a fraction of a second."""
    model, data, state = _settled(trailers, step, options)
    control = np.tile(data.ctrl, (round(TIMED / step), 1))
    columns = [1 + model.joint(f"unit{n}").qposadr[0] for n in range(trailers + 1)]

    def timing() -> Timing:
        started = time.perf_counter()
        states, _ = rollout.rollout(model, data, state, control)
        seconds = time.perf_counter() - started
        tracks = np.array([states[0, :, c] + 1j * states[0, :, c + 1] for c in columns])
        return Timing(TIMED / seconds, _error(tracks))

    return timing


def _error(tracks: Any) -> float:
    """Nothing steers it, so the trailers are held against the circle that the tractor runs."""
    x, y = tracks[0].real, tracks[0].imag
    terms = np.column_stack([2 * x, 2 * y, np.ones(len(x))])
    radii = abs(tracks[:, -1] - complex(*np.linalg.lstsq(terms, x * x + y * y, rcond=None)[0][:2]))
    if abs(np.diff(tracks[0])).sum() < 0.8 * SPEED * TIMED or radii[0] ** 2 < 1.35 * len(radii):
        return math.inf
    return float(abs(radii - axle_radii(math.hypot(radii[0], 1.0), len(radii) - 1)).max())


def _best_options(trailers: int, step: float) -> str:
    """The quickest of its settings that stays within 1 cm; failing that, of all."""

    def merit(options: str) -> tuple[bool, float]:
        timer = _timer(trailers, step, options)
        found = max(timer() for _ in range(3))
        return found.error <= ACCURACY, found.rate

    jacobians = ("dense", "sparse") if trailers <= 3 else ("sparse",)
    pairs = product(jacobians, (1e-8, 1e-4))
    return max((f'jacobian="{kind}" tolerance="{within}"' for kind, within in pairs), key=merit)


def best_timer(trailers: int, step: float) -> Callable[[], Timing]:
    return _timer(trailers, step, _best_options(trailers, step))


def batch_timer(trailers: int, step: float, trains: int, threads: int) -> Callable[[], float]:
    """Steps of one train a second, when one `rollout` takes all the trains through 1 s."""
    model, data, state = _settled(trailers, step, _best_options(trailers, step))
    datas = [mujoco.MjData(model) for _ in range(threads)]
    states, steps = np.tile(state, (trains, 1)), round(1 / step)
    control, warm = np.tile(data.ctrl, (trains, steps, 1)), data.qacc_warmstart

    def rate() -> float:
        started = time.perf_counter()
        rollout.rollout(model, datas, states, control, initial_warmstart=warm, persistent_pool=True)
        return trains * steps / (time.perf_counter() - started)

    return rate
