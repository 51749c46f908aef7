"""Decides which files a command may write. Every command asks here, before it does any work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from face_behaviour.cli.kinds import BAG, Kind
from face_behaviour.core.errors import FileError, unknown
from face_behaviour.files.atomic import check_writable, real_path
from face_behaviour.files.text import PathLike, expanded

_LONGEST_PLACEHOLDER = 80  # bytes
# A line with a colon is no placeholder, since it may be a whole file of YAML or JSON.
_PLACEHOLDER = re.compile(rb"[^\0-\x1f:]*\s*")


@dataclass(frozen=True)
class Output:
    """A file that a command is going to write.

    Attributes:
        path: None if the user has not asked for it.
        named: Whether the user gave its name. If not, the command made the name from another.
        kept: Whether even a file of the same kind needs `--force`, as the results of a study do.
    """

    path: Path | None
    kind: Kind
    named: bool = True
    kept: bool = False


def check_outputs(
    outputs: Sequence[Output], inputs: Iterable[PathLike | None], force: bool
) -> None:
    """Refuse the first output that cannot be written, or that would replace what it must not.

    An output never replaces an input or another output. Without `force`, it replaces only a file
    of its own kind.
    """
    keep_apart(outputs, inputs)
    for path, output in _wanted(outputs):
        if output.kind is BAG:
            from face_behaviour.bags.writer import check_output  # noqa: PLC0415 - needs an extra

            check_output(path, force)
            continue
        check_writable(path)
        if not force and (objection := _objection(expanded(path), output)):
            remedy = "name another file" if output.named else "give the output another name"
            raise FileError(path, f"{objection}; {remedy}, or replace it with --force")


def keep_apart(outputs: Sequence[Output], inputs: Iterable[PathLike | None]) -> None:
    """Refuse an output that is an input or another output. Call it again for inputs found later."""
    wanted = _wanted(outputs)
    taken = {real_path(path) for path in inputs if path}
    bags = {real_path(path) for path, output in wanted if output.kind is BAG}
    for path, _ in wanted:
        if (place := real_path(path)).parent in bags:
            raise FileError(path, "is inside the new bag; name a file beside it")
        if place in taken:
            problem = "is already an input or an output of this command; name another file"
            raise FileError(path, problem)
        taken.add(place)


def check_suffix(path: Path | None, kind: Kind) -> None:
    """Refuse a name whose suffix promises another format."""
    if path and path.suffix.lower() not in kind.suffixes:
        raise FileError(path, unknown("suffix", path.suffix, filter(None, kind.suffixes)))


def _wanted(outputs: Sequence[Output]) -> list[tuple[Path, Output]]:
    return [(output.path, output) for output in outputs if output.path]


def _objection(file: Path, output: Output) -> str:
    if not file.exists():
        return ""
    if output.kept:
        return "exists already"
    if (output.named and _is_placeholder(file, output.kind)) or output.kind.recognises(file):
        return ""
    return f"exists already, and is not {output.kind.noun}"


def _is_placeholder(file: Path, kind: Kind) -> bool:
    """Whether a file is empty, as from `mktemp`, or has one short line and the kind's suffix."""
    size = file.stat().st_size
    fits = size <= _LONGEST_PLACEHOLDER and file.suffix.lower() in kind.suffixes
    return not size or (fits and bool(_PLACEHOLDER.fullmatch(file.read_bytes())))
