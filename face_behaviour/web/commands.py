"""What a page may ask for. Nothing in it is trusted."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.mind.events import PREVIEW, Reaction, Step, Stimulus, check_name

KINDS = ("stimulus", "express", "state", "context", "say", "hush", "preview", "listen")


class Command(NamedTuple):
    """A value for one of the character's topics; or `listen`, which asks for its sound."""

    topic: str
    value: Stimulus | Reaction | str = ""


def parse_command(text: str) -> Command:
    """The command in a message of JSON."""
    try:
        fields = json.loads(text)
        kind = fields["type"]
        if kind not in KINDS:
            raise UnknownNameError("command", str(kind), KINDS)
        return Command("reaction" if kind == "preview" else kind, _value(kind, fields))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{quote(text)} is not a command") from None


def _value(kind: str, fields: dict[str, Any]) -> Stimulus | Reaction | str:
    if kind == "stimulus":
        return Stimulus(
            fields["label"], fields.get("source", ""), float(fields.get("intensity", 1))
        )
    if kind == "preview":
        steps = tuple(_step(step) for step in fields["steps"])
        return Reaction(fields.get("name", ""), steps, cause=PREVIEW, explanation="asked for")
    if kind == "say":
        return str(fields["text"].encode(errors="replace").decode())
    check_name(f"the name to {kind}", name := fields.get("name", ""), required=kind == "express")
    return str(name)


def _step(fields: dict[str, Any]) -> Step:
    hold = None if fields.get("hold") is None else float(fields["hold"])
    return Step(fields["expression"], float(fields.get("intensity", 1)), hold)
