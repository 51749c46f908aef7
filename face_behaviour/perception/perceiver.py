"""Messages in, percepts out: the rules, ROS4HRI and the tracker's faces together."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import loose
from face_behaviour.core.timeline import Timeline
from face_behaviour.face import ibug
from face_behaviour.mind.events import Stimulus, check_name
from face_behaviour.perception import ros4hri
from face_behaviour.perception.expression_detector import Detected
from face_behaviour.perception.people import People, TrackedPerson
from face_behaviour.perception.percept import Percept, Place
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.ros4hri import Input
from face_behaviour.perception.roster import ANY_SPEAKER, Kind
from face_behaviour.perception.rules_file import RuleSet

TICK = 0.05  # seconds between calls of `tick`
FACES = "faces"  # the tracker node's topic
TRACKER_PRIORITY = 1.5  # seconds after the tracker's last face in which `attended_at` is left to it
_TRACKED = Input("face_behaviour/msg/Faces")
_REPEAT = 1.0  # seconds within which the same command or sentence is the same one still


class Perceiver:
    """Reads no clock: every call is told the time. A message is any object with the right fields.

    Args:
        rule_set: Its rules keep state, so it serves one perceiver.
        recogniser: Reads emotions from landmarks.
        refuse: Is told the topic and the error of a bad message, after which the topic's other
            rules go on. Without it, the error is raised.
    """

    def __init__(
        self,
        rule_set: RuleSet,
        recogniser: Recogniser,
        refuse: Callable[[str, Exception], None] | None = None,
    ) -> None:
        self.people = People(rule_set.people, recogniser)
        self._set, self._refuse = rule_set, refuse
        self._timeline, self._numbers = Timeline(), count(1)
        self._fixed = {FACES: _TRACKED} | {r.topic: Input(r.message_type) for r in rule_set.rules}
        self._last: dict[str, tuple[object, float]] = {}
        self._tracker_saw_face = -math.inf

    def inputs(self) -> dict[str, Input]:
        """The topics to listen to just now. They change as people come and go."""
        return {
            **self._fixed,
            **dict(ros4hri.topics(self.people.roster.known) if self._set.people.ros4hri else ()),
        }

    def feed(self, topic: str, message: Any, now: float, source: str = "") -> list[Percept]:
        """What a message makes. `source` is who caused it, for the rules that name nobody."""
        time, percepts = self._timeline.read(now), list[Percept]()
        rules = [rule for rule in self._set.rules if rule.topic == topic]
        for rule in (None, *rules):  # the people's turn comes first
            try:
                if rule is None:
                    percepts += self._watch(topic, message, time)
                else:
                    percepts += rule.feed(message, time, source)
            except (InputError, AttributeError) as error:  # an old bag's message may lack a field
                if self._refuse is None:
                    raise
                self._refuse(topic, error)
        return self._finished(percepts, time)

    def tick(self, now: float) -> list[Percept]:
        """What has fallen due, such as the leaving of someone who is no longer seen."""
        time = self._timeline.read(now)
        settled = [percept for rule in self._set.rules for percept in rule.tick(time)]
        return self._finished([*self.people.update(time), *self._located(), *settled], time)

    def _located(self) -> list[Percept]:
        """ROS4HRI gives each face a frame of tf2, at its sellion."""
        visit = self.people.attended
        keys = visit.keys if visit and visit.present and self._set.people.locate == "tf" else ()
        frames = [f"face_{name}" for kind, name in sorted(keys) if kind == "faces"]
        return [Percept("attended_at", Place((0.0, 0.0, 0.0), frame)) for frame in frames[:1]]

    def _finished(self, percepts: list[Percept], now: float) -> list[Percept]:
        # The tracker publishes `attended_at` too, and two streams would shake the head.
        if now - self._tracker_saw_face < TRACKER_PRIORITY:
            percepts = [percept for percept in percepts if percept.topic != "attended_at"]

        def finish(stimulus: Stimulus) -> Stimulus:
            label = loose(stimulus.label)
            weights = self._set.words.appraised.get(label) or self._set.weights.get(label, {})
            return replace(stimulus, weights=weights, id=f"perception-{next(self._numbers)}")

        return [
            p._replace(value=finish(p.value)) if isinstance(p.value, Stimulus) else p
            for p in percepts
        ]

    def _watch(self, topic: str, message: Any, now: float) -> list[Percept]:
        if self._fixed.get(topic) == _TRACKED and topic == FACES:
            return self._on_faces(message, now)
        if not self._set.people.ros4hri:
            return []
        if topic == ros4hri.COMMAND:
            name, strength = ros4hri.expression(message)
            wanted = name if strength == 1 else f"{name}:{strength:.1f}"
            return [Percept("express", wanted)] if self._is_new(topic, wanted, now) else []
        if topic == ros4hri.EYES:
            return [Percept("eyes_at", ros4hri.point(message))]
        if (parsed := ros4hri.parse_topic(topic)) is None:
            return []
        kind, name, part = parsed
        if part == "tracked":
            return self._on_list(kind, message.ids, now)
        handlers = {"faces": self._on_face, "voices": self._on_voice, "persons": self._on_person}
        return handlers[kind](name, part, message, now)

    def _on_list(self, kind: Kind, ids: list[str], now: float) -> list[Percept]:
        return self.people.update(now) if self.people.roster.track(kind, ids, now) else []

    def _on_faces(self, message: Any, now: float) -> list[Percept]:
        faces = {face.id: np.asarray(face.xyz, dtype=float) for face in message.faces}
        if any(xyz.size != 3 * ibug.COUNT or not np.isfinite(xyz).all() for xyz in faces.values()):
            raise InputError(f"a face's xyz must be {3 * ibug.COUNT} finite numbers")
        percepts = self._on_list("camera", list(faces), now)
        if faces:
            self._tracker_saw_face = now
        for name, xyz in faces.items():
            if visit := self.people.owner(("camera", name)):
                percepts += self._shown(
                    visit, visit.face.feed_landmarks(xyz.reshape(-1, 3)[:, :2], None, now), now
                )
        return percepts

    def _on_face(self, name: str, part: str, message: Any, now: float) -> list[Percept]:
        if (visit := self.people.owner(("faces", name))) is None:
            return []
        if part == "landmarks":
            shown = visit.face.feed_landmarks(*ros4hri.landmarks(message), now)
        elif part == "facs":
            shown = visit.face.feed_action_units(ros4hri.action_units(message), now)
        else:
            shown = visit.face.feed_label(ros4hri.seen_expression(message), now)
        watching, place = self._set.people, None
        if part == "landmarks" and visit is self.people.attended and watching.locate == "image":
            place = ros4hri.place(message, watching.field_of_view)
        return self._shown(visit, shown, now) + ([Percept("attended_at", place)] if place else [])

    def _shown(self, visit: TrackedPerson, shown: Detected, now: float) -> list[Percept]:
        visit.pending.update({f"saw_{emotion}": intensity for emotion, intensity in shown.items()})
        attended = visit is self.people.attended
        mirrored = [Percept("mirror", visit.face.weights(now))] if attended else []
        return [*self.people.take_stimuli(visit), *mirrored]

    def _on_voice(self, name: str, part: str, message: Any, now: float) -> list[Percept]:
        visit = self.people.speaker(name)
        if part == "is_speaking":
            self.people.note_speaking(name, bool(message.data), now)
            return []
        text, locale = ros4hri.speech(message)
        if visit and (text or message.incremental):
            visit.last_spoke = now
        if not text or not self._is_new("speech", (name, text), now):
            return []
        heard = self._set.words.read(text, locale)
        if visit:
            visit.pending.update(heard)
            return self.people.take_stimuli(visit)
        source = "" if name == ANY_SPEAKER else name
        return [
            Percept("stimulus", Stimulus(label, source, intensity, anonymous=bool(source)))
            for label, intensity in heard.items()
        ]

    def _on_person(self, name: str, part: str, message: Any, now: float) -> list[Percept]:
        if part == "engagement_status":
            visit, engaged = self.people.owner(("persons", name)), ros4hri.engaged(message)
            if visit and engaged is not None:
                visit.note_engagement(engaged, now)
            return []
        if part != "anonymous":
            check_name("an id", message.data, required=False)
        links = self.people.roster.links(name)
        if getattr(links, part) == message.data:
            return []
        setattr(links, part, message.data)
        return self.people.update(now)

    def _is_new(self, kind: str, value: object, now: float) -> bool:
        old, then = self._last.get(kind, (None, -math.inf))
        self._last[kind] = value, now
        return value != old or now - then > _REPEAT
