"""Names match whatever their letter case, surrounding space or how an accent is stored."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

from face_behaviour.core.errors import UnknownNameError

NEUTRAL = "neutral"  # the expression, the emotion and the label of a face at rest

# Half of a character, from an escape or from undecodable bytes. No message or file can carry it.
SURROGATE = re.compile("[\ud800-\udfff]")


def fold(name: str) -> str:
    """The form in which two names are compared."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def loose(name: str) -> str:
    """`fold`, with one way to part words: `Bad news` and `bad-news` are `bad_news`."""
    return fold(name).replace(" ", "_").replace("-", "_")


def find(name: str, choices: Collection[str]) -> str | None:
    """The choice that `name` means, spelled as in `choices`."""
    if name in choices:
        return name
    wanted = loose(name)
    return next((choice for choice in choices if loose(choice) == wanted), None)


def require(kind: str, name: str, choices: Collection[str]) -> str:
    """Like `find`, but an unknown name is an error that lists the choices."""
    found = find(name, choices)
    if found is None:
        raise UnknownNameError(kind, name, choices)
    return found
