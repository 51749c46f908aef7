"""Work done between frames."""

import numpy as np
import pytest
from kit.examples import ada
from kit.talk import MAYBE, timed

from face_behaviour.animation.animator import Animator
from face_behaviour.animation.layers import idle
from face_behaviour.graph.synthesise import Synthesiser
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.speech.lips import articulation
from face_behaviour.speech.utterance import Utterance

CHAIN = (Step("surprise", hold=0.3), Step("happiness", hold=0.3))


@pytest.mark.parametrize("seed", range(3))
def test_it_changes_no_frame_whatever_interrupts(built_in, seed):
    def film(prepared):
        face = Animator(built_in, ada(life={"idle": False}), seed)
        for number, dice in enumerate(np.random.default_rng(seed).integers(90, size=900)):
            now = number / 30
            if dice == 0:
                face.play(Reaction("chain", CHAIN, seed=number + 1), now)
            elif dice == 1:
                face.say(timed(MAYBE), now, delay=number % 3 / 2)
            elif dice == 2:
                face.say(Utterance(), now)
            yield face.frame(now).weights
            if prepared:
                face.prepare()

    assert np.array_equal(list(film(True)), list(film(False)))


def test_it_leaves_a_frame_nothing_to_synthesise(built_in, monkeypatch):
    face, calls = Animator(built_in, ada(), 1), []

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.append(name) or real(*given))

    face.frame(0.0)
    face.play(Reaction("chain", CHAIN), 0.0)
    face.say(timed(MAYBE), 0.0, delay=0.5)
    for owner, name in ((Synthesiser, "move"), (articulation, "solve"), (idle, "hop")):
        count(owner, name)
    for number in range(1, 300):
        face.prepare()
        before = len(calls)
        face.frame(number / 60)
        assert len(calls) == before
    assert set(calls) == {"move", "solve", "hop"}
