"""`face-behaviour train-recogniser`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import click

from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs, check_suffix, keep_apart
from face_behaviour.cli.training import progress_bar
from face_behaviour.cli.writing import report
from face_behaviour.perception.recognition.examples import examples_of
from face_behaviour.perception.recognition.training import train
from face_behaviour.recordings.collection import read_clips
from face_behaviour.recordings.options import ReadOptions


@click.command("train-recogniser")
@click.argument("recordings", type=options.FILE)
@options.output("The recogniser, a .npz file.")
@options.labels
@options.together(options.force, options.as_json)
@options.reading
def train_recogniser(
    recordings: Path,
    output: Path,
    labels: Path | None,
    force: bool,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Learn to name the emotions in RECORDINGS.

    RECORDINGS is a manifest (a CSV with the columns file and label), a folder with a folder for
    each label, a CK+ folder, or one long take with --labels.
    """
    check_suffix(output, kinds.RECOGNISER)
    outputs = [Output(output, kinds.RECOGNISER)]
    check_outputs(outputs, [recordings, labels], force)
    with progress_bar() as progress:
        clips = read_clips(recordings, reading, labels, progress)
    keep_apart(outputs, (clip.recording.source for clip in clips))
    examples = examples_of(clips)
    train(examples).save(output)
    counts = dict(sorted(Counter(example.label for example in examples).items()))
    listed = ", ".join(f"{label} {count}" for label, count in counts.items())
    result = {"output": str(output), "examples": len(examples), "labels": counts}
    report(as_json, result, f"{output}: {len(examples)} examples ({listed})")
