"""The symbols of each alphabet, as visemes."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from face_behaviour.core.errors import InputError, quote
from face_behaviour.speech.lips.visemes import VOWELS
from face_behaviour.speech.utterance import Utterance

_LONGEST_SYMBOL = 24  # characters
_SAMPLE = 400  # symbols that an utterance is judged by, so that a long one is judged as quickly
_PHONETIC = ("arpabet", "ipa", "oculus", "rhubarb")
_SILENCES = frozenset(
    ("", "sil", "sp", "spn", "pau", "silence", "<sil>", "<eps>", "<s>", "</s>", "<unk>", "h#")
) | {"epi", "+nsn+", "+spn+", "[noise]"}
_PUNCTUATION = ' _^$#|‖.,;:!?¡¿…—–-"()'


def _by_symbol(groups: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {s: tuple(shape.split()) for shape, symbols in groups.items() for s in symbols.split()}


# fmt: off
_NAMED = {
    "arpabet": _by_symbol({
        "p": "p b m em pcl bcl", "f": "f v", "th": "th dh", "t": "t d n dx nx en tcl dcl tq",
        "l": "l el", "k": "k g ng eng kcl gcl", "h": "hh hv h q", "s": "s z", "sh": "sh zh ch jh",
        "r": "r", "y": "y", "w": "w wh",
        "aa": "aa", "ae": "ae", "uh": "ah", "schwa": "ax ah0 ax-h", "eh": "eh",
        "ih": "ih ix", "ee": "iy", "er": "er axr", "aw": "ao", "oo": "uw ux", "u": "uh",
        "aa ih": "ay", "aa u": "aw", "eh ee": "ey", "oh oo": "ow", "aw ih": "oy",
    }),
    "oculus": _by_symbol({
        "p": "pp", "f": "ff", "th": "th", "t": "dd nn", "k": "kk", "sh": "ch", "s": "ss", "r": "rr",
        "aa": "aa", "eh": "e", "ih": "ih i", "oh": "oh o", "oo": "ou u",
    }),
    "rhubarb": _by_symbol({
        "p": "a", "t": "b", "eh": "c", "aa": "d", "aw": "e", "oo": "f", "f": "g", "l": "h",
        "pause": "x",
    }),
}
_IPA = {letter: viseme for viseme, letters in {
    "p": "pbmɓʙʘ", "f": "fvɱʋⱱ", "th": "θð", "t": "tdnʈɖɳɗɾɽrɺǀǃǂǁ", "l": "lɫɭɬɮʎʟ",
    "k": "kgɡŋqɢɴxɣχʁʀɰɠʛcɟɲʄ", "h": "hɦħʕʔʜʢʡ", "s": "szʦʣ", "sh": "ʃʒʂʐɕʑʧʤʨʥɧ",
    "r": "ɹɻ", "y": "jʝç", "w": "wʍɥβɸ", "aa": "aɑä", "ae": "æ", "uh": "ʌɐɤ", "schwa": "əɘᵊ",
    "eh": "eɛε", "ih": "ɪɨᵻɯ", "ee": "i", "er": "ɜɝɚɞ", "aw": "ɔɒœɶ", "oh": "oøɵ", "oo": "uyʉ",
    "u": "ʊʏᵿ",
}.items() for letter in letters}
# fmt: on
_PRIMARY, _SECONDARY = "ˈ'", "ˌ"
_MARKS = ("Mn", "Lm", "Sk", "Nd", "No", "Cf", "Pc")  # diacritics, length, tones and ties


class Phoneme(NamedTuple):
    """What one symbol shows.

    Attributes:
        visemes: In order: two for a diphthong, and none for a mark that stands by itself.
        stress: 1 for primary, 2 for secondary, 0 for none; None if the symbol does not say.
    """

    visemes: tuple[str, ...]
    stress: int | None = None

    @property
    def vowel(self) -> bool:
        """Whether it can carry a syllable."""
        return not VOWELS.isdisjoint(self.visemes)


SILENCE, UNKNOWN = Phoneme(("pause",)), Phoneme(("neutral",))


def phoneme(symbol: str, alphabet: str) -> Phoneme:
    """What a symbol shows, in any alphabet but `level` and `pose`."""
    return _phoneme(symbol, alphabet) if len(symbol) <= _LONGEST_SYMBOL else UNKNOWN


def check(utterance: Utterance) -> None:
    """Refuse an utterance whose symbols are not of its alphabet."""
    if utterance.alphabet == "level":
        _check_levels(utterance.symbols)
        return
    symbols = sample(utterance)
    unknown = _unknown(symbols, utterance.alphabet)
    if 2 * len(unknown) > sum(phoneme(s, utterance.alphabet) is not SILENCE for s in symbols):
        fits = [name for name in _PHONETIC if not _unknown(symbols[:50], name)]
        hint = f" (they fit {fits[0]!r})" if fits else ""
        raise InputError(
            f"most symbols, such as {quote(unknown[0])}, are not {utterance.alphabet}; "
            f"the utterance's alphabet may be wrong{hint}"
        )


def sample(utterance: Utterance) -> Sequence[str]:
    """A few hundred symbols, from all through the utterance."""
    return utterance.symbols[:: len(utterance.symbols) // _SAMPLE | 1]


def _unknown(symbols: Sequence[str], alphabet: str) -> list[str]:
    return [symbol for symbol in symbols if phoneme(symbol, alphabet) is UNKNOWN]


def _check_levels(symbols: Sequence[str]) -> None:
    for symbol in set(symbols):
        try:
            if 0 <= float(symbol) <= 1:
                continue
        except ValueError:
            pass
        raise InputError(
            f"a symbol of the alphabet 'level' is a loudness from 0 to 1, not {quote(symbol)}"
        )


@lru_cache(maxsize=4096)
def _phoneme(symbol: str, alphabet: str) -> Phoneme:
    text = symbol.strip()
    if alphabet == "ipa" and (text == ":" or symbol == " "):
        return Phoneme(())  # length in plain letters, and espeak-ng's space between two words
    name = text.lower().removeprefix("viseme_")
    if name in _SILENCES or not name.strip(_PUNCTUATION):
        return SILENCE
    if alphabet == "ipa":
        return _ipa(text)
    table, stress = _NAMED[alphabet], None
    if alphabet == "arpabet":
        name = name.partition("_")[0]  # Kaldi adds the place in the word, as in AH0_B
        if name.endswith(("0", "1", "2")):
            stress = int(name[-1])
            name = name if name in table else name[:-1]
    return Phoneme(table[name], stress) if name in table else UNKNOWN


def _ipa(text: str) -> Phoneme:
    visemes: list[str] = []
    for written in unicodedata.normalize("NFC", text):
        for letter in written if written in _IPA else unicodedata.normalize("NFD", written):
            if letter in _IPA:
                if visemes[-1:] != [_IPA[letter]]:
                    visemes.append(_IPA[letter])
            elif unicodedata.category(letter) not in _MARKS and letter not in _PUNCTUATION + "'":
                return UNKNOWN
    if visemes in (["t", "sh"], ["t", "s"]):  # an affricate looks like its second half throughout
        del visemes[0]
    primary = any(mark in text for mark in _PRIMARY)
    return Phoneme(tuple(visemes), 1 if primary else 2 if _SECONDARY in text else None)
