"""`say_stream`, through the same part that the voice node hosts."""

import numpy as np
import pytest
from kit.examples import ada
from kit.replies import Talker

from face_behaviour.core.errors import InputError
from face_behaviour.speech.markup import LONGEST_TEXT

REPLY = (
    "<think>They want a price. Be kind.</think>[happy] Good news, Dr. Lee! It costs $3.50 [nod]"
    ' at <emphasis level="strong">example.com</emphasis>.\n\n1. Pay\n2. Wait 😊'
)


def spoken(talker):
    return [(timed.start, timed.utterance) for timed in talker.heard["utterance"]]


@pytest.mark.parametrize("size", [1, 3, 7, 1000])
def test_however_a_reply_is_cut_its_utterances_are_those_of_say(size):
    whole, cut = Talker(), Talker()
    whole.character.say(REPLY, 0.0)
    cut.stream(*(REPLY[at : at + size] for at in range(0, len(REPLY), size)), "")
    for talker in (whole, cut):
        talker.character.host.advance(30.0)
    assert spoken(cut) == spoken(whole)
    assert cut.heard["sentences"] == whole.heard["sentences"]
    assert cut.heard["sentences"][:2] == ["Good news, Dr. Lee!", "It costs $3.50 at example.com."]
    assert "price" not in repr((cut.heard, cut.warnings, cut.refusals))


@pytest.mark.parametrize("ending", [" ", " How", ""])
def test_the_lips_move_soon_after_the_first_sentence_is_whole(ending):
    talker = Talker()
    talker.stream("Aha", " there", "." + ending)
    talker.wait(0.3 if ending.strip() else 0.45)
    assert talker.heard["sentences"] == ["Aha there."]
    assert talker.shape("jawOpen").max() > 0.1


def test_a_sentence_waits_only_a_moment_for_an_emoji_however_slow_the_model():
    talker = Talker()
    talker.stream("Aha ", gap=0.5)
    talker.stream("there. ", gap=0.12)
    assert talker.heard["sentences"] == ["Aha there."]


def test_a_laugh_has_the_jaw_while_speech_waits_for_it():
    talker = Talker()
    talker.stream("*laughs* Maybe.", "")
    talker.wait(1.0)
    assert talker.shape("jawOpen").max() > 0.25


def test_a_slow_model_is_not_taken_to_have_ended_a_sentence_within_an_address_or_a_number():
    talker = Talker()
    talker.stream("See", " example", ".", "com", " at", " 3", ".", gap=0.4)
    talker.wait(2.0)
    talker.stream("5", ".", "")
    assert talker.heard["sentences"] == ["See example.com at 3.5."]


def test_hush_drops_the_rest_of_the_reply_and_the_next_one_is_said():
    talker = Talker()
    talker.stream("We have a long way to go. ", "And ")
    talker.wait(0.6)
    talker.character.hush(talker.now)
    talker.stream("so on. ", "And more. ", "", gap=1.0)
    assert talker.shape("jawOpen", since=1.2).max() < 0.1
    talker.stream("Next.", "")
    assert talker.heard["sentences"] == ["We have a long way to go.", "Next."]
    assert talker.warnings == talker.refusals == []


def test_a_stream_that_dies_is_finished_after_five_seconds():
    talker = Talker()
    talker.stream("One. And then")
    talker.wait(4.9)
    assert talker.heard["sentences"] == ["One."]
    talker.wait(0.2)
    talker.stream("Next.", "")
    assert talker.heard["sentences"] == ["One.", "And then", "Next."]
    assert "nothing came for 5 s" in talker.warnings[0]


@pytest.mark.parametrize("hushed", [False, True])
def test_a_model_that_stalls_in_its_reasoning_leaks_none_of_it(hushed):
    talker = Talker()
    talker.stream("<think>The secret ")
    if hushed:
        talker.character.hush(0.0)
    talker.wait(15.0)
    talker.stream("is safe. Yes. ", "</think>", "Hello.", "")
    assert talker.heard["sentences"] == ([] if hushed else ["Hello."])


def test_a_closing_tag_alone_stops_the_reasoning_before_it():
    talker = Talker()
    talker.stream("They want tea. ", "So be kind", "</think>", "Here you are.", "")
    talker.wait(0.1)
    *_, (_, cancel), (start, answer) = spoken(talker)
    assert (cancel.symbols, answer.text, start) == ((), "Here you are.", 0.15)
    assert "send that tag as the first piece" in talker.warnings[0]
    talker.stream("Now they want milk. ", "</think>", "Milk? ")
    talker.wait(0.2)
    assert talker.heard["sentences"][-2:] == ["Here you are.", "Milk?"]
    talker.stream("", "No reasoning now. ", "", "Nor here. ")
    talker.wait(0.2)
    assert talker.heard["sentences"][-2:] == ["No reasoning now.", "Nor here."]


def test_a_replys_emotion_lasts_while_the_model_is_slow_and_ends_with_the_reply():
    talker = Talker()
    talker.stream("[sad] Oh no. ")
    talker.wait(4.5)
    talker.stream("Too bad.", "")
    talker.wait(6.0)
    phases = [change.phase.value for change in talker.heard["playback"]]
    assert phases == ["onset", "apex", "offset", "idle"]
    assert 5.0 < talker.heard["playback"][2].time < 7.0


def test_a_characters_own_expressions_are_directions_also_once_it_has_changed():
    talker = Talker()
    talker.stream("Yes.", "")
    own = ada(expressions={"gloat": {"pose": {"mouthSmileLeft": 0.6}}})
    with talker.character.host.at(0.0):
        talker.character.host.mind.adopt(own)
    talker.stream("(gloat) No.", "")
    talker.wait(3.0)
    assert (talker.heard["sentences"][-1], talker.onsets()[-1][0]) == ("No.", "gloat")


def test_a_text_waits_for_the_reply_that_is_open():
    talker = Talker()
    talker.stream("One. ")
    assert talker.character.say("Three.", 0.0) == []
    talker.stream("Two.", "")
    talker.wait(5.0)
    assert [utterance.text for _, utterance in spoken(talker)] == ["One.", "Two.", "Three."]
    assert np.diff([start for start, _ in spoken(talker)]).min() > 0.5


def test_an_empty_or_endless_reply_is_named_once_and_the_next_works():
    talker = Talker()
    talker.stream("", "<think>Nothing.</think>", "")
    assert talker.refusals == [
        "say_stream: the text was not said in full: the text has nothing that can be spoken"
    ]
    talker.stream("Start. ")
    with pytest.raises(InputError, match=str(LONGEST_TEXT)):
        talker.stream("la " * LONGEST_TEXT)
    talker.stream("Dropped. ", "", "Next.", "")
    assert (talker.heard["sentences"][0], talker.heard["sentences"][-1]) == ("Start.", "Next.")
    assert "Dropped." not in talker.heard["sentences"]


def test_a_clock_that_jumps_back_neither_ends_a_reply_nor_strands_it():
    talker = Talker()
    talker.character.say_stream("One. And", 100.0)
    for now in (102.0, 0.0, 2.9):
        talker.character.frame(now)
    assert talker.heard["sentences"] == ["One."]
    talker.character.frame(3.1)
    assert spoken(talker)[-1][0] == pytest.approx(3.15)
