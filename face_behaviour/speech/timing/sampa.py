"""SAMPA and X-SAMPA as IPA, to the detail that shows on a face."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from face_behaviour.speech.timing.ipa import VOWELS

# Each pair is a symbol and then its letter of IPA. Small letters are the same in both.
_PAIRS = r"""
    Aɑ Bβ Cç Dð Eɛ Fɱ Gɣ Hɥ Iɪ Jɲ Kɬ Lʎ Mɯ Nŋ Oɔ Pʋ Qɒ Rʁ Sʃ Tθ Uʊ Vʌ Wʍ Xχ Yʏ Zʒ gɡ
    1ɨ 2ø 3ɜ 4ɾ 5ɫ 6ɐ 7ɤ 8ɵ 9œ @ə {æ }ʉ &ɶ ?ʔ :ː "ˈ 'ˈ %ˌ
    B\ʙ G\ɢ H\ʜ I\ᵻ J\ɟ K\ɮ L\ʟ M\ɰ N\ɴ O\ʘ R\ʀ U\ᵿ X\ħ h\ɦ j\ʝ l\ɺ p\ɸ r\ɹ s\ɕ v\ʋ x\ɧ z\ʑ
    3\ɞ @\ɘ ?\ʕ <\ʢ >\ʡ !\ǃ |\ǀ =\ǂ :\ˑ -\‿ 3`ɝ @`ɚ d`ɖ l`ɭ n`ɳ r`ɽ s`ʂ t`ʈ z`ʐ r\`ɻ `˞
"""
_IPA = {pair[:-1]: pair[-1] for pair in _PAIRS.split()} | {"~": "\u0303", "=": "\u0329"}
_SYMBOL = re.compile("|".join(map(re.escape, sorted(_IPA, key=len, reverse=True))))
_UNSEEN = re.compile(
    r"""
    _(?:cl|rl)                       # the closure and the release of a stop, in MAUS's Italian
    | _(?:\d+|\?\\|[^IUYSZ@fiusyz])  # a diacritic
    | _                              # a tie, as in t_S and a_I
    | (?<=[A-Za-z@{}:~])[0-5]+$      # a number for stress or tone
    | (?<=[a-zSZ])'                  # a palatal consonant of Polish or Russian
    | (?<=.)/$                       # a French vowel that has two pronunciations
    | P(?=\d)                        # HTK's names cannot start with a digit
    """,
    re.VERBOSE,
)


def sampa_to_ipa(labels: Sequence[str]) -> list[str]:
    """One tier's labels in IPA. What is not SAMPA is left as it is."""
    known = {
        label: _SYMBOL.sub(lambda symbol: _IPA[symbol[0]], _UNSEEN.sub("", label))
        for label in set(labels)
    }
    # German corpora write the glottal stop as Q. It comes before vowels, as English ɒ does not.
    after = [known[following] for label, following in pairwise(labels) if label == "Q"]
    if 2 * sum(not set(VOWELS).isdisjoint(sound) for sound in after) > len(after):
        known["Q"] = "ʔ"
    return [known[label] for label in labels]
