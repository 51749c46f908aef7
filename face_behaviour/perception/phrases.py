"""Finding words and phrases in what was said."""

from __future__ import annotations

import re
from collections.abc import Sequence

from face_behaviour.names import fold

# English. A negation reaches over two more words, and stops at punctuation and at "but".
_NEGATED = re.compile(
    r"\b(?:no\s+|(?:not|never|hardly|cannot|\w+n't|dont|isnt|arent|aint)\s+(?:(?!but\b)[\w']+\s+){0,2})$"
)
_REACH = 60  # characters before a phrase in which its negation is looked for


class Phrases:
    """Whole words, in any letter case: "hi" is not in "this", nor "stupid" in "not stupid"."""

    def __init__(self, phrases: Sequence[str]) -> None:
        patterns = (r"\s+".join(map(re.escape, _plain(phrase).split())) for phrase in phrases)
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")

    def find(self, text: str) -> int | None:
        """Where the first of them stands that is not negated."""
        said = _plain(text)
        for match in self._pattern.finditer(said):
            if not _NEGATED.search(said, max(match.start() - _REACH, 0), match.start()):
                return match.start()
        return None


def _plain(text: str) -> str:
    return fold(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
