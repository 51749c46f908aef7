"""Praat TextGrids, as forced aligners write them."""

from __future__ import annotations

import logging
import re
from dataclasses import dataclass

from face_behaviour.core.errors import InputError, MissingExtraError, UnknownNameError, quote
from face_behaviour.mind.events import LONGEST_NAME
from face_behaviour.speech.lips import phonemes
from face_behaviour.speech.utterance import Cue, Utterance

_LOG = logging.getLogger(__name__)
_PHONES = re.compile(r"phon(?:eme|e)?s?|segments?|\bmau\b", re.IGNORECASE)
_WORDS = re.compile(r"words?|\bort(?:-mau)?\b", re.IGNORECASE)
_SILENCES = ("", "sil", "sp", "spn", "pau", "h#", "epi", "<sil>", "<eps>", "<p:>", "_", "#")
_EXPONENT = re.compile(r"(?<=[=\n]) *(\d[\d.]*[eE]-\d+)(?= *\n)")
_LONG_FORM_SIZE = re.compile(r"(?:intervals|points): size *= *(\d{1,9})")


@dataclass(frozen=True)
class _Tier:
    name: str
    intervals: list[tuple[float, float, str]]

    @property
    def speaker(self) -> str:
        return _WORDS.sub("", _PHONES.sub("", self.name)).strip(" -_:")


def parse_textgrid(text: str, tier: str | None = None) -> Utterance:
    """The phones of one speaker, with the words as cues. `tier` names the tier or the speaker."""
    tiers = _read_tiers(text)
    phones = _choose(tiers, tier)
    own = [each for each in tiers if _WORDS.search(each.name) and each.speaker == phones.speaker]
    words = own[0].intervals if own else []
    labels = [label for _, _, label in phones.intervals]
    bare = [re.sub("_[BIES]$", "", label).upper() for label in labels]  # Kaldi marks word places
    # One that is not ASCII, such as ə, is IPA; a stray label of noise does not decide it.
    fitting = sum(phonemes.phoneme(label, "arpabet") is not phonemes.UNKNOWN for label in bare)
    is_arpabet = all(map(str.isascii, labels)) and fitting >= 0.9 * len(labels)
    return Utterance(
        tuple(bare if is_arpabet else labels),
        tuple(start for start, _, _ in phones.intervals),
        tuple(end for _, end, _ in phones.intervals),
        "arpabet" if is_arpabet else "ipa",
        tuple(Cue("word", start, end, label[:LONGEST_NAME]) for start, end, label in words),
        " ".join(label for _, _, label in words),
    )


def _read_tiers(text: str) -> list[_Tier]:
    try:
        from praatio.utilities import errors, textgrid_io  # noqa: PLC0415
    except ImportError:
        raise MissingExtraError("speech", "praatio") from None
    # praatio counts the header's lines, needs the last line ended, and reads no exponent.
    lines = [line.strip() for line in text[text.index("File type") :].split("\n") if line.strip()]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])
    try:
        text = _EXPONENT.sub(lambda number: f"{float(number[1]):.9f}", text)
        found = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        tiers = [
            _Tier(
                tier["name"],
                [
                    (float(start), float(end), label)
                    for start, end, label in tier["entries"]
                    if label.lower() not in _SILENCES
                ],
            )
            for tier in found
            if tier["class"] == "IntervalTier"
        ]
    except (errors.PraatioException, ValueError, LookupError, OverflowError):
        raise InputError("is not a whole TextGrid; save it from Praat as a text file") from None
    if sum(map(int, _LONG_FORM_SIZE.findall(text))) > sum(len(tier["entries"]) for tier in found):
        raise InputError("has fewer intervals than it says; it may have been cut short")
    return tiers


def _choose(tiers: list[_Tier], name: str | None) -> _Tier:
    phones = [tier for tier in tiers if _PHONES.search(tier.name)]
    if name:
        named = [tier for tier in tiers if tier.name == name]
        named += [tier for tier in phones if tier.speaker.lower() == name.lower()]
        if not named:
            raise UnknownNameError("tier", name, [tier.name for tier in tiers])
        if _WORDS.search(named[0].name) and named[0] not in phones:
            raise InputError(f"the tier {quote(name)} holds words; choose one of phones")
        return named[0]
    candidates = phones or [tier for tier in tiers if not _WORDS.search(tier.name)]
    speaking = [tier for tier in candidates if tier.intervals]
    if not speaking:
        raise InputError("has no tier with phones in it")
    listed = ", ".join(quote(tier.name) for tier in speaking[:10])
    if len(speaking) > 1 and not phones:
        raise InputError(f"has no tier named phones; choose a tier from {listed}")
    if len(speaking) > 1:
        _LOG.warning("the TextGrid has the tiers %s; the first is used unless you choose", listed)
    return speaking[0]
