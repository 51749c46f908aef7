"""A running mind: a mind map, its mood, and the reactions that follow."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, takewhile

from face_behaviour.chance import DEFAULT_NAMESPACE, stream
from face_behaviour.mind import choice, pad
from face_behaviour.mind.events import Reaction, Step, Stimulus
from face_behaviour.mind.mind_map import Action, MindMap, State
from face_behaviour.mind.mood import WeightedMood, felt, traits
from face_behaviour.names import require
from face_behaviour.timeline import Timeline


@dataclass(frozen=True)
class Mood:
    """A mood at one time: weights that sum to 1, and their mean point in PAD space."""

    weights: dict[str, float]
    pleasure: float
    arousal: float
    dominance: float

    @property
    def dominant(self) -> str:
        """The emotion with the most weight."""
        return max(self.weights, key=self.weights.__getitem__)

    def __getitem__(self, emotion: str) -> float:
        return self.weights[emotion]

    def __str__(self) -> str:
        ranked = sorted(self.weights.items(), key=lambda item: -item[1])
        return ", ".join(f"{name} {weight:.2f}" for name, weight in ranked if weight >= 0.005)


class Mind:
    """Decides what a character does. It reads no clock: every call is told the time, in seconds."""

    def __init__(self, mind_map: MindMap, seed: int, namespace: str = DEFAULT_NAMESPACE) -> None:
        self.map = mind_map
        self.state = ""
        self._points = pad.points(mind_map.emotions)
        self._mood = WeightedMood(mind_map)
        self._timeline = Timeline()
        self._choosing = stream(seed, "choice", namespace)
        self._hinting = stream(seed, "insight", namespace)
        self._seeding = stream(seed, "reactions", namespace)
        self._numbers = count(1)
        self._last = Stimulus("none")
        self._insights: deque[float] = deque()

    def mood(self, now: float) -> Mood:
        """The mood. Asking changes nothing."""
        weights = self._mood.at(self._timeline.peek(now))
        return Mood(
            dict(zip(self.map.emotions, weights.tolist(), strict=True)),
            *(weights @ self._points).tolist(),
        )

    def perceive(self, stimulus: Stimulus, now: float) -> list[Reaction]:
        """Let a stimulus move the mood, and return the answer.

        The answer is empty if the emotion has no reaction. It has several if a chain holds
        reactions that are not facial: each of those is its own, so that other nodes see it.
        """
        label = require("stimulus", stimulus.label, self.map.stimuli)
        time = self._timeline.place(now)
        if self._held.ignore_stimuli or stimulus.intensity == 0:
            return []
        action_weights, before = self.map.stimuli[label], self.mood(now)
        stirring = felt(action_weights, None, self.map.update)
        self._mood.stir(stirring, traits(self.map.personality, None), stimulus.intensity, time)
        self._last = replace(stimulus, label=label)
        self._insights = deque(self._insight_times(time))

        mood = self._mood.at(time)
        index = choice.reacting_emotion(self.map, mood, action_weights)
        emotion = self.map.emotions[index]
        options = choice.candidates(self.map, emotion, mood[index])
        if not options:
            return []
        action = options[self._choosing.integers(len(options))]
        near = ", ".join(f"{option.name} ({option.weight:g})" for option in options)
        explanation = (
            f"{label} moved the mood from [{before}] to [{self.mood(now)}]; {emotion} reacts, "
            f"at {mood[index]:.2f}; nearest: {near}; chose {action.name}"
        )
        return self._perform(action, time, explanation)

    def tick(self, now: float) -> list[Reaction]:
        """The insights that have fallen due. Each bears its own time, not `now`."""
        until, due = self._timeline.read(now), []
        while self._insights and self._insights[0] <= until:
            time = self._insights.popleft()
            action = choice.insight_action(self.map, self._mood.at(time))
            if action and action.expression and not self._held.ignore_stimuli:
                step = Step(action.expression, action.intensity, share=self.map.insight.share)
                why = f"{action.emotion} lingers after {self._last.label}"
                due.append(
                    self._answer(Reaction(action.name, (step,), True, explanation=why), time)
                )
        return due

    def express(self, expression: str, now: float) -> Reaction:
        """The reaction that shows an expression, whatever the mood, and without moving it."""
        step = Step(expression.strip(), hold=self._hold(Action("")))
        reaction = Reaction(step.expression, (step,), cause="express", explanation="asked for")
        return self._issue(reaction, self._timeline.place(now))

    def hold_state(self, name: str) -> None:
        """Enter a state, or release it with an empty name."""
        self.state = require("state", name, self.map.states) if name.strip() else ""

    @property
    def _held(self) -> State:
        return self.map.states.get(self.state) or State()

    def _insight_times(self, start: float) -> Iterator[float]:
        insight, duration = self.map.insight, self.map.decay.duration

        def intervals() -> Iterator[float]:
            elapsed = 0.0
            while True:
                elapsed += self._hinting.uniform(*insight.every)
                yield elapsed

        delays = (share * duration for share in insight.at) if insight.at else intervals()
        return (
            start + delay
            for delay in takewhile(lambda d: insight.share > 0 and d < duration, delays)
        )

    def _perform(self, action: Action, time: float, explanation: str) -> list[Reaction]:
        links = list(self.map.chain(action))
        steps = tuple(Step(a.expression, a.intensity, self._hold(a)) for a in links if a.expression)
        facial = next((link for link in links if link.expression), None)
        return [
            self._answer(
                Reaction(link.name, steps if link is facial else (), explanation=explanation), time
            )
            for link in links
            if link is facial or link.expression is None
        ]

    def _hold(self, action: Action) -> float | None:
        interval = action.hold or self.map.hold
        return None if interval is None else self._choosing.uniform(*interval)

    def _answer(self, reaction: Reaction, time: float) -> Reaction:
        last = self._last
        return self._issue(
            replace(reaction, cause=last.label, source=last.source, stimulus_id=last.id), time
        )

    def _issue(self, reaction: Reaction, time: float) -> Reaction:
        seed, number = int(self._seeding.integers(1, 2**32)), next(self._numbers)
        return replace(
            reaction, time=self._timeline.clock(time), seed=seed, id=f"reaction-{number}"
        )
