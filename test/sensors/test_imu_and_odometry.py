"""The IMU against statics and differences of the true motion; odometry against its real drift."""

import math

import numpy as np
import pytest
from support.running.stepping import stepped
from support.samples.trains import G
from transforms3d.euler import euler2mat

from agv_multitrailer import Command, VelocityCommand

PARKED = Command(0, 0, 1)


def test_at_rest_on_a_slope_it_feels_gravity_alone():
    scenario = {"floor": {"slope": [0.05, 0]}, "trailers": []}
    scenario |= {"tractor": {"wheel_stiffness": 1e9}, "sensors": {"imu": {}}}
    imu, climb = stepped(scenario, 150, PARKED)[0][-1].imu, math.atan(0.05)
    felt = G * math.sin(climb), 0, G * math.cos(climb)
    assert imu.linear_acceleration == pytest.approx(felt, abs=2e-3)
    assert imu.orientation == pytest.approx((0, -climb, 0), abs=1e-4)


@pytest.mark.parametrize("model", ["multibody", "iterative", "kinematic"])
@pytest.mark.parametrize("unit", ["tractor", "trailer_2"])
def test_it_feels_the_second_difference_of_its_own_place(model, unit):
    place = np.array([0.7, -0.3, 0.9])
    scenario = {"model": model, "sensors": {"imu": {"unit": unit, "position": place}}}
    scenario |= {"speed": 1.5, "path": {"radius": 4}, "start": {"speed": 1}}
    readings, units = stepped(scenario, 300, VelocityCommand(1.5, 0.4))
    bodies = [state[unit] for state in units]
    turns = np.array([euler2mat(body.roll, body.pitch, body.yaw) for body in bodies])
    places = np.array([(body.x, body.y, body.z) for body in bodies]) + turns @ place
    accelerations = np.diff(places, 2, axis=0) / 0.01**2 + (0, 0, G)
    expected = np.einsum("nij,ni->nj", turns[1:-1], accelerations)
    felt = np.array([reading.imu.linear_acceleration for reading in readings[1:-1]])
    assert abs(expected[100:, 1]).max() > 0.2
    assert felt[100:] == pytest.approx(expected[100:], abs=0.02)
    rates = [reading.imu.angular_velocity[2] for reading in readings[1:-1]]
    yaws = np.array([body.yaw for body in bodies])
    assert rates[100:] == pytest.approx((yaws[2:] - yaws[:-2])[100:] / 0.02, abs=3e-3)


def test_the_gyro_has_the_accelerometers_bias_unless_it_is_given_its_own():
    def at_rest(**imu):
        sample = stepped({"model": "iterative", "sensors": {"imu": imu}}, 1, PARKED)[0][-1].imu
        return *sample.linear_acceleration, *sample.angular_velocity

    assert at_rest(bias=0.1) == pytest.approx((0.1, 0.1, G + 0.1, 0.1, 0.1, 0.1))
    assert at_rest(bias=0.1, gyro_bias=0.02)[3:] == pytest.approx((0.02, 0.02, 0.02))


def drift(scenario, steps, command):
    """The error of x, y and yaw at the end, and the covariance that odometry claims."""
    scenario["sensors"] = scenario.get("sensors", {}) | {"odom": {"rate": 100}}
    readings, units = stepped(scenario, steps, command)
    odom, true = readings[-1].odom, units[-1]["tractor"]
    return np.array([odom.x - true.x, odom.y - true.y, odom.yaw - true.yaw]), odom.covariance


@pytest.mark.compiled
@pytest.mark.parametrize("tractor", ["hybrid", "differential"])
def test_the_covariance_is_that_of_the_drift_from_noisy_encoders(tractor):
    scenario = {"tractor": {"type": tractor}, "trailers": [], "start": {"speed": 1, "yaw": 0.6}}
    scenario["sensors"] = {"speed_noise": 0.5}
    runs = [drift(scenario | {"seed": seed}, 100, Command(10, 10)) for seed in range(80)]
    # Chi-squared with three degrees of freedom: the mean of 80 is 3 ± 0.27.
    squares = [error @ np.linalg.solve(covariance, error) for error, covariance in runs]
    assert np.mean(squares) == pytest.approx(3, abs=0.9)


@pytest.mark.compiled
@pytest.mark.parametrize("tractor", ["hybrid", "steered", "differential", "tracked"])
def test_the_covariance_covers_the_drift_from_slip_in_a_turn(tractor):
    scenario = {"tractor": {"type": tractor, "track": 1}, "trailers": [{"count": 2}]}
    error, covariance = drift(scenario, 2500, VelocityCommand(1.0, 0.15))
    assert (abs(error) < 3 * np.sqrt(np.diag(covariance))).all()
    assert abs(error).max() > 1e-3


def test_the_kinematic_models_gyro_adds_up_to_a_ramps_angle():
    ramp = {"type": "ramp", "at": [2, 0], "length": 8, "slope": 0.1}
    scenario = {"model": "kinematic", "trailers": [], "speed": 1, "path": {"type": "line"}}
    scenario |= {"floor": {"relief": [ramp]}, "sensors": {"imu": {"rate": 100}}}
    rates = [reading.imu.angular_velocity[1] for reading in stepped(scenario, 700, PARKED)[0]]
    assert 0.01 * sum(rates) == pytest.approx(-math.atan(0.1), abs=1e-3)
