"""The commands and their flags."""

from __future__ import annotations

import argparse

from ..launch_plan.arguments import ARGUMENTS
from ..resources import bundled_scenarios
from .check import check
from .demo import demo
from .limits import limits
from .nav2_params import nav2_params
from .paper import paper
from .plan import plan
from .proving_ground import proving_ground
from .run import run
from .score.cases import CASES, OPTIONAL_CASES, SENSOR, UNITS
from .score.command import score

EXIT_STATUSES = (
    "Exit status: 0 ran to its end, 1 stopped by an event, 2 bad input, 3 internal error, "
    "130 interrupted."
)


def _add_scenario(command: argparse.ArgumentParser) -> None:
    examples = ", ".join(name for name in bundled_scenarios() if "_" not in name)
    command.add_argument(
        "scenario", help=f"a YAML file, a summary.json, or bundled: {examples}, ..."
    )
    command.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY=VALUE",
        help="change the scenario: floor.friction=0.3, trailers[0].mass=250, trailers.count=9",
    )


def _add_output(command: argparse.ArgumentParser, contents: str, required: bool = False) -> None:
    command.add_argument("--out", required=required, metavar="DIR", help=f"a folder for {contents}")
    command.add_argument("--force", action="store_true", help="replace an earlier result in DIR")


def _sweep(given: argparse.Namespace) -> int:
    from .sweep import sweep  # its many modules would slow every other command's start

    return sweep(given)


def _add_sweep(command: argparse.ArgumentParser) -> None:
    _add_scenario(command)
    _add_output(command, "sweep.csv, sweep.json, sweep.png and worst_case.yaml", required=True)
    command.add_argument(
        "--vary",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY=VALUES",
        help="a key as for --set, with a list such as 0.5,1,2 or, in quotes, "
        "linspace(first,last,count), uniform(low,high), loguniform(low,high), "
        "normal(mean,deviation[,low,high]), integers(low,high) or choice(a,b,...)",
    )
    command.add_argument(
        "--samples",
        type=int,
        metavar="N",
        help="cases at each point of the grid (default 100 with a random key, else 1)",
    )
    command.add_argument(
        "--seed", type=int, default=0, metavar="S", help="of all draws and noise (default 0)"
    )
    command.add_argument(
        "--check",
        action="store_true",
        help="judge each case in full, as `check` does; without it, emergency stops, other loads "
        "and the disturbance are not tried",
    )
    place = command.add_mutually_exclusive_group()
    place.add_argument("--workers", type=int, metavar="N", help="processes; by default one a core")
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    command.set_defaults(start=_sweep)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="agv-multitrailer",
        description="Simulates an automated guided vehicle that tows a train of trailers.",
        epilog=EXIT_STATUSES,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("run", help="run a scenario without ROS", epilog=EXIT_STATUSES)
    _add_scenario(command)
    _add_output(command, "trace.csv, summary.json and report.html", required=True)
    command.add_argument("--mcap", action="store_true", help="also record the ROS topics, as a bag")
    command.set_defaults(start=lambda g: run(g.scenario, g.set, g.out, g.force, g.mcap))

    command = commands.add_parser(
        "check",
        help="say whether the train gets round its route, with a report",
        epilog="Exit status: 0 it passes, 1 it fails, 2 bad input.",
    )
    _add_scenario(command)
    _add_output(command, "report.html, the envelope, the safe speeds and the run", required=True)
    command.add_argument(
        "--two-way", action="store_true", help="mark where two of these trains cannot pass"
    )
    command.add_argument(
        "--other-routes",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="scenarios, or CSV or DXF routes of the same train: mark where it cannot pass them",
    )
    command.set_defaults(start=check)

    command = commands.add_parser(
        "plan",
        help="find a guide line that the whole train can drive",
        epilog="Exit status: 0 there is one, 1 none was found, 2 bad input.",
    )
    _add_scenario(command)
    _add_output(command, "route.csv, route.dxf, scenario.yaml and their check", required=True)
    command.set_defaults(start=plan)

    command = commands.add_parser(
        "proving-ground", help="find what curves, ramps, bumps and stops it can take"
    )
    _add_scenario(command)
    _add_output(command, "report.html and proving_ground.json", required=True)
    command.add_argument(
        "--top-speed",
        type=float,
        default=10.0,
        metavar="M/S",
        help="the most to try (default %(default)s)",
    )
    command.add_argument(
        "--lane-scale",
        type=float,
        default=1.0,
        metavar="FACTOR",
        help="on the lane change's size; 0.2 suits indoor speeds (default %(default)s)",
    )
    command.set_defaults(start=proving_ground)

    command = commands.add_parser("limits", help="find how fast, tight and long a train can be")
    _add_scenario(command)
    _add_output(command, "limits.json and limits.png; by default a new one under runs/")
    command.add_argument("--radii", nargs="+", type=float, metavar="M", help="curves to try")
    command.add_argument(
        "--deck-friction",
        type=float,
        default=0.3,
        metavar="MU",
        help="for packages that state none (default %(default)s)",
    )
    command.set_defaults(start=limits)

    command = commands.add_parser(
        "sweep",
        usage="%(prog)s SCENARIO --out DIR [--vary KEY=VALUES ...] [options]",
        help="run a scenario over grids and random draws of its keys",
        epilog="Exit status: 0 finished, 1 no case could run, 2 bad input, 130 interrupted; "
        "the same command then resumes.",
    )
    _add_sweep(command)

    command = commands.add_parser(
        "score",
        help="put a controller through a fixed suite",
        epilog="Exit status: 0 it passes, 1 it fails, 2 bad input.",
    )
    controller = command.add_mutually_exclusive_group(required=True)
    controller.add_argument(
        "controller", nargs="?", help="pid, fuzzy, FILE.py:CLASS or MODULE:CLASS"
    )
    controller.add_argument(
        "--command", help="a program that speaks the ROS topics, with its arguments"
    )
    command.add_argument(
        "--cases",
        nargs="+",
        choices=CASES + OPTIONAL_CASES,
        help="by default all but delay, reverse and dock",
    )
    command.add_argument(
        "--scenarios", nargs="+", default=[], metavar="FILE", help="your own, in place of those"
    )
    command.add_argument(
        "--reference-point",
        choices=(SENSOR, *UNITS),
        default=SENSOR,
        help="the frame that is to stay on the line (default %(default)s)",
    )
    command.add_argument(
        "--control-period",
        type=float,
        default=0.0,
        metavar="S",
        help="between a command's readings",
    )
    command.add_argument("--stamped-cmd-vel", action="store_true", help="it sends TwistStamped")
    for flag, default, unit, meaning in (
        ("--max-error", 0.05, "M", "a case fails farther from the line than this"),
        ("--max-speed-error", 0.4, "M/S", "or with a larger rms speed error"),
        ("--timeout", 10.0, "S", "or when the controller is silent for this long"),
    ):
        help_text = f"{meaning} (default %(default)s)"
        command.add_argument(flag, type=float, default=default, metavar=unit, help=help_text)
    _add_output(command, "score.json and each case's trace")
    command.set_defaults(start=score)

    command = commands.add_parser("paper", help="repeat the paper's experiments and figures")
    _add_output(command, "the figures, their data and index.html", required=True)
    command.set_defaults(start=lambda given: paper(given.out, given.force))

    command = commands.add_parser("nav2-params", help="print Nav2's parameters for a train")
    _add_scenario(command)
    command.add_argument("--turning-radius", default="", metavar="M", help="the tractor's least")
    command.add_argument("--namespace", default="", help="of the nodes")
    command.set_defaults(start=nav2_params)

    command = commands.add_parser(
        "demo",
        help="run the simulator and the controller as two ROS processes",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(
            [
                "arguments, as for sim.launch.py:",
                *(f"  {name:24}{meaning}" for name, (_, meaning) in ARGUMENTS.items()),
                f"  {'payload.UNIT':24}In kg, on the middle of its deck",
                "\nWithout out, the results go to a new folder under runs/.",
            ]
        ),
    )
    command.add_argument("arguments", nargs="*", metavar="NAME:=VALUE")
    command.set_defaults(start=lambda given: demo(given.arguments))
    return parser
