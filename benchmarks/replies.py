"""From the token that ends a reply's first sentence to the first frame in which the lips move.

The nodes run as separate processes. Each voice's own time for the sentence is measured in the same
run. For another TTS, this script answers `sentences` with sound that it has ready, so that is 0.

    python benchmarks/replies.py [VOICE…]
"""

from __future__ import annotations

import random
import sys
import time
from array import array

import harness
import numpy as np
from probe import SENTENCE, Probe, command, probing
from std_msgs.msg import Empty, String

from face_behaviour import msg
from face_behaviour.face import arkit
from face_behaviour.nodes.hosting import qos
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sound import Sound
from face_behaviour.speech.voice import open_voice

ALLOWED = 0.3  # seconds beyond the voice's own time
TRIALS, TOKEN = 15, 0.04  # seconds between two tokens
TOKENS = ("I", " can", " help", " with", " that", ".", " The", " lift")
ENDING = TOKENS.index(".")
MOVED = 0.03  # of jawOpen, from where it was as the sentence ended
PIECES, STREAMED = (0.02, 0.1), 15.0  # seconds


def sound_of(text: str) -> Sound:
    """As espeak-ng says a sentence."""
    sound = open_voice("espeak-ng").speak(parse_markup(text)[0]).sound
    assert sound is not None
    return sound


def send(probe: Probe, samples: np.ndarray, rate: int) -> None:
    """Publish a piece of sound."""
    probe.publish("speech_audio", msg.Sound(rate=rate, samples=array("h", samples.tobytes())))


def own_time(name: str) -> float:
    """The median seconds in which a voice makes the sentence."""
    voice, sentence = open_voice(None if name == "none" else name), parse_markup("".join(TOKENS))[0]
    return float(np.median([harness.timed(lambda: voice.speak(sentence))[0] for _ in range(7)]))


def trial(probe: Probe, jaws: list[tuple[float, float]], speak: bool = True) -> float:
    """The seconds until a frame has arrived in which the jaw has moved."""
    probe.spin(random.uniform(1.5, 1.6))
    for number, token in enumerate(TOKENS):
        if number == ENDING:
            rest = jaws[-1][1] if jaws else 0.0
            jaws.clear()
            ended = time.perf_counter()
        if speak:
            probe.publish("say_stream", String(data=token))
        probe.spin(TOKEN)
    probe.spin(1.0, lambda: any(abs(jaw - rest) > MOVED for _, jaw in jaws))
    probe.publish("hush", Empty())
    probe.publish("say_stream", String())
    return next((at for at, jaw in jaws if abs(jaw - rest) > MOVED), np.inf) - ended


def stream_cost(probe: Probe, pids: list[int], seconds: float) -> list[float]:
    """Each process's share of a core while sound comes in real time, less that at rest."""
    sound, shares = sound_of(SENTENCE), []
    size = round(seconds * sound.rate)
    samples = np.resize(sound.samples, round(STREAMED / seconds) * size).reshape(-1, size)
    for speaking in (False, True):
        before, start = np.array([harness.cpu_seconds(pid) for pid in pids]), time.monotonic()
        for number, piece in enumerate(samples):
            if speaking:
                send(probe, piece, sound.rate)
            probe.spin(start + (number + 1) * seconds - time.monotonic())
        shares.append((np.array([harness.cpu_seconds(pid) for pid in pids]) - before) / STREAMED)
    return (shares[1] - shares[0]).tolist()


def measure(voice: str) -> None:
    """Print the rows of one voice."""
    own = 0.0 if voice == "external" else own_time(voice)
    nodes = [command("voice", voice=voice, sound_device="none"), command("animator")]
    with probing() as probe, harness.processes(nodes) as started:
        jaw = arkit.INDEX["jawOpen"]
        jaws = probe.collect(
            msg.Blendshapes, "blendshapes", lambda m: (time.perf_counter(), m.weights[jaw])
        )
        if voice == "external":
            sound = sound_of("".join(TOKENS))
            probe.node.create_subscription(
                String, "sentences", lambda _: send(probe, sound.samples, sound.rate), qos.EVENTS
            )
        for _ in range(4):  # until the nodes have met, and the voice has loaded
            trial(probe, jaws)
        delays = [trial(probe, jaws) for _ in range(TRIALS)]
        figure = f"median {np.median(delays):.3f}, longest {max(delays):.3f} s"
        target = f"at most {ALLOWED} s + the voice's own {own:.3f} s"
        harness.row(f"first lip motion, {voice}", figure, target, max(delays) <= ALLOWED + own)
        if voice == "none":
            idle = sum(trial(probe, jaws, speak=False) < ALLOWED for _ in range(TRIALS))
            harness.row("the same with nothing said", f"{idle} of {TRIALS} count as motion")
        if voice == "external":
            probe.spin(11.0)  # the sound of the hushed reply is no longer owed
            for seconds in PIECES:
                shares = stream_cost(probe, [process.pid for process in started], seconds)
                figure = "voice {:.1%}, animator {:.1%} of a core".format(*shares)
                harness.row(f"sound in pieces of {1000 * seconds:g} ms, over rest", figure)


def main() -> None:
    """Run it."""
    harness.machine()
    for voice in sys.argv[1:] or ("none", "espeak-ng", "en_US-ljspeech-medium", "external"):
        measure(voice)


if __name__ == "__main__":
    main()
