"""Tells a stage direction, such as `*nods*`, from words in real brackets or real emphasis.

The words decide first: `(with a warm smile)` has only words of the vocabulary, and `*leans on the
desk*` starts with one of its verbs. Then the place decides: `I am *happy*` needs its last word. In
doubt the words are said, since a lost word is the worse mistake.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from face_behaviour.core.names import loose
from face_behaviour.speech.text.scanning import phrases, vocabulary
from face_behaviour.speech.text.scanning.phrases import CLAUSE, Form, stem, words_of
from face_behaviour.speech.text.scanning.vocabulary import ACTS, BODY, words
from face_behaviour.speech.text.sentence import Mark

PAUSE = 0.7  # seconds of `[pause]`, a little more than that of a full stop
LONG_PAUSE = 1.5  # seconds
LONGEST_PAUSE = 10.0  # seconds; a model's `[pause 600s]` is not to stop the robot
MOST_UNKNOWN_WORDS = 4  # more than these in square brackets are more likely a remark

_LABEL = re.compile(r"(\w+) ?[:=] ?(.+)")
_SECONDS = re.compile(r"[:=]? ?(\d{1,4}(?:\.\d+)?) ?(ms|s|secs?|seconds?)\b")
_INTENSITY = re.compile(r"[ :=,] ?\(?(\d{1,3}(?:\.\d+)?|\.\d+)(%?)\)?$")
_SHIPPED = vocabulary.EXPRESSIONS | vocabulary.GESTURES
_KEYS = words("press click hit tap type select")  # what follows is a button
# What a remark in brackets often says of a thing, as in `(takes a while)` and `(opens early)`
_OF_THINGS = words("take look start begin make stand open close give cover offer turn hold")
# After these, a starred verb or noun is needed by its sentence.
_NEEDS_A_VERB = words("""
    he she it who which one everyone nobody someone always never often just really only also still
    even and of for with many some no more love need want word called
""")
_NEEDS_MORE = CLAUSE | _NEEDS_A_VERB | words("""
    a an the this that these those my your his her its our their any in on at to by from about
    loves see am i'm you're it's big little say says not keep stop all
""")  # fmt: skip
# These interrupt a sentence anywhere, as in `That is *sighs* too bad`.
_NOISES = words("sigh gasp cough ahem wink yawn pause chuckle giggle laugh")
_GOES_ON = CLAUSE - {"like", "if"} | words("at of on with to from a when because has have :")


@dataclass(frozen=True)
class Direction:
    """What a stage direction or an emoji asks for.

    Attributes:
        emotion: An expression that holds from here on.
        gestures: Each is made once, here.
        pause: Seconds of silence.
        unknown: Its text, if none of that is in the vocabulary.
    """

    emotion: Mark | None = None
    gestures: tuple[Mark, ...] = ()
    pause: float = 0.0
    unknown: str = ""


@dataclass(frozen=True)
class Place:
    """Where some brackets stand.

    Attributes:
        before: The end of the text before them, without trailing space.
        after: Gives the next word or sign, or nothing at a line's end. It may have to wait.
        listed: They are in a heading, a list or a table.
    """

    before: str
    after: Callable[[], str]
    listed: bool = False

    @property
    def word_before(self) -> str:
        """The word just before, in lower case, unless punctuation parts them."""
        last = self.before.rpartition(" ")[2]
        return last.lower().replace("’", "'") if last[-1:].isalnum() else ""

    def starts_sentence(self) -> bool:
        """Whether no sentence is under way."""
        return self.before.rstrip("\"'”’)")[-1:] in ("", *".!?…。！？")

    def stands_alone(self) -> bool:
        """Whether they are between sentences, and part of neither."""
        return self.starts_sentence() and not re.match(r"[.,;:!?=–—-]", after := self.after()) and (
            not after[:1].islower()
        )  # fmt: skip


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

    def of_words(self, text: str) -> Direction:
        """The direction for words that are known to be one."""
        text, size = text.lower(), 1.0
        seconds = _SECONDS.search(text)
        if not seconds and (number := _INTENSITY.search(text)):
            size, text = float(number[1]), text[: number.start()]
            size = min(size / 100 if number[2] or size > 1 else size, 1.0)
        if name := self._name(text):
            return self._direction([], size, PAUSE, [name])
        found = words_of(re.split(r"\b(?:not|without)\b", text)[0])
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
            fits = _fits_in_square_brackets(text, form, place, may_guess=bracket != "<")
            return self.of_label(text) if fits else None
        if form is Form.NOUN and _is_request(text):
            return None
        if bracket == "(":
            fits = _fits_in_parentheses(text, form, place, bool(self._name(text)))
        else:
            fits = _fits_between_stars(text, form, place, is_bold=bracket == "**")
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
                silence = pause
            elif name.startswith("look="):
                gestures.append(Mark("look", 0, 0, name.removeprefix("look=")))
            elif name in ("nod", "shake", "blink"):
                gestures.append(Mark(name, 0, 0, "", intensity))
            elif self.is_gesture(name):
                gestures.append(Mark("expression", 0, 0, name, intensity))
            else:
                emotion = emotion or Mark("expression", 0, 0, name, intensity)
        return Direction(emotion, tuple(gestures), silence)


def _is_request(text: str) -> bool:
    """Whether it tells the listener to do something, as `*Smile!*` and `(Think again.)` do."""
    found = words_of(text)
    is_sentence = text.endswith("!") or (text.endswith(".") and len(found) > 1)
    return is_sentence and bool(found) and found[0] in ACTS.keys() - _NOISES


def _fits_in_square_brackets(text: str, form: Form, place: Place, may_guess: bool) -> bool:
    """Prose has little use for these, so most of what a model puts in them is a direction."""
    found = words_of(text)
    if place.word_before in _KEYS:
        return False
    if form is Form.DEED:
        return len(found) > 1 or place.stands_alone()
    if form not in (Form.GUESS, Form.PROSE):
        return True
    if form is Form.GUESS and (may_guess or len(found) > 1):
        return place.stands_alone()
    if not (may_guess and phrases.is_plain(text) and len(found) <= MOST_UNKNOWN_WORDS):
        return False
    describes = text[0].islower() or re.search("(?:ly|ic|ful|ous|ive|ed)$", found[0])
    shows = phrases.cues([stem(found[-1])])
    return bool(describes or shows) and len(text) > 2 and place.stands_alone()


def _fits_in_parentheses(text: str, form: Form, place: Place, is_name: bool) -> bool:
    """Prose is full of these, so the words must be those of the vocabulary."""
    is_list = text.count(",") > 1 and not place.starts_sentence()
    if form in (Form.GUESS, Form.PROSE) or is_list:
        return False
    stems = [stem(word) for word in words_of(text)] or [text]
    if form is Form.DEED:
        is_remark = stems[0] in _OF_THINGS and stems[1:2] not in (["the"], ["out"], ["off"])
        is_remark = is_remark or words_of(text)[0].endswith("ing")
        return not (is_remark or place.listed) and len(stems) > 1 and place.stands_alone()
    if form is Form.ACT or place.starts_sentence():
        return stems != ["sorry"]
    if form is Form.NOUN:  # but not "a sound (music)"
        return is_name or any(each in ACTS or each == "laughter" for each in stems)
    if form is Form.MOVE:
        is_sure = any(cue for cue in phrases.cues(stems) if not cue.startswith("look"))
        return is_sure or not (place.listed or place.after()[:1].islower())
    # A feeling within a sentence may be a gloss or a remark: "feliz (happy)", "it is shut (sadly)".
    if len(stems) > 1 and not is_name:
        return bool(BODY.intersection(stems))
    return is_name and not place.listed and not re.match("[a-z,:;]", place.after())


def _fits_between_stars(text: str, form: Form, place: Place, is_bold: bool) -> bool:
    """These also stress a word, so the sentence must be whole without what they hold."""
    if form is Form.PROSE or (form in (Form.FEELING, Form.GUESS) and text[-1] in "!?"):
        return False
    found, is_lower = words_of(text) or [text], text[0].islower()
    if is_bold:  # most often a heading
        is_verb = form in (Form.ACT, Form.MOVE) or (is_lower and form is Form.DEED)
        is_heading = place.listed or (not is_lower and len(found) > 1 and text.istitle())
        return (
            is_verb and not is_heading and place.stands_alone() and bool(is_lower or place.after())
        )
    if place.stands_alone():
        if place.listed:
            return form in (Form.ACT, Form.MOVE) and (is_lower or bool(place.after()))
        return not (form in (Form.DEED, Form.GUESS) and text.istitle())
    interrupts = form is Form.ACT and found[0].endswith("s")
    interrupts = interrupts and (stem(found[0]) in _NOISES or len(found) > 1)
    if form is Form.FEELING or place.word_before in (_NEEDS_A_VERB if interrupts else _NEEDS_MORE):
        return False
    if form in (Form.DEED, Form.GUESS):
        is_apart = is_lower and found[0].endswith("s") and not place.word_before
        return is_apart and len(found) > 1 and place.after() not in _GOES_ON
    if form is Form.NOUN:
        is_noise = stem(found[-1]) in _NOISES - {"laugh"}
        if not (is_noise or (is_lower and not place.word_before)):
            return False
    elif found[0].endswith("ing") and len(found) == 1 and (place.word_before or not is_lower):
        return False
    return len(found) > 1 or place.after() not in _GOES_ON
