"""Which stimulus is behind each emotion of the mood."""

from __future__ import annotations

from dataclasses import replace

from face_behaviour.core.arrays import Floats
from face_behaviour.core.names import fold
from face_behaviour.mind.events import Stimulus

_MAJOR = 0.5  # of a stimulus's strongest emotion; one with less is a side effect


class Causes:
    """The last stimulus need not be the reason: anger at an insult outlasts a faint greeting.

    Attributes:
        by_emotion: By the index of an emotion, the last stimulus that had much to do with it.
    """

    def __init__(self) -> None:
        self.by_emotion: dict[int, Stimulus] = {}

    def note(self, stimulus: Stimulus, felt: Floats, before: Floats, after: Floats) -> None:
        """Take a stimulus as it was felt, and how far each emotion was and is above its rest."""
        if stimulus.formerly:
            self._rename(stimulus.formerly, stimulus.source, stimulus.anonymous)
        major = _MAJOR * float(felt.max())
        rows = zip(felt.tolist(), before.tolist(), after.tolist(), strict=True)
        for index, (weight, old, new) in enumerate(rows):
            if new > 2 * max(old, 0.0) or (weight >= major and new >= old):
                self.by_emotion[index] = stimulus

    def forget(self, source: str) -> None:
        """Erase a person's name."""
        self._rename(source, "", anonymous=False)

    def _rename(self, old: str, new: str, anonymous: bool) -> None:
        for index, cause in self.by_emotion.items():
            if fold(cause.source) == fold(old):
                self.by_emotion[index] = replace(cause, source=new, anonymous=anonymous)
