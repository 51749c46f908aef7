import pytest

from face_behaviour.perception.rules_file import load_rules


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Hello, you are STUPID", ["greeting", "insult"]),
        ("you ass", ["insult"]),
        ("a glass of water for the class", []),
        ("Not bad", ["positive_words"]),
        ("you are not stupid", ["positive_words"]),
        ("I don’t think you’re stupid", ["positive_words"]),
        ("not a bad robot", ["positive_words"]),
        ("you are not clever", []),
        ("not now, you idiot", ["insult"]),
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
    text = "{phrases: {Greeting: [olá, bom dia], insult: [], joke: knock knock}, sentiment: false}"
    words = load_rules(write("rules.yaml", text)).words
    heard = [list(words.read(t)) for t in ("BOM  DIA", "hello", "idiot", "knock knock", "thanks")]
    assert heard == [["greeting"], [], [], ["joke"], ["thanks"]]
