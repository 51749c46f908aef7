"""`face-behaviour replay`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Any

import click

from face_behaviour.bags.reader import Bag
from face_behaviour.bags.writer import BagWriter
from face_behaviour.cli import kinds, options
from face_behaviour.cli.outputs import Output, check_outputs, check_suffix
from face_behaviour.cli.writing import report
from face_behaviour.files.atomic import replacing
from face_behaviour.mind.events import Event
from face_behaviour.studies.event_file import check_event_suffix, encode_events
from face_behaviour.studies.replay.inputs import Inputs, Source, parse_remappings, time_span
from face_behaviour.studies.replay.player import BagPlayer
from face_behaviour.studies.replay.recorded import RecordedRun
from face_behaviour.studies.replay.setup import Overrides, ReplaySetup

_SECONDS = options.Number(0, 1e10)
_FILES = ("rules", "recogniser", "graph", "servos")
_OFFLINE = (
    *("output", "events", "page", "character", "seed"),
    *("graph", "servos", "recogniser", "fps", "no_plugins"),
)


@click.command()
@click.argument("bag", type=options.FILE)
@options.output("The new bag: an .mcap or .db3 file, or a folder.", required=False)
@click.option(
    "--from",
    "source",
    type=click.Choice(["raw", "stimuli"]),
    help="Perceive again, or take the stimuli that were perceived. Default: those, if any.",
)
@click.option("--remap", multiple=True, metavar="OLD:=NEW", help="Rename a topic or a namespace.")
@click.option("--namespace", help="The character's. Default: the one in the bag, or /face.")
@click.option("--start", type=_SECONDS, default=0.0, help="Seconds into the bag.")
@click.option("--end", type=_SECONDS, help="Seconds into the bag.")
@click.option(
    "--character",
    type=options.FILE,
    multiple=True,
    help="Another character. Several give a bag each.",
)
@click.option(
    "--seed", type=click.IntRange(0), multiple=True, help="Another seed. Several give a bag each."
)
@click.option("--rules", type=options.FILE, help="Other perception rules; implies --from raw.")
@click.option("--recogniser", type=options.FILE, help="Another recogniser; implies --from raw.")
@click.option("--graph", type=options.FILE, help="Another motion graph, or `built-in`.")
@click.option("--servos", type=options.FILE, help="Another servo file, or a shipped head.")
@click.option("--fps", type=options.Number(1, 1000), help="Default: as recorded, or 30.")
@click.option("--no-plugins", is_flag=True, help="Leave out the run's layers and appraiser.")
@options.events
@click.option("--report", "page", type=options.FILE, help="Also write an HTML report.")
@click.option("--live", is_flag=True, help="Publish the inputs and /clock to running nodes.")
@click.option("--rate", type=options.Number(0.01, 100), help="With --live: times real time.")
@click.option("--loop", is_flag=True, help="With --live: start again at the end.")
@options.together(options.force, options.as_json)
def replay(
    bag: Path, remap: Sequence[str], namespace: str | None, live: bool, **given: Any
) -> None:
    """Play the inputs in BAG to a character, and write what it does as a new bag.

    The character, its rules and its seed are those that the bag recorded, unless others are given.
    """
    _refuse_misplaced(given, _OFFLINE if live else ("rate", "loop"), live)
    raw: Source | None = "raw" if given["rules"] or given["recogniser"] else None
    with Bag(bag, remap=parse_remappings(remap)) as opened:
        span = time_span(opened, given["start"], given["end"])
        recorded = RecordedRun.read(opened, namespace, span)
        inputs = Inputs(opened, recorded, given["rules"], given["source"] or raw, span)
        if live:
            _publish(inputs, given["rate"] or 1.0, given["loop"], given["as_json"])
        else:
            _write(inputs, _setups(recorded, given, inputs.source == "raw"), given)


def _refuse_misplaced(given: dict[str, Any], names: Sequence[str], live: bool) -> None:
    for name in names:
        if given[name] not in (None, (), False):
            option = "--report" if name == "page" else f"--{name.replace('_', '-')}"
            remedy = "has no part in --live, where the nodes decide" if live else "needs --live"
            raise click.UsageError(f"{option} {remedy}")
    if not live and given["output"] is None:
        raise click.UsageError("name the new bag with -o, or give --live")


def _setups(
    recorded: RecordedRun, given: dict[str, Any], perceives: bool
) -> dict[str, ReplaySetup]:
    """One for each character and seed, by what goes before the suffix of its files."""
    setups: dict[str, ReplaySetup] = {}
    characters, seeds = given["character"], given["seed"]
    others = {name: given[name] for name in (*_FILES, "fps")}
    others["plugins"] = not given["no_plugins"]
    for character, seed in product(characters or [None], dict.fromkeys(seeds or [None])):
        name = f".{character.stem}" if character and len(characters) > 1 else ""
        name += f".seed{seed}" if len(seeds) > 1 else ""
        if name in setups:
            raise click.UsageError(f"two characters are called {name.split('.')[1]}; rename one")
        # Characters that are compared share a seed, also one that had to be drawn.
        shared = next((setup.seeds[0] for setup in setups.values()), None)
        chosen = shared if seed is None and recorded.of("mind").seed is None else seed
        setups[name] = ReplaySetup(recorded, Overrides(character, seed=chosen, **others), perceives)
    return setups


def _write(inputs: Inputs, setups: dict[str, ReplaySetup], given: dict[str, Any]) -> None:
    def named(path: Path) -> list[Path]:
        return [path.parent / f"{path.stem}{name}{path.suffix}" for name in setups]

    bags, page, force = named(given["output"]), given["page"], given["force"]
    events = [given["events"] and path for path in named(given["events"] or given["output"])]
    files = [given[name] for name in _FILES]
    check_event_suffix(given["events"])
    check_suffix(page, kinds.REPORT)
    outputs = [Output(path, kinds.BAG) for path in bags]
    outputs += [Output(path, kinds.EVENTS, kept=True) for path in events]
    outputs.append(Output(page, kinds.REPORT, kept=True))
    check_outputs(outputs, [*inputs.bag.places, *files, *given["character"]], force)
    with ExitStack() as stack:  # all of them, or none
        runs = [
            _run(inputs, setup, stack.enter_context(BagWriter(path, force)), lines, stack)
            | {"output": str(path)}
            for setup, path, lines in zip(setups.values(), bags, events, strict=True)
        ]
    if page:
        from face_behaviour.studies.reports import run_report  # noqa: PLC0415 - slow to import

        run_report.write_report(bags, page)
    sentence = (
        "{output}: {character} with seed {seed}, from {from}: {seconds:.1f} s, {frames} frames, "
        "{stimuli} stimuli, {reactions} reactions"
    )
    result = runs[0] if len(runs) == 1 else {"runs": runs}
    report(given["as_json"], result, "\n".join(sentence.format(**run) for run in runs))


def _run(
    inputs: Inputs, setup: ReplaySetup, bag: BagWriter, events: Path | None, stack: ExitStack
) -> dict[str, Any]:
    happened: list[Event] = []
    player = BagPlayer(inputs, setup, bag, happened.append if events else lambda _: None)
    player.run()
    if events:
        content = encode_events([event.plain() for event in happened], events)
        stack.enter_context(replacing(events)).write(content)
    return {
        "character": setup.mind_map.name,
        "seed": setup.seeds[0],
        "from": inputs.source,
        "seconds": inputs.duration,
        "frames": player.counts["frame"],
        "stimuli": player.counts["stimulus"],
        "reactions": player.counts["reaction"],
        "insights": player.counts["insight"],
        "dropped": dict(player.dropped),
    }


def _publish(inputs: Inputs, rate: float, loop: bool, as_json: bool) -> None:
    options.require_ros("--live")
    from face_behaviour.nodes.replay.replayer import publish  # noqa: PLC0415 - needs ROS

    sent = publish(inputs, rate, loop)
    report(as_json, {"published": sent, "from": inputs.source}, f"published {sent} messages")
