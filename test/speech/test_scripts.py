"""Text in a script other than that of the voice's language."""

import shutil

import pytest

from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.text.scripts import pieces_of
from face_behaviour.speech.voice import open_voice

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is missing")
both_voices = pytest.mark.parametrize("name", [None, "espeak-ng"])

CHINESE = "你好。今天天气很好！"


def say(text, name, language):
    voice = open_voice(name, language)
    return [voice.speak(sentence) for sentence in parse_markup(text)]


def symbols(spoken):
    return [symbol for one in spoken for symbol in one.utterance.symbols]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("いいですね！「いきますか？」「はい。」", ["いいですね!", "「いきますか?」", "「はい.」"]),
        ("他说：“好。”我们走吧！", ["他说: “好.”", "我们走吧!"]),
        ("OK！１，０００円？（はい。）", ["OK!", "1,000円?", "(はい.)"]),
    ],
)
def test_full_width_marks_end_sentences_beside_quotes(text, sentences):
    assert [sentence.text for sentence in parse_markup(text)] == sentences


@pytest.mark.parametrize(
    ("text", "language", "pieces"),
    [
        ("Say 谢谢 2 times", "en-us", "Say:en-us 谢谢:cmn-latn-pinyin two:en-us times:en-us"),
        ("У меня 5 яблок", "en-us", "У:ru меня:ru 5:ru яблок:ru"),
        ("Привіт", "de", "Привіт:uk"),
        ("Здраво", "sr", "Здраво:sr"),
        ("안녕 مرحبا สวัสดี", "en-us", "안녕:ko مرحبا:ar สวัสดี:"),
        ("สวัสดี", "th", "สวัสดี:th"),
        ("3時にOK", "ja", "3:ja 時: に:ja OK:en-us"),
        ("ねぇ", "ja", "ねえ:ja"),
        ("50%", "cmn-latn-pinyin", "百分之50:cmn-latn-pinyin"),
        ("π Nguyễn", "en-us", "π:en-us Nguyen:en-us"),
    ],
)
def test_each_script_goes_to_a_language_that_reads_it(text, language, pieces):
    (sentence,) = parse_markup(text)
    assert " ".join(f"{p.text}:{p.language}" for p in pieces_of(sentence.words, language)) == pieces


@needs_espeak
@both_voices
@pytest.mark.parametrize("language", ["en", "zh", "zh_TW"])
def test_chinese_is_said_in_chinese(name, language):
    spoken = say(CHINESE, name, language)
    assert 20 <= len(symbols(spoken)) <= 31
    assert not {"θ", "ɹ", "l", "TH", "R", "L"} & set(symbols(spoken))
    assert not any(one.unread for one in spoken)


@needs_espeak
@both_voices
def test_kanji_are_named_in_a_warning_and_not_said_as_chinese_letter(name, caplog):
    (spoken,) = say("今日は晴れです。", name, "ja")
    assert "tʃ" not in spoken.utterance.symbols
    assert "Japanese kanji characters '今日 晴'" in spoken.unread
    assert caplog.messages == [spoken.unread]


@needs_espeak
def test_words_keep_their_times_across_a_change_of_language():
    (spoken,) = say("Say <happy>спасибо</happy> to Bob", "espeak-ng", "en")
    say_, thanks, happy, to, bob = spoken.utterance.cues
    assert say_.end <= thanks.start < thanks.end <= to.start < bob.end <= spoken.sound.duration
    assert (happy.start, happy.end) == (thanks.start, thanks.end)
    assert "spasʲˈib" in "".join(spoken.utterance.symbols)
