"""Random edits to files in many styles, beside the same edits to plain data."""

import random
import re

import pytest
import yaml

from face_behaviour.web.editor.edits import edited

# A comment that says "keep" is on no node's own line, so it must outlive every node.
BLOCK = """\
%YAML 1.1
---
# keep 1
emotions:  # keep 2
- calm
# keep 3
- joy  # of joy
- 'fear'
personality:  # keep 4
    calm: 1
x-clinic: &clinic {room: 4, é: [a, "#b"]}  # keep 5
stimuli:  # keep 6
    gift: &nice  # of gift
        joy: 0.7
        # keep 7
        fear: 0.1

    # keep 8
    present: *nice
    ? bang
    : fear: 1
reactions:
    # keep 9
    smile:
        x-note: |
            two: lines
            # of text

        emotion: joy
    start:
        emotion: fear
        # keep 10
        then: >-
            smile
        hold:
        - 1
        # keep 11
        - 2
x-again: *clinic
...
# keep 12"""
FLOW = """\
# keep 1
{emotions: [calm,
  # keep 2
  joy, fear,],
 personality: {calm: 1
  # keep 3
  },
 stimuli: {  # keep 4
  gift: &nice {joy: 0.7,  # of joy
         # keep 5
         fear: 0.1},
  # keep 6
  present: *nice
  # keep 7
  , bang: {fear: 1}},
 "reactions":{"smile":{"emotion":"joy","x-note":"😀 #1"},
  start: {emotion: fear, then: smile, hold: [1, 2]},  # of start
  # keep 8
 },
 x-clinic: {room: 4}}
"""
MIXED = """\
  emotions: [calm, joy, fear]   # keep 1
  x-clinic: 4
  personality: !!map
    calm: 1
  reactions: &all
    smile:   {emotion: joy,  x-note: a}   # of smile
    # keep 2
    start:   {emotion: fear, then: smile}
  stimuli:
    # keep 3
    {}
"""
NAMES = (
    "no",
    "404",
    "~",
    "é 😀",
    "<img onerror=x>",
    "a: b #c",
    "*x",
    "it's",
    '"',
    "- a",
    "1,5",
    "z",
)
SECTIONS = {"stimulus": "stimuli", "reaction": "reactions"}


def is_alias(text, stimulus):
    return yaml.safe_load(text.replace("*nice", "alias"))["stimuli"][stimulus] == "alias"


def renamed(mapping, old, new):
    if old in mapping:
        mapping[new] = mapping.pop(old)


def step(rng, data, text):
    """Makes a random change to the data, and returns it as an edit; or None."""
    stimuli, emotions = data["stimuli"], data["emotions"]
    kind = rng.choice(["emotion", "stimulus", "reaction"])
    nodes = emotions if kind == "emotion" else data[SECTIONS[kind]]
    new, emotion = rng.choice([n for n in NAMES if n not in nodes] or [None]), rng.choice(emotions)
    do = rng.choice(["add", "rename", "delete", "change", "change"]) if nodes else "add"
    if new is None:
        do = "delete"
    if do == "add":
        if kind == "emotion":
            emotions.append(new)
        else:
            nodes[new] = {emotion: 0.7} if nodes is stimuli else {"emotion": emotion, "weight": 0.5}
        return {"do": do, "kind": kind, "name": new, "emotion": emotion}
    name = rng.choice(list(nodes))
    if do == "change":
        return change(rng, data, text, kind, name, emotion)
    if do == "delete" and nodes == [name]:
        return None
    follow(data, kind, name, new if do == "rename" else None)
    if kind == "emotion":
        place = emotions.index(name)
        emotions[place : place + 1] = [new] if do == "rename" else []
    elif do == "rename":
        renamed(nodes, name, new)
    else:
        del nodes[name]
    return {"do": do, "kind": kind, "name": name} | ({"to": new} if do == "rename" else {})


def follow(data, kind, old, new):
    if kind == "emotion":
        for weights in (data["personality"], *data["stimuli"].values()):
            renamed(weights, old, new)
            weights.pop(None, None)
    key = {"emotion": "emotion", "reaction": "then"}.get(kind)
    for row in data["reactions"].values():
        if row.get(key) == old:
            row[key] = new
            for gone in () if new else ("emotion", "weight") if key == "emotion" else (key,):
                row.pop(gone, None)


def change(rng, data, text, kind, name, emotion):
    weight = rng.choice([None, 0.25, 1])
    if kind == "reaction":
        row = data["reactions"][name]
        ends = [r for r, other in data["reactions"].items() if r != name and "then" not in other]
        key, value = rng.choice(
            [
                ("then", rng.choice([None, *ends])),
                ("hold", weight and [1, 3]),
                ("intensity", weight),
            ]
        )
        edit = {"do": "show", "name": name, "key": key, "value": value}
        edit = {"do": "chain", "name": name, "to": value} if key == "then" else edit
    else:
        row, key, value = data["personality"], emotion, weight
        edit = {"do": "weigh", "kind": "character", "name": "", "emotion": key, "weight": value}
    if kind == "stimulus":
        row, edit = data["stimuli"][name], edit | {"kind": kind, "name": name}
        if is_alias(text, name) and (value or key in row):
            row = data["stimuli"][name] = dict(row)
    row[key] = value
    if value is None:
        del row[key]
    return edit


def edit_at_random(text, seed, steps):
    rng, keeps = random.Random(seed), re.findall(r"# keep \d+", text)
    for _ in range(steps):
        data = yaml.safe_load(text)  # an alias is the very object of its anchor
        if edit := step(rng, data, text):
            before, text = text, edited(text, edit)
            points = {"pad": None}  # a renamed emotion may bring its point along
            assert yaml.safe_load(text) | points == data | points, f"{edit}\n{before}\n{text}"
            assert re.findall(r"# keep \d+", text) == keeps, f"{edit}\n{before}\n{text}"


@pytest.mark.parametrize("text", [BLOCK, FLOW, MIXED], ids=["block", "flow", "mixed"])
def test_random_edits_give_the_expected_data_and_keep_comments_and_unknown_keys(text):
    for seed in range(6):
        edit_at_random(text, seed, 12)
