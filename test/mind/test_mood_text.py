"""A reply's emotion in the mood, and the mood and the tags in words for a prompt."""

import json
import re
from contextlib import suppress

import numpy as np
import pytest
from kit.examples import ada, ada_text

from face_behaviour import Character
from face_behaviour.core.errors import InputError
from face_behaviour.mind.character_file import load_mind_map, parse_mind_map
from face_behaviour.mind.dialogue.mood_text import MoodText
from face_behaviour.mind.dialogue.tone import emotions_in
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.perception.rules_file import load_rules
from face_behaviour.speech.utterance import Cue, Utterance

POET = """
version: 1
name: poet
emotions: [calm, glee, nostalgia]
personality: {calm: 1}
learn: {affection: 0.6}
stimuli: {old_song: {nostalgia: 1}}
reactions:
  grin: {emotion: glee, expression: happiness}
  gaze: {emotion: nostalgia, expression: wistful}
expressions:
  wistful: {pose: {browInnerUp: 0.5}}
  beaming: {blend: {happy: 1}}
  toothy: {pose: {mouthSmileLeft: 0.9, mouthSmileRight: 0.9}}
gestures:
  sniff: {keyframes: {noseSneer: [[0.2, 0.5]]}}
"""


@pytest.fixture
def milo(built_in):
    return Character.load(graph=built_in, seed=1)


def reply(character, name, now, *expressions):
    cues = tuple(Cue("expression", 0, 1, expression) for expression in expressions)
    character.utter(Utterance(("AA",), (0.0,), (1.0,), cues=cues, id=name), now)


def published(character):
    texts = []
    character.host.watch(["mood_text"], lambda _topic, text, _now: texts.append(text))
    return texts


def test_a_replys_emotion_moves_the_mood_a_little_once_and_brings_nothing_else(milo):
    events, resting = [], milo.mood(0)
    milo.listeners.append(events.append)
    reply(milo, "plain", 0)
    reply(milo, "gestures", 0, "nod", "thinking", "neutral")
    assert milo.mood(0) == resting
    reply(milo, "a", 1, "sad")
    once = milo.mood(2)
    assert 0.1 < once["sadness"] < 0.2
    assert once.pleasure < resting.pleasure
    assert sum(once.weights.values()) == pytest.approx(1)
    reply(milo, "a", 2, "sad", "sadness:0.9")
    assert milo.mood(2) == once
    assert milo.mood_text(2) == "You feel a little sad, after what you have just said."
    milo.frame(30)
    assert (milo.mood(30), events, len(milo.mind.memory.labels)) == (resting, [], 0)


def test_the_mind_is_sent_an_expression_once_in_a_reply_however_many_pieces_that_has(milo):
    sent = []
    milo.host.watch(["spoken_tags"], lambda _topic, tags, _now: sent.append(tags.utterance))
    for now in range(30):  # the words without a tag keep the reply alive
        reply(milo, "a", now, *(["sad"] if now in (0, 1, 28) else ["happy"] if now == 29 else []))
    reply(milo, "a", 45, "sad")
    assert [[cue.value for cue in one.cues] for one in sent] == [["sad"], ["happy"], ["sad"]]
    assert sent[0].id == sent[1].id != sent[2].id
    assert not any(one.symbols for one in sent)


def test_a_models_own_word_moves_the_mood_from_a_text_or_a_cue(built_in):
    told, cued = (Character.load(graph=built_in, seed=1) for _ in range(2))
    told.say("[amused] That is funny. It really is.", 0)
    told.frame(3)
    reply(cued, "a", 0, "amused")
    assert told.mood(3)["happiness"] == pytest.approx(cued.mood(3)["happiness"], abs=0.01)
    assert cued.mood(3)["happiness"] > 0.25


def test_a_long_talk_has_a_ceiling_and_prolongs_no_other_emotion(milo):
    milo.perceive("insult", 0)
    for number in range(100):
        reply(milo, str(number), number / 2, "sad")
    assert 0.3 < milo.mood(50)["sadness"] <= 0.35
    assert milo.mood(50)["anger"] == 0


@pytest.mark.parametrize(
    ("character", "expression", "emotions"),
    [
        (None, "Happy", {"happiness": 1}),
        (None, "happy:0.5+wink", {"happiness": 0.5}),
        (None, "amazed", {"happiness": 0.4, "surprise": 0.75}),
        (None, "pride", {"happiness": 1}),
        (None, "happy:nan+winsome", {}),
        ("occ", "sad", {"distress": 1}),
        ("occ", "pride", {"pride": 1}),
        ("grumpy", "scared", {}),
        ("poet", "happy", {"glee": 1}),
        ("poet", "beaming", {"glee": 1}),
        ("poet", "toothy", {"glee": 1}),
        ("poet", "wistful", {"nostalgia": 1}),
    ],
)
def test_an_expression_is_felt_as_the_characters_own_emotions(character, expression, emotions):
    mind_map = parse_mind_map(POET, "poet") if character == "poet" else load_mind_map(character)
    assert mind_map.named(emotions_in(expression, mind_map)) == emotions


def test_the_text_says_what_how_strongly_why_and_about_whom(milo):
    assert milo.mood_text(0) == "You feel calm."
    milo.perceive("gift", 0, source="Sam")
    assert milo.mood_text(0) == "You feel happy, because Sam gave you a gift."
    assert milo.mood_text(13) == "You feel a little happy, because Sam gave you a gift."
    for now in (30, 31, 32):
        milo.perceive("insult", now, source="Mal")
    assert milo.mood_text(32) == "You feel very angry, because Mal insulted you. You dislike Mal."
    milo.perceive("greeting", 33, source="Sam", intensity=0.2)
    assert milo.mood_text(33) == "You feel angry, because Mal insulted you. You dislike Mal."
    milo.hold_state("asleep", 34)
    assert milo.mood_text(34) == "You are asleep, and you notice nothing."


def test_the_text_fits_other_temperaments_and_emotions(built_in):
    grumpy, cheerful = (Character.load(name, graph=built_in) for name in ("grumpy", "cheerful"))
    assert grumpy.mood_text(0) == "You feel a little angry, as you usually do."
    cheerful.perceive("joke", 0)
    assert cheerful.mood_text(0) == "You feel very happy, because someone made a joke."
    poet = Character(parse_mind_map(POET, "poet"), built_in)
    assert poet.mood_text(0) == "You feel calm."
    poet.perceive("old_song", 0, source="Sam")
    assert poet.mood_text(0) == (
        'You have a feeling of nostalgia, because of "old song" from Sam. '
        "You associate Sam with nostalgia."
    )


def test_a_kind_deed_is_not_blamed_for_what_its_source_or_the_context_stirs(built_in):
    shy = Character.load("shy", graph=built_in, seed=0)
    for now in (0, 4, 8):
        shy.perceive("insult", now, source="Mal")
    shy.perceive("apology", 60, source="Mal")
    assert re.match(r"You feel [a-z ]*sad, because of Mal\.", shy.mood_text(60))
    anxious = Character(ada(contexts={"dark": {"sadness": 1}}, update={"alpha": 0.1}), built_in)
    anxious.set_context("dark", 0)
    anxious.perceive("gift", 0, source="Sam")
    assert re.fullmatch(r"You feel [a-z ]*sad\.", anxious.mood_text(0))


@pytest.mark.parametrize("name", [None, "cheerful", "grumpy", "occ", "shy", "stoic", "study"])
def test_the_shipped_emotions_and_labels_are_all_put_in_english(name):
    mind_map = load_mind_map(name)
    taught = [Stimulus(label, "Sam", weights=w) for label, w in load_rules().weights.items()]
    for stimulus in [*(Stimulus(label, "Sam") for label in mind_map.stimuli), *taught]:
        mind = Mind(mind_map, 0)
        with suppress(InputError):  # it stirs none of this character's emotions
            mind.perceive(stimulus, 0)
        assert re.fullmatch(r"You feel [A-Za-z ,.']+", MoodText(mind).at(0))


def test_a_temporary_id_is_no_name_and_a_forgotten_name_leaves_the_topic_at_once(milo):
    texts = published(milo)
    milo.perceive("insult", 0, source="f00017", anonymous=True)
    assert texts[-1] == "You feel angry, because someone insulted you."
    milo.send("stimulus", Stimulus("recognised", "Mal", 0.1, formerly="f00017"), 0.5)
    assert "because Mal insulted you" in texts[-1]
    milo.forget("mal")
    assert texts[-1] == "You feel angry, because someone insulted you."


def test_the_topic_has_only_changes_and_no_flicker_at_a_threshold(built_in):
    one = Character(ada(decay={"duration": 20, "curve": "linear"}), built_in, seed=0)
    texts, weights = published(one), []
    for now in np.arange(0, 20, 0.25):
        weights.append(one.mood(now)["happiness"])
        if weights[-1] < 0.4:
            one.perceive("gift", now, intensity=0.08)
        one.host.advance(now)
    assert np.count_nonzero(np.diff(np.array(weights) < 0.4)) > 6
    assert len(texts) == len(set(texts)) <= 3


def test_a_users_text_stays_a_few_plain_words(built_in):
    one = Character(ada(learn={"stimuli": True}), built_in, seed=0)
    nasty = 'x"\n\u2028<think>[sad]\x1b' + "y" * 150
    one.perceive(nasty, 0, source=nasty, weights={"happiness": 1})
    assert re.fullmatch(r'[\w ,]+ "[\w ]{,40}" from [\w ]{,40}\.', one.mood_text(0))


def test_the_prompt_lists_each_look_once_with_the_characters_own_first(run, write, built_in):
    status, output, _ = run("check", "--prompt", write("poet.yaml", POET))
    poet = Character(parse_mind_map(POET, "poet"), built_in)
    assert (status, output) == (0, poet.tag_prompt() + "\n")
    faces, gestures = (re.findall(r"\[(\w+)]", line) for line in output.splitlines()[1:3])
    assert (faces[:2], gestures[:2]) == (["wistful", "beaming"], ["sniff", "nod"])
    assert {"happy", "sad", "contempt"} <= set(faces)
    assert not {"sadness", "distress", "startle", "bounce"} & {*faces, *gestures}
    assert "[happy]" in json.loads(run("check", "--prompt", "--json")[1])["prompt"]
    assert run("check", "--prompt", write("a.yaml", ada_text()), "--character", "shy")[0] == 2
