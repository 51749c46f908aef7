"""Text as language models write it, whole and in pieces."""

import json
import pickle
import random
from pathlib import Path

import pytest

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.mind.expression_file import common
from face_behaviour.speech.markup import LONGEST_TEXT, MOST_WARNINGS, SentenceReader, parse_markup
from face_behaviour.speech.text.normalisation import read_aloud
from face_behaviour.speech.text.scanning import emoji, vocabulary
from face_behaviour.speech.text.scanning.cursor import LONGEST_ASIDE
from face_behaviour.speech.text.scanning.directions import Directions
from face_behaviour.speech.voice import open_voice

HERE = Path(__file__).parent


def table(name):
    lines = (HERE / name).read_text("utf-8").splitlines()
    rows = (line.split(" => ") for line in lines if not line.startswith("# "))
    return {text.replace("⏎", "\n"): right for text, right in rows}


def records(name):
    return [json.loads(line) for line in (HERE / name).read_text("utf-8").splitlines()]


def shown(sentences):
    """Sentences in the notation of replies.txt."""

    def one(sentence):
        parts = [*(w.written if w.text else f"⟨{w.pause:.2g}s⟩" for w in sentence.words), ""]
        for mark in sentence.marks:
            name = mark.value if mark.kind == "expression" else f"{mark.kind} {mark.value}".strip()
            if mark.stop > mark.first:
                parts[mark.first] = f"⟦{name}: {parts[mark.first]}"
                parts[mark.stop - 1] += "⟧"
            else:
                parts[mark.first] = f"⟨{name}⟩ {parts[mark.first]}"
        return " ".join(parts).strip()

    return " / ".join(map(one, sentences))


def streamed(pieces, reads=lambda: True):
    reader, sentences = SentenceReader(), []
    for piece in pieces:
        reader.write(piece)
        while reads() and (sentence := reader.read()):
            sentences.append(sentence)
    reader.close()
    sentences += iter(reader.read, None)
    assert reader.finished
    return sentences, reader.warnings


def so_far(text, paused=False):
    reader = SentenceReader()
    reader.write(text)
    return [sentence.text for sentence in iter(lambda: reader.read(paused), None)]


def test_directions_become_cues_and_everything_else_is_said():
    right = table("replies.txt")
    assert {text: shown(parse_markup(text)) for text in right} == right


def test_a_real_models_replies_are_read_rightly_token_by_token():
    """Each line names the size of SmolLM2 that wrote it. The readings are model-labelled."""
    for reply in records("real_replies.jsonl"):
        assert shown(streamed(reply["pieces"])[0]) == reply["right"]


def test_asides_and_markdown_are_said_as_a_person_would():
    for case in records("asides_and_lists.jsonl"):
        said = (read_aloud(sentence.words) for sentence in parse_markup(case["text"]))
        assert [" ".join(w for each in words for w in each).lower() for words in said] == case[
            "right"
        ]


def test_plain_text_gets_no_cue():
    marked = [text for text in table("readings.txt") if any(s.marks for s in parse_markup(text))]
    assert marked == ["It is **$5**.", "Great. :) See you."]


def test_the_vocabulary_names_only_what_every_character_has_and_all_of_it():
    shipped = common()
    assert set(shipped.gestures) | {"blink"} == vocabulary.GESTURES
    for name in shipped.expressions:
        (sentence,) = parse_markup(f"[{name}] Yes.")
        assert [mark.value or mark.kind for mark in sentence.marks] == [name]
    tables = (vocabulary.FEELINGS, vocabulary.ACTS, vocabulary.PAIRS, vocabulary.SOUNDS)
    tables += (emoji.EMOJI, emoji.EMOTICONS, emoji.SHORTCODES)
    directions = [Directions().of_cue(cue) for cues in tables for cue in cues.values()]
    marks = [mark for each in directions for mark in (each.emotion, *each.gestures) if mark]
    names = {mark.value for mark in marks if mark.kind == "expression"}
    labels = {"neutral", "happiness", "sadness", "surprise", "anger", "fear", "disgust", "contempt"}
    assert names <= {*shipped.expressions, *labels}


def test_every_emoji_and_emoticon_of_the_tables_is_found():
    for face, cue in (emoji.EMOJI | emoji.EMOTICONS).items():
        (sentence,) = parse_markup(f"Well {face} Yes.")
        assert sentence.text == "Well Yes."
        assert sentence.marks or cue == "neutral", face


def test_a_characters_own_names_are_directions():
    text = "[Smug] I won. *sniffs loudly* Yes. <zen>Good.</zen> (very zen) Bye."
    assert shown(parse_markup(text, ["smug", "Zen"], ["sniff"])) == (
        "⟦smug: I won.⟧ / ⟨sniff⟩ ⟦smug: Yes.⟧ / ⟦zen: Good.⟧ / ⟦Zen: Bye.⟧"
    )


@pytest.mark.parametrize(
    ("text", "intensity"),
    [("*laughs*", 1), ("*laughs softly*", 0.6), ("[sad:0.3]", 0.3), ("[sad 40%]", 0.4)],
)
def test_a_direction_may_say_how_much(text, intensity):
    (sentence,) = parse_markup(f"{text} Yes.")
    assert [mark.intensity for mark in sentence.marks] == [intensity]


def test_an_emotion_lasts_through_the_pauses_and_a_trailing_one_is_seen():
    first, _, last = map(open_voice().speak, parse_markup("[sad] Oh. *nods* Well. (smiles)"))
    assert [cue.end for cue in first.utterance.cues if cue.value == "sad"] == [first.duration]
    assert [(cue.value, cue.end - cue.start) for cue in last.utterance.cues] == [("happy", 1)]


@pytest.mark.parametrize("text", ["That is wonderful news! 😊", "That is wonderful news (smiles)."])
def test_an_emotion_that_follows_its_words_is_on_the_face_while_they_are_said(text):
    character = Character.load(seed=3)
    for index, piece in enumerate([*text, ""]):
        character.say_stream(piece, now=index / 100)
    smiles = [character.frame(now=step / 10).blendshapes["mouthSmileLeft"] for step in range(4, 14)]
    assert max(smiles) > 0.45


def test_speech_waits_for_a_laugh_and_a_break_replaces_the_pause_of_a_full_stop():
    def starts(text):
        timed = Character.load(seed=3).say(text, now=0.0)
        return [at + c.start for at, s in timed for c in s.utterance.cues if c.kind == "word"]

    one, two = starts("One. Two.")
    assert starts("*laughs* One. Two.") == pytest.approx([one + 1, two + 1])
    assert starts("One. 😂 Two.") == pytest.approx([one, two])
    assert starts('One. <break time="100ms"/> Two.') == pytest.approx([one, two - 0.4])


@pytest.mark.parametrize(
    "hidden",
    [
        "<think>{}</think>",
        '<Thinking effort="high">\n{}\n</THINK >',
        "<reasoning><think>{0}</think>{0}</reasoning>",
        "<think>I use <think> tags. {}</think>",
        "<think>{0} I end with </think> and {0}</think>",
        "{}</think>",
        "[THINK]{}[/THINK]",
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
        '<tool_call>{{"say": "{}"}}</tool_call>',
        "<function=search>{}</function>",
        "<antThinking>{}</antThinking>",
        "&lt;think&gt;{}&lt;/think&gt;",
        '<details type="reasoning"><summary>{0}</summary>{0}</details>',
        "[thinking]{}[/thinking]",
        "(Inner thought: {0} (so) {0})",
        "analysis{}assistantfinal",
        "Thinking...\n{}\n...done thinking.\n",
        "Thought: {}\n\n**Final Answer:** ",
        '{{"thoughts": {{"text": "{0}"}}, "myReasoning": "{0}"}}',
        '{{"text": "\\u003cthink\\u003e{}"}}',
    ],
)
def test_reasoning_leaves_no_trace(hidden):
    secret = "Secret. [sad] *nods* <secret a='1'> secret. "
    text = hidden.format(secret) + "Hello.<think>" + secret
    sentences, warnings = streamed([text])
    assert streamed(text, reads=lambda: False)[0] == sentences
    assert shown(sentences) == "Hello."
    assert "secret" not in str(warnings).lower()
    assert "<think> is not closed" in warnings[-1]


def test_reasoning_does_not_count_towards_the_limit():
    reader = SentenceReader()
    reader.write("Well. <thi")
    reader.write("nk>" + "hm " * LONGEST_TEXT)
    assert reader.reasoning
    reader.write("</think>Yes. A")
    assert not reader.reasoning
    with pytest.raises(InputError, match="say it in parts"):
        reader.write("a" * LONGEST_TEXT)
    assert shown(iter(reader.read, None)) == "Well. / Yes."


def test_a_lone_closing_tag_retracts_what_was_read():
    reader = SentenceReader()
    reader.write("[sad] The user greets me. I should answer. ")
    assert reader.read().text == "The user greets me."
    reader.write("</think>Hello. A")
    assert (reader.retractions, shown(iter(reader.read, None))) == (1, "Hello.")


@pytest.mark.parametrize(
    "text",
    [
        "Hello there. A",
        "Hello there. *",
        "Hello there. 😊 A",
        "Hi!\n\n",
        "It is 5. A",
        "# Tea\n",
        "- tea\n",
        "| a | b |\n",
        "You need:\n",
        "[happy] Good (smiles). A",
        "<sad>Oh.</sad> A",
        "**Well done.** A",
        "If a < b, go. A",
        "Ask the Dr. Then ",
        "你好。再",
        "Hello there.<think>",
    ],
)
def test_a_sentence_is_given_as_soon_as_it_is_certain(text):
    assert (len(so_far(text[:-1])), len(so_far(text))) == (0, 1)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        *((text, True) for text in ("Hi.", "Is it you?", "[happy] That's it!", "<sad>Oh.</sad>")),
        *((text, True) for text in ("It is 3. ", "Hi!\n", "Hi. T")),
        *((text, False) for text in ("It is 3.", "Ask Dr.", "See No. ", "Hello", "Go (now.")),
    ],
)
def test_a_stalled_stream_ends_at_a_plain_word(text, whole):
    assert (so_far(text), bool(so_far(text, paused=True))) == ([], whole)


@pytest.mark.parametrize("stray", ["(", "*", "_", "[", "{", "<", "`", "**", "<x> ", "&", ":"])
def test_a_stray_sign_holds_speech_back_only_so_long(stray):
    assert so_far(f"So {stray}it goes. " + "And on. " * (LONGEST_ASIDE // 7))


def test_warnings_are_few():
    _, warnings = streamed([f'<break time="{number}"/>' for number in range(1, 100)])
    assert len(warnings) == MOST_WARNINGS


PARTS = [
    *" " * 30, *"\n" * 6, *"*_()[]{}<>`~|#&\\:;!?.,\"'-/=^$", *"😊😂👍🏽\u200d\ufe0f🇫。！」好\r\t\x1b",
    ". ", "**", "```", "~~", "- ", "1. ", "2. ", "> ", "---", "| ", "](", "![", "http://a.b", "&amp;",
    "Hello", "there", "the", "I am", "happy", "laughs", "sigh", "tilts head", "pause", "Emotion: ",
    "Dr.", "No.", "5", "p.m.", "'s", "xD", ":)", ":D", "<3", ":smile:", "[1]", "[sad]", "*nods*",
    "<happy>", "</happy>", "<sad/>", "<nod>", "<break/>", '<sub alias="x">', "</sub>", "<s>", "</s>",
    "<hapy>", "</hapy>", "<break time=", "<!--", "-->", "<![CDATA[", "]]>", "<!DOCTYPE", "<emotion>",
    '<prosody rate="0">', "<think>a. b</think>", "<think>", "<tool_call>", "</tool_call>", "<|im_end|>",
    "<|im_start|>", "assistant", "Assistant:", '{"name"', "\\frac{1}{2}", "word " * 30, "x" * 150,
    '{"text": "', '", "mood": "sad"}', "Thought: ", "\nAnswer:", "Mood: sad", "(Thinking: ", "Pip: ",
]  # fmt: skip


def test_however_a_text_is_cut_and_read_the_result_is_the_same():
    draw = random.Random(19)
    texts = [*table("replies.txt"), *table("readings.txt")]
    texts += ["".join(draw.choices(PARTS, k=draw.randint(1, 40))) for _ in range(700)]
    for text in texts:
        whole = streamed([text])
        if any("no opening one" in warning for warning in whole[1]):
            continue
        cuts = sorted(draw.choices(range(len(text) + 1), k=len(text) // 4))
        pieces = [text[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
        assert streamed(text) == whole, text
        assert streamed(pieces, lambda: draw.random() < 0.6) == whole, pieces
        assert pickle.loads(pickle.dumps(whole)) == whole


def test_white_space_after_the_last_word_changes_nothing():
    text = "[happy] See you soon (smiles)."
    assert parse_markup(text) == parse_markup(text + " \n") == parse_markup(text + "\n\n")
