"""Short runs that between them use every optional kernel and every part of the state."""

from .trains import MIXED, speed_table

ROLLING = {"duration": 3, "speed": 1.0, "start": {"speed": 0.5}, "path": {"radius": 5}}
NOISE = {"guide_noise": 0.001, "speed_noise": 0.005}
FEATURES = {
    "plain": {},
    "steady": {"start": {"speed": 1}, "path": {"type": "line"}},
    "noise and fuzzy": {"sensors": NOISE, "controller": {"type": "fuzzy"}},
    "late sensors": {
        "sensors": {
            "guide": {"rate": 40, "delay": 0.02, "dropout": 0.2},
            "encoders": {"delay": 0.01},
            "odom": {"delay": 0.05},
            "pose": {"noise": 0.01, "rate": 7},
            "imu": {"noise": 0.1, "unit": "trailer_2"},
            "lidars": [{"noise": 0.01, "beams": 40, "fov": 6.283, "delay": 0.15}],
        },
        "command_delay": 0.03,
    },
    "iterative": {"model": "iterative", "start": {"speed": 0.5, "turn_radius": 5}},
    "kinematic": {"model": "kinematic", "trailers": MIXED},
    "every trailer": {"trailers": MIXED, "record": "full"},
    "steered": {"tractor": {"type": "steered"}},
    "tracked": {"tractor": {"type": "tracked", "track": 1}, "trailers": [{}]},
    "motor, battery and wear": {
        "tractor": {"drive_unit": {"motor": {}}},
        "battery": {},
        "tyre": {"wear_rate": 1e-7},
    },
    "data sheet": {
        "tractor": {
            "data_sheet": {
                "rated_drawbar_pull": 60,
                "peak_drawbar_pull": 300,
                "peak_pull_time": 0.02,
                "drive_efficiency": 0.8,
            }
        }
    },
    "slack hitches": {"trailers": [{"count": 2, "hitch_stiffness": 5e4, "hitch_slack": 0.01}]},
    "terrain": {
        "floor": {
            "slope": [0.01, 0.01],
            "relief": [{"type": "bump", "at": [0.4, 0], "height": 0.01}],
        }
    },
    "soil": {"floor": {"zones": [{"center": [1, 0], "radius": 1, "friction_angle": 0.6}]}},
    "loose load": {
        "trailers": [{"packages": [{"mass": speed_table((1, 5), (2, 80)), "deck_friction": 0.02}]}]
    },
    "skid": {"floor": {"friction": speed_table((0.5, 0.7), (0.6, 0.01))}, "stop_on": []},
}


def feature_scenario(name):
    return ROLLING | FEATURES[name]
