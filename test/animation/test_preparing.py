"""Work done between frames."""

from kit.examples import ada
from kit.talk import MAYBE, timed

from face_behaviour.animation.animator import Animator
from face_behaviour.animation.layers import idle
from face_behaviour.graph.synthesise import Synthesiser
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.speech.lips import articulation

CHAIN = (Step("surprise", hold=0.3), Step("happiness", hold=0.3))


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
