"""The encoders and the sender of live frames."""

import sys
from contextlib import closing

import numpy as np
import pytest
from kit.receivers import Renderer, Unreal, decode
from scipy.spatial.transform import Rotation

from face_behaviour.avatars.live_link import LiveLinkEncoder
from face_behaviour.avatars.udp import Address, Sender, parse_address
from face_behaviour.avatars.vmc import VmcEncoder
from face_behaviour.core.errors import InputError, MissingExtraError
from face_behaviour.face import arkit

FACE = arkit.vector({"jawOpen": 0.75, "mouthClose": 0.25, "eyeBlinkLeft": 1.0})
AHEAD = np.zeros(5)


def rendered(packets):
    renderer = Renderer()
    with renderer.socket, closing(Sender(Address("127.0.0.1", renderer.port))) as sender:
        assert sender.send(packets) is None
        for _ in packets:
            frames = renderer.frames()
    return frames[-1]


def test_a_live_link_packet_has_the_subject_the_time_of_day_and_61_values():
    angles = np.array([0.5, 0.25, 0.125, -0.5, 0.75])
    (sent,) = LiveLinkEncoder("zoë").packets(20_000 * 86400 + 3600.51, FACE, angles)
    packet = decode(sent)
    assert (packet.version, packet.subject) == (6, "zoë")
    assert packet.seconds == pytest.approx(3600.51, abs=1e-4)
    assert packet.values == (*FACE, -0.5, -0.25, 0.125, 0.5, 0.75, 0, 0.5, 0.75, 0)


def test_each_subject_keeps_a_device_of_its_own():
    a, again, b = (decode(*LiveLinkEncoder(n).packets(0, FACE, AHEAD)).device for n in "aab")
    assert a == again != b


@pytest.mark.parametrize(
    ("naming", "shown"),
    [
        ("", {"jawOpen": 0.75, "mouthClose": 0.25, "eyeBlinkLeft": 1.0}),
        ("capitalised", {"JawOpen": 0.75, "MouthClose": 0.25, "EyeBlinkLeft": 1.0}),
        ("vrm0", {"A": 0.5, "Blink_L": 1.0}),
    ],
)
def test_a_vmc_frame_names_the_shapes_as_the_avatar_does(naming, shown):
    packets = VmcEncoder(naming).packets(1.7e9, FACE, AHEAD)
    assert {name: v for name, v in rendered(packets).items() if v and name[0] != "/"} == shown
    assert max(map(len, packets)) <= 1472


@pytest.mark.parametrize(
    ("axis", "before", "after"),
    [
        (0, (0, 0, 1), (-1, 0, 0)),  # yaw: the nose goes to the avatar's left, which is -x
        (1, (0, 0, 1), (0, -1, 0)),  # pitch: the nose goes down
        (2, (0, 1, 0), (1, 0, 0)),  # roll: the crown goes to its right
    ],
)
def test_the_vmc_head_turns_the_same_way_in_unitys_axes(axis, before, after):
    frame = rendered(VmcEncoder().packets(0, FACE, np.eye(5)[axis] * np.pi / 2))
    bone, *_, x, y, z, w = frame["/VMC/Ext/Bone/Pos"]
    assert bone == "Head"
    assert Rotation.from_quat([x, y, z, w]).apply(before) == pytest.approx(after, abs=1e-6)


def test_vmc_time_counts_from_the_first_frame():
    encoder = VmcEncoder()
    times = [rendered(encoder.packets(1.7e9 + t, FACE, AHEAD))["/VMC/Ext/T"] for t in (0, 0.25)]
    assert times == [(0.0,), (0.25,)]


def test_vmc_without_its_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pythonosc", None)
    with pytest.raises(MissingExtraError, match="pip install python-osc"):
        VmcEncoder()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("", None),
        ("False", None),
        ("true", ("127.0.0.1", 11111)),
        ("5000", ("127.0.0.1", 5000)),
        (":5000", ("127.0.0.1", 5000)),
        ("localhost", ("localhost", 11111)),
        (" 127.0.0.2:5000 ", ("127.0.0.2", 5000)),
        ("[::1]:5000", ("::1", 5000)),
    ],
)
def test_an_address_is_off_this_machine_or_a_host_and_port(text, address):
    assert parse_address("live_link", text, 11111) == address


@pytest.mark.parametrize(
    "text", ["localhost:0", "localhost:70000", "localhost:", "127.1", "udp://localhost", "a b"]
)
def test_a_wrong_address_is_refused_with_the_right_form(text):
    with pytest.raises(InputError, match=r"live_link must be true, false or HOST\[:PORT\]"):
        parse_address("live_link", text, 11111)


def test_a_frame_that_cannot_be_sent_is_given_up_and_the_next_one_goes():
    unreal = Unreal()
    with unreal.socket, closing(Sender(Address("localhost", unreal.port))) as sender:
        assert "too long" in sender.send([bytes(70_000)])
        assert sender.send(LiveLinkEncoder("ada").packets(0, FACE, AHEAD)) is None
        unreal.socket.settimeout(40)
        assert decode(unreal.socket.recv(4096)).subject == "ada"
