"""`sentences` out and `speech_audio` back, with espeak-ng as the other TTS."""

import shutil
from contextlib import suppress
from types import SimpleNamespace as Message

import numpy as np
import pytest
from kit.replies import RATE, Talker, sound_of

from face_behaviour.core.errors import InputError
from face_behaviour.runtime.audio_common import AudioCommon, audio_type
from face_behaviour.speech.markup import parse_markup
from face_behaviour.speech.riff import Encoding
from face_behaviour.speech.voice import open_voice

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")

REPLY = (
    "[happy] Well, your parcel has arrived. [sad] But the box, I am afraid, is broken."
    " [angry] Not again!"
)
WORDS = ["Well, your parcel has arrived.", "But the box, I am afraid, is broken.", "Not again!"]
EMPTY = np.zeros(0, np.int16)


def answer(speed=1.0):
    """The reply's sound, and the first sample of each sentence."""
    sounds = [sound_of(words, speed) for words in WORDS]
    return np.concatenate(sounds), np.cumsum([0, *map(len, sounds)])[:-1]


def assert_follows(talker, firsts):
    names, times = zip(*talker.onsets(), strict=True)
    assert names == ("happy", "sad", "angry")
    assert times == pytest.approx([talker.played(first) for first in firsts], abs=0.25)
    assert talker.heard["playback"][-1].phase == "idle"
    assert talker.refusals == talker.warnings == []
    assert not talker.character.host.voice.busy


@pytest.mark.parametrize(
    ("speed", "size", "pace"),
    [(1.0, None, 0), (0.6, 0.02, 1.0), (1.6, 0.001, 0.3), (1.0, 0.1, 1.7), (1.0, 1.3, 2.0)],
    ids=["whole", "slow speech, live", "fast speech, tiny pieces", "slow TTS", "slow, in blocks"],
)
def test_the_expressions_follow_the_sound_and_all_of_it_is_played_in_order(speed, size, pace):
    talker, (samples, firsts) = Talker(tts=True), answer(speed)
    talker.stream(REPLY, "")
    talker.wait(3.0)
    assert talker.heard["sentences"] == WORDS
    assert talker.heard["utterance"] == []
    talker.play(samples, size, pace)
    talker.wait(12.0)
    assert_follows(talker, firsts)
    assert np.array_equal(np.concatenate([timed.sound.samples for timed in talker.sounds]), samples)
    starts, lengths = np.array([(one.start, one.sound.duration) for one in talker.sounds]).T
    gaps = starts[1:] - (starts + lengths)[:-1]
    assert starts[0] == pytest.approx(3.2, abs=0.02)
    assert gaps.min() > -1e-9
    assert (gaps > 1e-9).sum() <= (8 if pace > 1 else 0)


def test_an_empty_piece_ends_a_sentence_that_has_no_pause_after_it():
    talker, sounds = Talker(tts=True), [sound_of(words, 0.7, pause=0.0) for words in WORDS]
    talker.stream(REPLY, "")
    for samples in sounds:
        talker.play(samples)
        talker.character.speech_audio(EMPTY, RATE, talker.now)
    talker.wait(14.0)
    assert_follows(talker, np.cumsum([0, *map(len, sounds)])[:-1])


def test_a_tts_may_answer_from_within_the_call_and_each_text_has_its_turn():
    talker = Talker()
    ada = talker.character
    ada.use_tts(lambda words, now: ada.speech_audio(sound_of(words), RATE, now))
    for text in ("[happy] " + WORDS[0], "[sad] " + WORDS[1], "[angry] " + WORDS[2]):
        ada.say(text, 0.0)
    talker.wait(14.0)
    assert_follows(talker, answer()[1])


def test_sound_takes_over_from_a_mouth_that_moves_in_silence_and_the_next_reply_waits_for_it():
    talker, (samples, firsts) = Talker(), answer()
    talker.stream(REPLY, "")
    talker.wait(1.5)
    talker.play(samples)
    talker.wait(12.0)
    assert talker.heard["sentences"] == WORDS
    later = dict(talker.onsets())
    assert later["sad"] == pytest.approx(talker.played(firsts[1]), abs=0.25)
    sent = len(talker.heard["utterance"])
    talker.stream("Next.", "")
    talker.wait(2.0)
    assert len(talker.heard["utterance"]) == sent


def test_a_gesture_is_made_once_at_its_word():
    talker = Talker(tts=True)
    words = "I looked in every room of the house, and it was not there."
    talker.stream(words.replace("and", "*nods* and"), "")
    talker.play(sound_of(words), 0.02, 1.0)
    talker.wait(2.0)
    timed = [(u.start + cue.start, cue) for u in talker.heard["utterance"] for cue in u[0].cues]
    assert [cue.value for _, cue in timed if cue.kind == "word"] == words.replace(",", "")[
        :-1
    ].split()
    (nod,) = (time for time, cue in timed if cue.kind != "word")
    truth = open_voice("espeak-ng").speak(*parse_markup(words))
    assert nod == pytest.approx(
        0.2 + next(c.start for c in truth.utterance.cues if c.value == "and"), abs=0.25
    )


def test_a_reply_without_words_shows_its_expression_and_waits_for_no_sound():
    talker = Talker(tts=True)
    talker.stream("😊", "")
    talker.wait(3.0)
    assert (len(talker.onsets()), talker.refusals) == (1, [])
    assert not talker.character.host.voice.busy


@pytest.mark.parametrize("begun", [0.0, 1.0])
def test_after_hush_the_rest_of_the_sound_is_dropped_and_the_next_reply_has_its_own(begun):
    talker, (samples, _) = Talker(tts=True), answer()
    talker.stream(REPLY, "")
    talker.play(samples[: round(begun * RATE) + 1], 0.1, 1.0)
    talker.character.hush(talker.now)
    sounds, hushed = len(talker.sounds), talker.now
    talker.wait(2.0 * (not begun))
    talker.play(samples[RATE : 3 * RATE], 0.1, 1.0)
    talker.stream("[surprised] Really?", "")
    talker.play(samples[3 * RATE :], 0.1, 1.0)
    assert (len(talker.sounds), talker.heard["sentences"]) == (sounds, WORDS)
    assert talker.shape("jawOpen", since=hushed + 1.0).max() < 0.1
    talker.wait(0.5)
    assert talker.heard["sentences"][3:] == ["Really?"]
    talker.play(sound_of("Really?"))
    talker.wait(3.0)
    assert talker.onsets()[-1] == (
        "surprised",
        pytest.approx(talker.sounds[sounds].start, abs=0.25),
    )


def test_a_tts_that_never_answers_is_named_and_the_next_reply_works():
    talker, (samples, firsts) = Talker(tts=True), answer()
    talker.stream("Anybody there?", "")
    talker.wait(10.1)
    assert "no sound came back for 10 s" in talker.refusals.pop()
    talker.stream(REPLY, "")
    talker.play(samples)
    talker.wait(12.0)
    assert_follows(talker, firsts)


def test_the_next_text_goes_out_when_one_is_given_up():
    talker = Talker(tts=True)
    talker.stream("One.", "", "Two.", "")
    talker.character.frame(10.1)
    assert talker.heard["sentences"] == ["One.", "Two."]


class EndlessFlow:
    """A TTS that sends noise of some level, or silence, whenever it has no speech to send."""

    def __init__(self, level):
        self.talker, self.answers = Talker(), True
        self._level, self._speech, self._draw = level, EMPTY, np.random.default_rng(0)
        self.talker.character.use_tts(self._speak)

    def _speak(self, words, _now):
        if self.answers:
            self._speech = np.append(self._speech, sound_of(words.split(" at www")[0]))

    def run(self, seconds, pace=1.0):
        size = RATE // 5
        for _ in range(round(5 * seconds)):
            speech, self._speech = self._speech[:size], self._speech[size:]
            piece = np.pad(speech, (0, size - len(speech))) / 32768
            piece += self._draw.normal(0, self._level, size)
            self.talker.character.speech_audio(piece, RATE, self.talker.now)
            self.talker.wait(pace / 5, fps=2)


@pytest.mark.parametrize(("level", "lead"), [(0.0, 0), (0.004, 0), (0.004, 2)])
def test_texts_begin_and_end_within_a_flow_that_never_stops(level, lead):
    flow = EndlessFlow(level)
    talker, ada = flow.talker, flow.talker.character
    flow.run(lead, pace=0.0)
    flow.run(2)
    ada.say("[angry] " + WORDS[0], talker.now)
    flow.run(lead + 1)
    ada.hush(talker.now)
    ada.say("[happy] Good news at www.example.com, 1,234,567 times over.", talker.now)
    ada.say("[sad] Oh no.", talker.now)
    flow.run(12)
    assert [name for name, _ in talker.onsets()] == ["angry", "happy", "sad"]
    assert (talker.heard["playback"][-1].phase, talker.refusals) == ("idle", [])
    flow.answers = False
    ada.say("Anybody there?", talker.now)
    flow.run(11)
    assert "no sound came back" in talker.refusals[0]


def test_a_long_silence_is_skipped_so_that_a_flow_catches_up():
    talker = Talker()
    talker.play(np.zeros(60 * RATE, np.int16))
    talker.wait(6.0)
    talker.play(sound_of("Aha."))
    talker.wait(1.0)
    assert talker.shape("jawOpen", since=6.0).max() > 0.2


@pytest.mark.parametrize(("offset", "wait"), [(0.0, 0.3), (2.0, 2.0)])
def test_hush_stops_all_the_sound_that_has_been_sent(offset, wait):
    talker = Talker()
    talker.character.host.voice.offset = offset
    for rate in (RATE, 24000):
        talker.character.speech_audio(sound_of("Aha.", pause=0.0), rate, 0.0)
    talker.wait(wait)
    talker.character.hush(talker.now)
    stopped = {timed.id for timed in talker.heard["sound"] if not timed.sound}
    assert {timed.id for timed in talker.sounds} <= stopped


def test_a_tts_that_says_less_than_it_was_given_still_ends_the_reply():
    talker = Talker(tts=True)
    talker.stream("[happy] Good news: it has come, at www.example.com, 1,234,567 times over.", "")
    talker.play(sound_of("Good news, it has come."))
    talker.wait(8.0)
    assert (talker.heard["playback"][-1].phase, talker.refusals) == ("idle", [])


def test_a_text_whose_place_was_lost_ends_without_blaming_the_tts():
    talker = Talker(tts=True)
    talker.stream("[happy] Maybe. Bob bought my blue map. Or so. He says.", "")
    talker.play(sound_of("Ah, see here, this is a test."))
    talker.wait(11.0)
    assert (talker.heard["playback"][-1].phase, talker.refusals) == ("idle", [])


def test_sound_without_a_text_moves_the_lips_and_nothing_is_invented():
    talker = Talker()
    talker.play(sound_of(WORDS[0]) / 32768, 0.02, 1.0)
    talker.play(np.zeros(2 * RATE, np.int16), 0.02, 1.0)
    assert talker.shape("jawOpen").max() > 0.2
    assert talker.shape("jawOpen", since=talker.now - 1).max() < 0.1
    assert talker.heard["utterance"][-1].start < talker.now - 1
    assert not any(timed.utterance.cues for timed in talker.heard["utterance"])


def test_sound_is_refused_while_the_characters_own_voice_is_heard():
    talker = Talker()
    talker.character.say("Good morning.", 0.0, open_voice("espeak-ng"))
    with pytest.raises(InputError, match="voice:=external"):
        talker.play(sound_of("Good morning."))


@pytest.mark.parametrize(
    ("samples", "rate", "named"),
    [
        ([0.1, float("nan")], RATE, "not finite"),
        ([0.1, 9000.0], RATE, "from -1 to 1"),
        ([2**30], RATE, "from -32768 to 32768"),
        (b"\0\0\0", RATE, "two bytes"),
        ("hello", RATE, "integers or floats"),
        ([1, 2], 0, "rate must be from"),
        ([1, 2], float("nan"), "whole number"),
        (np.ones(601_000, np.int16), 1000, "at most 600 s"),
    ],
)
def test_bad_sound_is_named_and_the_next_is_played(samples, rate, named):
    talker = Talker()
    with pytest.raises(InputError, match=named):
        talker.character.speech_audio(samples, rate, 0.0)
    talker.character.speech_audio(np.stack([sound_of("Aha.")] * 2, axis=1), 22050.0, 0.0)
    talker.wait(1.0)
    assert talker.shape("jawOpen").max() > 0.2


def stamped(field, values, number, channels=1):
    info = Message(format=number, channels=channels, rate=24000)
    arrays = {f"{kind}_data": [] for kind in ("float32", "int32", "int16", "int8", "uint8")}
    return Message(audio=Message(info=info, audio_data=Message(**arrays | {field: values})))


@pytest.mark.parametrize(
    "message",
    [
        stamped("float32_data", [0.5, -0.25], 1),
        stamped("int32_data", [2**30, -(2**29)], 2),
        stamped("int16_data", [2**14, 2**14, 0, -(2**14)], 8, channels=2),
        stamped("int8_data", [64, -32], 16),
        stamped("uint8_data", [192, 96], 32),
        Message(data=b"\x00\x40\x00\xe0"),
        Message(audio=Message(data=Encoding("<", 1, 1, 24000, 1).wrap(bytes([192, 96])))),
    ],
)
def test_each_message_of_audio_common_gives_the_same_sound(message):
    sound = AudioCommon(24000).read(message, 0.0).sound
    assert (sound.samples.tolist(), sound.rate) == ([16384, -8192], 24000)


def test_audio_commons_bytes_may_be_cut_anywhere_and_compressed_ones_are_named():
    reader = AudioCommon(16000)
    header = Encoding("<", 1, 2, 44100, 4).wrap(b"")
    pieces = [
        reader.read(Message(data=data), 0.0) for data in (header, b"\x00\x40\x00", b"\x40\x00")
    ]
    assert pieces[:2] == [None, None]
    assert (pieces[2].sound.samples.tolist(), pieces[2].sound.rate) == ([16384], 44100)
    for data in (b"OggS" + bytes(40), bytes(40)):
        with pytest.raises(InputError, match="an Ogg file"):
            reader.read(Message(data=data), 0.0)
    assert reader.read(Message(data=b""), 0.0).sound is None
    assert reader.read(Message(data=bytes(40)), 0.0).sound.duration > 0
    with pytest.raises(InputError, match="format must be one of"):
        reader.read(stamped("int16_data", [1], 4), 0.0)
    assert audio_type("audio_common_msgs/AudioData") == "audio_common_msgs/msg/AudioData"
    with pytest.raises(InputError, match="AudioStamped"):
        audio_type("sensor_msgs/Image")
    with pytest.raises(InputError, match="is audio_common_msgs/msg/AudioData"):
        audio_type("my_msgs/msg/AudioData")


def test_audio_commons_arrays_must_match_their_format_unless_all_are_empty():
    reader = AudioCommon(16000)
    assert reader.read(stamped("int16_data", [], 0, channels=0), 0.0).sound is None
    with pytest.raises(InputError, match="its samples in float32_data"):
        reader.read(stamped("int16_data", [1], 1), 0.0)


@pytest.mark.parametrize("bad", [b"\x01", b"ID3" + bytes(41)], ids=["half a sample", "MP3"])
def test_a_bad_piece_of_audio_common_does_not_spoil_the_next_reply(bad):
    reader = AudioCommon(16000)
    with suppress(InputError):
        reader.read(Message(data=bad), 0.0)
    assert reader.read(Message(data=b"\x00\x40"), 3.0).sound.samples.tolist() == [16384]
