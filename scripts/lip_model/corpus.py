"""Makes the corpus: a folder for each voice, with a sound and its timed phonemes in each file.

Usage: python -m lip_model.corpus FOLDER KOKORO_VOICES [NAME…]

A file that is there already is kept, so it may be stopped and started again.
"""

from __future__ import annotations

import sys
import zlib
from pathlib import Path

import numpy as np

from face_behaviour.core.errors import InputError
from lip_model import voices

RATE = 16_000
HELD_OUT = "held-out-"  # how the name of a voice starts that is only for judging the network

_LANGUAGES = "en en en-gb de fr es it pt nl sv pl tr fi hu ro id sw cs ru"
_UNHEARD = ("af_sarah", "am_michael", "bf_emma", "bm_george", "if_sara", "hm_psi")
_RUSSIAN = """
pp:p bb:b mm:m ff:f vv:v tt:t dd:d nn:n ss:s zz:z ll:l rr:r kk:k gg:g h:x hh:x c:ts ch:tʃ sh:ʃ
sch:ɕ zh:ʒ ii:i yy:ɨ y:ɨ uu:u ur:ʊ ee:e e:ɪ oo:o aa:a a:ɐ ay:ə ae:ə
"""
_ITALIAN = "a1:a e1:e E1:ɛ i1:i o1:o O1:ɔ u1:u E:ɛ O:ɔ S:ʃ Z:ʒ tS:tʃ dZ:dʒ J:ɲ L:ʎ nf:ɱ ng:ŋ"


def speakers(kokoro_voices: Path) -> dict[str, tuple[voices.Speaker, int]]:
    """Each voice, and how many sentences it says."""
    styles = sorted(kokoro_voices.glob("*.bin"))
    return {
        "flite-awb": (voices.flite("awb"), 300),
        "flite-rms": (voices.flite("rms"), 300),
        "flite-slt": (voices.flite("slt"), 300),
        "flite-kal": (voices.flite("kal16"), 300),
        "espeak": (voices.espeak(_LANGUAGES.split()), 400),
        "festival-ked": (voices.festival("ked_diphone"), 200),
        "festival-nsh": (voices.festival("msu_ru_nsh_clunits", "ru", _RUSSIAN), 200),
        "piper-ljspeech": (voices.piper("en_US-ljspeech-medium"), 300),
        "piper-john": (voices.piper("en_US-john-medium"), 400),
        "kokoro": (voices.kokoro([s for s in styles if s.stem not in _UNHEARD]), 380),
        HELD_OUT + "kokoro": (voices.kokoro([s for s in styles if s.stem in _UNHEARD]), 40),
        HELD_OUT + "italian-lp": (voices.festival("lp_diphone", "it", _ITALIAN), 30),
        HELD_OUT + "italian-pc": (voices.festival("pc_diphone", "it", _ITALIAN), 30),
    }


def main(folder: str, kokoro_voices: str, *names: str) -> None:
    """Have the named voices speak, or all of them."""
    known = speakers(Path(kokoro_voices))
    for name in names or known:
        say, count = known[name]
        (own := Path(folder) / name).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            if (path := own / f"{number:04}.npz").exists():
                continue
            try:
                sound, said = say(np.random.default_rng([zlib.crc32(name.encode()), number]))
            except InputError as error:
                print(f"{path} is left out: {error}")
                continue
            timed = {key: getattr(said, key) for key in ("symbols", "starts", "ends", "alphabet")}
            np.savez(path, samples=sound.resampled(RATE).samples, **timed)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
