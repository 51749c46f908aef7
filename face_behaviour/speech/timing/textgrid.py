"""Finds one speaker's phones and words among the tiers that a forced aligner writes."""

from __future__ import annotations

import logging
import re
from functools import cached_property

from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.mind.events import LONGEST_NAME
from face_behaviour.speech.timing.labels import Transcription, transcribe
from face_behaviour.speech.timing.praat import Interval, read_tiers
from face_behaviour.speech.utterance import Cue, Utterance

MOST_STRAYS = 0.25  # of a tier's labels; with more that are no phones, it holds something else
MOST_LISTED = 10  # tiers or labels in one message

_LOG = logging.getLogger(__name__)
# What a tier's name says that it holds. WebMAUS ends the names of several other tiers in -MAU.
_ROLE = re.compile(
    r"(?P<words>words?|tokens?(?:align)?|(?<![a-z])(?:ort(?:-mau)?|wrd|mots?)(?![a-z]))"
    r"|(?P<other>syll|(?<![a-z])(?:(?:kan|kas|trn|tro|tr2|spk)-mau|kan$|kas$|mas$))"
    r"|(?P<phones>phon(?:eme|e)?s?(?:align)?|segments?|(?<![a-z])(?:mau|phn)(?![a-z]))",
    re.IGNORECASE,
)
# Aligners put pauses and noises in brackets, as in <p:>, [SIL], {NS} and (...), or name them.
_NO_WORD = re.compile(
    r"<.*>|\[[a-z_ -]{3,}\]|\{\w{2,}\}|\(\.+\)|\+\w+\+|[_#+*<>]*|h#|!?sil[be]?|spn?|pau|epi",
    re.IGNORECASE,
)
_NO_PHONE = re.compile(
    r"(?:sil|spn|nsn|oov|silence|(?:voc)?noise|laugh(?:ter)?|dummy|fp|br|cg|lg|ls|ns)(?:_[bies])?",
    re.IGNORECASE,
)


class _Tier:
    """A tier's intervals, less its pauses and noises."""

    def __init__(self, name: str, intervals: list[Interval]) -> None:
        self.name, self.role, self.speaker = name, "", name
        if said := list(_ROLE.finditer(name)):
            role = said[-1]  # An earlier match is part of a speaker's name.
            self.role = role.lastgroup or ""
            self.speaker = (name[: role.start()] + name[role.end() :]).strip(" -_:/")
        self.intervals = [
            each
            for each in intervals
            if not _NO_WORD.fullmatch(each.label)
            and (self.role == "words" or not _NO_PHONE.fullmatch(each.label))
        ]

    @cached_property
    def transcription(self) -> Transcription:
        return transcribe([each.label for each in self.intervals])

    @property
    def holds_phones(self) -> bool:
        return len(self.transcription.strays) <= MOST_STRAYS * len(self.intervals)

    @property
    def is_misnamed(self) -> bool:
        """Whether it holds phones under a name that could mean words, such as `phone tokens`."""
        return bool(re.search("(?i)phon|token", self.name)) and self.holds_phones


def parse_textgrid(text: str, tier: str | None = None) -> Utterance:
    """The phones of one speaker, with the words as cues. `tier` names the tier or the speaker."""
    tiers = [_Tier(name, intervals) for name, intervals in read_tiers(text)]
    phones = _named(tiers, tier) if tier else _choose(tiers)
    symbols, alphabet, strays = phones.transcription
    if not phones.holds_phones:
        raise InputError(
            f"the tier {quote(phones.name)} holds words, or an alphabet other than ARPAbet, IPA,"
            f" SAMPA and pinyin: {_listed(strays)}; the mouth needs one phone in each interval"
        )
    if strays:
        _LOG.warning("the mouth may be wrong at labels that are no phones: %s", _listed(strays))
    others = [each for each in tiers if each is not phones]
    words = _words(others, phones.speaker) or _words(others, "")
    return Utterance(
        tuple(symbols),
        tuple(each.start for each in phones.intervals),
        tuple(each.end for each in phones.intervals),
        alphabet,
        tuple(Cue("word", start, end, label[:LONGEST_NAME]) for start, end, label in words),
        " ".join(each.label for each in words),
    )


def _named(tiers: list[_Tier], name: str) -> _Tier:
    named = [tier for tier in tiers if tier.name == name]
    named += [tier for tier in tiers if tier.name.lower() == name.lower()]
    named += [t for t in tiers if t.role == "phones" and t.speaker.lower() == name.lower()]
    if not named:
        raise UnknownNameError("tier", name, [tier.name for tier in tiers])
    chosen = next((tier for tier in named if tier.intervals and tier.holds_phones), named[0])
    if chosen.role == "words" and not chosen.is_misnamed:
        raise InputError(f"the tier {quote(name)} holds words; choose one of phones")
    if not chosen.intervals:
        raise InputError(f"the tier {quote(chosen.name)} has no phones in it")
    return chosen


def _choose(tiers: list[_Tier]) -> _Tier:
    """The name says which tiers may hold phones, and the labels say which do."""
    named = [tier for tier in tiers if tier.name.upper() == "MAU"]
    named = named or [tier for tier in tiers if tier.role == "phones"]
    candidates = named or [tier for tier in tiers if not tier.role or tier.is_misnamed]
    speaking = [tier for tier in candidates if tier.intervals]
    if not speaking:
        names = _listed([tier.name for tier in tiers]) or "none with intervals"
        raise InputError(f"has no tier with phones in it; its tiers are {names}")
    fitting = [tier for tier in speaking if tier.holds_phones]
    if not named:
        # A few notes or tones may pass for phones, but no tier is cut finer than the phones are.
        finest = max(len(tier.intervals) for tier in tiers)
        alone = len(fitting) == 1 and len(fitting[0].intervals) == finest
        if not alone and (fitting or len(speaking) > 1):
            names = _listed([tier.name for tier in speaking])
            raise InputError(f"has no tier named phones; choose a tier from {names}")
    if len(fitting) > 1:
        names = _listed([tier.name for tier in fitting])
        _LOG.warning("the TextGrid has the tiers %s; the first is used unless you choose", names)
    return (fitting or speaking)[0]


def _words(tiers: list[_Tier], speaker: str) -> list[Interval]:
    """SPPAS also has a tier with each phrase's words in one interval, so the finest is taken."""
    own = (tier.intervals for tier in tiers if tier.role == "words" and tier.speaker == speaker)
    return max(own, key=len, default=[])


def _listed(names: list[str]) -> str:
    return ", ".join(map(quote, list(dict.fromkeys(names))[:MOST_LISTED]))
