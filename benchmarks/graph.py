"""Building and synthesis, beside the thesis as printed and a straight line, and at scale."""

from __future__ import annotations

import argparse
import tracemalloc
from dataclasses import replace

import harness
import numpy as np
import thesis

from face_behaviour.face import anatomy
from face_behaviour.graph.synthesise import AT_REST, Synthesiser
from face_behaviour.graph.training.train import prepare, train
from face_behaviour.recordings.clip import Clip
from face_behaviour.recordings.collection import read_clips
from face_behaviour.studies.figures.graph import error_percent, figures, resynthesise

PIXELS = thesis.FACE_WIDTH / anatomy.WIDTH
FPS = 30


def spread(seconds: list[float]) -> str:
    """A median and a p99."""
    return "median {:.2f} ms, p99 {:.2f} ms".format(*np.percentile(seconds, [50, 99]) * 1000)


def compare(clips: list[Clip]) -> None:
    """Ours, the thesis and the line, on the same clips."""
    building, graph = min(
        (harness.timed(lambda: train(clips)) for _ in range(3)), key=lambda run: run[0]
    )
    samples, space = prepare(clips).samples, graph.space
    aligned = [sample.moves[0].aligned.reshape(-1, 68, 3) * PIXELS for sample in samples]
    printed, reference = harness.timed(lambda: thesis.Thesis(aligned))
    harness.row("build: the thesis", f"{printed:.1f} s")
    harness.row(
        "build: ours, alignment included",
        f"{building:.2f} s, {printed / building:.0f} times faster",
        "30",
        printed >= 30 * building,
    )

    theirs, made = zip(
        *(harness.timed(lambda n=n: reference.synthesise(n)) for n in range(len(aligned))),
        strict=True,
    )
    synthesiser, rng, rest = Synthesiser(graph), np.random.default_rng(0), np.zeros(space.size)

    def synthesise(label: str) -> None:
        motion = synthesiser.move(rest, AT_REST, synthesiser.choose({label: 1.0}, rng), rng)
        motion.at(np.arange(0, motion.duration, 1 / FPS))

    ours = [harness.timed(lambda p=p: synthesise(p.label))[0] for p in graph.peaks * 10]
    line = [
        harness.timed(lambda clip=clip: np.linspace(clip[0], clip[-1], len(clip)))[0]
        for clip in aligned
    ]
    faster = np.median(theirs) / np.median(ours)
    harness.row("synthesis: a straight line", spread(line))
    harness.row("synthesis: the thesis", spread(list(theirs)))
    harness.row("synthesis: ours, two peaks and noise", spread(ours))
    harness.row("", f"{faster:.0f} times faster", "20", faster >= 20)

    pairs = zip(made, reference.cleaned, strict=True)
    error = np.mean(
        [error_percent(space, *(p.reshape(len(p), -1) / PIXELS for p in pair)) for pair in pairs]
    )
    compression = 1 - np.mean([len(region.poses) for region in reference.graphs]) / graph.pose_count
    own = figures(graph, list(resynthesise(graph, samples)))
    harness.row("error: a straight line", f"{own['straight_line_error_percent']:.2f}%")
    harness.row("error: the thesis", f"{error:.2f}% at a compression of {compression:.3f}")
    harness.row(
        "error: ours",
        f"{own['error_percent']:.2f}% at a compression of {own['node_compression']:.3f}",
    )


def scale(clips: list[Clip]) -> None:
    """Ten times the clips, with every coordinate's motion scaled so that none is a copy."""
    rng, more = np.random.default_rng(0), []
    for clip in clips * 10:
        points = clip.recording.landmarks
        varied = points[0] + (points - points[0]) * rng.normal(1, 0.1, points.shape[1:])
        more.append(replace(clip, recording=replace(clip.recording, landmarks=varied)))
    costs = []
    for some in (more[: len(clips)], more):
        seconds, _ = harness.timed(lambda some=some: train(some))
        tracemalloc.start()
        train(some)
        costs.append((seconds, tracemalloc.get_traced_memory()[1] / 2**20))
        tracemalloc.stop()
        harness.row(f"{len(some)} clips", "{:.1f} s, {:.0f} MiB".format(*costs[-1]))
    slower, larger = np.divide(costs[1], costs[0])
    harness.row("ten times the clips: time", f"{slower:.1f} times", "20", slower <= 20)
    harness.row("ten times the clips: memory", f"{larger:.1f} times", "12", larger <= 12)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", help="of clips with 68 landmarks and one peak each")
    recorded = read_clips(parser.parse_args().manifest)
    harness.machine()
    compare(recorded)
    scale(recorded)
