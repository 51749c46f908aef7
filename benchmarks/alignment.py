"""How far the p, b and m of a voice's own timings lie from where PocketSphinx hears them.

The baseline is the text timed by rule and stretched over the same speech.

Usage: python benchmarks/alignment.py [VOICE [SPEED]]
"""

from __future__ import annotations

import sys

import harness
import numpy as np

from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.sources import from_sound
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import open_voice

TARGET = 40  # ms
SENTENCES = """
Maybe Bob bought my blue map. Please put the paper back in the box.
My brother makes a mean plum pie. The museum opens at ten on Monday morning.
A bumpy path climbs up the mountain. Remember to bring a warm jumper.
Most people prefer a simple problem. The baby bumped the lamp and began to cry.
Would you pass me the pepper, please? We might be able to meet before supper.
Some robots hum while they sweep the room. I am happy to help, but I must be brief.
The map on page 12 may be out of date. Bring me both pumpkins from the farm.
Perhaps the members will approve the budget. He dropped a cup of milk by the table.
What a beautiful poem that was! Sam missed the bus, so he borrowed a bike.
The company plans to publish more books. Keep calm, and stop the machine.
Her poor puppy sleeps beside the bed. Amber beads gleam in the market.
Nobody complained about the temperature. Come home before the storm begins.
"""


def closures(utterance: Utterance) -> list[list[float]]:
    """The middle of each p, b and m, word by word."""
    timed = zip(utterance.symbols, utterance.starts, utterance.ends, strict=True)
    middles = [(start + end) / 2 for symbol, start, end in timed if symbol[0] in "pbmPBM"]
    words = [cue for cue in utterance.cues if cue.kind == "word"]
    return [[time for time in middles if word.start <= time < word.end] for word in words]


def errors(ours: Utterance, heard: Utterance, fit: bool = False) -> list[float]:
    """Milliseconds late, in the words where both have as many closures."""
    spans = [(each.starts[0], each.ends[-1]) for each in (ours, heard)]
    return [
        1000 * ((float(np.interp(time, *spans)) if fit else time) - reference)
        for word, same in zip(closures(ours), closures(heard), strict=True)
        if len(word) == len(same)
        for time, reference in zip(word, same, strict=True)
    ]


def main(name: str = "en_US-ljspeech-medium", speed: str = "1") -> None:
    """Print the figures."""
    harness.machine()
    voice, silent = open_voice(name), open_voice()
    sentences = parse_markup(SENTENCES)
    own, by_rule, total, work, said = [], [], 0, 0.0, 0.0
    for sentence in sentences:
        seconds, spoken = harness.timed(lambda s=sentence: voice.speak(s, float(speed)))
        heard = from_sound(spoken.sound, sentence.text)
        own += errors(spoken.utterance, heard)
        by_rule += errors(silent.speak(sentence).utterance, heard, fit=True)
        total += sum(map(len, closures(heard)))
        work, said = work + seconds, said + spoken.sound.duration
    median, most = np.percentile(np.abs(own), [50, 90])
    harness.row(name, f"{len(sentences)} sentences, {len(own)} of {total} closures")
    harness.row("own timings, median error", f"{median:.0f} ms", f"{TARGET} ms", median <= TARGET)
    harness.row("  90th percentile; median lateness", f"{most:.0f} ms; {np.median(own):+.0f} ms")
    harness.row("text by rule, stretched to fit", f"{np.median(np.abs(by_rule)):.0f} ms")
    harness.row("synthesis, on one thread", f"{work / said:.2f} s for 1 s of speech")


if __name__ == "__main__":
    main(*sys.argv[1:])
