"""The `keyboard` executable."""

import sys

from .process import run_node


def main() -> int:
    return run_node("keyboard_node", "KeyboardNode")


if __name__ == "__main__":
    sys.exit(main())
