"""The `web_view` executable."""

import sys

from .process import run_node


def main() -> int:
    return run_node("web_view", "WebNode")


if __name__ == "__main__":
    sys.exit(main())
