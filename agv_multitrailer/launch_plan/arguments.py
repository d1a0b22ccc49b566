"""The launch arguments. The simulator's parameters are among them, and are declared from here."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..inputs import yaml_text
from ..inputs.fields import Choice, Flag, Kind, ListOf, Name, Number, Pattern

PORT = Number("", 1, 65535, whole=True)
PAYLOAD_PREFIX = "payload."
OVERRIDES = ListOf(Name(), 1000)
CONTROLLER = Choice("pid", "fuzzy", "keyboard", "none")
NAMESPACE = Pattern(
    r"/?([A-Za-z_]\w{0,60}/){0,2}([A-Za-z_]\w{0,60})?",
    "must be letters, digits and underscores, starting with a letter",
)
FRAME_PREFIX = Pattern(r"(\w[\w/.-]{0,200})?", "must be like `train_2/`, with no leading slash")
FLAG, SECONDS = Flag(), Number("s", 0, 1e9)


class Parameter(NamedTuple):
    kind: Kind
    default: Any  # None where it follows from others
    meaning: str


SIMULATOR = {
    "real_time_factor": Parameter(
        Number("", 0, 1e6), 1.0, "Simulated seconds per second; 0 is as fast as it can"
    ),
    "lockstep": Parameter(FLAG, False, "Time waits for the command that answers each reading"),
    "control_period": Parameter(Number("s", 0, 0.4), 0.0, "Between readings; 0 is every step"),
    "wait_for_controller": Parameter(
        FLAG, None, "Hold time until the first command; by default unless external_localization"
    ),
    "give_up_after": Parameter(SECONDS, 0.0, "Seconds of waiting for a command; 0 is for ever"),
    "enable_stamped_cmd_vel": Parameter(FLAG, False, "cmd_vel is TwistStamped, not Twist"),
    "max_speed": Parameter(Number("m/s", 0, 30), 4.0, "The most that cmd_vel may ask for"),
    "free_rolling": Parameter(FLAG, False, "cmd_vel steers, but neither drives nor brakes"),
    "external_localization": Parameter(
        FLAG, False, "odom drifts, map -> odom is left to a localiser, and the line ends no run"
    ),
    "publish_map_tf": Parameter(
        FLAG, None, "Publish map -> odom; by default unless external_localization"
    ),
    "publish_clock": Parameter(
        FLAG, None, "Only one simulator may; by default the one with no namespace"
    ),
    "frame_prefix": Parameter(
        FRAME_PREFIX, None, "Starts every TF frame but map; by default the namespace and a slash"
    ),
    "out": Parameter(Name(), "", "A folder for trace.csv and summary.json"),
    "force": Parameter(FLAG, False, "Replace an earlier result in out"),
    "on_end": Parameter(
        Choice("hold", "exit"), None, "hold or exit; by default exit if there is an out, else hold"
    ),
    "exit_delay": Parameter(
        SECONDS,
        None,
        "Seconds from an alarm that ends the run to the exit; by default 10 with RViz",
    ),
}


def _as_text(default: Any) -> str:
    if default is None:
        return ""
    return f"{default:g}" if isinstance(default, float) else str(default).lower()


# Name, default and meaning. An empty default leaves the choice to the scenario or the node.
ARGUMENTS = {
    "scenario": ("", "A scenario file or a bundled one's name; by default the paper's circle"),
    "overrides": ("", "A change to it as key.path=value, or a list: [speed=1, floor.friction=0.4]"),
    "model": ("", "multibody, iterative or kinematic, in place of the scenario's"),
    "trailers": ("", "Number of trailers, in place of the scenario's"),
    "controller": ("", "pid, fuzzy, keyboard, or none to let your own node drive"),
    "rviz": ("true", "Start RViz, if it and a display are there"),
    "rviz_config": ("", "Your own RViz file; by default one that is fitted to the train"),
    "web": ("false", "Serve a live view for the browser, on 127.0.0.1"),
    "web_port": ("8080", "Its port, or the next free one"),
    "namespace": ("", "Namespace of the nodes and their topics"),
    **{name: (_as_text(one.default), one.meaning) for name, one in SIMULATOR.items()},
}


def read_argument(name: str, text: str, kind: Kind) -> Any:
    if isinstance(kind, Flag):
        return Choice("true", "false").read(text.lower(), name) == "true"
    if isinstance(kind, ListOf):
        return list(kind.read(yaml_text.parse(text) if text.startswith("[") else [text], name))
    return kind.read(yaml_text.parse(text) if isinstance(kind, Number) else text, name)
