"""Turning streams about faces, voices and persons into arrivals, departures and attention."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from face_behaviour.mind.appraisal import ARRIVED, LEFT, RECOGNISED
from face_behaviour.mind.events import Stimulus
from face_behaviour.perception.expression_detector import ExpressionDetector
from face_behaviour.perception.percept import Percept
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.roster import ANY_SPEAKER, LINKING, Key, Roster, Sighting
from face_behaviour.tracking.aim import Camera

ENGAGED, DISENGAGED = "engaged", "disengaged"
_RECOGNISING = 2.0  # seconds for which a stranger may yet turn out to be someone who was lost
_ENGAGING = 0.3  # seconds that a level of engagement must last
_TURN = 3.0  # seconds after their last word for which someone still has the floor


@dataclass(frozen=True)
class PeopleSettings:
    """The `people` section of a rules file.

    Attributes:
        ros4hri: Follow the topics under /humans.
        arrive_after: Seconds for which someone must be seen.
        leave_after: Seconds for which they must be gone.
        attend_for: Seconds for which the attention stays with someone, if they do.
        lower_face: Read emotions from the lower face alone.
        locate: Where the attended person's position comes from: the `image`, `tf`, or `none`.
        field_of_view: Radians across the image, of a camera that does not turn.
    """

    ros4hri: bool = True
    arrive_after: float = 0.3
    leave_after: float = 1.5
    attend_for: float = 2.0
    lower_face: bool = False
    locate: str = "image"
    field_of_view: float = Camera.field_of_view


@dataclass(eq=False)
class TrackedPerson:
    """What is known of one person, from when they are first seen until they have left.

    Attributes:
        name: The `source` of their stimuli.
        keys: The ids of their face, voice and person.
        present: One of those ids is tracked now.
        seen_for: The seconds for which they have been tracked, in all.
        announced: `arrived` has been sent.
        speaking: The voice in which they are speaking, if any.
        formerly: The temporary source that they had, until `recognised` has been sent.
        engaged: The last of `engaged` and `disengaged` to be sent was the former.
        engagement: The newest report of whether they are engaged, and since when it has held.
        pending: The labels and intensities of stimuli that are yet to be sent.
    """

    name: str
    anonymous: bool
    keys: frozenset[Key]
    face: ExpressionDetector
    began: float
    last_seen: float
    present: bool = False
    seen_for: float = 0.0
    announced: bool = False
    speaking: str = ""
    formerly: str = ""
    last_spoke: float = -math.inf
    engaged: bool = False
    engagement: tuple[bool, float] = (False, 0.0)
    pending: dict[str, float] = field(default_factory=dict)

    def note_engagement(self, engaged: bool, now: float) -> None:
        """Take a report of whether they are engaged. It counts once it has lasted."""
        if engaged != self.engagement[0]:
            self.engagement = engaged, now

    def stimulus(self, label: str, intensity: float = 1.0) -> Stimulus:
        """Make a stimulus with this person as its source."""
        formerly = self.formerly if label == RECOGNISED else ""
        return Stimulus(label, self.name, intensity, anonymous=self.anonymous, formerly=formerly)

    def claim(self, now: float) -> tuple[bool, ...]:
        """Rank their claim to the attention: first by speaking, then by being engaged."""
        return bool(self.speaking) or now - self.last_spoke < _TURN, self.engaged


class People:
    """Keeps track of the people who are present. The times that it is given must not go back.

    Attributes:
        roster: Takes the lists of ids and their links. `update` then acts on them.
        attended: The person whom the character attends to.
    """

    def __init__(self, settings: PeopleSettings, recogniser: Recogniser) -> None:
        self.roster = Roster(settings.leave_after)
        self.attended: TrackedPerson | None = None
        self._settings, self._recogniser = settings, recogniser
        self._people: list[TrackedPerson] = []
        self._owners: dict[Key, TrackedPerson] = {}
        self._attention, self._attended_since = "", -math.inf

    @property
    def arrived(self) -> list[TrackedPerson]:
        """The people for whom `arrived` has been sent, and `left` has not."""
        return [person for person in self._people if person.announced]

    def owner(self, key: Key) -> TrackedPerson | None:
        """Return the person to whom the id of a face, a voice or a person belongs."""
        return self._owners.get(key)

    def speaker(self, voice: str) -> TrackedPerson | None:
        """Return whose voice it is. An unlinked voice is the only person's, if they have none."""
        owner, arrived = self.owner(("voices", voice)), self.arrived
        if owner and (voice != ANY_SPEAKER or len(arrived) < 2):
            return owner
        if len(arrived) != 1:
            return None
        has_voice = any(kind == "voices" for kind, _ in arrived[0].keys)
        return None if has_voice and voice != ANY_SPEAKER else arrived[0]

    def note_speaking(self, voice: str, speaking: bool, now: float) -> None:
        """Take whether a voice is speaking."""
        for person in self._people:
            if person.speaking == voice:
                person.speaking, person.last_spoke = "", now
        if speaking and (speaker := self.speaker(voice)):
            speaker.speaking = voice

    def update(self, now: float) -> list[Percept]:
        """Return percepts for whoever has come, gone or changed since the last call."""
        percepts = list[Percept]()
        for person in self._people:
            if person.present:
                person.seen_for += now - person.last_seen
                person.last_seen, person.present = now, False
        for person in [p for p in self._people if self._is_over(p, now)]:
            self._people.remove(person)
            percepts += [Percept("stimulus", person.stimulus(LEFT))] if person.announced else []
        # Those who are known by name first, so that nobody else takes over their record.
        names = {person.name for person in self._people}
        sightings = sorted(self.roster.sightings(now), key=lambda s: s.name not in names)
        for person, sighting in [(self._place(one, now), one) for one in sightings]:
            due = person.seen_for >= self._settings.arrive_after and sighting.certain
            if not person.announced and not self._resume(person) and due:
                person.announced, person.pending = True, {ARRIVED: 1.0, **person.pending}
        self._owners = {key: person for person in self._people for key in person.keys}
        for person in self.arrived:
            if person.speaking and person.speaking not in self.roster.known("voices"):
                person.speaking = ""
            engaged, since = person.engagement
            if engaged != person.engaged and now - since >= _ENGAGING:
                person.engaged = engaged
                person.pending[ENGAGED if engaged else DISENGAGED] = 1.0
            percepts += self.take_stimuli(person)
        return [*self._attend(now), *percepts]

    def take_stimuli(self, person: TrackedPerson) -> list[Percept]:
        """Remove and return a person's pending stimuli, unless they have not yet arrived."""
        if not person.announced:
            return []
        pending, person.pending = person.pending, {}
        return [Percept("stimulus", person.stimulus(*item)) for item in pending.items()]

    def _is_over(self, person: TrackedPerson, now: float) -> bool:
        gone = now - person.last_seen - self._settings.leave_after
        if not 0 < gone < _RECOGNISING:
            return gone > 0
        # Someone who came while this one was lost may be this one.
        return not any(
            other.anonymous
            and other.began > person.last_seen
            and now - other.began < (_RECOGNISING if not person.anonymous else LINKING)
            and not (other.announced and person.anonymous)
            for other in self._people
        )

    def _place(self, sighting: Sighting, now: float) -> TrackedPerson:
        """Find or make the person of a sighting, and merge records that prove to be theirs."""
        theirs = [
            person
            for person in self._people
            if not person.present and (person.name == sighting.name or person.keys & sighting.keys)
        ]
        if not theirs:
            face = ExpressionDetector(self._recogniser, self._settings.lower_face)
            theirs = [
                TrackedPerson(sighting.name, sighting.anonymous, sighting.keys, face, now, now)
            ]
            self._people += theirs
        person = max(theirs, key=lambda p: (p.announced, not p.anonymous))
        for other in theirs:
            if other is not person and (other.anonymous or not other.announced):
                self._people.remove(other)
                if other.announced and not person.anonymous:
                    person.pending[RECOGNISED], person.formerly = 1.0, other.name
        # Once announced, a source changes only for a lasting id.
        if not person.announced or (not sighting.anonymous and sighting.certain):
            if person.announced and person.name != sighting.name:
                person.pending[RECOGNISED] = 1.0
                person.formerly = person.name if person.anonymous else ""
            person.name, person.anonymous = sighting.name, sighting.anonymous
        elif person.name == sighting.name and sighting.certain:
            person.anonymous = sighting.anonymous
        person.keys, person.present, person.last_seen = sighting.keys, True, now
        return person

    def _resume(self, new: TrackedPerson) -> bool:
        """Recognise a lost face by its place and shape, as its detector gives it a new id."""
        for old in self.arrived if new.anonymous else ():
            if not old.present and new.face.is_same_face(old.face):
                old.keys, old.present, old.last_seen = new.keys, True, new.last_seen
                self._people.remove(new)
                return True
        return False

    def _attend(self, now: float) -> list[Percept]:
        """The strongest claim gets the attention. Among equals it stays, or goes to the newest."""
        arrived, current = self.arrived, self.attended
        if current not in arrived or now - self._attended_since >= self._settings.attend_for:
            best = max(reversed(arrived), key=lambda p: (p.claim(now), p is current), default=None)
            if best is not current:
                self.attended, self._attended_since = best, now
        name = self.attended.name if self.attended else ""
        changed, self._attention = name != self._attention, name
        return [Percept("attention", name)] if changed else []
