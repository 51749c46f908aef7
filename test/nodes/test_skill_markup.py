"""ROS4HRI's multi-modal markup, as the voice reads it afterwards."""

import pytest

from face_behaviour.nodes.skills.markup import translate
from face_behaviour.speech.markup import parse_markup


def read(text):
    """The words, with each pause in its place; and each mark, with the words under it."""
    words, marks = [], []
    for sentence in parse_markup(translate(text).text):
        own = [word.text or f"({word.pause:g} s)" for word in sentence.words]
        words += own
        marks += [(m.value or m.kind, " ".join(own[m.first : m.stop])) for m in sentence.marks]
    return " ".join(words), marks


@pytest.mark.parametrize(
    ("text", "words", "marks"),
    [
        ("<set expression(happy)>Hello", "Hello", [("happy", "Hello")]),
        ("<do expression(name='Sad') timeout=2> Oh dear", "Oh dear", [("sad", "Oh dear")]),
        ("<set expression(@mood|bored)> Hi @user.name|\"there\"!", "Hi there", [("bored", "Hi there")]),
        ("<set expression(sad)> No<set expression(amazed)>, yes! <set expression(neutral)>", "No yes", [("sad", "No"), ("amazed", "yes")]),
        ("<set expression(sad)> No <set expression> yes", "No yes", [("sad", "No"), ("neutral", "yes")]),
        ("<set expression(happy) <start motion(wave)> Hi", "Hi", [("happy", "Hi")]),
        ("<set expression(happy)>", "(1 s)", [("happy", "(1 s)")]),
        ("One <pause(1.5)> two <pause(nan)> <pause(-1)> <pause()> three", "One (1.5 s) two three", []),
        ("<do motion(nod)> Yes <start motion(wave)>hi<wait motion timeout=1>", "Yes hi", [("nod", "")]),
        ("<start leds(blue, groups=[a, b], effect=\"(>\")> Wait <stop leds> now", "Wait now", []),
        ("<do look_at(x=1.0, y=-0.5, z=1.0, policy=\"glance\")> There", "There", [("right", "")]),
        ("<set look_at(1, 2)> There", "There", [("left", "")]),
        ("<set look_at(y=0.1)> <set look_at(1, 2, 0, map)> <set look_at(y=far)> Here", "Here", []),
        ("<set expression('a\"/><b')> Safe", "Safe", []),
    ],
)  # fmt: skip
def test_an_action_becomes_a_tag_or_nothing_and_is_never_spoken(text, words, marks):
    assert read(text) == (words, marks)


@pytest.mark.parametrize(
    "text",
    ["<happy>Hi</happy> <pause/> there", "a < b (really) > c", "Write to me@example.org | now", "[sad] Oh."],
)  # fmt: skip
def test_any_other_text_is_left_for_the_voice_to_read(text):
    assert translate(text) == (text, False)


def test_even_a_last_neutral_counts_as_setting_the_expression():
    assert translate("Bye. <set expression(neutral)>") == ("Bye.", True)
