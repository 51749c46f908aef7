import signal
import sqlite3
from contextlib import closing

from kit.clock import SimulatedClock
from kit.examples import ADA, ada_text
from kit.live import seconds, weight
from std_msgs.msg import String
from std_srvs.srv import Trigger

from face_behaviour import msg, srv
from face_behaviour.nodes.hosting import qos


def start_mind(ros, **parameters):
    process = ros.start("mind", **parameters)
    ros.logged(process, "stimuli; seed")
    return process


def answer(ros, label, source="", prefix="", **fields):
    """Send a stimulus, and return the mind's reaction to it."""
    name = f"test-{len(ros.heard[f'{prefix}reaction'])}"
    ros.publish(f"{prefix}stimulus", msg.Stimulus(id=name, label=label, source=source, **fields))
    return ros.first(f"{prefix}reaction", lambda reaction: reaction.stimulus_id == name)


def greetings(ros):
    names = []
    for source in ("mallory", "alice"):
        assert ros.call("reset", Trigger, Trigger.Request()).success
        names.append(answer(ros, "greeting", source).name)
    return names


def test_people_are_remembered_past_a_kill_until_they_are_forgotten(ros, tmp_path):
    file = tmp_path / "memory" / "milo.db"
    file.parent.mkdir()
    ros.listen("reaction")
    first = start_mind(ros, memory=file)
    for _ in range(5):
        answer(ros, "insult", "mallory")
        answer(ros, "gift", "alice")
    answer(ros, "gift", "the last")
    with closing(sqlite3.connect(file)) as stored:
        ros.until(lambda: len(stored.execute("SELECT * FROM people").fetchall()) == 3)
    first.stop(signal.SIGKILL)

    start_mind(ros, memory=file)
    assert greetings(ros) == ["frown", "smile"]
    assert b"mallory" in file.read_bytes()
    assert ros.call("forget", srv.Forget, srv.Forget.Request(source="mallory")).success
    assert not any(b"mallory" in path.read_bytes() for path in file.parent.iterdir())
    assert greetings(ros) == ["smile", "smile"]


def test_with_a_newer_database_the_node_says_so_and_runs_without_it(ros, tmp_path):
    start_mind(ros, memory=tmp_path / "m.db").stop()
    with closing(sqlite3.connect(tmp_path / "m.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "m.db").read_bytes()
    ros.listen("reaction")
    mind = start_mind(ros, memory=tmp_path / "m.db")
    assert answer(ros, "gift", "sam").name == "smile"
    assert not ros.call("forget", srv.Forget, srv.Forget.Request(source="sam")).success
    assert mind.stop() == 0
    assert "schema version 99" in mind.output
    assert (tmp_path / "m.db").read_bytes() == before


def test_a_character_is_swapped_while_running_and_a_bad_one_leaves_the_old(ros, write):
    ros.listen("reaction", "blendshapes")
    ros.listen("character", message_type=String, profile=qos.LATCHED)
    ros.start("animator", use_sim_time=True)
    start_mind(ros, use_sim_time=True)
    clock = SimulatedClock(ros, ["mind", "animator"])
    text = ada_text(
        expressions={"puff": {"pose": {"cheekPuff": 1}}}, contexts={"dark": {"fear": 1}}
    )

    def load(**request):
        return ros.call("load_character", srv.LoadCharacter, srv.LoadCharacter.Request(**request))

    assert load(path=str(write("ada.yaml", text))).success
    refusal = load(yaml=ADA.replace("sigmoid", "steep"))
    assert (refusal.success, "decay.curve" in refusal.message) == (False, True)
    assert ros.first("character", lambda message: message.data == text)
    ros.publish("context", String(data="dark"))
    clock.advance(0.1)  # the nodes take what has come, as two topics keep no order
    assert "fear" in answer(ros, "gift").explanation
    assert answer(ros, "bang").steps[1].expression == "sadness"
    ros.publish("express", String(data="puff"))
    clock.first("blendshapes", lambda shapes: weight(shapes, "cheekPuff") > 0.5)


def test_express_and_states_direct_the_face_over_topics(ros):
    ros.listen("reaction", "blendshapes", "playback")
    face = ros.start("composed", seed=1, use_sim_time=True)
    clock = SimulatedClock(ros, ["mind", "animator"])
    frames = ros.heard["blendshapes"]
    assert answer(ros, "joke").steps[0].expression == "happiness"
    ros.publish("express", String(data="sad"))
    clock.first("blendshapes", lambda m: weight(m, "mouthFrownLeft") > 0.5)

    ros.publish("state", String(data="asleep"))
    clock.run_until(lambda: min(weight(m, "eyeBlinkLeft") for m in frames[-5:]) > 0.99)
    ros.publish("stimulus", msg.Stimulus(label="bang"))
    since = len(frames)
    clock.run_until(lambda: len(frames) > since + 15)
    assert min(weight(m, "eyeBlinkLeft") for m in frames[since:]) > 0.99
    assert "WARN" not in face.output


def test_a_reaction_that_is_not_facial_goes_out_without_a_warning(ros, write):
    ros.listen("reaction", "head")
    face = ros.start(
        "composed", character=write("a.yaml", ada_text(reactions={"run_away": {"emotion": "fear"}}))
    )
    reaction = answer(ros, "bang")
    ros.first("head", lambda head: seconds(head) > seconds(reaction) + 0.2)
    assert (reaction.name, list(reaction.steps), "WARN" in face.output) == ("run_away", [], False)


TOUCHY = ada_text(
    stimuli={"snarl": {"fear": 1}}, reactions={"snarl": {"emotion": "fear", "expression": "anger"}}
)


def test_a_stimulus_is_learned_from_the_character_in_another_namespace_that_sent_it(ros, write):
    ros.listen("ada/reaction")
    start_mind(ros, namespace=f"{ros.namespace}/rex", character=write("rex.yaml", TOUCHY))
    ros.start("mind", f"{ros.namespace}/ada", character=write("ada.yaml", ADA), use_sim_time=True)
    clock = SimulatedClock(ros, ["ada/mind"], step=0.001)  # it waits 2 s for the other's character
    ros.publish("ada/stimulus", msg.Stimulus(label="snarl", source="rex"))
    taught = clock.first("ada/reaction")
    assert (taught.name, taught.cause) == ("startle", "snarl")
    assert answer(ros, "snarl", "anyone", prefix="ada/").name == "startle"


def test_two_characters_that_provoke_each_other_settle(ros, write):
    ros.listen("a/reaction", "b/reaction")
    peers = f"{ros.namespace}/a, {ros.namespace}/b"
    parameters = {"character": write("t.yaml", TOUCHY), "peers": peers, "use_sim_time": True}
    for name in "ab":
        ros.start("mind", f"{ros.namespace}/{name}", **parameters)
    clock = SimulatedClock(ros, ["a/mind", "b/mind"])
    ros.publish("a/stimulus", msg.Stimulus(label="snarl"))
    last = clock.first("a/reaction", lambda reaction: reaction.hops == 4)
    clock.advance(2)
    heard = [ros.heard[f"{name}/reaction"] for name in "ab"]
    hops = [[r.hops for r in own if r.kind == r.REACTION] for own in heard]
    assert hops == [[0, 2, 4], [1, 3]]
    assert last.source == f"{ros.namespace}/b".strip("/")


def test_a_restarted_mind_takes_up_the_state_that_is_held(ros):
    ros.listen("reaction")
    ros.listen("held_state", "kept_state", message_type=String, profile=qos.LATCHED)
    ros.start("animator")
    ros.publish("state", String(data="asleep"))
    ros.first("kept_state")
    mind = start_mind(ros)
    ros.first("held_state")
    ros.publish("stimulus", msg.Stimulus(label="bang"))
    ros.publish("stimulus", msg.Stimulus(label="the_end"))
    ros.logged(mind, "unknown stimulus 'the_end'")
    ros.publish("express", String(data="sad"))
    ros.first("reaction", lambda reaction: reaction.name == "sad")
    assert {reaction.name for reaction in ros.heard["reaction"]} == {"sad"}
