"""A character whose speech is watched, and a TTS to answer it."""

from collections import defaultdict
from functools import cache

import numpy as np

from face_behaviour import Character
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.voice import open_voice

RATE = 22050


class Talker:
    def __init__(self, tts=False):
        self.character = ada = Character.load(seed=1)
        self.heard, self.now, self.frames = defaultdict(list), 0.0, []
        self.warnings, self.refusals = [], []
        ada.host.warn = lambda _topic, text: self.warnings.append(text)
        ada.host.refuse = lambda topic, error: self.refusals.append(f"{topic}: {error}")
        topics = ["sentences", "utterance", "sound", "playback"]
        ada.host.watch(topics, lambda topic, value, _now: self.heard[topic].append(value))
        if tts:
            ada.use_tts(lambda _words, _now: None)

    def wait(self, seconds, fps=20):
        end = self.now + seconds
        while (time := len(self.frames) / fps) < end:
            self.frames.append(self.character.frame(time))
        self.now = end
        self.character.host.advance(end)

    def stream(self, *pieces, gap=0.0):
        for piece in pieces:
            self.character.say_stream(piece, self.now)
            self.wait(gap)

    def play(self, samples, size=None, pace=0.0):
        """Send sound in pieces of `size` seconds, each followed by `pace` times its length."""
        step = round(size * RATE) if size else len(samples)
        for at in range(0, len(samples), step):
            self.character.speech_audio(piece := samples[at : at + step], RATE, self.now)
            self.wait(pace * len(piece) / RATE)

    def shape(self, name, since=0.0, until=np.inf):
        return np.array([f.blendshapes[name] for f in self.frames if since <= f.time < until])

    @property
    def sounds(self):
        return [timed for timed in self.heard["sound"] if timed.sound]

    def played(self, sample):
        """When a sample of all the sound so far is heard."""
        for timed in self.sounds:
            if sample < len(timed.sound.samples):
                return timed.start + sample / RATE
            sample -= len(timed.sound.samples)
        return None

    def onsets(self):
        return [(p.expression, p.time) for p in self.heard["playback"] if p.phase == "onset"]


@cache
def sound_of(words, speed=1.0, pause=0.3):
    """espeak-ng's, with a pause after it."""
    sound = open_voice("espeak-ng").speak(parse_markup(words)[0], speed).sound.resampled(RATE)
    return np.pad(np.trim_zeros(sound.samples), (0, round(pause * RATE)))
