import json
from pathlib import Path

import numpy as np
import pytest
from kit.examples import ada_text
from PIL import Image

from face_behaviour.mind.overhearing import MOST_HOPS
from face_behaviour.recordings.read import read_recording
from face_behaviour.runtime.scenario import Scenario

SNARL = {"snarl": {"emotion": "fear", "expression": "anger"}}
TOUCHY = ada_text(stimuli={"snarl": {"fear": 1}}, reactions=SNARL)


def happenings(path, graph):
    scenario, events = Scenario(path), []
    characters = scenario.characters(graph, seed=1)
    for name, character in characters.items():
        character.listeners.append(lambda event, name=name: events.append((name, event)))
    for _ in scenario.play(characters, fps=5):
        pass
    return events


@pytest.mark.parametrize("size", [2, 6])
def test_characters_that_provoke_each_other_settle(write, built_in, size):
    write("touchy.yaml", TOUCHY)
    story = {"characters": {f"c{n}": "touchy.yaml" for n in range(size)}, "duration": 30}
    story["events"] = [{"time": 1, "stimulus": "snarl", "to": "c0"}]
    reactions = [
        (who, e)
        for who, e in happenings(write("s.yaml", json.dumps(story)), built_in)
        if e.type == "reaction"
    ]
    assert [(who, e.source) for who, e in reactions[:2]] == [("c0", ""), ("c1", "c0")]
    assert MOST_HOPS < len(reactions) <= 1 + MOST_HOPS * size
    assert max(e.time for _, e in reactions) < 5


def test_a_character_learns_a_stimulus_from_the_one_that_sent_it(write, built_in):
    write("touchy.yaml", TOUCHY)
    write("ada.yaml", ada_text())
    story = "characters: {rex: touchy.yaml, ada: ada.yaml}\nevents: [{time: 1, stimulus: snarl, to: rex}]"
    events = [(who, e.name) for who, e in happenings(write("s.yaml", story), built_in)]
    assert events[:4] == [("rex", "snarl"), ("rex", "snarl"), ("ada", "snarl"), ("ada", "startle")]


def test_simulate_writes_each_characters_frames_explains_and_plots(run, write):
    write("s.yaml", """
    characters: {sunny: cheerful, sour: grumpy, milo: }
    duration: 4
    events:
      - {time: 0.5, stimulus: hug, weights: {happiness: 1}, to: sunny}
      - {time: 3, stimulus: hug, to: sunny}""")  # fmt: skip
    status, output, _ = run(
        "simulate",
        "s.yaml",
        "-o",
        "f.csv",
        "--events",
        "e.jsonl",
        "--explain",
        "--plot",
        "m.png",
        "--seed",
        1,
    )
    assert status == 0
    for part in (
        "sunny reaction beam: hug at 1",
        "happiness 0.55 > 0.82",
        "candidates: smile 0.45, beam 0.8; chose beam",
    ):
        assert part in output
    events = [json.loads(line) for line in Path("e.jsonl").read_text().splitlines()]
    assert ("sour", "scoff", "sunny") in [(e["character"], e["name"], e["source"]) for e in events]
    films = [read_recording(f"f.{name}.csv") for name in ("sunny", "sour", "milo")]
    assert [len(film.times) for film in films] == [121] * 3
    assert np.abs(films[0].weights - films[1].weights).max() > 0.5
    with Image.open("m.png") as plot:
        assert plot.height > plot.width


@pytest.mark.parametrize(
    ("story", "clue"),
    [
        (
            "characters: {a: grumpy}\nevents: [{time: 1, stimulus: gift, to: b}]",
            "unknown character 'b'",
        ),
        ("characters: {a b: grumpy}\nevents: []", "characters.a b"),
        ("characters: {a: glum}\nevents: []", "cheerful, grumpy"),
        ("events: [{time: 1, context: rain}]", "events[0].context: unknown context"),
        ("events: [{time: 1, state: asleep, express: sad}]", "exactly one of"),
        ("events: [{time: 1, express: sad, source: sam}]", "only to a stimulus"),
        ("duration: 1\nevents: [{time: 2, express: sad}]", "after the scenario's duration"),
    ],
)
def test_a_wrong_scenario_is_one_line(run, write, story, clue):
    status, _, errors = run("simulate", write("s.yaml", story), "-o", "f.csv")
    assert (status, errors.count("\n")) == (2, 1)
    assert clue in errors


def test_a_stimulus_from_one_of_the_cast_is_learned_from_its_mind_map(write, built_in):
    write("touchy.yaml", TOUCHY)
    story = "characters: {rex: touchy.yaml, bo: shy}\nevents: [{time: 1, stimulus: snarl, source: rex, to: bo}]"
    assert [(who, e.name) for who, e in happenings(write("s.yaml", story), built_in)][:2] == [
        ("bo", "snarl"),
        ("bo", "startle"),
    ]
