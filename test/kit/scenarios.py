"""Random scenarios, and their events as calls of a `Character`."""

from hypothesis import strategies as st

LABELS = ("gift", "bang", "insult", "bad_news", "joke")
CONTEXTS = {"dark": {"fear": 1.0}, "party": {"happiness": 1.0}}

_STIMULI = st.fixed_dictionaries(
    {
        "stimulus": st.sampled_from(LABELS),
        "source": st.sampled_from(["sam", "kim"]),
        "intensity": st.sampled_from([0.3, 1.0]),
    }
)
_EVENTS = st.one_of(
    _STIMULI,
    st.fixed_dictionaries({"express": st.sampled_from(["sadness", "nod"])}),
    st.fixed_dictionaries({"state": st.sampled_from(["asleep", "thinking", ""])}),
    st.fixed_dictionaries({"context": st.sampled_from([*CONTEXTS, ""])}),
)
# 0.05 s is just where a flood ends.
_FLOODS = st.tuples(_STIMULI, st.integers(13, 40), st.sampled_from([0, 0.01, 0.05]))
_RUNS = st.one_of(st.tuples(_EVENTS, st.just(1), st.just(0)), _FLOODS)


@st.composite
def events(draw):
    """Single events and floods, with pauses from none to long enough for an insight."""
    rows, time = [], 0.5
    for event, count, spacing in draw(st.lists(_RUNS, min_size=3, max_size=7)):
        time += draw(st.sampled_from([0, 0.02, 0.05, 0.8, 4.0]))
        rows += [{"time": round(time + n * spacing, 2), **event} for n in range(count)]
        time = rows[-1]["time"]
    return rows


def play(character, rows, start=0.0):
    """Give a character the events, and ask it for no frame."""
    for row in rows:
        now = start + row["time"]
        if "stimulus" in row:
            character.perceive(row["stimulus"], now, row["source"], row["intensity"])
        else:
            methods = {
                "express": character.express,
                "state": character.hold_state,
                "context": character.set_context,
            }
            (topic,) = methods.keys() & row.keys()
            methods[topic](row[topic], now)


def watched(character):
    """A list that fills with the character's reactions, in the form of `kit.bags.reactions`."""
    seen = []

    def watcher(topic, r, _now):
        if topic == "reaction":
            steps = [(s.expression, -1.0 if s.hold is None else s.hold) for s in r.steps]
            seen.append((r.name, int(r.insight), r.cause, r.source, r.seed, steps))

    character.watchers.append(watcher)
    return seen
