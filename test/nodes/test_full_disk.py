from contextlib import closing

import pytest
from kit.disks import full_disk, unprivileged

from face_behaviour import msg
from face_behaviour.mind.database import Database
from face_behaviour.mind.person import Person


def test_a_mind_goes_on_with_a_full_disk_and_stores_everyone_when_there_is_room(ros, tmp_path):
    with closing(Database(file := tmp_path / "memory.db")) as database:
        database.memory.people.put("early", Person())
    ros.listen("reaction")
    mind = ros.start("mind", memory=file)

    def meet(name):
        ros.publish("stimulus", msg.Stimulus(label="gift", source=name))
        ros.first("reaction", lambda reaction: reaction.source == name)

    ros.logged(mind, "stimuli; seed")
    with full_disk(4000, mind.popen.pid):  # room for its log, and not for a page of the memory
        meet("first")
        ros.logged(mind, "memory.db: cannot be written")
        meet("second")
        assert "memory.db: cannot be written" in ros.report("mind")[0].message
    ros.report("mind", lambda status, _: status.message == "running")
    assert mind.stop() == 0
    assert mind.output.count("cannot be written") == 1
    with closing(Database(file)) as database:
        assert list(database.memory.people) == ["early", "first", "second"]


@pytest.mark.parametrize("name", ["locked", "locked/log"])
def test_a_node_runs_without_a_log_file_in_a_read_only_folder(ros, tmp_path, monkeypatch, name):
    (tmp_path / "locked").mkdir(0o555)
    monkeypatch.setenv("ROS_LOG_DIR", str(tmp_path / name))
    ros.listen("mood")
    mind = ros.run(unprivileged(*ros.command("mind", seed=3)))
    ros.first("mood")
    assert mind.stop() == 0
    assert mind.output.startswith(f"warning: {tmp_path / name}: cannot be written: Permission")
    assert "seed 3" in mind.output
