from pathlib import Path

import numpy as np
import pytest
from kit.bags import read, text, write_bag

from face_behaviour.runtime.conditions import Conditions
from face_behaviour.studies.runs.reading import read_run


def goal(time, name, **fields):
    return time, "express_goal", ("face_behaviour/msg/ExpressGoal", {"id": name, **fields})


def mind(time, run):
    return time, "conditions", text(Conditions("/face/mind", "mind", run=run).to_json())


def states(bag):
    names = [message.data for message in read(bag, "held_state")]
    return [name for name, before in zip(names, ["", *names], strict=False) if name != before]


@pytest.fixture
def replay(run):
    def replay(rows, *options):
        write_bag("in.mcap", [(0, "/unrelated", text("")), *rows, (5, "/unrelated", text(""))])
        words = ("-o", "out.mcap", "--seed", 1, "--fps", 10, *options)
        assert run("replay", "in.mcap", *words)[0] == 0
        return states("out.mcap")

    return replay


def test_goals_their_cancels_and_their_states_replay_to_the_same_face(replay, run):
    rows = [
        goal(0.5, "a", state="thinking"),
        (0.5, "held_state", text("thinking")),  # which is not the `state` topic's
        (2.4, "lasting_state", text("")),  # which is no input, and puts none out of order
        goal(1, "b", expression="sad", duration=1.0),
        goal(2.5, "a", cancel=True),
        goal(3, "c", expression="happy", duration=-1.0),  # the bag ends before its cancel
    ]
    assert replay(rows) == ["thinking", ""]
    frames = read("out.mcap", "blendshapes")
    assert frames[19].weights[frames[0].names.index("mouthFrownLeft")] > 0.5
    assert len(frames) < 90
    assert run("replay", "out.mcap", "-o", "again.mcap")[0] == 0
    again = [frame.weights for frame in read("again.mcap", "blendshapes")]
    assert np.array(again[:50]) == pytest.approx(np.array([f.weights for f in frames[:50]]))
    assert run("evaluate", "bag", "out.mcap", "--compare", "again.mcap")[0] == 0
    assert [r.name for r in read("again.mcap", "reaction")] == ["sad", "happy"]
    shown = read_run(Path("out.mcap")).reactions
    assert [(one.name, one.cause, len(one.changes)) for one in shown] == [
        ("sad", "express", 4),
        ("happy", "express", 4),
    ]


def test_a_bag_of_nothing_but_goals_shows_its_namespace(replay):
    replay([goal(1, "a", state="thinking")], "--remap", "/face:=/pip")
    assert read("out.mcap", "held_state", "/pip")[0].data == "thinking"


def test_a_goal_that_waits_for_its_cancel_still_holds_at_a_later_start(replay):
    rows = [
        mind(0, "first"),
        goal(0.1, "of a dead mind", state="asleep", priority=255),
        mind(0.2, "second"),
        goal(0.5, "a", state="thinking"),
        goal(1, "b", state="listening"),
        goal(1.5, "b", cancel=True),
        goal(4, "a", cancel=True),
    ]
    assert replay(rows, "--start", 2) == ["thinking", ""]
