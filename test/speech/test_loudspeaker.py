import importlib.util
import os
import subprocess
import sys
from contextlib import nullcontext
from ctypes.util import find_library
from queue import Queue
from types import SimpleNamespace

import numpy as np
import pytest

from face_behaviour.speech.sound import Sound
from face_behaviour.speech.voices.loudspeaker import Loudspeaker

PLAYER = """
import sys, time, numpy as np
from face_behaviour.speech.voices.loudspeaker import Loudspeaker
from face_behaviour.speech.sound import Sound

loudspeaker = Loudspeaker("tape")
for name, value, seconds in (("a", 1000, 0.1), ("b", 2000, 60), ("c", 3000, 0.1)):
    loudspeaker.play(name, Sound(np.full(round(16000 * seconds), value, np.int16), 16000), 0.1)
for value in (2000, 3000):
    while not loudspeaker.problem and value not in np.fromfile(sys.argv[1], np.int16):
        time.sleep(0.02)
    loudspeaker.stop("b")
loudspeaker.close()
sys.exit(loudspeaker.problem or None)
"""


@pytest.mark.skipif(
    not (importlib.util.find_spec("sounddevice") and find_library("portaudio")),
    reason="sounddevice or PortAudio is not installed",
)
def test_alsa_gets_the_sounds_in_turn_and_one_that_is_stopped_is_cut_short(tmp_path):
    tape, settings = tmp_path / "tape.raw", tmp_path / "asound.conf"
    tape.touch()
    settings.write_text(
        "pcm.default { type null }\n"  # PortAudio aborts without one
        f'pcm.tape {{ type file slave.pcm {{ type null }} file "{tape}" }}\n'
    )
    environment = os.environ | {"ALSA_CONFIG_PATH": str(settings)}
    subprocess.run([sys.executable, "-c", PLAYER, tape], env=environment, check=True, timeout=40)
    played = np.fromfile(tape, np.int16)
    played = played[played != 0]
    assert (np.diff(played) >= 0).all()
    assert (played == 1000).sum() == 1600
    assert 0 < (played == 2000).sum() < 16000 * 40
    assert played[-1] == 3000


class Card:
    """As `sounddevice`, with one card that takes only 48 kHz, as many on USB do."""

    PortAudioError = RuntimeError

    def __init__(self, listed):
        self.listed, self.blocks = listed, Queue()

    def _terminate(self):
        self.listed = False

    def _initialize(self):
        self.listed = True

    def OutputStream(self, rate, **_):  # noqa: N802
        if not self.listed or rate not in (None, 48000):
            raise RuntimeError("Invalid sample rate" if self.listed else "Error querying device")
        return nullcontext(SimpleNamespace(samplerate=48000.0, write=self.blocks.put))


@pytest.mark.parametrize("listed", [True, False], ids=["at the start", "plugged in later"])
def test_a_card_with_a_rate_of_its_own_plays_at_the_right_speed(monkeypatch, listed):
    monkeypatch.setitem(sys.modules, "sounddevice", card := Card(listed))
    loudspeaker = Loudspeaker()
    loudspeaker.play("a", Sound(np.full(2205, 1000, np.int16), 22050), 0.0)
    blocks = []
    while (block := card.blocks.get(timeout=30)).any() or not blocks:
        blocks += [block] if block.any() else []
    loudspeaker.close()
    assert sum(map(len, blocks)) == 4800
    assert not loudspeaker.problem


def test_the_pieces_of_one_sound_have_no_seams_on_such_a_card(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", card := Card(listed=True))
    loudspeaker = Loudspeaker()
    wave = (10000 + 5000 * np.sin(np.arange(4410) * 2 * np.pi * 200 / 22050)).astype(np.int16)
    with loudspeaker._changed:
        for number, piece in enumerate(np.array_split(wave, 13)):
            loudspeaker.play("a", Sound(piece, 22050), 0.03 * number, joined=number > 0)
    blocks = []
    while (block := card.blocks.get(timeout=30)).any() or not blocks:
        blocks += [block] if block.any() else []
    loudspeaker.close()
    played = np.concatenate(blocks).astype(int)
    assert (len(played), loudspeaker.problem) == (pytest.approx(9600, abs=2), "")
    assert np.abs(np.diff(played[760:])).max() < 140  # the steepest slope of the tone


@pytest.mark.parametrize("rate", [16000, 48000])
def test_resampling_keeps_a_tone(rate):
    def tone(rate):
        return Sound.from_floats(0.5 * np.sin(np.arange(rate // 2) * 2 * np.pi * 440 / rate), rate)

    made = tone(22050).resampled(rate).samples
    assert made[500:-500] == pytest.approx(tone(rate).samples[500:-500], abs=20)
