"""The `simulator` executable."""

import sys

from .process import run_node


def main() -> int:
    return run_node("simulator", "SimulatorNode")


if __name__ == "__main__":
    sys.exit(main())
