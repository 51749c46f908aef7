"""`face-behaviour say`."""

from __future__ import annotations

import logging
import math
import sys
from pathlib import Path
from typing import Any

import click

from face_behaviour.avatars.captions import Captions
from face_behaviour.cli import options
from face_behaviour.cli.outputs import Output, check_outputs
from face_behaviour.cli.writing import (
    Destination,
    format_options,
    report,
    sound_output,
    write_sound,
)
from face_behaviour.core.errors import InputError
from face_behaviour.files.text import decode
from face_behaviour.graph.model import MotionGraph
from face_behaviour.mind.character_file import load_for_clip
from face_behaviour.mind.events import LONGEST_HOLD, Reaction, Step
from face_behaviour.runtime.character import Character
from face_behaviour.speech.agenda import NOTHING_TO_SAY, choose_voice
from face_behaviour.speech.sound import Sound, read_wav
from face_behaviour.speech.sources import from_sound, read_cues
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST
from face_behaviour.speech.utterance import Utterance
from face_behaviour.speech.voice import open_voice

log = logging.getLogger(__name__)

LONGEST_TEXT = 10_000  # characters: some ten minutes
LONGEST_SPEECH = 3600.0  # seconds; a few tags can ask for hours of pauses
_WARM_UP = 4.0  # seconds before the first frame, for the expression and the lips to get ready
_LAST_REST = 0.4  # seconds
_INPUTS = ("graph", "character", "servos", "head", "looks", "sound", "timings")


@click.command()
@click.argument("text", required=False)
@options.output("The frames. Any sound goes beside them, as a .wav.")
@format_options
@options.voice("espeak-ng where it is installed")
@click.option("--speed", type=options.Number(SLOWEST, FASTEST), help="Times the usual rate.")
@click.option("--sound", type=options.FILE, help="Follow a WAV file; any TEXT is its words.")
@click.option("--timings", type=options.FILE, help="Follow a Praat TextGrid, or Rhubarb's cues.")
@click.option("--tier", help="Which of the TextGrid's.")
@click.option("--expression", help="One to hold throughout, such as happiness.")
@options.together(options.graph, options.character, options.servos, options.seed, options.fps)
@options.together(options.force, options.as_json)
def say(text: str | None, output: Path, fps: float, **given: Any) -> None:
    """Make the frames of a face that says TEXT, which may have markup; `-` reads standard input."""
    if text == "-":  # a character takes up to 4 bytes, and a line's end may be two of them
        text = decode(sys.stdin.buffer.read(8 * (LONGEST_TEXT + 1)), "standard input")
    _check(text, given)
    follows = given["sound"] or given["timings"]
    chosen, silence = choose_voice(given["voice"])
    destination = Destination(output, given["to"], given["servos"], given["head"], given["looks"])
    beside = [sound_output(output)] if chosen and not follows else []
    inputs = [given[name] for name in _INPUTS]
    check_outputs([Output(output, destination.kind), *beside], inputs, given["force"])
    mind_map, graph = load_for_clip(given["character"]), MotionGraph.load(given["graph"])
    character = Character(mind_map, graph, given["seed"])
    if name := given["expression"]:
        character.animator.play(Reaction(name, (Step(name, hold=LONGEST_HOLD),)), -_WARM_UP)
    sounds: list[tuple[float, Sound]] = []
    if follows:
        timed, end = _follow(character, text, given)
    else:
        if silence and not given["voice"]:
            log.warning("there is no sound, as %s", silence)
        voice = open_voice(chosen, given["language"], given["speaker"])
        if not (said := character.say(text or "", 0.0, voice, given["speed"] or 1.0)):
            raise InputError(NOTHING_TO_SAY)
        timed = [(start, spoken.utterance) for start, spoken in said]
        sounds = [(start, spoken.sound) for start, spoken in said if spoken.sound]
        end = said[-1][0] + said[-1][1].duration
        if end > LONGEST_SPEECH:
            raise InputError(
                f"speech may last {LONGEST_SPEECH:.0f} s here, not {end:.0f}; say it in parts"
            )
    captions = Captions()
    for start, utterance in timed:
        for cue in utterance.cues:
            if cue.kind == "word":
                captions.add(start + cue.start, "word", cue.value)
    count = math.floor((end + _LAST_REST) * fps) + 1
    written = destination.write((character.frame(n / fps) for n in range(count)), captions.at)
    sound = write_sound(sounds, count / fps, output)
    result = {
        "output": str(output),
        "sound": sound and str(sound),
        "frames": written,
        "seconds": count / fps,
        "seed": character.seed,
        "phonemes": [
            {"symbol": symbol, "start": start + begins, "end": start + ends}
            for start, one in timed
            if one.alphabet != "pose"
            for symbol, begins, ends in zip(one.symbols, one.starts, one.ends, strict=True)
        ],
    }
    names = f"{output}, {sound}" if sound else output
    report(given["as_json"], result, f"{names}: {written} frames, seed {character.seed}")


def _check(text: str | None, given: dict[str, Any]) -> None:
    follows = given["sound"] or given["timings"]
    if text is None and not follows:
        raise click.UsageError("give a TEXT, --sound or --timings")
    if text and len(text) > LONGEST_TEXT:
        raise InputError(f"a text may have {LONGEST_TEXT} characters here; say it in parts")
    if given["timings"] and (text or given["sound"]):
        raise click.UsageError("--timings has all that is needed; leave out TEXT and --sound")
    if follows and (given["voice"] or given["speed"]):
        raise click.UsageError("a recording has its own voice and speed")
    if given["tier"] and not given["timings"]:
        raise click.UsageError("--tier needs --timings")


def _follow(
    character: Character, transcript: str | None, given: dict[str, Any]
) -> tuple[list[tuple[float, Utterance]], float]:
    """The frames keep the recording's own times."""
    sound = read_wav(given["sound"]) if given["sound"] else None
    utterance = (
        from_sound(sound, transcript) if sound else read_cues(given["timings"], given["tier"])
    )
    character.animator.check(utterance)
    character.utter(utterance, -_WARM_UP, 0.0)
    return [(0.0, utterance)], max(utterance.duration, sound.duration if sound else 0.0)
