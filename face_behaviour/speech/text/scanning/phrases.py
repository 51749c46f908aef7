"""What the words of a possible stage direction are: their grammar, and their cues."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from face_behaviour.speech.text.scanning import vocabulary
from face_behaviour.speech.text.scanning.vocabulary import ACTS, BODY, MOVES, SOUNDS, words

# Words that make a statement of a phrase, as in `smiling is healthy`
CLAUSE = words("is are was were be can will would may might should must or if than like")
# Acts whose third person is also a common plural, as in `ripples (waves)`
THINGS = words("wave beam bow gesture dance muse whistle hiccup cheer beep")

_WORD = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
_PROSE = re.compile(r"[^\w\s,;.!+&…'’—–-]|\d|\w\.\w|[a-z][A-Z]")  # prose and code have these
_LINKS = words("at to toward towards into on over as through from off by you along before when")
_SAID = words("hello hi goodbye yes no")
_SUBJECTS = words("he she i the robot assistant")
_SOMEONE = words("he she his her its")
_ANYONE = words("it who what everyone everybody nobody the his her my all no")
_OBJECTS = words("a an the his her its my your up down out over back off at into")
_NO_VERBS = words("always thanks perhaps sometimes nothing something everything anything during")
_FIGURES = words("one two three four five six seven eight nine ten twelve twenty thirty noon")
_PAIRS = [(frozenset(pair.split("&")), cue) for pair, cue in vocabulary.PAIRS.items()]
_KNOWN = {*vocabulary.FEELINGS, *SOUNDS, *ACTS, *MOVES, *BODY, *vocabulary.FILLERS}
_KNOWN |= {*vocabulary.SIDES, "double"}


class Form(Enum):
    """How a phrase is built. The later forms are the likelier to be ordinary prose."""

    ACT = auto()  # nods; smiling at the child
    MOVE = auto()  # leans closer
    NOUN = auto()  # sigh; with a warm smile
    FEELING = auto()  # happy; in a sad voice
    DEED = auto()  # opens the door
    GUESS = auto()  # juggles the cups: the verb is not in the vocabulary
    PROSE = auto()


def inflected(verb: str) -> Iterator[str]:
    """A verb's regular forms. Wrong ones among them, such as `noding`, do no harm."""
    third = verb[:-1] + "ies" if re.search("[^aeiou]y$", verb) else verb + "s"
    yield verb + "es" if verb.endswith(("sh", "ch", "ss")) else third
    for ending in ("ing", "ed"):
        yield verb.removesuffix("e") + ending
        yield verb + verb[-1:] + ending


_VERBS = {form: verb for verb in (*ACTS, *MOVES) for form in inflected(verb)}


def words_of(text: str) -> list[str]:
    """A phrase's words, in lower case."""
    return _WORD.findall(text.lower())


def stem(word: str) -> str:
    """The form in which the vocabulary has a word, if it does."""
    if word in vocabulary.FEELINGS:
        return word
    if word in _VERBS:
        return _VERBS[word]
    stems = [word, word.removesuffix("s")]
    if word.endswith("ly"):
        stems += [word[:-2], word[:-3] + "y", word[:-1] + "e", word[:-4]]
    return next((each for each in stems if each in _KNOWN), word)


def is_expressive(word: str) -> bool:
    """Whether a word is a feeling or an act, in any form."""
    return (found := stem(word.lower())) in ACTS or found in vocabulary.FEELINGS


def starts_a_word(fragment: str) -> bool:
    """Whether a word of the vocabulary starts so."""
    return any(word.startswith(fragment) for word in (*_VERBS, *vocabulary.FEELINGS))


def cues(stems: Sequence[str]) -> list[str]:
    """The cues of some words. A feeling comes first, as `smiles sadly` is sad."""
    pauses = "pause" in stems or "silence" in stems
    found = [vocabulary.FEELINGS.get(s) for s in stems if not (pauses and s in vocabulary.LONG)]
    found += [cue for pair, cue in _PAIRS if pair.issubset(stems)]
    found += [ACTS.get(each) or SOUNDS.get(each) for each in stems]
    if vocabulary.LOOKS.intersection(stems):
        found += [f"look={vocabulary.SIDES[s]}" for s in stems if s in vocabulary.SIDES][:1]
    return [cue for cue in found if cue]


def is_plain(text: str) -> bool:
    """Whether it has only words, with no figure or sign that a direction would lack."""
    return bool(_WORD.search(text)) and not _PROSE.search(text)


def form_of(text: str) -> Form:
    """The form of a phrase."""
    if not is_plain(text):
        return Form.PROSE
    found = words_of(text)
    return _led_by_verb(found) or _of_vocabulary(found) or _guess(text, found)


def is_narration(text: str) -> bool:
    """Whether it tells of someone's look or act, as `Luna tilts her head` does."""
    found = words_of(text)
    if len(found) < 2 or not is_plain(text) or (CLAUSE | {"your"}).intersection(found):
        return False
    if found[0] == "i":  # I lean against the wall
        return found[1] in MOVES and ("my" in found or "the" in found[2:])
    if _VERBS.get(found[1]) in ACTS and found[1].endswith("s") and found[0] not in _ANYONE:
        return stem(found[1]) not in THINGS or found[2:4] == ["at", "you"]
    stems = [stem(word) for word in found]
    is_of_someone = _SOMEONE.intersection(found) or any(
        word.endswith(("'s", "’s")) for word in found[1:2]
    )
    return bool(is_of_someone and (BODY | ACTS.keys() - THINGS).intersection(stems))


def _led_by_verb(found: Sequence[str]) -> Form | None:
    """The form of words that start with a verb, or with its subject or adverb."""
    at = 0
    while at < len(found) - 1 and (found[at] in _SUBJECTS or found[at].endswith("ly")):
        at += 1
    verb, rest = _VERBS.get(found[at], found[at]), found[at + 1 :]
    is_finite = found[at] in _VERBS and not found[at].endswith("ed")
    stems = [stem(word) for word in rest]
    moves_body = verb in MOVES and rest[:1] == ["my"] and BODY.intersection(stems[:3])
    if not (is_finite or (found[0] == "i" and (verb in ACTS or moves_body) and verb != "think")):
        return None
    if verb in ACTS and not CLAUSE.intersection(rest[:1]) and not {"is", "are"} & {*rest}:
        if verb == "think" and rest[:1] == ["about"]:
            return Form.DEED
        fits = not rest or rest[0] in _LINKS | _SAID or rest[0].endswith("ly") or stems[0] in _KNOWN
        return Form.ACT if fits else Form.DEED
    if CLAUSE.intersection(rest) or rest[:2] == ["forward", "to"]:
        return Form.PROSE
    shows = BODY.intersection(stems) or cues([verb, *stems])
    if shows or " ".join(rest).endswith(("ly", "at you", "user")):
        return Form.MOVE
    return Form.PROSE if _FIGURES.intersection(rest) else Form.DEED


def _of_vocabulary(found: Sequence[str]) -> Form | None:
    stems = [stem(word) for word in found]
    if not _KNOWN.issuperset(stems):
        return None
    if any(pair.issubset(stems) for pair, _ in _PAIRS):
        return Form.MOVE
    if any(each in ACTS or each in SOUNDS for each in stems):
        return Form.NOUN
    manner = all(word.endswith("ly") for word in found) or {"voice", "tone"} & {*stems[1:]}
    return Form.FEELING if cues(stems) or manner else None


def _guess(text: str, found: Sequence[str]) -> Form:
    if found[0] in _NO_VERBS or CLAUSE.intersection(found[:3]) or {"i", "i'm", "so"} & {*found}:
        return Form.PROSE
    if len(found) == 1 and not text.isalpha():
        return Form.PROSE
    is_verb = re.fullmatch(r"[a-z]{2,}(?:[^siu'’]s|sses|ing)", found[0])
    if not text[0].islower():
        return Form.GUESS if is_verb and _OBJECTS.intersection(found[1:2]) else Form.PROSE
    stems = [stem(word) for word in found]
    shows = (cues(stems) or BODY.intersection(stems)) and not {"you", "to"} & {*found}
    return Form.GUESS if is_verb or shows else Form.PROSE
