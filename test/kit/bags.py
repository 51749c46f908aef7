"""Small bags to replay, and what came of them."""

from face_behaviour.bags.reader import Bag
from face_behaviour.bags.types import make
from face_behaviour.bags.writer import BagWriter

EPOCH = 1_800_000_000 * 10**9


def text(data):
    return "std_msgs/msg/String", {"data": data}


def stimulus(label, **fields):
    return "face_behaviour/msg/Stimulus", {"label": label, **fields}


def reaction(expression, **fields):
    steps = [make("face_behaviour/msg/Step", expression=expression)]
    return "face_behaviour/msg/Reaction", {"name": expression, "steps": steps, **fields}


def write_bag(path, rows):
    """Each row is seconds, a topic (in /face unless it is absolute), and a type with its fields."""
    with BagWriter(path) as bag:
        for seconds, name, (kind, fields) in sorted(rows, key=lambda row: row[0]):
            topic = name if name[0] == "/" else f"/face/{name}"
            bag.add(topic, kind)
            bag.write(topic, EPOCH + round(seconds * 1e9), make(kind, **fields))
    return path


def read(path, name, namespace="/face"):
    with Bag(path) as bag:
        topic = f"{namespace}/{name}"
        return [entry.message for entry in bag.messages([topic] if topic in bag.topics else [])]


def reactions(path, namespace="/face"):
    """What tells two reactions apart, whenever they happened."""
    return [
        (r.name, r.kind, r.cause, r.source, r.seed, [(s.expression, s.hold) for s in r.steps])
        for r in read(path, "reaction", namespace)
    ]
