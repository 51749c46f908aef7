"""The looks file: the drawn face's style, colours and proportions."""

from __future__ import annotations

import re
from dataclasses import dataclass

from face_behaviour.core.errors import UnknownNameError
from face_behaviour.files.document import Document
from face_behaviour.files.text import PathLike

STYLES = ("human", "robot")

_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")


@dataclass(frozen=True)
class Looks:
    """Settings by name. What is left out stays as the style has it.

    Attributes:
        colours: Each as `#rrggbb`.
        proportions: Each a factor, with 1 as the style has it.
    """

    style: str = STYLES[0]
    colours: tuple[tuple[str, str], ...] = ()
    proportions: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise UnknownNameError("style", self.style, STYLES)


def load_looks(path: PathLike | None) -> Looks:
    """The looks in a file, or else the built-in ones."""
    if not path:
        return Looks()
    document = Document.load("looks", path)
    return Looks(
        document.data.get("style", STYLES[0]),
        tuple((name, _colour(document, name)) for name in document.data.get("colours", {})),
        tuple(document.data.get("proportions", {}).items()),
    )


def _colour(document: Document, name: str) -> str:
    keys = ("colours", name)
    found = _COLOUR.fullmatch((document.at(keys) or "").lower())
    if not found:
        raise document.error(keys, 'must be a colour such as "#3d7f8c", with the quotes')
    digits = found[1]
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))
