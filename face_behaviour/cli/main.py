"""The entry point. A user's mistake is one line on standard error, and exit status 2."""

from __future__ import annotations

import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from face_behaviour import __version__
from face_behaviour.core.errors import FaceBehaviourError

COMMANDS = (
    "train",
    "animate",
    "simulate",
    "say",
    "replay",
    "convert",
    "solve",
    "retarget",
    "train-recogniser",
    "recognise",
    "evaluate",
    "calibrate",
    "sweep",
    "record",
    "check",
    "web",
    "demo",
)
MISTAKE = 2


class _Commands(click.Group):
    """Imports a command's module only when it is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"face_behaviour.cli.{name}"), name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="face-behaviour")
def _face_behaviour() -> None:
    """A face with a mind, for social robots and avatars."""


class _Warnings(logging.Handler):
    """Prints to whatever standard error is just then, so a progress bar can make room."""

    def emit(self, record: logging.LogRecord) -> None:
        print(f"warning: {record.getMessage()}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow down small matrices
    words = list(sys.argv[1:] if arguments is None else arguments)
    logger, handler = logging.getLogger("face_behaviour"), _Warnings(logging.WARNING)
    logger.addHandler(handler)
    try:
        return int(
            _face_behaviour.main(words or ["--help"], "face-behaviour", standalone_mode=False) or 0
        )
    except click.ClickException as error:
        click.echo(f"error: {error.format_message()}", err=True)
    except (FaceBehaviourError, OSError) as error:  # OSError: such as a name that is too long
        click.echo(f"error: {error}", err=True)
    except (click.Abort, KeyboardInterrupt):
        return 128 + signal.SIGINT
    finally:
        logger.removeHandler(handler)
    return MISTAKE
