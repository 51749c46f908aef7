"""Which stimulus is behind each emotion of the mood."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from face_behaviour.core.arrays import Floats
from face_behaviour.core.names import fold
from face_behaviour.mind.appraisal import Appraisal
from face_behaviour.mind.events import Stimulus

_MAJOR = 0.5  # of a stimulus's strongest emotion; one with less is a side effect


class Cause(NamedTuple):
    """A stimulus. If it is `personal`, its source stirred the emotion, and not what they did."""

    stimulus: Stimulus
    personal: bool


class Causes:
    """The last stimulus need not be the reason: anger at an insult outlasts a faint greeting.

    Attributes:
        by_emotion: By the index of an emotion, the last stimulus that had much to do with it.
    """

    def __init__(self) -> None:
        self.by_emotion: dict[int, Cause] = {}

    def note(
        self,
        stimulus: Stimulus,
        appraisal: Appraisal,
        context: Floats,
        before: Floats,
        after: Floats,
    ) -> None:
        """Take a stimulus, with how far the context and the mood raise each emotion over its rest.

        An emotion that only the context has raised has no cause.
        """
        if stimulus.formerly:
            self._rename(stimulus.formerly, stimulus.source, stimulus.anonymous)
        major = _MAJOR * float(appraisal.felt.max())
        columns = appraisal.weights, appraisal.felt, context, before, after
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for index, (own, felt, ambient, old, new) in enumerate(rows):
            if new > 2 * max(old, 0.0) or (felt >= major and new >= old):
                if felt or ambient <= 0:
                    self.by_emotion[index] = Cause(stimulus, personal=felt > 0 and not own)
                else:
                    self.by_emotion.pop(index, None)

    def forget(self, source: str) -> None:
        """Erase a person's name."""
        self._rename(source, "", anonymous=False)

    def _rename(self, old: str, new: str, anonymous: bool) -> None:
        for index, (stimulus, personal) in self.by_emotion.items():
            if fold(stimulus.source) == fold(old):
                renamed = replace(stimulus, source=new, anonymous=anonymous)
                self.by_emotion[index] = Cause(renamed, personal)
