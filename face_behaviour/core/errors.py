"""The mistakes a user can make. Each prints as one line that says where, and what to do."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable

MOST_CHOICES_LISTED = 60
LONGEST_QUOTE = 60  # characters of a user's value that a message repeats


class FaceBehaviourError(Exception):
    """Base of every error that the user, not the program, can mend."""


class FileError(FaceBehaviourError):
    """A file cannot be read or written, or its content is wrong."""

    def __init__(self, path: str | os.PathLike[str], problem: str, line: int | None = None) -> None:
        name = "".join(c if c.isprintable() else repr(c)[1:-1] for c in os.fsdecode(path))
        place = f"{name}:{line}" if line else name
        super().__init__(f"{place}: {' '.join(problem.split())}")


class MissingExtraError(FaceBehaviourError):
    """An optional library is not installed."""

    def __init__(self, extra: str, library: str) -> None:
        super().__init__(f"this needs the extra {extra!r}; install it with: pip install {library}")


class InputError(FaceBehaviourError, ValueError):
    """An argument, or a field of a message, has a value that cannot be used."""


class UnknownNameError(InputError):
    """A name is none of those that exist."""

    def __init__(self, kind: str, name: str, choices: Iterable[str]) -> None:
        super().__init__(unknown(kind, name, choices))


def quote(value: object) -> str:
    """A value as a message shows it: on one line, and short."""
    text = repr(value)
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """The sentence that answers an unknown name with the names that exist."""
    names = list(choices)
    close = difflib.get_close_matches(str(name)[:LONGEST_QUOTE], names, n=1, cutoff=0.7)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {kind} {quote(name)}{hint}; valid choices: {listed(names) or 'none'}"


def listed(names: list[str]) -> str:
    """Names as a message lists them: with commas between, and not too many."""
    more = len(names) - MOST_CHOICES_LISTED
    return ", ".join(names[:MOST_CHOICES_LISTED]) + (f" and {more} more" if more > 0 else "")
