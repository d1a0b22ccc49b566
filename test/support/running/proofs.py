"""One course of the proving ground by itself, which is quicker than the command."""

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.limits.own_train import set_ups
from agv_multitrailer.analysis.proving.courses import ProvingGround
from agv_multitrailer.analysis.proving.search import prove


def proof_of(train, name, top_speed=10):
    scenario = load_scenario(train)
    courses = {course.name: course for course in ProvingGround(scenario, top_speed, 1).courses()}
    return prove(set_ups(scenario), courses[name])
