"""A train on wheel springs, in MuJoCo, built from a summary's `scenario`.

MuJoCo moves the bodies, in three dimensions and through any angle. Its contacts cannot follow a
slip law or a given spring rate, so the wheels are forces, worked out here before each short step.
The train has its own controller, and takes nothing from a run of the product.

It covers a hybrid tractor with fixed_axle, centre_axle and two_wheel trailers, packages, elastic
hitches, a path of waypoints, and a floor with one endlessly wide step.
"""

from collections import defaultdict

import numpy as np
from support.independent import G, chassis_list, point_masses
from support.mujoco_train import numbers

# Below these speeds, in m/s, the slip law and rolling resistance turn viscous, to stay solvable.
SLOWEST_SLIP, SLOWEST_ROLL = 1.0, 0.002
# A caster's radius over the other wheels'. A scenario has no key for it.
CASTER = 0.75


def rounded_line(path, spacing=0.002):
    """Close points along waypoints whose corners are arcs, as complex numbers."""
    corners = [complex(*point) for point in path["points"]]
    points = [corners[0]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        heading = (corner - before) / abs(corner - before)
        turn, radius = np.angle((after - corner) / heading), path["corner_radius"]
        entry = corner - heading * radius * np.tan(abs(turn) / 2)
        inward = 1j * heading * radius * np.sign(turn)
        angles = np.linspace(0, turn, round(abs(turn) * radius / spacing))
        points.extend(entry + inward * (1 - np.exp(1j * angles)))
    return np.array([*points, corners[-1]])


class Driver:
    """Two PIDs with the scenario's gains, or its one row of forces."""

    def __init__(self, scenario, mass):
        self.scenario, self.settings, self.mass = scenario, scenario["controller"], mass
        path = scenario["path"]
        self.line = rounded_line(path) if path["type"] == "waypoints" else np.array([0, 1e4 + 0j])
        self.wanted = self.speed = scenario["start"]["speed"]
        self.error = self.rate = self.guide_sum = self.speed_sum = 0.0

    def guide_error(self, pivot, heading):
        seen = (self.line - pivot) / heading - self.scenario["sensors"]["guide_offset"]
        crossing = (seen.real[:-1] <= 0) & (seen.real[1:] > 0)
        near, far = seen[:-1][crossing], seen[1:][crossing]
        return min((near - (far - near) * near.real / (far - near).real).imag, key=abs)

    def forces(self, pivot, heading, speed, period):
        settings = self.settings
        if settings["type"] == "forces":
            ((_, left, right, *_),) = settings["points"]
            return left, right
        pid, error = settings["guide_pid"], self.guide_error(pivot, heading)
        self.rate += (error - self.error - self.rate * period) / (pid["filter"] + period)
        self.error, self.guide_sum = error, self.guide_sum + error * period
        steer = pid["kp"] * error + pid["ki"] * self.guide_sum + pid["kd"] * self.rate

        pid = settings["speed_pid"]
        ramp = min((self.scenario["speed"] - self.wanted) / period, settings["max_acceleration"])
        self.speed += (speed - self.speed) * period / (pid["filter"] + period)
        lag = self.wanted - self.speed
        self.wanted, self.speed_sum = self.wanted + ramp * period, self.speed_sum + lag * period
        pull = self.mass * (ramp + G * self.scenario["floor"]["rolling_resistance"]) / 2
        pull += pid["kp"] * lag + pid["ki"] * self.speed_sum
        return pull - steer, pull + steer


def box(mass, centre, moments):
    inertial = f'<inertial mass="{mass}" pos="0 0 0" diaginertia="{numbers(*moments)}"/>'
    return f'<body pos="{numbers(*centre)}">{inertial}</body>'


def masses(unit):
    moments = unit["roll_inertia"], unit["pitch_inertia"], unit["inertia"]
    xml = box(unit["mass"], unit["cm"], moments)
    for package in unit["packages"]:
        squares = np.square(package["size"])
        moments = package["mass"] * (squares.sum() - squares) / 12
        xml += box(package["mass"], package["position"], moments)
    return xml


def supports(unit):
    """x, y, the spring's share of `wheel_stiffness`, and whether it grips, for each wheel."""
    kind, front, rows = unit.get("steering"), unit["wheelbase"], [(0, 1, True)]
    assert kind in (None, "fixed_axle", "centre_axle", "two_wheel")
    if kind == "fixed_axle":
        rows += [(front, 1, False)]
    if kind == "centre_axle":
        soft = (1 - unit["axle_load_share"]) / (2 * unit["axle_load_share"])
        rows += [(front, soft, False), (-front, soft, False)]
    return [(x, side * unit["track"] / 2, *rest) for x, *rest in rows for side in (1, -1)]


def loads_at_rest(unit, on_pin):
    """On each wheel, and on the eye or the pivot."""
    wrench = on_pin * np.array([1, -unit["hitch_offset"], 0])
    wrench = wrench + sum(mass * G * np.array([1, x, y]) for mass, (x, y, _) in point_masses(unit))
    points = [(1, x, y, share) for x, y, share, _ in supports(unit)]
    props = len(points) == 2
    *levers, shares = np.array(points + props * [(1, unit["length"], 0, 1)]).T
    levers = np.array(levers)
    loads = shares * (np.linalg.solve(levers * shares @ levers.T, wrench) @ levers)
    return (loads[:-1], loads[-1]) if props else (loads, 0.0)


class SprungTrain:
    def __init__(self, mujoco, scenario, step=0.0005):
        assert scenario["tractor"]["type"] == "hybrid"
        self.mujoco, self.scenario, self.step = mujoco, scenario, step
        tractor, *trailers = chassis_list(scenario)
        self.units = {"tractor": tractor} | {f"trailer_{n}": t for n, t in enumerate(trailers, 1)}
        self.drive = tractor["drive_unit"]
        self.radius = self.drive["wheel_radius"]
        self.model = mujoco.MjModel.from_xml_string(self.xml())
        self.data = mujoco.MjData(self.model)
        self.fit_wheels()
        self.hitches = {
            name: (unit, self.data.joint(f"{name}_stretch"))
            for name, unit in self.units.items()
            if "hitch_stiffness" in unit
        }
        start = scenario["start"]
        assert (start["x"], start["y"], start["yaw"]) == (0, 0, 0)
        self.data.qvel[0] = start["speed"]
        self.driver = Driver(scenario, self.model.body_mass.sum())
        self.loads, self.peak_pull, self.capsized = self.preload, 0.0, None
        self.columns = defaultdict(list)

    def xml(self):
        tractor, drive = self.units["tractor"], self.drive
        pivot = numbers(0, 0, tractor["pivot_height"])
        # The drive unit is as tall as it is long, and its pitch is the tractor's.
        moments = drive["inertia"], drive["inertia"] / 4, drive["inertia"]
        bodies = f"""
            <body name="tractor" pos="{-tractor["wheelbase"]} 0 0">
              <freejoint/>
              {masses(tractor)}
              <body name="drive_unit" pos="{tractor["wheelbase"]} 0 0">
                <joint pos="{pivot}" axis="0 0 1" damping="{drive["steering_damping"]}"/>
                <joint pos="{pivot}" axis="1 0 0"/>
                {box(drive["mass"], (0, 0, self.radius), moments)}
              </body>"""
        ahead = tractor
        for name, unit in list(self.units.items())[1:]:
            eye = numbers(unit["length"], 0, unit["hitch_height"])
            # The eye slides on its pin, and so carries no weight, unless it is a ball.
            slide = '<joint type="slide" axis="0 0 1"/>' * (unit["steering"] != "two_wheel")
            stretch = f'<joint name="{name}_stretch" type="slide" axis="-1 0 0"/>'
            bodies += f"""
                <body name="{name}" pos="{-ahead["hitch_offset"] - unit["length"]} 0 0">
                  {slide}
                  <joint pos="{eye}" axis="0 0 1"/>
                  {stretch * ("hitch_stiffness" in unit)}
                  <joint pos="{eye}" axis="0 1 0"/>
                  <joint pos="{eye}" axis="1 0 0"/>
                  {masses(unit)}"""
            ahead = unit
        return f"""
            <mujoco>
              <option timestep="{self.step}" gravity="0 0 {-G}"/>
              <worldbody>{bodies}{"</body>" * len(self.units)}</worldbody>
            </mujoco>"""

    def fit_wheels(self):
        """At rest every frame is level and on the floor, with its springs already pressed."""
        wheels, on_pin = [], 0.0
        for name, unit in reversed(self.units.items()):
            loads, on_pin = loads_at_rest(unit, on_pin)
            wheels[:0] = [(name, unit, *w, n) for w, n in zip(supports(unit), loads, strict=True)]
        load, tractor = (on_pin + self.drive["mass"] * G) / 2, self.units["tractor"]
        half = self.drive["track"] / 2
        wheels[:0] = [("drive_unit", tractor, 0, y, 1, True, load) for y in (half, -half)]
        names, units, x, y, shares, grips, loads = zip(*wheels, strict=True)
        self.bodies = np.array([self.model.body(name).id for name in names])
        self.owners = np.equal.outer(np.arange(self.model.nbody), self.bodies).astype(float)
        self.places = np.array([x, y, np.zeros(len(x))]).T[:, :, None]
        self.stiffness = np.array([unit["wheel_stiffness"] for unit in units]) * shares
        self.damping = np.array([unit["wheel_damping"] for unit in units]) * shares
        self.grips, self.preload = np.array(grips), np.array(loads)
        self.radii = self.radius * np.where(grips, 1, CASTER)
        self.thrust = np.zeros(len(x))

    def floor_under(self, places, headings):
        """How far a thin, rigid wheel at each place is lifted, and the gradient of that."""
        if not self.scenario["floor"]["relief"]:
            return 0.0, 0j
        (plate,) = self.scenario["floor"]["relief"]
        assert plate["type"] == "step" and plate["height"] > 0
        axis = np.exp(1j * plate["yaw"])
        along = ((places - complex(*plate["at"])) / axis).real
        slant = np.maximum(abs((headings / axis).real), 1e-6)
        beyond = (along - along.clip(0, plate.get("top", np.inf))) / slant
        rise = np.sqrt(np.maximum(self.radii**2 - beyond**2, 1e-12))
        lift = np.maximum(plate["height"] + rise - self.radii, 0)
        return lift, -axis * beyond / (rise * slant) * (lift > 0)

    def push_wheels(self):
        """Level vectors are complex numbers here."""
        data, floor = self.data, self.scenario["floor"]
        axes = data.xmat[self.bodies].reshape(-1, 3, 3)
        x, y, z = (data.xpos[self.bodies] + (axes @ self.places)[:, :, 0]).T
        place, heading = x + 1j * y, axes[:, 0, 0] + 1j * axes[:, 1, 0]
        heading /= abs(heading)
        lift, gradient = self.floor_under(place, heading)

        # MuJoCo gives each body's velocity at the whole train's centre of mass.
        cx, cy, cz = data.subtree_com[1]
        wx, wy, wz, vx, vy, vz = data.cvel[self.bodies].T
        arm, tilting = place - complex(cx, cy), wx + 1j * wy
        velocity = vx + 1j * (vy + wz * arm - tilting * (lift - cz))
        sinking = (velocity * np.conj(gradient)).real - vz - (tilting.conj() * arm).imag
        spring = self.preload + self.stiffness * (lift - z)
        self.loads = load = np.maximum(spring + self.damping * sinking, 0) * (spring > 0)

        own, grip = velocity / heading, floor["friction"] * load
        rolling = np.where(self.grips, own.real, own)
        drag = floor["rolling_resistance"] * load * rolling / np.maximum(abs(rolling), SLOWEST_ROLL)
        thrust = np.minimum(np.maximum(self.thrust, -grip), grip)
        spare = np.sqrt(grip**2 - thrust**2) * self.grips
        slip = own.imag / np.maximum(abs(own.real), SLOWEST_SLIP)
        side = -load * slip / self.scenario["tyre"]["lateral_slip"]
        at_floor = (thrust - drag + 1j * np.minimum(np.maximum(side, -spare), spare)) * heading
        # An edge pushes a free wheel through its hub.
        at_hub = -load * gradient

        cx, cy, cz = data.xipos[self.bodies].T
        arm, force = place - cx - 1j * cy, at_floor + at_hub
        moment = 1j * (force * (lift - cz) + at_hub * self.radii - arm * load)
        wrench = force.real, force.imag, load, moment.real, moment.imag, (arm.conj() * force).imag
        data.xfrc_applied = self.owners @ np.array(wrench).T

    def pull_hitches(self):
        for unit, joint in self.hitches.values():
            (stretch,), (rate,), force = joint.qpos, joint.qvel, 0.0
            side, pressed = np.sign(stretch), abs(stretch) - unit["hitch_slack"] / 2
            if pressed > 0:
                force = unit["hitch_stiffness"] * pressed + unit["hitch_damping"] * side * rate
            joint.qfrc_applied = -side * max(force, 0)
            self.peak_pull = max(self.peak_pull, force)

    def steer(self, period):
        unit = self.data.body("drive_unit")
        heading = complex(unit.xmat[0], unit.xmat[3])
        heading /= abs(heading)
        velocity = np.zeros(6)
        frame = self.mujoco.mjtObj.mjOBJ_XBODY
        self.mujoco.mj_objectVelocity(self.model, self.data, frame, unit.id, velocity, 1)
        pivot = complex(*unit.xpos[:2])
        self.thrust[:2] = self.driver.forces(pivot, heading, velocity[3], period)

    def record(self):
        self.columns["t"].append(self.data.time)
        for name, unit in self.units.items():
            body = self.data.body(name)
            axes = body.xmat.reshape(3, 3)
            roll = np.arctan2(axes[2, 1], axes[2, 2])
            angles = roll, -np.arcsin(axes[2, 0]), np.arctan2(axes[1, 0], axes[0, 0])
            columns = "x", "y", "z", "roll", "pitch", "yaw"
            for column, value in zip(columns, (*body.xpos, *angles), strict=True):
                self.columns[f"{name}.{column}"].append(value)
            parts = point_masses(unit)
            _, y, z = np.average([at for _, at in parts], 0, [mass for mass, _ in parts])
            if abs(y - z * np.tan(roll)) > unit["track"] / 2:
                self.capsized = name

    def run(self):
        """The trace, with the product's column names. It ends early if a unit goes over."""
        model, data, period = self.model, self.data, self.scenario["step"]
        steps = round(period / self.step)
        for index in range(round(self.scenario["duration"] / period) * steps + 1):
            self.mujoco.mj_step1(model, data)
            if index % steps == 0:
                self.record()
                if self.capsized:
                    break
                self.steer(period)
            self.push_wheels()
            self.pull_hitches()
            self.mujoco.mj_step2(model, data)
        assert not any(warning.number for warning in data.warning)
        return {name: np.array(values) for name, values in self.columns.items()}
