PYTHON ?= python3
ARGS ?= scenario:=lap
BENCHMARKS ?= against_mujoco batch speed python_step sweep route_check drawing planning verdicts gentle_drives docking ros_load lockstep
BIN := .venv/bin

# Discovery stays on this machine, and a sourced ROS distribution stays out of .venv.
export ROS_AUTOMATIC_DISCOVERY_RANGE := LOCALHOST
unexport ROS_STATIC_PEERS ROS_DISCOVERY_SERVER RMW_IMPLEMENTATION
unexport PYTHONPATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: setup demo test lint bench docs

setup:
	@command -v $(PYTHON) >/dev/null || { echo "$(PYTHON) is missing: install Python 3.10 to 3.13"; exit 1; }
	@$(PYTHON) tools/setup_env.py

demo: setup
	$(BIN)/agv-multitrailer demo web:=true $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# More workers than two cores, since the ROS tests mostly wait.
test: lint
	$(BIN)/pytest --numprocesses=3 --dist=worksteal

bench: setup
	@set -e; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -u benchmarks/$$name.py; done

docs: setup
	$(BIN)/python tools/scenario_reference.py
