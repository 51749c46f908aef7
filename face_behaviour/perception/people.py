"""Streams about faces, voices and persons, as the few events that matter."""

from __future__ import annotations

import math
from dataclasses import dataclass

from face_behaviour.mind.appraisal import ARRIVED, LEFT, RECOGNISED
from face_behaviour.perception.countenance import Countenance
from face_behaviour.perception.percept import Percept
from face_behaviour.perception.recognition import Recogniser
from face_behaviour.perception.roster import ANY_SPEAKER, LINKING, Key, Roster, Sighting
from face_behaviour.perception.visit import Visit
from face_behaviour.tracking.aim import Camera

ENGAGED, DISENGAGED = "engaged", "disengaged"
_RECOGNISING = 2.0  # seconds for which a stranger may yet turn out to be someone who was lost


@dataclass(frozen=True)
class Watching:
    """The `people` section of a rules file.

    Attributes:
        ros4hri: Follow the topics under /humans.
        arrive_after: Seconds for which someone must be seen.
        leave_after: Seconds for which they must be gone.
        attend_for: Seconds for which the attention stays with someone, if they do.
        lower_face: Read emotions from the lower face alone.
        locate: Whence the attended person's place comes: the `image`, `tf`, or `none`.
        field_of_view: Radians across the image, of a camera that does not turn.
    """

    ros4hri: bool = True
    arrive_after: float = 0.3
    leave_after: float = 1.5
    attend_for: float = 2.0
    lower_face: bool = False
    locate: str = "image"
    field_of_view: float = Camera.field_of_view


class People:
    """Those who are there. Its times must not go back.

    Attributes:
        roster: Is told the lists and the links; `update` then acts on them.
        attended: The one who has the attention.
    """

    def __init__(self, settings: Watching, recogniser: Recogniser) -> None:
        self.roster = Roster(settings.leave_after)
        self.attended: Visit | None = None
        self._settings, self._recogniser = settings, recogniser
        self._visits: list[Visit] = []
        self._owners: dict[Key, Visit] = {}
        self._attention, self._attended_since = "", -math.inf

    @property
    def company(self) -> list[Visit]:
        """Those who have arrived, and not yet left."""
        return [visit for visit in self._visits if visit.announced]

    def owner(self, key: Key) -> Visit | None:
        """Whose an id is."""
        return self._owners.get(key)

    def speaker(self, voice: str) -> Visit | None:
        """Whose a voice is. One that is nobody's is the only person's, unless they have theirs."""
        owner, company = self.owner(("voices", voice)), self.company
        if owner and (voice != ANY_SPEAKER or len(company) < 2):
            return owner
        if len(company) != 1:
            return None
        has_voice = any(kind == "voices" for kind, _ in company[0].keys)
        return None if has_voice and voice != ANY_SPEAKER else company[0]

    def note_speaking(self, voice: str, speaking: bool, now: float) -> None:
        """Take whether a voice is speaking."""
        for visit in self._visits:
            if visit.speaking == voice:
                visit.speaking, visit.last_spoke = "", now
        if speaking and (speaker := self.speaker(voice)):
            speaker.speaking = voice

    def update(self, now: float) -> list[Percept]:
        """Who has come, gone or changed since the last call."""
        percepts = list[Percept]()
        for visit in self._visits:
            if visit.present:
                visit.seen_for += now - visit.last_seen
                visit.last_seen, visit.present = now, False
        for visit in [v for v in self._visits if self._is_over(v, now)]:
            self._visits.remove(visit)
            percepts += [Percept("stimulus", visit.stimulus(LEFT))] if visit.announced else []
        # Those who are known by name first, so that nobody else takes over their visit.
        names = {visit.name for visit in self._visits}
        sightings = sorted(self.roster.sightings(now), key=lambda s: s.name not in names)
        for visit, sighting in [(self._place(one, now), one) for one in sightings]:
            due = visit.seen_for >= self._settings.arrive_after and sighting.certain
            if not visit.announced and not self._resume(visit) and due:
                visit.announced, visit.news = True, {ARRIVED: 1.0, **visit.news}
        self._owners = {key: visit for visit in self._visits for key in visit.keys}
        for visit in self.company:
            if visit.speaking and visit.speaking not in self.roster.known("voices"):
                visit.speaking = ""
            if visit.engaged.changed(now):
                visit.news[ENGAGED if visit.engaged.value else DISENGAGED] = 1.0
            percepts += self.news(visit)
        return [*self._attend(now), *percepts]

    def news(self, visit: Visit) -> list[Percept]:
        """The stimuli that someone has made. They wait until that person has arrived."""
        if not visit.announced:
            return []
        news, visit.news = visit.news, {}
        return [Percept("stimulus", visit.stimulus(*item)) for item in news.items()]

    def _is_over(self, visit: Visit, now: float) -> bool:
        gone = now - visit.last_seen - self._settings.leave_after
        if not 0 < gone < _RECOGNISING:
            return gone > 0
        # Someone who came while this one was lost may be this one.
        return not any(
            other.anonymous
            and other.began > visit.last_seen
            and now - other.began < (_RECOGNISING if not visit.anonymous else LINKING)
            and not (other.announced and visit.anonymous)
            for other in self._visits
        )

    def _place(self, sighting: Sighting, now: float) -> Visit:
        """The visit of a sighting. Those that turn out to be one person's become one."""
        theirs = [
            visit
            for visit in self._visits
            if not visit.present and (visit.name == sighting.name or visit.keys & sighting.keys)
        ]
        if not theirs:
            face = Countenance(self._recogniser, self._settings.lower_face)
            theirs = [Visit(sighting.name, sighting.anonymous, sighting.keys, face, now, now)]
            self._visits += theirs
        visit = max(theirs, key=lambda v: (v.announced, not v.anonymous))
        for other in theirs:
            if other is not visit and (other.anonymous or not other.announced):
                self._visits.remove(other)
                if other.announced and not visit.anonymous:
                    visit.news[RECOGNISED], visit.formerly = 1.0, other.name
        # Once announced, a source changes only for a lasting id.
        if not visit.announced or (not sighting.anonymous and sighting.certain):
            if visit.announced and visit.name != sighting.name:
                visit.news[RECOGNISED], visit.formerly = 1.0, visit.name if visit.anonymous else ""
            visit.name, visit.anonymous = sighting.name, sighting.anonymous
        elif visit.name == sighting.name and sighting.certain:
            visit.anonymous = sighting.anonymous
        visit.keys, visit.present, visit.last_seen = sighting.keys, True, now
        return visit

    def _resume(self, new: Visit) -> bool:
        """A detector that finds a face again gives it a new id. Its place and shape tell."""
        for old in self.company if new.anonymous else ():
            if not old.present and new.face.follows(old.face):
                old.keys, old.present, old.last_seen = new.keys, True, new.last_seen
                self._visits.remove(new)
                return True
        return False

    def _attend(self, now: float) -> list[Percept]:
        """The strongest claim gets the attention. Among equals it stays, or goes to the newest."""
        company, current = self.company, self.attended
        if current not in company or now - self._attended_since >= self._settings.attend_for:
            best = max(reversed(company), key=lambda v: (v.claim(now), v is current), default=None)
            if best is not current:
                self.attended, self._attended_since = best, now
        name = self.attended.name if self.attended else ""
        changed, self._attention = name != self._attention, name
        return [Percept("attention", name)] if changed else []
