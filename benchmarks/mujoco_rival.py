"""The reference train in MuJoCo, set up for speed: physics alone, circling under fixed controls."""

from __future__ import annotations

import math
import time
from itertools import product
from typing import Any, NamedTuple

import mujoco
import numpy as np
from mujoco import rollout

SPEED, WHEEL, HALF_TRACK, SERVO = 0.5, 0.1, 0.26, 200.0  # m/s, m, m, N·m·s/rad
SETTLING, TIMED = 20.0, 20.0  # simulated s
ACCURACY = 0.01  # m


class Timing(NamedTuple):
    rate: float  # simulated seconds per second
    error: float  # m: the worst axle's radius against the closed form
    step: float


def axle_radii(pivot: float, trailers: int) -> list[float]:
    """Of the tractor and each trailer, in a slow turn."""
    return [
        math.sqrt(pivot**2 - 1.0 + number * (0.3**2 - 1.2**2)) for number in range(trailers + 1)
    ]


def _wheel(x: float, y: float, joint: str | None) -> str:
    """A ball on an axle; or with no joint a caster, which slides without friction."""
    if joint is None:
        return f'<geom size="{WHEEL}" pos="{x} {y} {WHEEL}" condim="1" priority="1" mass="0"/>'
    return f'<body pos="{x} {y} {WHEEL}"><joint axis="0 1 0" {joint}/><geom size="{WHEEL}" mass="1"/></body>'


def _model(trailers: int, radius: float, step: float, options: str) -> Any:
    """Already curled up on its circle about the origin. The hitches slide up and down freely."""
    bodies, hitches, (eye, bearing) = [], [], (radius, 0.0)
    for number, axle in enumerate(axle_radii(radius, trailers)):
        bearing -= math.acos(axle / eye)
        pose = f'pos="{axle * math.cos(bearing)} {axle * math.sin(bearing)} 0" euler="0 0 {bearing + math.pi / 2}"'
        half, centre = (0.3, "0.4 0 0.5") if number else (0.35, "0.5 0 0.3")
        parts = f'<inertial mass="98" pos="{centre}" diaginertia="8 12 12"/>'
        parts += _wheel(0, half, "") + _wheel(0, -half, "")
        if number:
            parts += _wheel(0.8, half, None) + _wheel(0.8, -half, None)
            parts += f"""<body name="eye{number}" pos="1.2 0 0.2"><joint type="slide" axis="0 0 1"/>
                <inertial mass="1" pos="0 0 0" diaginertia=".01 .01 .01"/></body>"""
            hitches.append(
                f'<connect body1="eye{number}" body2="unit{number - 1}" anchor="0 0 0"/>'
            )
        else:
            driven = (
                _wheel(0, s * HALF_TRACK, f'name="drive{s}" damping="{SERVO}"') for s in (1, -1)
            )
            parts += f"""<body pos="1 0 0" euler="0 0 {-bearing}"><joint axis="0 0 1"/>
                <joint axis="1 0 0" pos="0 0 0.2"/>
                <inertial mass="48" pos="0 0 0.1" diaginertia="1 1 1.8"/>{"".join(driven)}</body>"""
        bodies.append(f'<body name="unit{number}" {pose}><freejoint/>{parts}</body>')
        eye, bearing = math.hypot(axle, 0.3), bearing - math.atan2(0.3, axle)
    return mujoco.MjModel.from_xml_string(f"""<mujoco><compiler angle="radian"/>
        <option timestep="{step}" integrator="Euler" cone="elliptic" impratio="10" {options}/>
        <default><geom friction="0.8" contype="1" conaffinity="0" solref="{1.5 * step} 1"/>
          <equality solref="{2 * step} 1" solimp="0.99 0.999 0.001"/></default>
        <worldbody><geom type="plane" size="0 0 1" contype="0" conaffinity="1"/>{"".join(bodies)}</worldbody>
        <equality>{"".join(hitches)}</equality>
        <actuator><motor joint="drive1"/><motor joint="drive-1"/></actuator></mujoco>""")


def _timing(trailers: int, radius: float, step: float, options: str) -> Timing:
    model = _model(trailers, radius, step, options)
    data, kind = mujoco.MjData(model), mujoco.mjtState.mjSTATE_FULLPHYSICS
    # A torque against the joint's damping, which Euler treats implicitly, holds a wheel's speed.
    torques = SERVO * SPEED / WHEEL * (1 + np.array([-1, 1]) * HALF_TRACK / radius)
    for share in np.linspace(0, 4, round(SETTLING / step)).clip(max=1):
        data.ctrl = share * torques
        mujoco.mj_step(model, data)
    state, steps = np.zeros(mujoco.mj_stateSize(model, kind)), round(TIMED / step)
    mujoco.mj_getState(model, data, state, kind)
    control, seconds = np.tile(torques, (steps, 1)), math.inf
    for _ in range(3):
        started = time.perf_counter()
        states, _ = rollout.rollout(model, data, state, control)
        seconds = min(seconds, time.perf_counter() - started)

    columns = [1 + model.jnt_qposadr[model.body(f"unit{n}").jntadr[0]] for n in range(trailers + 1)]
    tracks = np.array([states[0, :, c] + 1j * states[0, :, c + 1] for c in columns])
    x, y = tracks[0].real, tracks[0].imag
    fit = np.linalg.lstsq(
        np.column_stack([2 * x, 2 * y, np.ones(steps)]), x * x + y * y, rcond=None
    )[0]
    radii = abs(tracks[:, -1] - complex(*fit[:2]))
    # Its circle is not steered, so the trailers are held against the one that the tractor really runs.
    error = abs(radii - axle_radii(math.hypot(radii[0], 1.0), trailers)).max()
    has_driven = abs(np.diff(tracks[0])).sum() > 0.8 * SPEED * TIMED
    return Timing(TIMED / seconds, float(error) if has_driven else math.inf, step)


def best_timing(trailers: int, radius: float, steps: tuple[float, ...]) -> Timing:
    """The quickest of its settings that stays within 1 cm; failing that, the most accurate."""
    jacobians = ("dense", "sparse") if trailers <= 9 else ("sparse",)
    timings = [
        _timing(
            trailers, radius, step, f'solver="Newton" jacobian="{jacobian}" tolerance="{tolerance}"'
        )
        for step, jacobian, tolerance in product(steps, jacobians, (1e-8, 1e-4))
    ]
    return min(timings, key=lambda timing: (max(timing.error, ACCURACY), -timing.rate))
