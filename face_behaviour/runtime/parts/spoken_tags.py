"""The little that the mind needs of the utterances: each expression, once in a reply."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count

from face_behaviour.mind.memory import BoundedMapping
from face_behaviour.speech.utterance import Utterance

_REPLY_GAP = 10.0  # seconds of silence after which an id that comes again is that of a new reply
_MOST_KEPT = 256  # replies, and names in each


@dataclass
class _Reply:
    id: str
    until: float
    told: set[str] = field(default_factory=set)


class SpokenTags:
    """Another TTS sends up to 50 utterances a second, and each repeats the expression."""

    def __init__(self) -> None:
        self._replies, self._numbers = BoundedMapping[_Reply](_MOST_KEPT), count(1)

    def new_in(self, utterance: Utterance, now: float) -> Utterance | None:
        """Only the expression cues that are new to its reply, under an id for that reply alone."""
        cues = [cue for cue in utterance.cues if cue.kind == "expression" and cue.intensity]
        reply = self._replies.get(utterance.id)
        if not reply or now > reply.until + _REPLY_GAP or len(reply.told) > _MOST_KEPT:
            if not cues:
                return None
            # With the time, since the numbers start again when the node does.
            reply = _Reply(f"reply-{next(self._numbers)}@{now:.3f}", now)
            self._replies.put(utterance.id, reply)
        reply.until = max(reply.until, now + utterance.duration)
        new = []
        for cue in cues:
            if cue.value not in reply.told:
                reply.told.add(cue.value)
                new.append(cue)
        return Utterance(cues=tuple(new), id=reply.id) if new else None

    def rewind(self, seconds: float) -> None:
        """Move every reply's end, as the clock has jumped back."""
        for reply in self._replies.values():
            reply.until -= seconds
