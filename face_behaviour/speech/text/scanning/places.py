"""Whether a phrase is a stage direction where it stands, or words in real brackets or emphasis.

`I am *happy*` needs its last word, and `I am *laughs* happy` does not need its third. In doubt the
words are said, since a lost word is the worse mistake.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from face_behaviour.speech.text.scanning import phrases
from face_behaviour.speech.text.scanning.phrases import CLAUSE, Form, stem, words_of
from face_behaviour.speech.text.scanning.vocabulary import ACTS, BODY, words

MOST_UNKNOWN_WORDS = 4  # more than these in square brackets are more likely a remark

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
# What an act in the third person may follow as a plural noun, as in `the *smiles*`
_BEFORE_A_PLURAL = words("the these those my your his her its our their all in by from are were")
_SUBJECT = re.compile(r"(?:^|[.!?,;:] )(?:it|(?:the|an?|my|your|his|her|our|every)( \w+){1,2})$")
# A verb in the third person cannot go on from these, as in `I just *sighs* give up`.
_NO_SUBJECT = re.compile(r"(?:^|[.!?,] )and$|\b(?:i|you|we|they|am|i['’]m) (?:just|\w+ly)$")
_GOES_ON = CLAUSE - {"like", "if"} | words("at of on with to from a when because has have :")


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


def is_request(text: str) -> bool:
    """Whether it tells the listener to do something, as `*Smile!*` and `(Think again.)` do."""
    found = words_of(text)
    is_sentence = text.endswith("!") or (text.endswith(".") and len(found) > 1)
    return is_sentence and bool(found) and found[0] in ACTS.keys() - _NOISES


def fits_in_square_brackets(text: str, form: Form, place: Place, may_guess: bool) -> bool:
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


def fits_in_parentheses(text: str, form: Form, place: Place, is_name: bool) -> bool:
    """Prose is full of these, so the words must be those of the vocabulary."""
    is_list = text.count(",") > 1 and not place.starts_sentence()
    if form in (Form.GUESS, Form.PROSE) or is_list:
        return False
    stems = [stem(word) for word in words_of(text)] or [text]
    if form is Form.DEED:
        is_remark = stems[0] in _OF_THINGS and stems[1:2] not in (["the"], ["out"], ["off"])
        is_remark = is_remark or words_of(text)[0].endswith("ing")
        return not (is_remark or place.listed) and len(stems) > 1 and place.stands_alone()
    if place.starts_sentence():
        return stems != ["sorry"]
    if form is Form.ACT:
        is_thing = len(stems) == 1 and stems[0] in phrases.THINGS
        return not (is_thing and place.after() in _GOES_ON | {"and", "that", "which"})
    if form is Form.NOUN:  # but not "a sound (music)"
        return is_name or any(each in ACTS or each == "laughter" for each in stems)
    if form is Form.MOVE:
        is_sure = any(cue for cue in phrases.cues(stems) if not cue.startswith("look"))
        return is_sure or not (place.listed or place.after()[:1].islower())
    # A feeling within a sentence may be a gloss or a remark: "feliz (happy)", "it is shut (sadly)".
    if len(stems) > 1 and not is_name:
        return bool(BODY.intersection(stems))
    is_gloss = place.listed or place.word_before.isdigit() or re.search(r"\)[^.!?]*$", place.before)
    return is_name and not is_gloss and not re.match("[a-z,:;]", place.after())


def fits_between_stars(text: str, form: Form, place: Place, is_bold: bool) -> bool:
    """These also stress a word, so the sentence must be whole without what they hold."""
    if not (is_bold or place.listed) and _is_role_play(text, place):
        return True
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
    if form is Form.ACT and found[0].endswith("s"):
        return _interrupts(found, place)
    if form is Form.FEELING or place.word_before in _NEEDS_MORE:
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


def _interrupts(found: Sequence[str], place: Place) -> bool:
    """Whether a starred act such as `nods` is neither its sentence's verb nor one of its nouns."""
    before, act = place.before.lower(), stem(found[0])
    if _NO_SUBJECT.search(before):
        return True
    subject = _SUBJECT.search(before)
    if place.word_before in _NEEDS_A_VERB - {"it"} or (subject and not subject[1]):
        return False
    if len(found) > 1:
        return not (subject and place.after() in _GOES_ON)
    if place.word_before in _BEFORE_A_PLURAL and act not in _NOISES:
        return False
    may_go_on = subject or act in phrases.THINGS or place.starts_sentence()
    return place.after() not in (_GOES_ON if may_go_on else ("are", "were", "has", "have", ":"))


def _is_role_play(text: str, place: Place) -> bool:
    """Whether starred words between sentences are an action, though no known verb leads them."""
    if text[:1] in "\"“'" or text.istitle() or ":" in text or text.endswith("?"):
        return False
    # Where the speech is in quotation marks, what stands beside it is not speech.
    found, quotes = words_of(text), ('"', "”", "“")
    may_narrate = len(found) > 2 and not CLAUSE.intersection(found[:2])
    if may_narrate and place.before.endswith(('."', ',"', '!"', '?"', "”")):
        return place.after() in ("", *quotes)
    if not place.stands_alone():
        return False
    if may_narrate and place.after() in quotes:
        return True
    # A sentence's first word would have a capital, and the next word would not.
    is_apart = text[0].islower() and text[-1].isalpha() and place.after().isupper()
    return (is_apart and phrases.is_plain(text)) or phrases.is_narration(text)
