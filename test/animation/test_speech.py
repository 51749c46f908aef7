import numpy as np
import pytest
from kit.examples import ada
from kit.talk import MAYBE, film, gaps, timed

from face_behaviour.animation import channels
from face_behaviour.animation.animator import Animator
from face_behaviour.animation.layers.inputs import LayerInputs
from face_behaviour.animation.layers.prosody import Prosody
from face_behaviour.animation.layers.speech import Speech
from face_behaviour.animation.scheduler import Scheduler
from face_behaviour.core.errors import InputError
from face_behaviour.face import arkit, ibug
from face_behaviour.face.rig import Rig
from face_behaviour.mind.events import Reaction, Step
from face_behaviour.speech.lips import babble
from face_behaviour.speech.utterance import Utterance

RIG = Rig()
PARTING = arkit.starting("mouthUpperUp", "mouthLowerDown", "mouthFunnel", "mouthShrugUpper")


class Watched(Speech):
    """The layer, with what it tells the others."""

    def __init__(self, rig, rng):
        self.inputs, self.accents = LayerInputs(), []
        prosody = Prosody(np.random.default_rng(0), self.inputs)
        prosody.stress = lambda strength, _: self.accents.append(strength)
        super().__init__(rig, rng, self.inputs, prosody)


def speech(*said, start=0.2, seed=0, rig=RIG):
    layer = Watched(rig, np.random.default_rng(seed))
    for utterance in said:
        layer.say(utterance, start, 0.0)
    return layer


def span(start, end, fps=60):
    return np.arange(round(start * fps), round(end * fps)) / fps


def shape(frames, name="jawOpen"):
    return np.array([frame.weights[arkit.INDEX[name]] for frame in frames])


def weights(frames):
    return np.array([frame.weights for frame in frames])


def posed(**shapes):
    return np.concatenate([arkit.vector(shapes), np.zeros(5)])


def apex(graph, expression):
    """The channels of an expression in full."""
    animator = Animator(graph, ada(life={"blinks": False}), seed=1)
    animator.play(Reaction("test", (Step(expression, hold=5.0),)), 0.0)
    frame = [animator.frame(now) for now in span(0, 3, 10)][-1]
    face = np.zeros(channels.size(graph.space))
    face[channels.WEIGHTS] = frame.weights
    if graph.space.kind == "landmarks":
        face[channels.DETAIL] = (frame.landmarks - graph.space.rig.landmarks(frame.weights)).ravel()
    return face


def during(said, times, chosen):
    sounds = zip(said.symbols, said.starts, said.ends, strict=True)
    return [(times >= start) & (times <= end) for symbol, start, end in sounds if chosen(symbol)]


def assert_closes(said, times, frames):
    gap = gaps(frames)
    vowel = np.median([gap[own].max() for own in during(said, times, lambda s: s[-1] == "1")])
    assert vowel > 3
    for own in during(said, times, lambda symbol: symbol in ("P", "B", "M")):
        shut = frames[np.flatnonzero(own)[gap[own].argmin()]]
        assert gap[own].min() <= 0.05 * vowel
        assert shut.blendshapes["jawOpen"] < 0.06
        assert shut.blendshapes["jawOpen"] - shut.blendshapes["mouthClose"] < 0.01
        assert shut.weights[PARTING].max() < 0.03


@pytest.mark.parametrize("expression", ["happiness", "surprise", "disgust"])
@pytest.mark.parametrize("kind", ["built_in", "tracked"])
def test_p_b_and_m_close_at_any_speed_and_frame_rate_under_any_expression(
    request, kind, expression
):
    graph = request.getfixturevalue(kind)
    face, rig = apex(graph, expression), graph.space.rig
    for speed in (0.5, 1, 2):
        said = timed(MAYBE, speed)
        times = span(-0.2, said.duration + 0.1, 120)
        frames = film(speech(said, rig=rig), times + 0.2, face, rig)
        for phase in range(4):  # of frames at 30 fps
            assert_closes(said, times[phase::4], frames[phase::4])


def test_the_lips_close_in_fifty_varied_phrases():
    rng, smile = np.random.default_rng(0), posed(mouthSmileLeft=1, mouthSmileRight=1)
    for _ in range(50):
        said = babble.phrase(rng)
        times = span(-0.2, said.duration)
        assert_closes(said, times, film(speech(said), times + 0.2, smile))


def test_speech_wins_on_closure_and_leaves_the_smile_and_the_brows():
    face = posed(mouthSmileLeft=1, mouthSmileRight=1, browInnerUp=0.6, eyeSquintLeft=0.4)
    said, times = timed("AA1 B AA1"), span(-0.2, 0.8)
    frames, silent = film(speech(said), times + 0.2, face), film(speech(), [0.0], face)[0]
    assert_closes(said, times, frames)
    assert shape(frames, "mouthSmileLeft").min() > 0.95
    upper = list(ibug.BROWS + ibug.EYES)
    assert all(np.array_equal(f.landmarks[upper], silent.landmarks[upper]) for f in frames)
    assert np.array_equal(frames[-1].weights, silent.weights)


def test_fast_speech_undershoots_its_vowels():
    widest = [gaps(film(speech(timed("B AA1 B", s)), span(0, 1))).max() for s in (0.5, 1, 2)]
    assert widest[0] > widest[1] > 2 * widest[2] > 6


def test_lips_round_ahead_of_oo():
    def pucker(vowel):
        said = Utterance(("G", "L", vowel), (0.0, 0.1, 0.2), (0.1, 0.2, 0.45))
        return shape(film(speech(said, start=0.0), [0.0, 0.15]), "mouthPucker")[-1]

    assert pucker("UW1") > 0.2 > 0.01 > pucker("IY1")


def test_f_brings_the_lower_lip_to_the_teeth_of_an_open_mouth():
    (frame,) = film(speech(timed("AA1 F AA1")), [0.38], posed(jawOpen=0.7))
    assert frame.blendshapes["mouthRollLower"] > 0.55
    assert frame.blendshapes["jawOpen"] < 0.1
    ahead, _, above = 1000 * (frame.landmarks[62] - frame.landmarks[66])
    assert ahead > 4 > above > 1


def test_times_are_seconds():
    assert speech(Utterance(("AA",), (0.05,), (2.0,))).busy(0.0)
    with pytest.raises(InputError, match=r"starts\[0\] must be in seconds"):
        Utterance(("AA",), (500000.0,), (500001.0,))


def test_a_refused_utterance_leaves_no_trace():
    layer = speech(timed(MAYBE))
    for said, start in ((timed("ð ə"), 0.3), (timed("AA1"), float("nan"))):
        with pytest.raises(InputError):
            layer.say(said, start, 0.0)
    alone = film(speech(timed(MAYBE)), span(0, 1))
    assert np.array_equal(weights(film(layer, span(0, 1))), weights(alone))


@pytest.mark.parametrize("told", [0.3, 0.9, 1.0])
def test_after_a_cancel_the_next_utterance_is_as_if_alone(told):
    films = []
    for layer in (speech(timed(MAYBE, id="a"), start=0.0), speech()):
        film(layer, [0.3])
        layer.cancel("a", 0.3)
        film(layer, [told])
        layer.say(timed("B L UW1 M AE1 P"), 1.0, told)
        films.append(weights(film(layer, span(told, 2)))[-60:])
    assert films[0].max() > 0.3
    assert np.array_equal(*films)


def test_a_cancel_relaxes_the_mouth_quickly_and_spares_other_ids():
    layer = speech(timed("AA1", 0.1, id="a"))
    layer.say(timed("AA1", id="b"), 2.0, 0.0)
    before = shape(film(layer, span(0, 0.5)))
    layer.cancel("a", 0.5)
    after = shape(film(layer, span(0.5, 1.5)))
    assert after[0] == pytest.approx(before[-1], abs=0.01)
    assert after[0] > 0.4 > 0.04 > after[6:].max()
    assert (layer.inputs.talking, layer.busy(1.5)) == (False, True)
    assert shape(film(layer, span(1.5, 2.1))).max() > 0.3
    assert layer.inputs.talking
    layer.cancel("", 2.1)
    assert not layer.busy(2.1)


def test_an_utterance_replaces_what_was_to_come_from_its_start_on():
    layer = speech(timed("AA1", 0.05))
    layer.say(timed("AA1"), 4.0, 0.0)
    layer.say(timed("UW1"), 1.0, 0.0)
    frames = film(layer, span(0, 5))
    assert shape(frames)[50] > 0.4 > 0.01 > shape(frames)[80:].max()
    assert shape(frames, "mouthPucker")[64] > 0.3


def test_a_late_utterance_is_joined_where_it_has_got_to():
    late = speech()
    late.say(timed(MAYBE), 0.2, 0.7)
    joined, whole = (weights(film(s, span(0.7, 2))) for s in (late, speech(timed(MAYBE))))
    assert joined[0].max() < 0.01
    assert joined[15:] == pytest.approx(whole[15:], abs=0.1)


def test_an_hour_of_speech_plays_wherever_it_is_looked_at():
    said = timed(" ".join([MAYBE] * 1990))
    layer = speech(said)
    for start in (1.0, 3500.0):
        gap = gaps(film(layer, span(start, start + 2)))
        assert gap.min() < 0.1 < 10 < gap.max()


def test_accents_are_the_stressed_vowels_each_told_once():
    marked = timed("B AA1 B IH0 B IH0 B AA1")
    unmarked = Utterance(tuple(s.strip("01") for s in marked.symbols), marked.starts, marked.ends)
    for said, stressed in ((timed(MAYBE), 6), (unmarked, 2)):
        film(layer := speech(said), [3.0])
        assert len(layer.accents) == stressed
        assert all(0.4 < strength <= 1 for strength in layer.accents)


def test_speaking_alone_moves_the_mouth_never_the_same_and_stops_at_once():
    layer, takes = speech(), []
    for start in (0, 10, 20):
        layer.set_speaking(True, start)
        takes.append(jaw := shape(film(layer, span(start, start + 6))))
        assert layer.inputs.talking
        assert layer.accents
        layer.accents.clear()
        assert 2 < np.sum((jaw[:-1] < 0.12) & (jaw[1:] >= 0.12)) / 6 < 6  # syllables a second
        layer.set_speaking(False, start + 6)
        assert weights(film(layer, span(start + 6, start + 7)))[7:].max() < 0.08
        assert (layer.inputs.talking, layer.busy(start + 7)) == (False, False)
    assert np.abs(np.corrcoef(takes) - np.eye(3)).max() < 0.5


def syllables(time):
    return 0.01 + np.sin(np.pi * 3 * time) ** 2


def follow(layer, times, level, every=1):
    frames, scheduler = [], Scheduler([layer])
    for n, now in enumerate(times):
        if n % every == 0:
            layer.set_level(level(now), scheduler.advance(now))
            scheduler.reschedule()
        frames += film(layer, [now])
    return shape(frames), layer.accents


@pytest.mark.parametrize("every", [1, 10])
@pytest.mark.parametrize(
    "scale",
    [
        lambda a: 0.02 * a,
        lambda a: 20_000 * a,
        lambda a: 100 * a,
        lambda a: 20 * np.log10(a) - 12,
        lambda a: 20 * np.log10(a) + 75,
    ],
)
def test_the_jaw_follows_a_level_in_any_scale_and_closes_without_one(scale, every):
    layer, times = speech(), span(0, 3, 100)
    jaw, accents = follow(layer, times, lambda now: scale(syllables(now)), every)
    lag = 4 + every // 2
    assert np.corrcoef(jaw[100:], syllables(times)[100 - lag : -lag])[0, 1] > 0.85
    assert jaw[100:].min() < 0.1 < 0.35 < jaw[100:].max()
    assert layer.inputs.talking
    assert 2 <= len(accents) <= 9
    assert shape(film(layer, span(3, 4)))[18:].max() < 0.02
    assert not layer.busy(4.0)


@pytest.mark.parametrize("level", [0.0, 0.003, -70.0, -np.inf, 35.0])
def test_a_steady_level_is_no_voice(level):
    jaw, _ = follow(speech(), span(0, 2), lambda _: level)
    assert jaw[60:].max() < 0.01


def test_a_stray_negative_level_is_forgotten():
    layer = speech()
    layer.set_level(-80.0, 0.0)
    jaw, _ = follow(layer, span(0, 12, 20), syllables)
    assert jaw[-20:].max() > 0.35


def test_a_level_that_is_no_number_is_refused():
    with pytest.raises(InputError, match="finite"):
        speech().set_level(float("nan"), 0.0)


def test_an_utterance_wins_over_level_and_level_over_speaking():
    times = span(0, 2)
    everything, level, only_level = speech(timed(MAYBE)), speech(), speech()
    for layer in (everything, level, only_level):
        layer.set_level(0.0, 0.0)
    for layer in (everything, level):
        layer.set_speaking(True, 0.0)
    alone = shape(film(speech(timed(MAYBE)), times))
    assert np.array_equal(follow(everything, times, syllables)[0], alone)
    assert np.array_equal(*(follow(layer, times, syllables)[0] for layer in (level, only_level)))


def test_an_utterance_of_levels_opens_the_jaw_with_no_lag():
    starts = span(0, 2, 50)
    levels = syllables(starts + 0.01) / 1.01
    said = Utterance(tuple(f"{v:.2f}" for v in levels), (*starts,), (*starts + 0.02,), "level")
    layer = speech(said)
    assert np.corrcoef(shape(film(layer, starts + 0.21)), levels)[0, 1] > 0.98
    assert 3 <= len(layer.accents) <= 6


def test_an_open_vowel_does_not_narrow_the_mouth():
    rest, wide = film(speech(timed("AA1 AA1 AA1")), [0.0, 0.4])
    widths = [np.linalg.norm(f.landmarks[48] - f.landmarks[54]) for f in (rest, wide)]
    assert 0 < 1000 * (widths[1] - widths[0]) < 2
