"""A running mind: a mind map, its mood, and the reactions that follow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, count
from math import inf

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import find, fold, require
from face_behaviour.core.random_streams import DEFAULT_NAMESPACE, draw, stream
from face_behaviour.core.timeline import RESOLUTION, Timeline
from face_behaviour.mind import choice
from face_behaviour.mind.appraisal import Appraiser, teaching
from face_behaviour.mind.dialogue.causes import Cause, Causes
from face_behaviour.mind.dialogue.tone import Tone
from face_behaviour.mind.events import EXPRESS, Event, Mood, Reaction, Step, Stimulus
from face_behaviour.mind.habituation import Habits
from face_behaviour.mind.memory import Memory
from face_behaviour.mind.mind_map import Action, MindMap, State
from face_behaviour.mind.mood import BiasedMood, WeightedMood, traits
from face_behaviour.mind.overhearing import Overhearing, as_stimulus
from face_behaviour.mind.person import Person

_NOTHING = Stimulus("nothing")


class Mind:
    """Decides what a character does. It reads no clock: every call is told the time, in seconds.

    Attributes:
        listeners: Functions that are called with every `Event`.
        origin: What its reactions name as their sender.
    """

    _last: Stimulus  # the one that the mood is decaying from
    _overhearing: Overhearing
    _next_insight: float

    def __init__(
        self,
        mind_map: MindMap,
        seed: int,
        namespace: str = DEFAULT_NAMESPACE,
        memory: Memory | None = None,
    ) -> None:
        self.memory = memory or Memory()
        self.listeners: list[Callable[[Event], None]] = []
        self.state = self.context = ""
        self.namespace, self.origin = namespace, f"{namespace.rstrip('/')}/mind"
        self._seed = seed
        self._timeline, self._numbers = Timeline(), count(1)
        self.memory.labels.watchers.append(
            lambda label, kept: None if kept else self._habits.drop(label)
        )
        self.memory.people.watchers.append(
            lambda name, kept: None if kept else self._appraiser.part(name)
        )
        self.adopt(mind_map)

    @property
    def due(self) -> float:
        """When `tick` next has something to do, in the caller's seconds."""
        return self._timeline.clock(min(self._overhearing.due, self._next_insight))

    @property
    def ignoring(self) -> bool:
        """Whether its state, such as `asleep`, keeps it from noticing anything."""
        return (self.map.states.get(self.state) or State()).ignore_stimuli

    def adopt(self, mind_map: MindMap) -> None:
        """Become another character, in its resting mood. The memory stays."""
        self.map = mind_map
        self.state = find(self.state, mind_map.states) or ""
        self.context = find(self.context, mind_map.contexts) or mind_map.context
        self._appraiser = Appraiser(mind_map, self.memory)
        self._start()

    def reset(self) -> None:
        """Return mood, context, habits and random streams to the start, and unlearn all labels."""
        for label in list(self.memory.labels):
            self.memory.labels.remove(label)
        self.context = self.map.context
        self._start()

    def forget(self, source: str) -> bool:
        """Forget a person, and say whether they were remembered."""
        if fold(self._last.source) == fold(source):
            self._last = replace(self._last, source="")
        self._causes.forget(source)
        self._overhearing.forget(source)
        return self._appraiser.strangers.remove(fold(source)) | self.memory.people.remove(
            fold(source)
        )

    def knows(self, label: str) -> bool:
        """Whether a stimulus needs no weights to be understood."""
        return self._appraiser.known(label) is not None

    def mood(self, now: float) -> Mood:
        """The mood. Asking changes nothing."""
        return self._mood_at(self._timeline.peek(now))

    def cause(self, emotion: str) -> Cause | None:
        """The stimulus that last had much to do with an emotion."""
        return self._causes.by_emotion.get(self.map.emotions.index(emotion))

    def talked_into(self, emotion: str, now: float) -> bool:
        """Whether its own replies raise an emotion more than stimuli do."""
        time, index = self._timeline.peek(now), self.map.emotions.index(emotion)
        if (tone := self._tone.at(time)) is None:
            return False
        return bool(tone[index] > max(self._mood.at(time)[index] - self.map.personality[index], 0))

    def person(self, stimulus: Stimulus) -> Person:
        """What it knows of a stimulus's source."""
        return self._appraiser.person(stimulus)

    def speak(self, reply: str, cues: Iterable[tuple[str, float]], now: float) -> None:
        """Let the expressions in its own reply, as names and intensities, move the mood a little.

        It leads to no reaction and no insight, and nothing is learned.
        """
        if not self.ignoring:
            self._tone.take(reply, cues, self._timeline.place(now))

    def perceive(self, stimulus: Stimulus, now: float) -> list[Reaction]:
        """Let a stimulus move the mood, and return the answer.

        The answer is empty if the emotion has no reaction. It has several if a chain holds
        reactions that are not facial: each of those is its own, so that other nodes see it.
        """
        label = self._appraiser.label(stimulus)
        known = stimulus if label == stimulus.label else replace(stimulus, label=label)
        return self._feel(known, self._timeline.place(now))

    def overhear(
        self, reaction: Reaction, source: str, teacher: MindMap | None, now: float
    ) -> None:
        """Notice another character's reaction, as a stimulus of its name, at a later `tick`.

        An unknown name is learned from the other's mind map. If that lacks it too, it is ignored.
        """
        if not self._overhearing.heeds(reaction, self._timeline.peek(now)):
            return
        name = reaction.name
        weights = teaching(teacher, name) if teacher and not self.knows(name) else {}
        stimulus = as_stimulus(reaction, source, weights)
        with suppress(InputError):
            known = replace(stimulus, label=self._appraiser.label(stimulus))
            self._overhearing.hear(known, self._timeline.place(now))

    def tick(self, now: float) -> list[Reaction]:
        """The insights and answers that have fallen due. Each bears its own time, not `now`."""
        until = self._timeline.read(now) + RESOLUTION
        due: list[Reaction] = []
        while True:
            insight = self._next_insight
            if noticed := self._overhearing.notice(min(insight, until)):
                stimulus, time = noticed
                due += self._feel(stimulus, self._timeline.place(self._timeline.clock(time)))
            elif insight <= until:
                self._next_insight = next(self._insights, inf)
                due += self._hint(insight)
            else:
                return due

    def express(self, expression: str, now: float) -> Reaction:
        """The reaction that shows an expression, whatever the mood, and without moving it."""
        steps = (Step(expression.strip(), hold=self._hold(Action(""))),)
        return self._issue(
            steps[0].expression, steps, Stimulus(EXPRESS), self._timeline.place(now), "asked for"
        )

    def report(self, reaction: Reaction) -> None:
        """Tell the listeners of a reaction, once it is clear that no flood holds it back."""
        kind, time = "insight" if reaction.insight else "reaction", reaction.time
        self._tell(kind, reaction.name, reaction.source, time, reaction.explanation)

    def hold_state(self, name: str) -> None:
        """Enter a state, or release it with an empty name."""
        self.state = require("state", name, self.map.states) if name.strip() else ""

    def set_context(self, name: str) -> None:
        """Enter a background context, or leave it with an empty name."""
        self.context = require("context", name, self.map.contexts) if name.strip() else ""

    def _start(self) -> None:
        self._mood: WeightedMood | BiasedMood = (
            WeightedMood(self.map) if self.map.wells is None else BiasedMood(self.map)
        )
        self._habits = Habits(self.map.habituation)
        self._choosing, self._hinting, self._seeding = (
            stream(self._seed, purpose, self.namespace)
            for purpose in ("choice", "insight", "reactions")
        )
        self._last, self._causes, self._tone = _NOTHING, Causes(), Tone(self.map)
        self._insights: Iterator[float] = iter(())
        self._next_insight = inf
        self._overhearing = Overhearing()

    def _mood_at(self, time: float) -> Mood:
        numbers = self._tone.colour_numbers(self._mood.numbers(time), time)
        return Mood(dict(zip(self.map.emotions, numbers, strict=False)), *numbers[-3:])

    def _feel(self, stimulus: Stimulus, time: float) -> list[Reaction]:
        mind_map, label = self.map, stimulus.label
        tell = partial(self._tell, "stimulus", label, stimulus.source, self._timeline.clock(time))
        if self.ignoring:
            tell(f"ignored while {self.state}")
            return []
        appraisal = self._appraiser.appraise(stimulus, self._timeline.clock(time))
        freshness = self._habits.expose(label, stimulus.intensity, time)
        if appraisal.intensity * freshness <= 0 or not appraisal.felt.any():
            tell("too weak to move the mood")
            return []
        before = self._mood.at(time)
        background = traits(mind_map.personality, mind_map.contexts.get(self.context))
        self._mood.stir(appraisal.felt, background, appraisal.intensity * freshness, time)
        self._last, self._insights = stimulus, self._insight_times(time)
        self._next_insight = next(self._insights, inf)

        after, rest = self._mood.at(time), mind_map.personality
        self._causes.note(stimulus, appraisal, background - rest, before - rest, after - rest)
        before, mood = self._tone.colour(before, time), self._tone.colour(after, time)
        index = choice.reacting_emotion(mind_map, mood, appraisal.weights, appraisal.felt)
        options = choice.candidates(mind_map, mind_map.emotions[index], float(mood[index]))
        action = options[int(self._choosing.random() * len(options))] if options else None
        why = choice.explanation(
            mind_map, stimulus, freshness, before, mood, index, options, action
        )
        tell("" if action else why)
        return self._perform(action, freshness, time, why) if action else []

    def _hint(self, time: float) -> list[Reaction]:
        action = choice.insight_action(self.map, self._mood.at(time))
        if action is None or action.expression is None or self.ignoring:
            return []
        steps = (Step(action.expression, action.intensity, share=self.map.insight.share),)
        why = f"{action.emotion} lingers after {self._last.label}"
        return [self._issue(action.name, steps, self._last, time, why, insight=True)]

    def _insight_times(self, start: float) -> Iterator[float]:
        """They are drawn as they are needed, since a long decay has very many."""
        insight, duration = self.map.insight, self.map.decay.duration
        drawn = accumulate(draw(self._hinting, insight.every) for _ in count())
        for delay in (share * duration for share in insight.at) if insight.at else drawn:
            if delay >= duration or insight.share == 0:
                return
            yield start + delay

    def _perform(self, action: Action, freshness: float, time: float, why: str) -> list[Reaction]:
        links = list(self.map.chain(action))
        steps = tuple(
            Step(a.expression, a.intensity * freshness, self._hold(a))
            for a in links
            if a.expression
        )
        facial = next((link for link in links if link.expression), None)
        return [
            self._issue(link.name, steps if link is facial else (), self._last, time, why)
            for link in links
            if link is facial or link.expression is None
        ]

    def _hold(self, action: Action) -> float | None:
        interval = action.hold or self.map.hold
        return None if interval is None else draw(self._choosing, interval)

    def _issue(
        self,
        name: str,
        steps: tuple[Step, ...],
        cause: Stimulus,
        time: float,
        why: str,
        insight: bool = False,
    ) -> Reaction:
        return Reaction(
            name=name,
            steps=steps,
            insight=insight,
            time=self._timeline.clock(time),
            cause=cause.label,
            source=cause.source,
            explanation=why,
            seed=1 + int(self._seeding.random() * 2**32),
            id=f"reaction-{next(self._numbers)}",
            stimulus_id=cause.id,
            hops=cause.hops,
            origin=self.origin,
        )

    def _tell(self, kind: str, name: str, source: str, now: float, why: str) -> None:
        for listener in self.listeners:
            listener(Event(now, kind, name, source, self.mood(now), why))
