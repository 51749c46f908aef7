from types import SimpleNamespace

from face_behaviour.nodes.joints import ownership


def test_an_owner_that_was_paused_for_long_waits_out_discovery_again(ros, monkeypatch):
    """Meanwhile DDS may have let its claim end, and a node elsewhere may have taken over."""
    clock = SimpleNamespace(now=100.0)
    clock.monotonic, clock.time_ns = lambda: clock.now, lambda: int(clock.now * 1e9)
    monkeypatch.setattr(ownership, "time", clock)
    owner = ownership.Ownership(ros.node, [f"{ros.namespace}/commands"])

    def confirmed_after(seconds):
        clock.now += seconds
        owner.update()
        return owner.confirmed

    assert [confirmed_after(seconds) for seconds in (0, 3, 1, 5)] == [False, False, True, True]
    clock.now += 30
    assert not owner.confirmed
    assert [confirmed_after(seconds) for seconds in (0, 3, 1)] == [False, False, True]
    owner.close()
