import pytest

from face_behaviour.perception.rules_file import load_rules


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Hello, you are STUPID", ["greeting", "insult"]),
        ("you ass", ["insult"]),
        ("a glass of water for the class", []),
        ("Not bad", ["positive_words"]),
        ("you are not stupid", []),
        ("I don’t think you’re stupid", []),
        ("not a bad robot", []),
        ("you are not clever", []),
        ("not now, you idiot", ["insult"]),
        ("I don't know you idiot", ["insult"]),
        ("I do not think you are stupid", []),
        ("don't be stupid", []),
        ("it's not working goodbye", ["farewell"]),
        ("I can't thank you enough", ["thanks"]),
        ("I can see you", []),
        ("not fast but clever", ["compliment"]),
        ("that is wonderful", ["positive_words"]),
        ("my dog died", ["negative_words"]),
        ("I am not happy", ["negative_words"]),
        ("yes, please help me", []),
        ("where is the lift", []),
        ("", []),
    ],
)
def test_phrases_come_first_and_sentiment_second(text, labels):
    assert list(load_rules().words.read(text)) == labels


def test_sentiment_gives_the_intensity_and_is_for_english_alone():
    words = load_rules().words
    mild, strong = (words.read(t, "en_GB")["positive_words"] for t in ("nice", "perfect, superb!"))
    assert 0.4 < mild < strong < 1
    assert words.read("die Tür", "de_DE") == {}


def test_a_file_replaces_phrases_label_by_label_and_can_switch_sentiment_off(write):
    text = "{phrases: {Greeting: [olá, bom dia, 你好], insult: [], joke: knock knock}, sentiment: false}"
    words = load_rules(write("rules.yaml", text)).words
    heard = [
        list(words.read(t))
        for t in ("BOM  DIA", "你好机器人", "hello", "idiot", "knock knock", "thanks")
    ]
    assert heard == [["greeting"], ["greeting"], [], [], ["joke"], ["thanks"]]
