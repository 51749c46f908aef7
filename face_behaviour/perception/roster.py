"""Who is who: the tracked faces, voices and persons, and the links between them (REP 155)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from face_behaviour.core.errors import InputError
from face_behaviour.mind.events import check_name

Kind = Literal["faces", "voices", "persons", "camera"]  # the last are the tracker node's faces
Key = tuple[Kind, str]

MOST_IDS = 256  # of one kind
ANY_SPEAKER = "anonymous_speaker"  # the one voice of a recogniser that cannot tell voices apart
LINKING = 0.8  # seconds that a new person's latched topics get to arrive
_PAUSE, _STREAM = 1.5, 3  # a list is a stream after so many repeats, each within so many seconds
_SILENCE = 5.0  # seconds after which a list that was streamed is empty: its node has gone


@dataclass
class Links:
    """A person's latched topics. None means that nothing has come, and "" that there is no link."""

    face_id: str | None = None
    voice_id: str | None = None
    alias: str = ""
    anonymous: bool | None = None


class Sighting(NamedTuple):
    """One person who is present now.

    Attributes:
        name: The person's id, or else the face's.
        keys: Every id that is theirs.
        certain: False while a better name may yet come.
    """

    name: str
    anonymous: bool
    keys: frozenset[Key]
    certain: bool


@dataclass
class _List:
    ids: tuple[str, ...] = ()
    heard: float = -math.inf
    repeats: int = 0  # of an unchanged list, since the last pause; one sent on change has none
    known: dict[str, tuple[float, float]] = field(default_factory=dict)  # first and last listed


class Roster:
    """Holds the lists of tracked ids. An id stays known for `patience` seconds after it left."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        kinds: tuple[Kind, ...] = ("faces", "voices", "persons", "camera")
        self._lists = {kind: _List() for kind in kinds}
        self._links: dict[str, Links] = {}
        self._guessed: dict[str, str] = {}  # persons by face

    def known(self, kind: Kind) -> list[str]:
        """List the known ids of a kind, starting with those that are tracked now."""
        tracked = self._lists[kind]
        return list(dict.fromkeys((*tracked.ids, *tracked.known)))

    def links(self, person: str) -> Links:
        """Return a person's links, for the caller to update. An unknown person's are not kept."""
        return self._links.get(person) or Links()

    def track(self, kind: Kind, ids: Iterable[str], now: float) -> bool:
        """Take a whole list, and say whether it has changed."""
        listed = tuple(dict.fromkeys(name for name in ids if name.strip()))
        if len(listed) > MOST_IDS:
            raise InputError(f"it lists {len(listed)} ids, and at most {MOST_IDS} are followed")
        for name in listed:
            check_name("an id", name)
        tracked = self._lists[kind]
        self._keep(kind, tracked.ids, now)
        paused = now - tracked.heard > _PAUSE
        tracked.repeats = 0 if paused else tracked.repeats + (listed == tracked.ids)
        changed, tracked.ids, tracked.heard = listed != tracked.ids, listed, now
        self._keep(kind, listed, now)
        return changed

    def sightings(self, now: float) -> list[Sighting]:
        """List everybody who is present. A person and their linked face make one sighting."""
        self._expire(now)
        persons, faces = self._lists["persons"], self._lists["faces"]
        groups: dict[str, set[Key]] = {self._resolve(name): set() for name in persons.ids}
        for name, links in self._links.items():
            if (keys := groups.get(self._resolve(name))) is not None:
                keys.add(("persons", name))
                parts: tuple[tuple[Kind, str | None], ...] = (
                    ("faces", links.face_id),
                    ("voices", links.voice_id),
                )
                keys.update((kind, part) for kind, part in parts if part)
        owned = set[Key]().union(*groups.values())
        loose = [name for name in faces.ids if ("faces", name) not in owned]
        unheard = [name for name in persons.ids if self._links[name].face_id is None]
        linking = any(now - persons.known[name][0] < LINKING for name in unheard)
        if not linking:
            self._guess(loose)
        for face in [face for face in loose if self._guessed.get(face) in persons.ids]:
            groups[self._resolve(self._guessed[face])].add(("faces", face))
            loose.remove(face)

        def unclaimed(face: str) -> bool:
            managed = persons.heard > -math.inf and now - faces.known[face][0] < LINKING
            return not (linking or managed)

        return [
            *(
                self._person(name, frozenset(keys), linking, now)
                for name, keys in groups.items()
                if ("voices", ANY_SPEAKER) not in keys or any(kind == "faces" for kind, _ in keys)
            ),
            *(Sighting(f, True, frozenset({("faces", f)}), unclaimed(f)) for f in loose),
            *(
                Sighting(face, True, frozenset({("camera", face)}), True)
                for face in self._lists["camera"].ids
            ),
        ]

    def _guess(self, faces: list[str]) -> None:
        """Pair faces with persons whose topics cannot be read, so that nobody counts twice."""
        silent = [name for name in self._lists["persons"].ids if self._links[name] == Links()]
        self._guessed = {f: p for f, p in self._guessed.items() if f in faces and p in silent}
        spare = [name for name in silent if name not in self._guessed.values()]
        self._guessed.update(zip([f for f in faces if f not in self._guessed], spare, strict=False))

    def _person(self, name: str, keys: frozenset[Key], linking: bool, now: float) -> Sighting:
        anonymous = self.links(name).anonymous
        since, _ = self._lists["persons"].known.get(name, (now, now))
        certain = not linking and (anonymous is not None or now - since >= LINKING)
        guess = name.startswith("anonymous")  # how the stock person manager names them
        return Sighting(name, guess if anonymous is None else anonymous, keys, certain)

    def _resolve(self, name: str) -> str:
        return self._chain(name)[-1]

    def _chain(self, name: str) -> list[str]:
        """List a person and the aliases into which they were merged in turn, up to any loop."""
        chain = [name]
        while (alias := self.links(chain[-1]).alias) and alias not in chain:
            chain.append(alias)
        return chain

    def _keep(self, kind: Kind, names: Iterable[str], now: float) -> None:
        known = self._lists[kind].known
        for name in names:
            known[name] = (known.get(name, (now, now))[0], now)
            if kind == "persons":
                self._links.setdefault(name, Links())

    def _expire(self, now: float) -> None:
        for kind, tracked in self._lists.items():
            streamed = kind == "camera" or (kind != "persons" and tracked.repeats >= _STREAM)
            if streamed and now - tracked.heard > _SILENCE:
                tracked.ids = ()
            for name in tracked.ids:
                self._keep(kind, self._chain(name) if kind == "persons" else (name,), now)
            tracked.known = {
                name: times
                for name, times in tracked.known.items()
                if now - times[1] <= self._patience
            }
        self._links = {name: self._links[name] for name in self._lists["persons"].known}
