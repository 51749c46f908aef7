"""`face-behaviour simulate`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import click

from face_behaviour.character import Character, Event
from face_behaviour.cli import options
from face_behaviour.cli.writing import Destination, keep_apart, report
from face_behaviour.files.atomic import check_writable, replacing
from face_behaviour.outputs.captions import Captions
from face_behaviour.scenario import Scenario


@click.command()
@click.argument("scenario", type=options.FILE)
@options.output("The frames: .csv or .gif.")
@click.option(
    "--events", "events_file", type=options.FILE, help="Also write what happened, as JSON Lines."
)
@options.together(
    options.graph, options.character, options.servos, options.seed, options.fps, options.as_json
)
def simulate(
    scenario: Path,
    output: Path,
    events_file: Path | None,
    graph: Path | None,
    character: Path | None,
    servos: Path | None,
    seed: int | None,
    fps: float,
    as_json: bool,
) -> None:
    """Play the events of SCENARIO to a whole character, offline."""
    keep_apart([output, events_file], [scenario, graph, character, servos])
    destination = Destination(output, servos=servos)
    if events_file:
        check_writable(events_file)
    story, actor = Scenario(scenario), Character.load(character, graph=graph, seed=seed)
    events: list[Event] = []
    captions = Captions()
    actor.listeners += [
        events.append,
        lambda event: captions.add(event.time, event.type, event.name),
    ]
    written = destination.write(story.play(actor, fps), captions.at)
    if events_file:
        write_events(events, events_file)
    result = {"output": str(output), "frames": written, "events": len(events), "seed": actor.seed}
    report(as_json, result, f"{output}: {written} frames, {len(events)} events, seed {actor.seed}")


def write_events(events: Sequence[Event], path: Path) -> None:
    """Write events as JSON Lines."""
    with replacing(path) as stream:
        for event in events:
            fields = {
                "time": event.time,
                "type": event.type,
                "name": event.name,
                "source": event.source,
            }
            stream.write(json.dumps(fields | {"mood": event.mood.weights}).encode() + b"\n")
