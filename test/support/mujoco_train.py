"""The train in three dimensions, in MuJoCo, built from a summary's `scenario`.

Unlike the product's, these bodies heave, roll and pitch, and their wheels turn on axles and touch
the floor through contacts. It covers a hybrid tractor and fixed_axle trailers with no packages, on
rigid tyres, under constant commands.
"""

import numpy as np

G = 9.81
STEP = 0.0005
SAMPLE = 0.01
# The product's wheels are massless and its floor is rigid; these come close and stay solvable.
WHEEL_MASS, WHEEL_INERTIA = 0.01, 0.0005
SIDES = {"left": 1, "right": -1}


def numbers(*values):
    return " ".join(repr(float(value)) for value in values)


def inertial(mass, centre, yaw_inertia):
    # A scenario has no roll or pitch inertia; these are those of a flat, square body.
    moments = numbers(0.51 * yaw_inertia, 0.51 * yaw_inertia, yaw_inertia)
    return f'<inertial mass="{mass}" pos="{numbers(*centre)}" diaginertia="{moments}"/>'


def wheel(name, x, y, radius, friction, turns=True):
    """A caster is a ball that does not turn, and slides without friction."""
    axle = f'<joint name="{name}" axis="0 1 0"/>' if turns else ""
    return f"""
        <body name="{name}" pos="{numbers(x, y, radius)}">
          {axle}
          <inertial mass="{WHEEL_MASS}" pos="0 0 0" diaginertia="{numbers(*[WHEEL_INERTIA] * 3)}"/>
          <geom size="{radius}" friction="{friction}" condim="{3 if turns else 1}"
                contype="1" conaffinity="0" priority="1"/>
          <site name="{name}" size="{1.1 * radius}"/>
        </body>"""


def ramp_corners(floor):
    """World x and z of the foot and the crest of the only ramp, which must run along x."""
    (ramp,) = floor["relief"]
    assert ramp["type"] == "ramp" and ramp["yaw"] == 0 and ramp["slope"] > 0
    angle, foot = np.arctan(ramp["slope"]), np.array([ramp["at"][0], 0.0])
    return foot, foot + ramp["length"] * np.array([np.cos(angle), np.sin(angle)])


def ground(floor):
    def slab(start, end):
        (run, rise), length = end - start, np.hypot(*(end - start))
        x, z = (start + end) / 2 + np.array([rise, -run]) / length
        return f"""<geom type="box" size="{length / 2} 20 1" pos="{x} 0 {z}"
                         euler="0 {-np.arctan2(rise, run)} 0"/>"""

    geoms = '<geom type="plane" size="0 0 1"/>'
    if floor.get("relief"):
        foot, crest = ramp_corners(floor)
        geoms += slab(foot, crest) + slab(crest, crest + np.array([100, 0]))
    return geoms


class Train:
    def __init__(self, mujoco, scenario):
        self.mujoco, self.scenario = mujoco, scenario
        tractor = scenario["tractor"]
        trailers = [t for t in scenario["trailers"] for _ in range(t["count"])]
        assert tractor["type"] == "hybrid"
        assert all(t["steering"] == "fixed_axle" for t in trailers)
        self.chassis = {"tractor": tractor | {"length": tractor["wheelbase"]}}
        self.chassis |= {f"trailer_{n}": t for n, t in enumerate(trailers, 1)}
        assert not any(unit["packages"] for unit in self.chassis.values())
        self.drive = tractor["drive_unit"]
        self.radius = self.drive["wheel_radius"]
        self.units = ["drive_unit", *self.chassis]
        self.wheels, self.axles, self.casters = [], [], []

        self.model = mujoco.MjModel.from_xml_string(self.xml())
        # MuJoCo scales a contact's stiffness by the mass behind it, and we want equal springs.
        self.model.body_invweight0[1:] = 0.02
        # Likewise for dry friction, or a brake on so light a wheel would creep.
        self.axle_dofs = [self.model.joint(name).dofadr[0] for name in self.axles]
        self.model.dof_invweight0[self.axle_dofs] = 0.02
        self.data = mujoco.MjData(self.model)
        self.rows = []
        self.tilt(scenario["floor"]["slope"])
        self.place(scenario["start"])

    def wheel_pair(self, prefix, x, track, turns=True):
        friction = self.scenario["floor"]["friction"]
        names = [prefix + side for side in SIDES]
        self.wheels += names
        (self.axles if turns else self.casters).extend(names)
        return "".join(
            wheel(name, x, sign * track / 2, self.radius, friction, turns)
            for name, sign in zip(names, SIDES.values(), strict=True)
        )

    def xml(self):
        tractor, drive = self.chassis["tractor"], self.drive
        pivot, stop = f"0 0 {tractor['pivot_height']}", drive["max_steering_angle"]
        bodies = f"""
            <body name="tractor">
              <freejoint/>
              {inertial(tractor["mass"], tractor["cm"], tractor["inertia"])}
              <body name="drive_unit" pos="{tractor["wheelbase"]} 0 0">
                <joint name="drive_unit" pos="{pivot}" axis="0 0 1" range="{-stop} {stop}"
                       damping="{drive["steering_damping"]}"/>
                <joint pos="{pivot}" axis="1 0 0"/>
                {inertial(drive["mass"], (0, 0, self.radius), drive["inertia"])}
                <site name="hub" pos="0 0 {self.radius}"/>
                {self.wheel_pair("drive_unit.load_", 0, drive["track"])}
              </body>
              {self.wheel_pair("tractor.load_rear_", 0, tractor["track"])}"""
        ahead = tractor
        for name, unit in list(self.chassis.items())[1:]:
            eye = numbers(unit["length"], 0, unit["hitch_height"])
            # The eye slides up and down the pin, so it carries no weight.
            bodies += f"""
                <body name="{name}" pos="{-ahead["hitch_offset"] - unit["length"]} 0 0">
                  <joint type="slide" axis="0 0 1"/>
                  <joint name="{name}" pos="{eye}" axis="0 0 1"/>
                  <joint pos="{eye}" axis="0 1 0"/>
                  <joint pos="{eye}" axis="1 0 0"/>
                  {inertial(unit["mass"], unit["cm"], unit["inertia"])}
                  {self.wheel_pair(f"{name}.load_rear_", 0, unit["track"])}
                  {self.wheel_pair(f"{name}.load_front_", unit["wheelbase"], unit["track"], False)}
                """
            ahead = unit
        sensors = [f'<touch site="{name}"/>' for name in self.wheels]
        sensors += [f'<velocimeter name="{n}" site="{n}"/>' for n in ["hub", *self.casters]]
        return f"""
            <mujoco>
              <compiler angle="radian"/>
              <option timestep="{STEP}" cone="elliptic" impratio="10" tolerance="1e-10"/>
              <default><geom solref="0.005 1" solimp="0.99 0.99 0.001"/></default>
              <worldbody>
                {ground(self.scenario["floor"])}
                {bodies}{"</body>" * len(self.chassis)}
              </worldbody>
              <sensor>{"".join(sensors)}</sensor>
            </mujoco>"""

    def tilt(self, slope):
        """A sloping floor is a level one under slanted gravity."""
        down = -np.array([*slope, 1.0])
        self.model.opt.gravity = G * down / np.linalg.norm(down)

    def place(self, start):
        """Straight, or with every axle pointing at the centre of the turn, and rolling."""
        model, data = self.model, self.data
        speed, turn = start.get("speed", 0), start.get("turn_radius")
        bends, spin = np.zeros(len(self.chassis)), 0.0
        if turn:
            axle, overhang, spin = abs(turn), 0.0, speed / turn
            for index, unit in enumerate(self.chassis.values()):
                eye = np.hypot(axle, overhang)
                bend = np.arctan2(overhang, axle) + np.arcsin(unit["length"] / eye)
                bends[index] = np.sign(turn) * bend
                axle, overhang = np.sqrt(eye**2 - unit["length"] ** 2), unit["hitch_offset"]
        data.joint("drive_unit").qpos = bends[0]
        for name, bend in zip(self.units[2:], bends[1:], strict=True):
            data.joint(name).qpos = -bend

        def heading(angle):
            return np.array([np.cos(angle), np.sin(angle), 0])

        yaw, pivot = start["yaw"] - bends[0], np.array([start["x"], start["y"], 0])

        def velocity(at):
            return speed * heading(start["yaw"]) + np.cross([0, 0, spin], at - pivot)

        data.qpos[:3] = pivot - self.chassis["tractor"]["wheelbase"] * heading(yaw)
        data.qpos[3:7] = np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)
        data.qvel[:6] = *velocity(data.qpos[:3]), 0, 0, spin
        self.mujoco.mj_kinematics(model, data)
        for name in self.axles:
            hub = data.site(name)
            data.joint(name).qvel = velocity(hub.xpos) @ hub.xmat[::3] / self.radius
        self.mujoco.mj_forward(model, data)

    def loads(self):
        return dict(zip(self.wheels, self.data.sensordata.tolist(), strict=False))

    def advance(self, duration, left=0.0, right=0.0, brake=0.0):
        rolling = self.scenario["floor"]["rolling_resistance"]
        # The drive wheels are the first two axles.
        self.data.qfrc_applied[self.axle_dofs[:2]] = self.radius * np.array([left, right])
        for _ in range(round(duration / SAMPLE)):
            loads = self.loads()
            drag = rolling * np.array([loads[name] for name in self.axles])
            drag[:2] += brake * self.drive["brake_force"]
            self.model.dof_frictionloss[self.axle_dofs] = self.radius * drag
            for name in self.casters:
                self.hold_back(name, rolling * loads[name])
            for _ in range(round(SAMPLE / STEP)):
                if brake:
                    self.step_without_hopping()
                else:
                    self.mujoco.mj_step(self.model, self.data)
            self.record()
        assert not any(warning.number for warning in self.data.warning)

    def step_without_hopping(self):
        """MuJoCo's convex friction pushes a sliding contact apart, at friction x slip speed.

        A locked wheel would hop, and each landing would turn it against its brake. Taking that
        push out of the contact's target (De Saxcé's correction) leaves Coulomb's law. The slip
        depends on the forces, so the two are iterated; one pass chatters on the edge of locking.
        """
        mujoco, model, data = self.mujoco, self.model, self.data
        mujoco.mj_step1(model, data)
        mujoco.mj_fwdActuation(model, data)
        mujoco.mj_fwdAcceleration(model, data)
        rows = data.contact.efc_address
        rows = rows[(data.contact.dim == 3) & (rows >= 0)]
        target, reached, push = data.efc_aref.copy(), np.zeros(data.nefc), np.inf
        for attempt in range(30):
            mujoco.mj_mulJacVec(model, data, reached, data.qacc)
            slip = reached - target + (data.efc_R * data.efc_force if attempt else 0)
            before = push
            push = self.scenario["floor"]["friction"] * np.hypot(slip[rows + 1], slip[rows + 2])
            if np.all(abs(push - before) < 1e-3):
                break
            data.efc_aref[rows] = target[rows] - push
            mujoco.mj_fwdConstraint(model, data)
        mujoco.mj_step2(model, data)

    def hold_back(self, caster, force):
        """Rolling resistance, at the floor. As contact friction it would make the caster hop."""
        body, (forward, leftward, _) = self.data.body(caster), self.data.sensor(caster).data
        x, y = -force * np.array([forward, leftward]) / max(np.hypot(forward, leftward), 0.005)
        wrench = np.array([[x, y, 0], [self.radius * y, -self.radius * x, 0]])
        body.xfrc_applied = (wrench @ body.xmat.reshape(3, 3).T).ravel()

    def record(self):
        self.mujoco.mj_kinematics(self.model, self.data)
        row = {"t": self.data.time, **self.loads()}
        # The hub follows the floor even where the tractor, astride a kink, does not.
        forward, _, upward = self.data.sensor("hub").data
        row["drive_unit.speed"] = np.copysign(np.hypot(forward, upward), forward)
        for name in self.units:
            body = self.data.body(name)
            axes = body.xmat.reshape(3, 3)
            row |= {f"{name}.{axis}": at for axis, at in zip("xyz", body.xpos, strict=True)}
            row[f"{name}.yaw"] = np.arctan2(axes[1, 0], axes[0, 0])
            row[f"{name}.pitch"] = -np.arcsin(axes[2, 0])
            row[f"{name}.roll"] = np.arctan2(axes[2, 1], axes[2, 2])
        self.rows.append(row)

    def trace(self):
        """With the product's column names, and x measured along the floor as it is there."""
        trace = {name: np.array([row[name] for row in self.rows]) for name in self.rows[0]}
        if self.scenario["floor"].get("relief"):
            foot, crest = ramp_corners(self.scenario["floor"])
            extra = np.hypot(*(crest - foot)) - (crest - foot)[0]
            for name in self.units:
                trace[f"{name}.x"] += np.interp(trace[f"{name}.x"], [foot[0], crest[0]], [0, extra])
        return trace


def replay(mujoco, scenario):
    """The trace of a scenario whose force table has one row."""
    ((_, *command),) = scenario["controller"]["points"]
    train = Train(mujoco, scenario)
    train.advance(scenario["duration"], *command)
    return train.trace()
