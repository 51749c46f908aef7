"""The line under a picture that says what has just happened."""

from __future__ import annotations

from bisect import bisect_right, insort

_SHOWN_FOR = 3.0  # seconds
_ANSWER_WITHIN = 0.5  # seconds after a stimulus in which a reaction is taken as its answer


class Captions:
    """Collects events, and gives the caption to show at any time."""

    def __init__(self) -> None:
        self._lines: list[tuple[float, str]] = []
        self._stimulus = (-float("inf"), "")

    def add(self, time: float, kind: str, name: str) -> None:
        """Note a `stimulus`, a `reaction`, an `insight` or a `word`."""
        if kind == "stimulus":
            self._stimulus, text = (time, name), name
        elif kind == "insight":
            text = f"insight: {name}"
        else:
            since, cause = self._stimulus
            text = (
                f"{cause}  \N{RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK}  {name}"
                if time - since < _ANSWER_WITHIN
                else name
            )
        insort(self._lines, (time, text), key=lambda line: line[0])

    def at(self, time: float) -> str:
        """The caption for a time. Between events it is a space, which keeps the band."""
        index = bisect_right(self._lines, time, key=lambda line: line[0])
        since, text = self._lines[index - 1] if index else (time, " ")
        return text if time - since < _SHOWN_FOR else " "
