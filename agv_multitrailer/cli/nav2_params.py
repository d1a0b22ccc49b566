"""`agv-multitrailer nav2-params`: the parameters that nav2.launch.py would give Nav2."""

from __future__ import annotations

import json
from argparse import Namespace

import yaml

from ..launch_plan.nav2 import parameters_for, simulator_plan
from . import status


def nav2_params(given: Namespace) -> int:
    arguments = {"scenario": given.scenario, "namespace": given.namespace, "rviz": "false"}
    plan = simulator_plan(arguments | {"overrides": json.dumps(given.set, ensure_ascii=False)})
    print(yaml.safe_dump(parameters_for(plan, given.turning_radius), sort_keys=False), end="")
    return status.COMPLETED
