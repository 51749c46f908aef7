import pytest
from hypothesis import given
from hypothesis import strategies as st

from face_behaviour.core.errors import InputError
from face_behaviour.speech.markup import LONGEST_TEXT, parse_markup
from face_behaviour.speech.voice import open_voice


def texts(text):
    return [sentence.text for sentence in parse_markup(text)]


def say(text):
    return [open_voice().speak(sentence) for sentence in parse_markup(text)]


def cues(spoken, kind):
    return [cue for cue in spoken.utterance.cues if cue.kind == kind]


def under(spoken, cue):
    return " ".join(w.value for w in cues(spoken, "word") if cue.start <= w.start < cue.end)


@pytest.mark.parametrize(
    "text",
    ["a < b & c", "I <3 you", "R&D", "a<b>c", "Press <Enter> now", "if x<p and y>2", "List<int>"],
)
def test_plain_text_with_angles_and_ampersands_is_text(text):
    assert texts(text) == texts(f"<speak>{text}</speak>") == [text]


def test_sentences_end_at_stops_but_not_after_titles_initials_or_decimal_points():
    assert texts('Dr. J. Lee paid $3.50. "Why?" So did I! A title\n\nand more') == [
        "Dr. J. Lee paid $3.50.",
        '"Why?"',
        "So did I!",
        "A title",
        "and more",
    ]


@pytest.mark.parametrize("text", ["", " \n", "🍕🇫🇷", "?!...", "<speak/>", "& <", "\0\ud800\u200b"])
def test_nothing_to_say_gives_no_sentence(text):
    assert parse_markup(text) == []


def test_a_gesture_or_a_pause_needs_no_words():
    (spoken,) = say('<break time="1.5s"/><nod/>')
    assert spoken.duration == 1.5
    assert [(cue.kind, cue.start, cue.end) for cue in spoken.utterance.cues] == [("nod", 1.5, 1.5)]


def test_the_inner_expression_takes_over_and_the_outer_comes_back():
    (spoken,) = say(
        '<vhml><person disposition="angry">Go <surprised intensity="50">oh my</surprised> away'
        "</person></vhml>"
    )
    assert [(c.value, c.intensity, under(spoken, c)) for c in cues(spoken, "expression")] == [
        ("angry", 1, "Go"),
        ("surprised", 0.5, "oh my"),
        ("angry", 1, "away"),
    ]


def test_a_span_across_sentences_is_cut_and_lasts_through_the_pause():
    first, second = say('Well <expression name="smug" intensity="0.4">yes. I</expression> did.')
    (one,), (two,) = cues(first, "expression"), cues(second, "expression")
    assert (under(first, one), under(second, two)) == ("yes", "I")
    assert (one.end, two.start, two.value, two.intensity) == (first.duration, 0, "smug", 0.4)


def test_an_empty_expression_holds_for_what_follows():
    (spoken,) = say("So <sad/> it goes")
    assert [under(spoken, cue) for cue in cues(spoken, "expression")] == ["it goes"]
    (alone,) = say("<happy/>")
    assert cues(alone, "expression")[0].end == alone.duration > 0


def test_gestures_are_points_or_spans():
    (spoken,) = say(
        '<agree/>Yes <shake>not that</shake> <look direction="Up-Left"/>one <look-down/><blink/>'
    )
    yes, _, _, one = cues(spoken, "word")
    assert [(c.start, c.end) for c in cues(spoken, "nod")] == [(yes.start, yes.start)]
    assert [under(spoken, c) for c in cues(spoken, "shake")] == ["not that"]
    looks = [(c.value, c.start) for c in cues(spoken, "look")]
    assert looks == [("up left", one.start), ("down", one.end)]
    assert cues(spoken, "blink")[0].start == one.end


def test_emphasis_marks_and_lengthens_its_word():
    (plain,), (marked,) = say("It is Bob's."), say("It is <emphasis>Bob</emphasis>'s.")
    assert marked.utterance.text == "It is Bob's."
    assert [under(marked, cue) for cue in cues(marked, "emphasis")] == ["Bob's"]
    assert marked.duration > plain.duration


@pytest.mark.parametrize(
    ("tag", "seconds"),
    [('<break time="500ms"/>', 0.5), ("<pause/>", 0.4), ("<pause msec='50'/>", 0.05)],
)
def test_a_break_replaces_the_pause_of_a_comma(tag, seconds):
    (spoken,) = say(f"One, {tag} two")
    one, two = cues(spoken, "word")
    assert two.start - one.end == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("rate", "times"), [("slow", 0.75), ("80%", 0.8), ("1.2", 1.2), ("+50%", 1.5)]
)
def test_prosody_sets_the_rate(rate, times):
    (plain,), (paced,) = say("Blue map"), say(f'<prosody rate="{rate}">Blue map</prosody>')
    assert paced.duration == pytest.approx(plain.duration / times)


def test_other_ssml_does_no_harm():
    assert texts(
        '<?xml version="1.0"?><speak xml:lang="en"><!-- <nod> --><p><s><sub alias="water">H2O</sub>'
        ' &amp; <say-as interpret-as="characters">ab</say-as></s><mark name="m"/>'
        '<amazon:effect name="whispered"><![CDATA[<sad>]]></amazon:effect></p></speak>'
    ) == ["water & A B", "<sad>"]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("<happy>Hi there", "close it with </happy>"),
        ("Hi there</happy>", "no <happy>"),
        ("<sad><emphasis>Hi</sad> there</emphasis>", "crossed: </emphasis> must come before"),
        ("Hi <break time=1s/> there", "a tag looks like"),
        ("<happy Hi there", "a tag looks like"),
        ('Hi there <break time="1', "a tag looks like"),
        ("<hapy>Hi</hapy> there", "did you mean 'happy'"),
        ('Hi <break time="500"/> there', "like 500ms"),
        ('Hi <break time="9999s"/> there', "up to 60s"),
        ('<prosody rate="0">Hi there</prosody>', "a rate is"),
        ('<sad intensity="nan">Hi there</sad>', "an intensity is"),
        ('<look direction="left right"/>Hi there', "a direction is"),
        ("<expression>Hi there</expression>", "must be a name"),
        ('<!DOCTYPE a [<!ENTITY there "c">]><speak>Hi there</speak>', "DTDs"),
        ("<!-- Hi there", "not closed with -->"),
        ("<![CDATA[Hi there", "not closed with ]]>"),
        ('<sub alias="x">Hi there', "<sub> is not closed"),
        ("<desc>Hi there", "<desc> is not closed"),
        ("```\nHi there", "not closed with ```"),
        ("[Emotion: zesty] Hi there", "'zesty' names no expression"),
        pytest.param("<speak>" * 1000 + "Hi there", "nested", id="deep"),
    ],
)
def test_broken_markup_is_said_with_a_warning_of_one_line(text, hint, caplog):
    assert texts(text) == ["Hi there"]
    assert hint in caplog.messages[0]
    assert "\n" not in caplog.messages[0]


def test_no_entity_is_expanded():
    assert texts('<!DOCTYPE a [<!ENTITY b "boom">]>Say &b;') == ["Say &b;"]


def test_too_long_a_text_is_refused():
    with pytest.raises(InputError, match="say it in parts"):
        parse_markup("a" * (LONGEST_TEXT + 1))


def test_a_break_after_a_full_stop_includes_the_stops_own_pause():
    first, second = say('One. <break time="2s"/> Two.')
    gap = first.duration - cues(first, "word")[0].end + cues(second, "word")[0].start
    assert gap == pytest.approx(2)


@pytest.mark.parametrize("piece", ["word ", "one two three, ", "x", "7", "好"])
def test_a_long_sentence_is_cut_and_loses_nothing(piece):
    text = piece * (100_000 // len(piece))
    pieces = texts(text)
    assert max(map(len, pieces)) <= 250
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert "," not in piece or all(each.endswith(",") for each in pieces)


PIECES = ["<happy>", "</happy>", "<nod/>", "<sad/>", "<break/>", "<", "&", ". ", "'s", " map ", "1"]
PIECES += ["*laughs*", "[pause]", "😊", "\n- ", "(", "*"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=10).map("".join))
def test_any_text_is_spoken(text):
    for sentence in parse_markup(text):
        spoken = open_voice().speak(sentence)
        assert spoken.utterance.duration <= spoken.duration
