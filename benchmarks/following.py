"""How near the cues of a text come to their words in another TTS's sound, which is all it gives.

The project's own voices stand in for that TTS, as they also tell when each word truly begins. The
baseline times the words by rule from the sound's start, as a face does that cannot hear it.
"""

from __future__ import annotations

import sys

import harness
import numpy as np

from face_behaviour import Character
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.voice import Voice, open_voice

SPEEDS, PIECE, NEAR = (0.7, 1.0, 1.4), 0.1, 0.25  # the last two in seconds
REPLIES = (
    "Of course, I can help with that. The pharmacy is on the second floor, just past the lifts, and"
    " it stays open until half past six. Do you have your prescription with you? If you don't, the"
    " nurse at the desk can print another one.",
    "Oh! No. Well, yes, perhaps. It costs $12.50, and takes 3-4 days. Sorry about that. Shall I?",
    "Good morning. Your parcel has arrived at the front desk downstairs. Unfortunately, the box is"
    " badly damaged. I have asked them to send another.",
    "Here is how. First, boil the water. Second, warm the pot. Then add the tea and wait for about"
    " four minutes before you pour it. Enjoy!",
)


def errors(text: str, voice: Voice, speed: float, gap: float) -> np.ndarray:
    """For each word: the follower's error, the baseline's, and whether it begins a sentence."""
    sounds, truths, firsts, length = [], [], [], 0.0
    for sentence in parse_markup(text):
        spoken = voice.speak(sentence, speed)
        assert spoken.sound is not None
        starts = [cue.start for cue in spoken.utterance.cues if cue.kind == "word"]
        truths += [length + start for start in starts]
        firsts += [number == 0 for number in range(len(starts))]
        rate = spoken.sound.rate
        end = round((spoken.utterance.ends[-1] + gap) * rate)
        sounds.append(np.pad(spoken.sound.samples, (0, end))[:end])
        length += end / rate
    followed, ruled, ada = [], [], Character.load(seed=1)
    for start, spoken in Character.load(seed=1).say(text, 0.0):
        ruled += [start + cue.start for cue in spoken.utterance.cues if cue.kind == "word"]
    ada.use_tts(lambda _words, _now: None)
    ada.host.watch(
        ["utterance"],
        lambda _topic, timed, _now: followed.extend(
            timed.start + cue.start for cue in timed.utterance.cues if cue.kind == "word"
        ),
    )
    ada.say(text, 0.0)
    samples, size = np.concatenate(sounds), round(PIECE * rate)
    for at in range(0, len(samples), size):
        ada.speech_audio(samples[at : at + size], rate, at / rate)
    ada.frame(length + 15)
    truth, followed = np.array(truths), followed + [np.inf] * (len(truths) - len(followed))
    return np.array([np.array(followed) - 0.2 - truth, ruled - truth - ruled[0] + truth[0], firsts])


def main() -> None:
    """Run it."""
    harness.machine()
    for name in sys.argv[1:] or ("espeak-ng", "en_US-ljspeech-medium", "en_US-john-medium"):
        voice = open_voice(name)
        for gap in (0.4, 0.1):
            found = np.hstack([errors(text, voice, s, gap) for text in REPLIES for s in SPEEDS])
            for what, chosen in (("sentences", found[2] > 0), ("words", found[2] >= 0)):
                own, ruled = (f"{np.mean(np.abs(row[chosen]) < NEAR):.0%}" for row in found[:2])
                label = f"{name}, {gap} s between sentences: {what} within {NEAR} s"
                harness.row(label, f"{own} of {chosen.sum()}; by rule {ruled}")


if __name__ == "__main__":
    main()
