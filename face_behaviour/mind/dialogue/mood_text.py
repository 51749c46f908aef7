"""The mood in a sentence or two of English, for a language model's prompt."""

from __future__ import annotations

import re
from bisect import bisect

from face_behaviour.core.names import NEUTRAL, loose
from face_behaviour.mind.dialogue.causes import Cause
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind

_RAISED = 0.1  # of the way from an emotion's resting weight to 1; less is not worth a word
_LEVELS = (0.4, 0.65)  # weights from which an emotion is plain, and strong
_MARGIN = 0.04  # by which a threshold must be passed on the way back, so that no word flickers
_TEMPER = 0.3  # of the personality; less of an emotion leaves a character calm at rest
_REGARD = 0.35  # of affection or of friendliness; by default, one stimulus stays below it
_CLEARLY = 0.3  # on an axis of PAD
_SOMEONE = "someone"
_LONGEST_NAME = 40  # characters
_NOT_PLAIN = re.compile(r"[\s_\"`*#|\\<>\[\]{}]+")  # what could pass for markup, or end a quote

_ADJECTIVES = {
    "happiness": "happy",
    "sadness": "sad",
    "surprise": "surprised",
    "anger": "angry",
    "fear": "afraid",
    "disgust": "disgusted",
    "contempt": "contemptuous",
    "joy": "joyful",
    "hope": "hopeful",
    "relief": "relieved",
    "pride": "proud",
    "gratitude": "grateful",
    "love": "loving",
    "happy_for": "glad",
    "gloating": "smug",
    "distress": "distressed",
    "disappointment": "disappointed",
    "remorse": "remorseful",
    "hate": "hostile",
    "sorry_for": "sympathetic",
    "resentment": "resentful",
    "embarrassment": "embarrassed",
    "shame": "ashamed",
    "guilt": "guilty",
    "anxiety": "anxious",
    "amusement": "amused",
    "boredom": "bored",
    "confusion": "confused",
    "curiosity": "curious",
    "excitement": "excited",
    "despaired": "desperate",
}
# Names that an author or ROS4HRI gives to an emotion, and that are adjectives already.
_OWN_ADJECTIVES = {
    *_ADJECTIVES.values(),
    *("amazed", "annoyed", "calm", "furious", "horrified", "rejected", "scared", "skeptical"),
    *("suspicious", "tired", "vulnerable"),
}
# What the source of each usual stimulus did. Any other label is quoted.
_DEEDS = {
    "greeting": "greeted you",
    "gift": "gave you a gift",
    "compliment": "paid you a compliment",
    "thanks": "said thanks",
    "joke": "made a joke",
    "touch": "touched you",
    "apology": "made an apology",
    "good_news": "brought good news",
    "bad_news": "brought bad news",
    "farewell": "said farewell",
    "ignored": "ignored you",
    "insult": "insulted you",
    "hit": "hit you",
    "interrupted": "interrupted you",
    "threat": "threatened you",
    "too_close": "came too close",
    "boast": "boasted",
    "lie": "lied",
    "promise": "made a promise",
    "cruelty": "was cruel",
    "wave": "waved",
    "smile": "smiled",
    "beam": "beamed",
    "glare": "glared",
    "startle": "was startled",
    "sorrow": "looked sad",
    "arrived": "arrived",
    "recognised": "is here",
    "left": "left",
    "engaged": "paid attention to you",
    "disengaged": "lost interest",
    "saw_asleep": "fell asleep",
    "saw_pleading": "gave you a pleading look",
    "positive_words": "said something positive",
    "negative_words": "said something negative",
}
_SENSES = {"saw": "looked", "heard": "sounded"}  # as in `saw_anger`
_HAPPENINGS = {
    "bang": "a bang",
    "bad_smell": "a bad smell",
    "mess": "a mess",
    "novelty": "something new",
    "own_mistake": "your own mistake",
    "rival_wins": "a rival's win",
    "rival_loses": "a rival's loss",
}


class MoodText:
    """Describes a mind to itself, in the second person.

    It remembers what it last said, and keeps to that while the mood hovers at a threshold.
    """

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._emotion, self._level = "", 0

    def at(self, now: float) -> str:
        """The text at a time. It is one line, and names nobody by a temporary id."""
        mind = self._mind
        if mind.ignoring:
            asleep = loose(mind.state) == "asleep"
            state = "You are asleep" if asleep else f'Your state is "{_plain(mind.state)}"'
            return f"{state}, and you notice nothing."
        weights = mind.mood(now).weights
        rest = dict(zip(mind.map.emotions, mind.map.personality.tolist(), strict=True))
        rest = {name: weight for name, weight in rest.items() if loose(name) != NEUTRAL}
        raised = {
            name: (weights[name] - usual) / (1 - usual) + _MARGIN * (name == self._emotion)
            for name, usual in rest.items()
            if usual < 1
        }
        emotion = max(raised, key=raised.__getitem__, default="")
        if not emotion or raised[emotion] < _RAISED:
            self._emotion = ""
            return _at_rest(rest)
        lowest, highest = (bisect(_LEVELS, weights[emotion] + more) for more in (0.0, _MARGIN))
        self._level = highest if emotion == self._emotion and self._level >= highest else lowest
        self._emotion, feeling = emotion, _feeling(emotion, self._level)
        if mind.talked_into(emotion, now):
            return f"You {feeling}, after what you have just said."
        if (cause := mind.cause(emotion)) is None:
            return f"You {feeling}."
        return f"You {feeling}, because {_reason(cause)}. {self._regard(cause.stimulus)}".rstrip()

    def _regard(self, cause: Stimulus) -> str:
        """The standing feeling for a stimulus's source, if there is one."""
        if not (who := _who(cause)):
            return ""
        who = "that person" if who == _SOMEONE else who
        person, mind_map = self._mind.person(cause), self._mind.map
        affection = mind_map.vector(person.affection) * person.familiarity
        emotion = mind_map.emotions[strongest := int(affection.argmax())]
        if affection[strongest] >= _REGARD and loose(emotion) != NEUTRAL:
            pleasure, arousal, dominance = mind_map.points[strongest].tolist()
            if pleasure > _CLEARLY:
                return f"You are fond of {who}."
            if pleasure < -_CLEARLY and dominance > 0:
                return f"You dislike {who}."
            if pleasure < -_CLEARLY and arousal > _CLEARLY:
                return f"You are wary of {who}."
            return f"You associate {who} with {_plain(emotion)}."
        friendliness = person.episodes[-1].after.friendliness if person.episodes else 0.0
        terms = "good" if friendliness > 0 else "bad"
        return f"You are on {terms} terms with {who}." if abs(friendliness) >= _REGARD else ""


def _at_rest(personality: dict[str, float]) -> str:
    emotion = max(personality, key=personality.__getitem__, default="")
    if not emotion or personality[emotion] < _TEMPER or loose(emotion) == "calm":
        return "You feel calm."
    if not _adjective(emotion):
        return f"You are in your usual mood, which is {_plain(emotion)}."
    return f"You {_feeling(emotion, bisect(_LEVELS, personality[emotion]))}, as you usually do."


def _adjective(emotion: str) -> str:
    name = loose(emotion)
    return _ADJECTIVES.get(name) or (name if name in _OWN_ADJECTIVES else "")


def _feeling(emotion: str, level: int) -> str:
    if word := _adjective(emotion):
        return f"feel {('a little ', '', 'very ')[level]}{word}"
    return f"have a {('slight ', '', 'strong ')[level]}feeling of {_plain(emotion)}"


def _reason(cause: Cause) -> str:
    who, label = _who(cause.stimulus), loose(cause.stimulus.label)
    if cause.personal:
        return f"of {who or _SOMEONE}"
    if deed := _deed(label):
        return f"{who or _SOMEONE} {deed}"
    what = _HAPPENINGS.get(label) or f'"{_plain(cause.stimulus.label)}"'
    return f"of {what} from {who}" if who else f"of {what}"


def _deed(label: str) -> str:
    sense, _, emotion = label.partition("_")
    if sense in _SENSES and (word := _adjective(emotion)):
        return f"{_SENSES[sense]} {word}"
    return _DEEDS.get(label, "")


def _who(cause: Stimulus) -> str:
    """A temporary id is no name. ROS4HRI's begin with `anonymous`, whoever passes them on."""
    temporary = cause.anonymous or cause.source.startswith("anonymous")
    return _SOMEONE if temporary and cause.source else _plain(cause.source)


def _plain(name: str) -> str:
    """A user's name for something, as a few words on one line."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return _NOT_PLAIN.sub(" ", printable).strip()[:_LONGEST_NAME].rstrip()
