"""Reads stage directions, such as `*nods*`, into expressions, gestures and pauses.

The words decide first whether some brackets hold one (`phrases`), and then their place (`places`).
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from face_behaviour.core.names import loose
from face_behaviour.speech.text.scanning import phrases, places, vocabulary
from face_behaviour.speech.text.scanning.phrases import Form, stem, words_of
from face_behaviour.speech.text.scanning.places import MOST_UNKNOWN_WORDS, Place
from face_behaviour.speech.text.scanning.vocabulary import ACTS
from face_behaviour.speech.text.sentence import Mark

PAUSE = 0.7  # seconds of `[pause]`, a little more than that of a full stop
LONG_PAUSE = 1.5  # seconds
LONGEST_PAUSE = 10.0  # seconds; a model's `[pause 600s]` is not to stop the robot
# Seconds for which speech waits for an act that needs the mouth: up to a laugh's last note, to the
# middle of a sigh's breath out, and until a yawn's jaw is closing. A fainter act gets less.
MOUTH_TIMES = {"laugh": 1.0, "sigh": 1.4, "yawn": 3.2}

_LABEL = re.compile(r"(\w+) ?[:=] ?(.+)")
_SECONDS = re.compile(r"[:=]? ?(\d{1,4}(?:\.\d+)?) ?(ms|s|secs?|seconds?)\b")
_INTENSITY = re.compile(r"[ :=,] ?\(?(\d{1,3}(?:\.\d+)?|\.\d+)(%?)\)?$")
_NEGATION = re.compile(r"\b(?:not|without|never|stops|no longer|\w+n['’]t)\b")
_SHIPPED = vocabulary.EXPRESSIONS | vocabulary.GESTURES


@dataclass(frozen=True)
class Direction:
    """What a stage direction or an emoji asks for.

    Attributes:
        emotion: An expression that holds from here on.
        gestures: Each is made once, here.
        pause: Seconds of silence, after the gestures have begun.
        is_emoji: It is a picture, which tells of the words before it.
        unknown: Its text, if none of that is in the vocabulary.
    """

    emotion: Mark | None = None
    gestures: tuple[Mark, ...] = ()
    pause: float = 0.0
    is_emoji: bool = False
    unknown: str = ""


class Directions:
    """Reads directions for one character, whose own names come before the vocabulary's words."""

    def __init__(self, expressions: Collection[str] = (), gestures: Collection[str] = ()) -> None:
        self._gestures = vocabulary.GESTURES | {loose(name) for name in gestures}
        own = {loose(name): name for name in (*expressions, *gestures)}
        own = {key: name for key, name in own.items() if key not in _SHIPPED}
        verbs = (key for key in own if key in self._gestures)
        self._own = {form: own[verb] for verb in verbs for form in phrases.inflected(verb)} | own

    def is_gesture(self, name: str) -> bool:
        """Whether an expression's name is that of a gesture."""
        return loose(name) in self._gestures

    def is_expression(self, name: str) -> bool:
        """Whether the character has an expression of just that name that is no gesture."""
        found = self._name(name)
        return bool(found) and not self.is_gesture(found)

    def shows(self, word: str) -> bool:
        """Whether a word alone would be a direction."""
        return self._form(word) in (Form.ACT, Form.NOUN, Form.FEELING)

    def of_cue(self, cue: str) -> Direction:
        """The direction for a cue of the vocabulary, such as `happy:0.7+wink`."""
        return self._direction([cue], 1.0, PAUSE)

    def of_emoji(self, cue: str, name: str = "") -> Direction:
        """The direction for a picture, by its cue or else its name. Speech does not wait for it."""
        direction = self.of_cue(cue) if cue else self.of_words(name)
        return replace(direction, pause=0.0, is_emoji=True)

    def of_words(self, text: str) -> Direction:
        """The direction for words that are known to be one."""
        text, size = text.lower(), 1.0
        seconds = _SECONDS.search(text)
        if not seconds and (number := _INTENSITY.search(text)):
            size, text = float(number[1]), text[: number.start()]
            size = min(size / 100 if number[2] or size > 1 else size, 1.0)
        if name := self._name(text):
            return self._direction([], size, PAUSE, [name])
        found = words_of(_NEGATION.split(text)[0])
        stems = [stem(word) for word in found if word not in self._own]
        size *= min((vocabulary.DEGREES.get(each, 1.0) for each in stems), default=1.0)
        pause = LONG_PAUSE if vocabulary.LONG.intersection(stems) else PAUSE * size
        if seconds:
            pause = min(float(seconds[1]) / (1000 if seconds[2] == "ms" else 1), LONGEST_PAUSE)
        own = [self._own[word] for word in found if word in self._own]
        return self._direction(phrases.cues(stems), size, pause, own)

    def of_label(self, text: str) -> Direction:
        """Like `of_words`, and it notes words that are not known, as in `[Emotion: zesty]`."""
        direction = self.of_words(text)
        is_known = direction != Direction() or self._form(text) not in (Form.GUESS, Form.PROSE)
        return direction if is_known else Direction(unknown=text)

    def read(self, bracket: str, text: str, place: Place) -> Direction | None:
        """The direction in some brackets, or None if their words are to be said.

        Args:
            bracket: The opening one: `[`, `{`, `<`, `(`, `*` or `**`.
            text: What is between them.
            place: Where they stand.
        """
        text, is_square = text.strip(" *_").replace("_", " "), bracket in "[{<"
        label = _LABEL.fullmatch(text)
        if label and label[1].lower() in vocabulary.LABELS:
            text = label[2].strip("\"' ")
            is_sure = is_square or (self.shows(text) and not place.listed)
            return self.of_label(text) if is_sure else None
        form = self._form(_INTENSITY.sub("", text) if bracket in "[{" else text)
        if is_square:
            fits = places.fits_in_square_brackets(text, form, place, may_guess=bracket != "<")
            return self.of_label(text) if fits else None
        if form is Form.NOUN and places.is_request(text):
            return None
        if bracket == "(":
            fits = places.fits_in_parentheses(text, form, place, bool(self._name(text)))
        else:
            fits = places.fits_between_stars(text, form, place, is_bold=bracket == "**")
        return self.of_words(text) if fits else None

    def is_cut_off(self, bracket: str, text: str, place: Place) -> bool:
        """Whether a text that ends in an open bracket was cut off in a direction, as in `[hap`."""
        if not place.starts_sentence():
            return False
        if text.isalpha() and phrases.starts_a_word(text.lower()):
            return bracket != "*" or text.islower()
        is_brief = len(text.split()) <= MOST_UNKNOWN_WORDS and not re.search(r".[A-Z]|[.!]", text)
        return is_brief and bool(self.read(bracket, text, replace(place, after=str)))

    def _name(self, text: str) -> str:
        name = loose(text)
        return self._own.get(name, name if name in _SHIPPED and name not in ACTS else "")

    def _form(self, text: str) -> Form:
        if name := self._name(text):
            if not self.is_gesture(name):
                return Form.FEELING
            return Form.NOUN if loose(text) == loose(name) else Form.ACT
        if re.search("pause|silence", text, re.IGNORECASE):
            text = _SECONDS.sub("", text)
        return phrases.form_of(re.sub(r"\w+", self._stand_in, text) if self._own else text)

    def _stand_in(self, word: re.Match[str]) -> str:
        """The word of the vocabulary that has the same grammar as one of the character's names."""
        if not (name := self._own.get(word[0].lower())):
            return word[0]
        if not self.is_gesture(name):
            return "happy"
        return "nod" if loose(name) == word[0].lower() else "nods"

    def _direction(
        self, cues: Sequence[str], size: float, pause: float, own: Sequence[str] = ()
    ) -> Direction:
        parts = [part.partition(":") for cue in cues for part in cue.split("+") if part != "-"]
        emotion, gestures, silence = None, [], 0.0
        for name, _, share in [*((name, "", "") for name in own), *parts]:
            intensity = round(size * float(share or 1), 2)
            if name == "pause":
                silence = max(silence, pause)
            elif name.startswith("look="):
                gestures.append(Mark("look", 0, 0, name.removeprefix("look=")))
            elif name in ("nod", "shake", "blink"):
                gestures.append(Mark(name, 0, 0, "", intensity))
            elif self.is_gesture(name):
                gestures.append(Mark("expression", 0, 0, name, intensity))
                silence = max(silence, MOUTH_TIMES.get(name, 0.0) * intensity)
            else:
                emotion = emotion or Mark("expression", 0, 0, name, intensity)
        return Direction(emotion, tuple(gestures), silence)
