"""Texts, streams, goals, sound and `hush` in any order, on a clock that may jump."""

import gc
import shutil
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from kit.replies import RATE, sound_of

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.runtime.host import Host
from face_behaviour.runtime.messages import TimedSound
from face_behaviour.runtime.parts.voice import VoicePart
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.voice import open_voice

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")

TEXTS = ["[happy] Good morning! *nods* Come in.", "[sad] Oh no.", "😊", "...", "*laughs* Yes"]
PIECES = [*TEXTS, "", "", " ", "Well. ", "<think>", "</think>", "[angry] And then"]
KINDS = ["say", "stream", "stream", "goal", "goal", "cancel", "hush", *["sound"] * 4]
MOST_TICKS = 60  # a second; each is for a slice of sound, a word or a deadline


def some_sound(draw):
    """Pieces of speech, silence or noise, each with its rate and the time until the next."""
    speech = sound_of(str(draw.choice(["Good morning!", "Oh no."])), pause=0.1)
    samples = [speech, speech[: len(speech) // 2], speech * 0, draw.normal(0, 0.01, RATE // 2)]
    chosen, size = samples[draw.integers(4)], int(draw.choice([300, 2000, 40_000]))
    rate, pace = int(draw.choice([RATE, RATE, 16000])), draw.choice([0, 1, 1, 2.5])
    pieces = [chosen[at : at + size] for at in range(0, len(chosen), size)]
    pieces += [chosen[:0]] * int(draw.integers(2))
    return [((piece, rate), pace * draw.uniform(0.5, 1.5) * size / rate) for piece in pieces]


def script(draw, count, kinds=KINDS):
    """Events in order, each with its time."""
    time, events = 0.0, []
    for kind in draw.choice(kinds, count):
        if kind == "sound":
            for value, gap in some_sound(draw):
                events.append((time, kind, value))
                time += gap
        else:
            text = str(draw.choice(PIECES if kind == "stream" else TEXTS))
            events.append((time, kind, (text, draw.random())))
        time += draw.choice([0, 0, 0.05, 0.3, 1.0, 6.0]) * draw.random()
    return events


class Player:
    """Gives a character its events, and notes how each goal ends and when the voice ticks."""

    def __init__(self, tts):
        self.ada, self.ends, self.ticks = Character.load(seed=1), {}, 0
        self.voice, tick = self.ada.host.voice, self.ada.host.voice.tick
        self.ada.host.warn = lambda _topic, _text: None
        if tts:
            self.ada.use_tts(lambda _words, _now: None)

        def counted(now):
            self.ticks += 1
            assert self.ticks < 20_000, "the voice spins"
            tick(now)

        self.voice.tick = counted

    def give(self, kind, value, now):
        with suppress(InputError):
            getattr(self, kind)(*value, now)

    def say(self, text, _chance, now):
        self.ada.say(text, now)

    def voiced(self, text, _chance, now):
        self.ada.say(text, now, open_voice("espeak-ng"))

    def stream(self, piece, _chance, now):
        self.ada.say_stream(piece, now)

    def sound(self, samples, rate, now):
        self.ada.speech_audio(samples, rate, now)

    def hush(self, _text, _chance, now):
        self.ada.hush(now)

    def goal(self, text, chance, now):
        with self.ada.host.at(now):
            line = self.voice.line(text)
            line.on_end = self.ends.setdefault(line, []).append
            self.voice.add(line, interrupt=chance < 0.3)

    def cancel(self, _text, chance, now):
        with self.ada.host.at(now):
            for line in list(self.ends)[-1 - int(3 * chance) :][:1]:
                self.voice.cancel(line)


@pytest.mark.parametrize("seed", range(12))
def test_every_goal_ends_once_and_the_next_text_is_said(seed):
    draw, player = np.random.default_rng(seed), Player(tts=seed % 3)
    events, origin = script(draw, 30, [*KINDS, "voiced"]), draw.choice([0.0, -7.3, 1.8e9])
    for time, kind, value in events:
        if draw.random() < 0.01:
            origin = draw.choice([0.1, origin - 33.3, origin + 3.3, 1.8e9])
        player.give(kind, value, origin + time)
    player.ada.frame(now := origin + time + 400)
    assert not player.ada.host.voice.busy
    assert player.ticks < MOST_TICKS * (time + 10)
    assert [len(ends) for ends in player.ends.values()] == [1] * len(player.ends)
    player.goal("Oh no.", 1.0, now)
    player.sound(sound_of("Oh no."), RATE, now)
    player.ada.frame(now + 5)
    assert [*player.ends.values()][-1] == [""]


@pytest.mark.parametrize("seed", range(3))
def test_the_frames_do_not_depend_on_the_frame_rate(seed):
    """With no voice of its own, as espeak-ng never says a thing twice in just the same way."""
    events, seconds = script(np.random.default_rng(seed), 14), {}
    for fps in (2, 14):
        player, frames = Player(tts=seed % 3), []
        for time, kind, value in [*events, (events[-1][0] + 3, "hush", ("", 0))]:
            while len(frames) / fps < time:
                frames.append(player.ada.frame(len(frames) / fps).weights)
            player.give(kind, value, time)
        seconds[fps] = np.array(frames[:: fps // 2])
    assert seconds[14] == pytest.approx(seconds[2], abs=1e-6)


def test_a_long_conversation_takes_no_more_memory():
    host, voice, sizes = Host(), VoicePart(), []
    host.add(voice)
    voice.has_tts = lambda: True
    answer = TimedSound("", 0.0, Sound(sound_of("Oh no."), RATE))
    tracemalloc.start()
    for turn in range(60):
        for topic, value in ("say_stream", "[sad] Oh no."), ("say_stream", ""):
            host.send(topic, value, 1.5 * turn)
        host.send("speech_audio", answer, 1.5 * turn)
        if turn % 30 == 29:
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < answer.sound.samples.nbytes
