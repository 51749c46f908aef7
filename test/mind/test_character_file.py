import pytest
from kit.examples import ADA

from face_behaviour.core.errors import FileError
from face_behaviour.mind.character_file import load_mind_map, parse_mind_map
from face_behaviour.mind.mind_map import EMOTIONS


def test_three_keys_are_enough():
    text = "personality: {neutral: 0.2, fear: 0.2}\nstimuli: {}\nreactions: {}"
    mind_map = parse_mind_map(text, "least.yaml")
    assert mind_map.emotions == EMOTIONS
    assert list(mind_map.personality) == [0.5, 0, 0, 0, 0, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("sigmoid", "steep", r"ada.yaml:8: decay.curve: .*'steep'.*linear, quadratic, sigmoid"),
        ("stimuli:", "stimulli:", r":10: stimulli: .*did you mean 'stimuli'"),
        ("{fear: 1.0}", "{dread: 1.0}", r":12: stimuli.bang.dread: .*neutral, happiness"),
        ("{fear: 1.0}", "{fear: 2}", "must be at most 1, not 2"),
        ("{fear: 1.0}", "{fear: .nan}", "must be a number, not '.nan'"),
        ("{fear: 1.0}", "{fear: 0}", "weight above 0"),
        ("then: cry", "then: sob", "reactions.startle.then: .*smile, beam, startle, cry"),
        ("{expression: sadness}", "{then: startle}", "loops: startle -> cry -> startle"),
        ("{expression: sadness}", "{weight: 0.3}", "needs an emotion"),
        ("0.8, expression", "0.8, insight: true, expression", "'smile' is the insight"),
        ("[3, 6]", "[6, 3]", r"insight.every: must be \[shortest, longest\]"),
        ("browOuterUpLeft", "brow", "expressions.curious.pose.brow: unknown"),
        ("eyeWideLeft: 0.2", "eyeWideLeft: -1", "from 0 to 1"),
        ("surprise: 0.7, h", "a: 1}}\n  a: {blend: {amazed: 1, h", "loops: amazed -> a -> amazed"),
        ("version: 1", "version: 2", "upgrade face_behaviour"),
        ("surprise, fear,", "surprise, fear, Fear,", "listed twice"),
    ],
)
def test_a_mistake_is_named_by_file_line_and_key(right, wrong, message):
    with pytest.raises(FileError, match=message) as caught:
        parse_mind_map(ADA.replace(right, wrong, 1), "ada.yaml")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "name", ["~nobody_here/x.yaml", "a" * 300, "a" * 300 + ".yaml", "a\0.yaml"]
)
def test_a_name_that_no_file_can_have_is_a_users_mistake(name):
    with pytest.raises(FileError):
        load_mind_map(name)
