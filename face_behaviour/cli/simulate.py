"""`face-behaviour simulate`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click

from face_behaviour.avatars.spool import Spool
from face_behaviour.bags.writer import BagWriter
from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs, check_suffix
from face_behaviour.cli.writing import (
    Destination,
    format_options,
    report,
    sound_output,
    write_sound,
)
from face_behaviour.face.frame import Frame
from face_behaviour.files.atomic import replacing
from face_behaviour.files.scratch import ScratchFile
from face_behaviour.graph.model import MotionGraph
from face_behaviour.runtime.scenario import Scenario
from face_behaviour.servos import load_head
from face_behaviour.speech.agenda import NO_VOICE, choose_voice
from face_behaviour.speech.voice import open_voice
from face_behaviour.studies.event_file import check_event_suffix, encode_events
from face_behaviour.studies.history import History
from face_behaviour.studies.replay.recorder import record_simulation


@click.command()
@click.argument("scenario", type=options.FILE)
@options.output("The frames, or an .mcap bag. Several characters' frames go to a file each.")
@format_options
@options.events
@click.option("--plot", type=options.FILE, help="Also draw the mood over time: .png, .svg or .pdf.")
@click.option("--explain", is_flag=True, help="Say why each reaction was chosen.")
@options.voice("none")
@options.together(
    options.graph,
    options.character,
    options.servos,
    options.seed,
    options.fps,
    options.force,
    options.as_json,
)
def simulate(
    scenario: Path,
    output: Path,
    to: str | None,
    head: Path | None,
    looks: Path | None,
    events: Path | None,
    plot: Path | None,
    explain: bool,
    voice: str | None,
    language: str,
    speaker: str | None,
    graph: Path | None,
    character: Path | None,
    servos: Path | None,
    seed: int | None,
    fps: float,
    force: bool,
    as_json: bool,
) -> None:
    """Play the events of SCENARIO to a whole character, or several, offline."""
    story = Scenario(scenario)
    characters = story.characters(MotionGraph.load(graph), seed, character)
    paths = [
        output.with_suffix(f".{name}{output.suffix}") if name else output for name in characters
    ]
    as_bag = output.suffix.lower() in kinds.BAG.suffixes
    if as_bag and (to or head or looks):
        raise click.UsageError("a bag takes neither --to nor --head nor --looks")
    paths = [output] if as_bag else paths
    destinations = [Destination(path, to, servos, head, looks) for path in paths if not as_bag]
    check_event_suffix(events)
    check_suffix(plot, kinds.PLOT)
    chosen = choose_voice(voice or NO_VOICE)[0]
    outputs = [Output(one.path, one.kind, named=one.path == output) for one in destinations]
    outputs += [Output(output, kinds.BAG)] if as_bag else []
    outputs += [Output(events, kinds.EVENTS), Output(plot, kinds.PLOT)]
    if chosen and any(event.topic == "say" for event in story.events):
        outputs.append(sound_output(output))
    check_outputs(outputs, [scenario, graph, character, servos, head, looks], force)

    speech = open_voice(chosen, language, speaker)
    histories = {name: History(actor, moods=bool(plot)) for name, actor in characters.items()}
    moments = _noted(story.play(characters, fps, speech), list(histories.values()))
    if as_bag:
        joints = load_head(servos)
        with BagWriter(output, force) as bag:
            written = record_simulation(moments, characters, bag, joints, fps, graph)
    else:
        written = _write(moments, destinations, list(histories.values()))
    paths += filter(None, [write_sound(story.said, story.duration, output)])
    happened = sorted(
        ((e, name) for name, d in histories.items() for e in d.events),
        key=lambda pair: pair[0].time,
    )
    if events:
        with replacing(events) as stream:
            stream.write(encode_events([e.plain(name, explain) for e, name in happened], events))
    if plot:
        from face_behaviour.studies.reports import mood_plot  # noqa: PLC0415 - slow to import

        mood_plot.write_plot(histories, plot)
    for event, name in happened if explain else ():
        click.echo(event.sentence(name), err=as_json)
    used = next(iter(characters.values())).seed
    result = {
        "outputs": list(map(str, paths)),
        "frames": written,
        "events": len(happened),
        "seed": used,
    }
    report(
        as_json,
        result,
        f"{', '.join(map(str, paths))}: {written} frames, {len(happened)} events, seed {used}",
    )


def _noted(moments: Iterable[list[Frame]], histories: Sequence[History]) -> Iterator[list[Frame]]:
    for frames in moments:
        for history in histories:
            history.note_mood(frames[0].time)
        yield frames


def _write(
    moments: Iterator[list[Frame]],
    destinations: Sequence[Destination],
    histories: Sequence[History],
) -> int:
    """The first character's frames are written as they come, and the others' wait on disk."""
    with ExitStack() as stack:
        spools = [Spool(stack.enter_context(closing(ScratchFile()))) for _ in destinations[1:]]

        def first() -> Iterator[Frame]:
            for frames in moments:
                for spool, frame in zip(spools, frames[1:], strict=True):
                    spool.append(frame)
                yield frames[0]

        sources: list[Iterable[Frame]] = [first(), *spools]
        streams = zip(destinations, sources, histories, strict=True)
        return max(
            destination.write(frames, history.captions.at)
            for destination, frames, history in streams
        )
