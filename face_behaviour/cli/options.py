"""The options that several commands share."""

from __future__ import annotations

import functools
import importlib.util
import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from face_behaviour.core.errors import FaceBehaviourError, FileError
from face_behaviour.recordings.options import ReadOptions

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

FILE = click.Path(path_type=Path)


class Number(click.FloatRange):
    """A range of floats that also refuses NaN and infinity."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Check the range, and that the number is finite."""
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


POSITIVE = Number(0, min_open=True)

graph = click.option(
    "--graph", type=FILE, help="A graph from `train`. Default: the built-in synthetic one."
)
character = click.option(
    "--character", type=FILE, help="A character file, or the name of a shipped one."
)
servos = click.option(
    "--servos",
    type=FILE,
    help="A servo file, or a shipped head: adds its joints to the frames CSV.",
)
regions = click.option(
    "--regions", type=FILE, help="A region file, for landmarks other than the 68 of iBUG."
)
labels = click.option("--labels", type=FILE, help="A label list that cuts one long take.")
seed = click.option("--seed", type=click.IntRange(0), help="Makes the result repeatable.")
fps = click.option(
    "--fps", type=Number(1, 1000), default=30.0, show_default=True, help="Frames a second."
)
events = click.option(
    "--events", type=FILE, help="Also write what happened: .jsonl, .json, .csv or .tsv."
)
force = click.option("--force", is_flag=True, help="Replace any file that is in the way.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def output(what: str, required: bool = True) -> Decorator:
    """The `-o` option."""
    return click.option("-o", "--output", type=FILE, required=required, help=what, callback=_named)


def _named(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Commands make other names from an output's, which `.` and `/` do not have."""
    if path and not path.name:
        raise FileError(path, "is a folder; give the output a name of its own")
    return path


def voice(default: str) -> Decorator:
    """The options that choose a voice."""
    kinds = "A Piper voice's name, file or folder; espeak-ng; or none."
    return together(
        click.option("--voice", help=f"{kinds} Default: {default}."),
        click.option("--language", default="en", show_default=True, help="Of the text."),
        click.option("--speaker", help="Which of a Piper voice's."),
    )


def require_ros(what: str) -> None:
    """Refuse to go on without ROS 2."""
    if not importlib.util.find_spec("rclpy"):
        raise FaceBehaviourError(f"{what} needs ROS 2; source it, or use scripts/env in a checkout")


def together(*options: Decorator) -> Decorator:
    """Several options as one decorator."""
    return lambda command: functools.reduce(
        lambda done, option: option(done), reversed(options), command
    )


def gathered(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Options that reach the command as one argument: a dataclass with a field for each."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**given: Any) -> Any:
            values = {field.name: given.pop(field.name) for field in fields(kind)}
            return command(**given, **{name: kind(**values)})

        return together(*options)(gather)

    return decorate


# The options that settle an ambiguous recording.
reading = gathered(
    "reading",
    ReadOptions,
    click.option("--fps", type=POSITIVE, help="The rate at which the recordings count frames."),
    click.option("--face", type=click.IntRange(0), help="Which of several faces."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark."),
    click.option(
        "--aspect", type=POSITIVE, help="Image width over height, for landmarks from 0 to 1."
    ),
    click.option(
        "--au-scale", type=POSITIVE, help="The value of an action unit at full intensity."
    ),
    click.option(
        "--swap",
        multiple=True,
        metavar="PAIR",
        help="Swap a left and right shape, such as `mouth`.",
    ),
    click.option(
        "--tracker-model",
        type=FILE,
        help="A face_landmarker.task for videos. Default: the model inside MediaPipe.",
    ),
)
