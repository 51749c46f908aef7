import math
import sys

import numpy as np
import pytest

from face_behaviour import Character, FaceBehaviourError
from face_behaviour.runtime.plugins import find_plugins, guarded_output, load_plugins


class Layer:
    def __init__(self, change):
        self.apply = change


def gape(_time, face):
    face["jawOpen"] = 5.0


def halve(_time, face):
    face["jawOpen"] = min(face["jawOpen"], 1.0) / 2


def test_layers_apply_in_order_and_the_landmarks_follow(built_in):
    def frame(*changes):
        return Character.load(graph=built_in, seed=1, layers=[*map(Layer, changes)]).frame(0)

    assert frame(gape).blendshapes["jawOpen"] == 1
    assert frame(gape, halve).blendshapes["jawOpen"] == 0.5
    assert frame(gape).landmarks[8, 2] < frame().landmarks[8, 2] - 0.01


def crash(time, face):
    gape(time, face)
    raise ZeroDivisionError("no\nway")


@pytest.mark.parametrize(
    ("change", "clue"),
    [
        (crash, "ZeroDivisionError: no way"),
        (lambda _, face: face["jawOpn"], "did you mean 'jawOpen'"),
        (lambda _, face: face.__setitem__("jawOpen", math.nan), "finite"),
        (lambda _, face: face.values.fill(math.inf), "finite"),
        (None, "TypeError"),
        (lambda *_: sys.exit(3), "SystemExit: 3"),
    ],
)
def test_a_faulty_layer_is_switched_off_with_one_message_and_leaves_no_trace(
    built_in, caplog, change, clue
):
    films = []
    for layers in ([Layer(change), Layer(halve)], [Layer(halve)]):
        milo = Character.load(graph=built_in, seed=1, layers=layers)
        milo.perceive("bang", 0)
        films.append([milo.frame(n / 10).weights for n in range(10)])
    assert np.array_equal(*films)
    (message,) = caplog.messages
    assert message.startswith("the layer Layer is switched off")
    assert clue in message


def test_an_appraiser_reads_what_has_no_phrase(built_in):
    def appraise(text):
        return {"sadness": 0.9, "fear": 0.2} if "cat" in text else {}

    milo = Character.load(graph=built_in, seed=1, appraiser=appraise)
    assert milo.hear("What a wonderful, lovely day", 0) is None
    reaction = milo.hear("The cat is missing", 1, source="sam")
    assert (reaction.cause, reaction.source) == ("heard_sadness", "sam")
    assert milo.mood(1)["sadness"] > milo.mood(1)["fear"] > 0
    assert milo.hear("Hello, cat", 5).cause == "greeting"


@pytest.mark.parametrize("answer", [lambda: 1 / 0, lambda: {"fear": 7}, lambda: "fear"])
def test_a_faulty_appraiser_is_switched_off_and_the_phrases_go_on(built_in, caplog, answer):
    milo = Character.load(graph=built_in, seed=1, appraiser=lambda _: answer())
    assert [milo.hear("The table", now) for now in (0, 5)] == [None, None]
    assert milo.hear("Hello", 10).cause == "greeting"
    (message,) = caplog.messages
    assert "is switched off" in message


def test_a_faulty_output_is_called_only_once():
    class Lamp:
        def send(self, frame):
            frames.append(frame)
            raise OSError("unplugged")

    frames, warnings = [], []
    send = guarded_output(Lamp(), warnings.append)
    send(1)
    send(2)
    assert (frames, len(warnings)) == ([1], 1)


def test_a_plug_in_that_cannot_be_loaded_is_left_out_and_a_wrong_name_is_an_error(
    write, tmp_path, monkeypatch
):
    write("mine-1.dist-info/METADATA", "Name: mine\nVersion: 1\n")
    points = "[face_behaviour.layers]\nbroken = no_such_module:A\nfine = collections:Counter\n"
    write("mine-1.dist-info/entry_points.txt", points)
    monkeypatch.syspath_prepend(tmp_path)
    warnings = []
    assert len(load_plugins("layer", "broken, Fine", warnings.append)) == 1
    assert [w.split(":")[0] for w in warnings] == ["the layer broken is switched off"]
    with pytest.raises(FaceBehaviourError, match="unknown layer 'fien'.*broken, fine"):
        find_plugins("layer", "fien")
