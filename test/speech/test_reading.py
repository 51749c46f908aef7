"""Figures, signs and short forms, as a person reads them. A slash parts two sentences."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.text.normalisation import read_aloud
from face_behaviour.speech.voice import open_voice

READINGS = Path(__file__).with_name("readings.txt").read_text("utf-8").splitlines()


def said(text, language="en-us"):
    sentences = (read_aloud(sentence.words, language) for sentence in parse_markup(text))
    return " / ".join(" ".join(part for word in words for part in word) for words in sentences)


def test_texts_are_read_as_a_person_reads_them():
    right = dict(line.split(" => ") for line in READINGS if not line.startswith("# "))
    assert {text: said(text).lower() for text in right} == right


def test_each_written_word_keeps_its_cue_and_its_marks():
    (sentence,) = parse_markup("Pay $2 <emphasis>million</emphasis> for 3 <nod/>kg on Jan. 5.")
    assert [" ".join(word) for word in read_aloud(sentence.words)] == [
        "Pay", "two", "million dollars", "for", "three", "kilograms", "on", "January", "fifth",
    ]  # fmt: skip
    utterance = open_voice().speak(sentence).utterance
    cues = {cue.value or cue.kind: cue for cue in utterance.cues}
    assert utterance.text == "Pay $2 million for 3 kg on Jan. 5."
    assert all(cues[word.text].end > cues[word.text].start for word in sentence.words)
    assert cues["nod"].start == cues["kg"].start
    assert cues["emphasis"].end == cues["million"].end


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("See No. <happy>5</happy> now", "See number five now"),
        ("It is 5 p.m. <sad>Go home.</sad>", "It is five P M / Go home"),
        ("<s>Ask the Dr.</s><s>Lee knows.</s>", "Ask the doctor / Lee knows"),
        ("See Fig.\n\n2 came.", "See Fig / two came"),
        ('<say-as interpret-as="characters">5V</say-as>', "five V"),
    ],
)
def test_markup_bounds_what_a_word_takes_from_its_neighbours(text, right):
    assert said(text) == right


def test_a_terminals_colour_codes_are_not_read():
    assert said("\x1b[1;32mIt is 5 km\x1b[0m") == "It is five kilometers"


def test_the_day_comes_first_outside_america():
    assert said("1/2/2024") == "January second twenty twenty four"
    assert said("1/2/2024", "en-gb") == "February first twenty twenty four"


def test_the_letter_a_is_not_said_as_the_article():
    (sentence,) = parse_markup("7 am")
    assert open_voice().speak(sentence).utterance.symbols[-3:] == ("EY1", "EH1", "M")


def test_other_languages_get_no_english_words():
    text = "Am 3. Mai kosten 5 kg ca. 3,50 € bzw. 2 * 1½ $. Gut."
    assert said(text, "de") == "Am 3 Mai kosten 5 kg ca 3,50 € bzw 2 × 1½ $ / Gut"


PARTS = [*" " * 6, *"015-/:.,$€%°²½^x*~(\"'", "20", "km", "m", "May", "No.", "pm", "IV", "St."]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_every_figure_is_said_and_every_word_keeps_its_place(text):
    for sentence in parse_markup(text):
        words = read_aloud(sentence.words)
        assert len(words) == len(sentence.words)
        assert any(words) or not any(c.isdecimal() for c in sentence.text)


def test_a_turkish_i_is_not_taken_for_that_of_a_short_form():
    assert said("Acme \u0130nc sells") == "Acme \u0130nc sells"
