"""The mind's part: stimuli and commands in; reactions, the mood, the state and the context out."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

from face_behaviour.core.errors import InputError
from face_behaviour.core.names import find, loose, require
from face_behaviour.mind.dialogue.mood_text import MoodText
from face_behaviour.mind.events import EXPRESS, Mood, Reaction, Stimulus
from face_behaviour.mind.goals import ExpressGoal, ExpressStatus, Outcome, Priority
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.mind.rate_limiter import RankedRateLimiter
from face_behaviour.runtime.host import Part
from face_behaviour.runtime.messages import TimedUtterance
from face_behaviour.runtime.parts.goals import OpenGoals
from face_behaviour.runtime.parts.peers import Peers
from face_behaviour.runtime.stamps import event_time
from face_behaviour.speech.text.scanning.vocabulary import FEELINGS

MOOD_PERIOD = 0.1  # seconds between samples of the mood
_HEARTBEAT = 1.0  # seconds between messages of a mood that does not change


class MindPart(Part):
    """Runs a `Mind`, holds back a flood of its reactions, and owns the state and the context.

    Attributes:
        peers: The other characters that it knows of.
        goals: Those of the action `express` that are open.
    """

    role = "mind"

    def __init__(self, mind: Mind) -> None:
        super().__init__()
        self.mind, self.peers = mind, Peers(self, mind.namespace)
        self.rate_limiter = RankedRateLimiter[list[Reaction]]()
        self.goals = OpenGoals(self)
        self._lasting_state = mind.state  # that of the `state` topic, which wins over any goal's
        self._numbers, self._finished = count(1), False
        self._held: set[str] = set()  # which topics of the state and the context it has published
        self._told: tuple[float, Mood | None] = -math.inf, None
        self._mood_text, self._described = MoodText(mind), ""

    def start(self) -> None:
        """Publish the character."""
        self.host.publish("character", self.mind.map.text)

    def receive(self, topic: str, value: Any, now: float) -> Any:
        """Take a value of the character's own topics, or of a peer's."""
        answer = None
        if "/" in topic:
            self.peers.receive(topic, value, now)
        else:
            answer = super().receive(topic, value, now)
        self._schedule()
        return answer

    def on_stimulus(self, stimulus: Stimulus, now: float) -> list[Reaction]:
        """Perceive a stimulus, unless it must first be learned from the character that sent it."""
        if not stimulus.id:
            stimulus = replace(stimulus, id=f"stimulus-{next(self._numbers)}")
        self.host.publish("perceived", stimulus)
        taught = self.peers.teach(stimulus, now)
        return self._perceive(taught, now) if taught else []

    def on_express(self, expression: str, now: float) -> list[Reaction]:
        """Show an expression, whatever the mood."""
        return self._admit([self.mind.express(expression, now)], now)

    def on_express_goal(self, goal: ExpressGoal, now: float) -> None:
        """Open a goal, or cancel it."""
        self.goals.receive(goal, now)
        self._settle_state()

    def on_express_status(self, status: ExpressStatus, now: float) -> None:
        """Learn how a goal's expression is getting on."""
        self.goals.follow(status, now)
        self._settle_state()

    def on_spoken_tags(self, tags: TimedUtterance, now: float) -> None:
        """Let the emotion of its own words move the mood, as they are about to be said."""
        cues = [(self._named(cue.value), cue.intensity) for cue in tags.utterance.cues]
        self.mind.speak(tags.utterance.id, cues, now)

    def on_state(self, name: str, _now: float) -> None:
        """Hold a state, or release it with an empty name."""
        self._set_lasting_state(
            require("state", name, self.mind.map.states) if name.strip() else ""
        )

    def on_context(self, name: str, _now: float) -> None:
        """Enter a background context, or leave it with an empty name."""
        self.mind.set_context(name)
        self._hold("held_context", self.mind.context)

    def on_kept_state(self, name: str, _now: float) -> None:
        """Take up the state from before a restart, unless a newer one has come."""
        if "lasting_state" not in self._held:
            self._set_lasting_state(find(name, self.mind.map.states) or "")

    def on_kept_context(self, name: str, now: float) -> None:
        """Take up the context from before a restart, unless a newer one has come."""
        if "held_context" not in self._held:
            known = find(name, self.mind.map.contexts) or self.mind.map.context
            self.on_context(known if name else "", now)

    def adopt(self, mind_map: MindMap) -> None:
        """Become another character."""
        self.end_goals(Outcome.CUT_OFF, "cut off as another character was loaded")
        self._change(lambda: self.mind.adopt(mind_map))

    def reset(self) -> None:
        """Return the mood, the context, the habits and the random streams to the start."""
        self.end_goals(Outcome.CUT_OFF, "cut off by a reset")
        self._change(self.mind.reset)

    def forget(self, source: str) -> bool:
        """Forget a person, also in the latched `mood_text`, and say whether they were known."""
        known = self.mind.forget(source)
        self._describe(self.host.time)
        return known

    def announce(self, goal: ExpressGoal, now: float) -> None:
        """Tell peers and viewers that a goal shows. With no steps, it moves no face again."""
        shown = Reaction(goal.expression, time=now, cause=EXPRESS, explanation="asked for")
        self._publish([replace(shown, id=goal.id, origin=self.mind.origin)])

    def end_goals(self, outcome: Outcome, message: str) -> None:
        """End every goal, and release its state."""
        self.goals.end_all(outcome, message)
        self._settle_state()

    def tick(self, now: float) -> None:
        """Publish insights, answers to peers, and the newest reaction of a flood that has ended."""
        self.goals.expire(now)
        self._settle_state()
        self._end_floods(now)
        self._publish(self.mind.tick(now))
        for stimulus in self.peers.release(now):
            try:
                self._perceive(stimulus, now)
            except InputError as error:
                self.host.refuse("stimulus", error)
        self._schedule()

    def sample(self, now: float) -> None:
        """Publish the mood if it has changed, and else once a second."""
        mood, (then, told) = self.mind.mood(now), self._told
        if mood != told or not 0 <= now - then < _HEARTBEAT:
            self._told = now, mood
            self.host.publish("mood", mood)
            self._describe(now)

    def rewind(self, seconds: float, now: float) -> None:
        """The mind's own timeline closes the gap between two readings of the clock."""
        self.goals.rewind(seconds)
        self._publish(self.mind.tick(now + seconds))
        self.tick(now)

    def finish(self) -> None:
        """End a run: publish what a flood still holds back, and start nothing new."""
        self._end_floods(math.inf)
        self.goals.finish()
        self._finished = True
        self.due = math.inf

    def _perceive(self, stimulus: Stimulus, now: float) -> list[Reaction]:
        return self._admit(self.mind.perceive(stimulus, event_time(stimulus.time, now)), now)

    def _admit(self, reactions: list[Reaction], now: float) -> list[Reaction]:
        """Publish reactions unless a flood holds them back, and return them either way."""
        now = max(now, self.host.time)  # a late event cannot end a flood
        if reactions and self.rate_limiter[Priority.of(reactions[0])].admit(reactions, now):
            self._publish(reactions)
            self.sample(now)
        return reactions

    def _named(self, word: str) -> str:
        """Another TTS may pass on a model's own word, such as `amused`, as the voice never does."""
        own = (*self.mind.map.expressions, *self.mind.map.emotions)
        usual = FEELINGS.get(loose(word), word)
        return word if usual == word or find(word, own) else usual

    def _describe(self, now: float) -> None:
        if "mood_text" in self.host.wanted and math.isfinite(now):
            described, self._described = self._described, self._mood_text.at(now)
            if self._described != described:
                self.host.publish("mood_text", self._described)

    def _end_floods(self, now: float) -> None:
        for reactions in self.rate_limiter.release(now):
            self._publish(reactions)

    def _set_lasting_state(self, state: str) -> None:
        repeat = self.mind.state in ("", self._lasting_state)  # a goal's state is told only once
        self._lasting_state = state
        self._hold("lasting_state", state)
        self._settle_state(repeat)

    def _settle_state(self, repeat: bool = False) -> None:
        """Hold the state of the `state` topic, or else that of the first goal in rank."""
        of_goals = self.goals.state(overruled=bool(self._lasting_state))
        if (state := self._lasting_state or of_goals) != self.mind.state or repeat:
            self.mind.hold_state(state)
            self._hold("held_state", state)
            self._describe(self.host.time)

    def _publish(self, reactions: list[Reaction]) -> None:
        for reaction in reactions:
            if not reaction.insight:  # which may have to wait for the face, so the host reports it
                self.mind.report(reaction)
            self.host.publish("reaction", reaction)

    def _hold(self, topic: str, name: str) -> None:
        self._held.add(topic)
        self.host.publish(topic, name)

    def _change(self, change: Callable[[], None]) -> None:
        """Change the mind, and publish the character with whatever else has changed."""
        state, context = self.mind.state, self.mind.context
        change()
        self.start()
        if self.mind.state != state:
            self._set_lasting_state(self.mind.state)
        if self.mind.context != context:
            self._hold("held_context", self.mind.context)
        if math.isfinite(self.host.time):
            self.sample(self.host.time)
            self._describe(self.host.time)
        self._schedule()

    def _schedule(self) -> None:
        if not self._finished:
            self.due = min(self.mind.due, self.rate_limiter.due, self.peers.due, self.goals.due)
