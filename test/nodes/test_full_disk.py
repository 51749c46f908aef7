from contextlib import closing

from kit.disks import full_disk

from face_behaviour import msg
from face_behaviour.mind.database import Database
from face_behaviour.mind.person import Person


def test_a_mind_goes_on_with_a_full_disk_and_stores_everyone_when_there_is_room(stage, tmp_path):
    with closing(Database(file := tmp_path / "memory.db")) as database:
        database.memory.people.put("early", Person())
    stage.listen("reaction")
    mind = stage.start("mind", memory=file)

    def meet(name):
        def answered():
            return any(reaction.source == name for reaction in stage.heard["reaction"])

        stage.repeat("stimulus", msg.Stimulus(label="gift", source=name), answered)

    stage.until(lambda: "stimuli; seed" in mind.output)
    with full_disk(4000, mind.popen.pid):  # room for its log, and not for a page of the memory
        meet("first")
        stage.until(lambda: "memory.db: cannot be written" in mind.output)
        meet("second")
        assert "memory.db: cannot be written" in stage.report("mind")[0].message
    stage.report("mind", lambda status, _: status.message == "running")
    assert mind.stop() == 0
    assert mind.output.count("cannot be written") == 1
    with closing(Database(file)) as database:
        assert list(database.memory.people) == ["early", "first", "second"]
