"""Models that share no code and no formulation with the product, for expected values.

They read a summary's `scenario`, work in the floor's axes, and solve dense linear systems.
"""

import numpy as np

G = 9.81
UP = np.array([0.0, 0.0, 1.0])


def chassis_list(scenario):
    tractor = scenario["tractor"] | {"length": scenario["tractor"]["wheelbase"]}
    return [tractor, *(t for t in scenario["trailers"] for _ in range(t["count"]))]


def point_masses(chassis):
    return [(chassis["mass"], chassis["cm"])] + [
        (p["mass"], p["position"]) for p in chassis["packages"]
    ]


def rotation(yaw):
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def axle_radii(scenario, pivot_radius):
    radii, squared = [], pivot_radius**2
    for chassis in chassis_list(scenario):
        squared -= chassis["length"] ** 2
        radii.append(np.sqrt(squared))
        squared += chassis["hitch_offset"] ** 2
    return radii


def steady_turn(scenario, pivot_radius, speed, side=1):
    """Statics of a turn about the origin on rigid tyres, left for side = 1 and right for -1.

    Gives each unit's friction demand (side force over axle load), where its wheel loads'
    resultant lies, and its wheel loads as long as none has lifted.
    """
    spin, chassis = speed / pivot_radius, chassis_list(scenario)
    drive, pivot = scenario["tractor"]["drive_unit"], np.array([0.0, -side * pivot_radius, 0.0])

    def wrench(force, at):
        return np.concatenate([force, np.cross(at, force)])

    def weight_and_centrifugal(mass, at):
        return wrench(mass * (spin**2 * at * [1, 1, 0] - G * UP), at)

    # Each axle points at the centre.
    poses, eye = [], pivot
    for unit in chassis:
        bearing = np.arctan2(eye[1], eye[0]) - side * np.arcsin(unit["length"] / np.hypot(*eye[:2]))
        axes = rotation(bearing + side * np.pi / 2)
        origin = eye - unit["length"] * axes[:, 0]
        poses.append((origin, axes, eye))
        eye = origin - unit["hitch_offset"] * axes[:, 0]

    results, behind = {}, np.zeros(6)
    for number in range(len(chassis) - 1, -1, -1):
        unit, (origin, axes, eye) = chassis[number], poses[number]
        known = behind + sum(
            weight_and_centrifugal(m, origin + axes @ p) for m, p in point_masses(unit)
        )
        half, front = unit["track"] / 2, unit["wheelbase"]
        spots = {"rear_left": (0, half), "rear_right": (0, -half)}
        if number:
            spots |= {"front_left": (front, half), "front_right": (front, -half)}
        columns = [wrench(UP, origin + axes @ (*spot, 0)) for spot in spots.values()]
        columns.append(wrench(axes[:, 1], origin))
        if number:
            hitch = eye + unit["hitch_height"] * UP
            columns += [wrench(direction, hitch) for direction in np.eye(3)[:2]]
            # On equal springs under a rigid frame, the diagonals carry equal sums.
            matrix = np.vstack([np.transpose(columns), [1, -1, -1, 1, 0, 0, 0]])
            solution = np.linalg.solve(matrix, [*-known, 0])
            behind = -wrench(np.array([*solution[-2:], 0]), hitch)
            wheel_loads = dict(zip(spots, solution, strict=False))
            side_force = solution[4]
            resultant = np.array(list(spots.values())).T @ solution[:4] / solution[:4].sum()
        else:
            # Tractor and drive unit as one, and the drive unit's own balance about its roll axis.
            hub, across = pivot + drive["wheel_radius"] * UP, np.array([0, drive["track"] / 2, 0])
            own = weight_and_centrifugal(drive["mass"], hub)
            drive_columns = [wrench(UP, pivot + across), wrench(UP, pivot - across)]
            drive_columns += [wrench(direction, pivot) for direction in np.eye(3)[:2]]
            rocker = pivot + unit["pivot_height"] * UP

            def roll(column, rocker=rocker):
                return column[3] - np.cross(rocker, column[:3])[0]

            matrix = np.vstack(
                [np.transpose(columns + drive_columns), [0, 0, 0, *map(roll, drive_columns)]]
            )
            solution = np.linalg.solve(matrix, [*-(known + own), -roll(own)])
            wheel_loads, side_force = dict(zip(spots, solution, strict=False)), solution[2]
            on_pivot = solution[3] + solution[4] - drive["mass"] * G
            resultant = np.array([front * on_pivot, half * (solution[0] - solution[1])])
            resultant /= on_pivot + solution[0] + solution[1]
            results["drive_unit"] = {
                "demand": abs(solution[6]) / (solution[3] + solution[4]),
                "loads": {"left": solution[3], "right": solution[4]},
                "tipping": abs(solution[3] - solution[4]) / (solution[3] + solution[4]),
            }
        results[f"trailer_{number}" if number else "tractor"] = {
            "demand": abs(side_force) / (wheel_loads["rear_left"] + wheel_loads["rear_right"]),
            "loads": wheel_loads,
            "tipping": abs(resultant[1]) / (half if number else half * (1 - resultant[0] / front)),
        }
    return results


def limit_speed(scenario, pivot_radius, measure, limit, side=1):
    """The speed at which `measure` first reaches `limit`, and on which unit."""
    for speed in np.arange(0.2, 10, 0.1):
        if (
            max(u[measure] for u in steady_turn(scenario, pivot_radius, speed, side).values())
            > limit
        ):
            break
    low, high = speed - 0.1, speed
    for _ in range(12):
        units = steady_turn(scenario, pivot_radius, (low + high) / 2, side)
        worst = max(units, key=lambda name: units[name][measure])
        low, high = (
            (low, (low + high) / 2) if units[worst][measure] > limit else ((low + high) / 2, high)
        )
    return high, worst


def planar_bodies(scenario):
    """Mass, centre, yaw inertia, length and hitch offset of the drive unit and each chassis."""
    drive = scenario["tractor"]["drive_unit"]
    bodies = [(drive["mass"], np.zeros(2), drive["inertia"], 0.0, 0.0)]
    for chassis in chassis_list(scenario):
        parts = [(m, np.array(p[:2])) for m, p in point_masses(chassis)]
        mass = sum(m for m, _ in parts)
        centre = sum(m * p for m, p in parts) / mass
        inertia = chassis["inertia"] + sum(m * np.sum((p - centre) ** 2) for m, p in parts)
        inertia += sum(
            p["mass"] * np.sum(np.square(p["size"][:2])) / 12 for p in chassis["packages"]
        )
        bodies.append((mass, centre, inertia, chassis["length"], chassis["hitch_offset"]))
    return bodies


def roll_without_slip(scenario, forces, duration, dt=0.005):
    """Final pivot x, y and all yaws under `forces(t)`, by Kane's method and Runge-Kutta.

    With no slip only two speeds are free: the drive unit's forward speed and yaw rate.
    """
    bodies, drive = planar_bodies(scenario), scenario["tractor"]["drive_unit"]
    inertias = np.concatenate([[mass, mass, inertia] for mass, _, inertia, _, _ in bodies])

    def partial_velocities(yaws):
        """Rows of each body's centre velocity and yaw rate, per unit of the two speeds."""
        eye, rows = np.outer([np.cos(yaws[0]), np.sin(yaws[0])], [1, 0]), []
        for index, (yaw, (_, centre, _, length, offset)) in enumerate(
            zip(yaws, bodies, strict=True)
        ):
            ahead, left = rotation(yaw)[:2, :2].T
            rate = left @ eye / length if index else np.array([0.0, 1.0])
            rows += [*(eye + np.outer((centre[0] - length) * left - centre[1] * ahead, rate)), rate]
            eye = eye - np.outer((length + offset) * left, rate)
        return np.array(rows)

    def derivative(t, state):
        yaws, speeds = state[2:-2], state[-2:]
        partials = partial_velocities(yaws)
        rates = partials[2::3] @ speeds
        drift = (
            partial_velocities(yaws + 1e-6 * rates) - partial_velocities(yaws - 1e-6 * rates)
        ) / 2e-6
        left, right = forces(t)
        steering = partials[2] - partials[5]
        applied = np.array([left + right, (right - left) * drive["track"] / 2])
        applied = applied - drive["steering_damping"] * (steering @ speeds) * steering
        weighted = partials.T * inertias
        accelerations = np.linalg.solve(weighted @ partials, applied - weighted @ drift @ speeds)
        return np.concatenate([partials[:2] @ speeds, rates, accelerations])

    state = np.zeros(len(bodies) + 4)
    for t in np.arange(round(duration / dt)) * dt:
        a = derivative(t, state)
        b = derivative(t + dt / 2, state + dt / 2 * a)
        c = derivative(t + dt / 2, state + dt / 2 * b)
        state = state + dt / 6 * (a + 2 * b + 2 * c + derivative(t + dt, state + dt * c))
    return state[:-2]


def kinetic_energy(scenario, trace, names):
    """At each row of a `record: full` trace."""
    energy = 0.0
    for name, (mass, centre, inertia, _, _) in zip(names, planar_bodies(scenario), strict=True):
        rate = trace[f"{name}.yaw_rate"]
        forward = trace[f"{name}.speed"] - rate * centre[1]
        leftward = trace[f"{name}.lateral_speed"] + rate * centre[0]
        energy = energy + 0.5 * (mass * (forward**2 + leftward**2) + inertia * rate**2)
    return energy
