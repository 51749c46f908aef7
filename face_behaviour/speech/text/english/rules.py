r"""Rewrites a sentence by regular expressions, and keeps track of which word became what.

Each word stands on a line of its own, so a pattern sees its neighbours across `\s`. A word is
followed by `,` for a comma, by `;` for any longer pause, and by `.` for the dot of a short form.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

Match = re.Match[str]
Replacement = str | Callable[[Match], str]
Rule = tuple[str, Replacement]

START = r"(?<![\w.:/^])(?<!\d,)(?<![^\W\d]-)"  # of a number that is no part of a name or a number
END = r"(?![\w/]|[.,:-]\d)"  # of such a number
WHOLE = r"\d{1,3}(?:,\d{3})+(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)|\d+"  # India groups by twos
NUMBER = rf"(?:(?:{WHOLE})(?:\.\d+)?|\.\d+)"
PLURAL = "[a-z]{3,}s|people|feet|men|women|children"  # a word that a number may count
TO = "‥"  # stands for the dash of a range; Unicode normalisation leaves none in a text


def rewrite(words: Sequence[str], rules: Iterable[Rule]) -> list[str]:
    """Apply each rule in turn, and return what has become of each word.

    Where a match spans several words, each takes one word of the replacement, and the last takes
    the rest. An underscore in the replacement keeps two words together.
    """
    text = "\n".join(words)
    for pattern, replacement in rules:
        text = re.sub(pattern, partial(_replace, replacement), text)
    return text.split("\n")


def any_of(names: Iterable[str]) -> str:
    """A pattern for any of some literal names, which tries the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def follows(match: Match, pattern: str) -> bool:
    """Whether the words just before a match fit a pattern, in any letter case."""
    return bool(re.search(rf"(?i)(?<!\w)(?:{pattern})[\s-]?$", match.string[: match.start()]))


def precedes(match: Match, pattern: str) -> bool:
    """Whether the words just after a match fit a pattern."""
    return bool(re.match(rf"\s?(?:{pattern})(?!\w)", match.string[match.end() :]))


def table(text: str) -> dict[str, str]:
    """Read entries such as `lb lbs=pound`, with commas between, into a name for each symbol."""
    entries = (entry.split("=") for entry in text.split(","))
    return {symbol: " ".join(name.split()) for keys, name in entries for symbol in keys.split()}


def _replace(replacement: Replacement, match: Match) -> str:
    said = match.expand(replacement) if isinstance(replacement, str) else replacement(match)
    if said == match[0]:
        return said
    said = said.strip()
    breaks, parts = match[0].count("\n"), said.split()
    lines = [*(parts + [""] * breaks)[:breaks], " ".join(parts[breaks:])]
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    left, right = (before + said[:1]).isalnum(), (said[-1:] + after).isalnum()
    return " " * (left and bool(before)) + "\n".join(lines) + " " * (right and bool(after))
