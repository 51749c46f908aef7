"""Finding words and phrases in what was said."""

from __future__ import annotations

import re
from collections.abc import Sequence

from face_behaviour.core.names import fold

# English. A speech recogniser gives no punctuation, so a negation reaches over these words alone.
_NOT = r"not|never|hardly|cannot|\w+n't|dont|isnt|arent|aint"
_OPINION = r"(?:think|say|said|mean)\s+(?:that\s+)?(?:you|it|that)(?:'re|'s|\s+(?:are|is|were|was))"
_FILLER = r"an?|the|be|being|so|such|too|that|very|really|quite|at\s+all"
_NEGATED = re.compile(rf"\b(?:no\s+|(?:{_NOT})\s+(?:{_OPINION}\s+)?(?:(?:{_FILLER})\s+){{0,3}})$")
_REACH = 80  # characters before a phrase in which its negation is looked for

# A letter of a script that parts its words with spaces: not Thai to Khmer, kana or Chinese.
_LETTER = r"[^\W\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"


class Phrases:
    """Whole words, in any letter case: "hi" is not in "this", nor "stupid" in "not stupid"."""

    def __init__(self, phrases: Sequence[str]) -> None:
        patterns = (r"\s+".join(map(re.escape, _plain(phrase).split())) for phrase in phrases)
        self._pattern = re.compile(rf"{_EDGE}(?:{'|'.join(patterns)}){_EDGE}")

    def find(self, text: str) -> int | None:
        """Where the first of them stands that is not negated."""
        said = _plain(text)
        for match in self._pattern.finditer(said):
            if not _NEGATED.search(said, max(match.start() - _REACH, 0), match.start()):
                return match.start()
        return None

    def mentioned(self, text: str) -> bool:
        """Whether one of them is there at all, negated or not."""
        return self._pattern.search(_plain(text)) is not None


def _plain(text: str) -> str:
    return fold(text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
