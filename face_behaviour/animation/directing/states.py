"""What a held state, such as `thinking` or `asleep`, does to the resting face and its layers."""

from __future__ import annotations

from dataclasses import dataclass

from face_behaviour.animation.acting import Acting
from face_behaviour.animation.directing.reactions import Reactions
from face_behaviour.animation.layers.blinks import Blinks
from face_behaviour.animation.layers.gaze import Gaze, Mode
from face_behaviour.animation.layers.mirror import Mirror
from face_behaviour.animation.layers.sway import Sway
from face_behaviour.animation.player import Player
from face_behaviour.animation.repertoire import Repertoire
from face_behaviour.mind.mind_map import MindMap, State


@dataclass
class States:
    """Any expression plays over the state, and the face then comes back to it.

    Attributes:
        held: The name of the one that it rests on; empty for neutral.
    """

    player: Player
    reactions: Reactions
    acting: Acting
    blinks: Blinks
    sway: Sway
    mirror: Mirror
    gaze: Gaze
    held: str = ""

    def begin(self, name: str, mind_map: MindMap, repertoire: Repertoire, time: float) -> None:
        """Rest on another state, and make once any gesture that it names."""
        self.rest_on(name, mind_map, repertoire, time)
        for part, size in mind_map.states[name].look.blend.items() if name else ():
            if not repertoire.lacks(part):
                self.acting.gesture(repertoire.resolve(part), size, time)

    def rest_on(self, name: str, mind_map: MindMap, repertoire: Repertoire, time: float) -> None:
        """Rest on a state as a character has it, or on neutral for an empty name."""
        state = mind_map.states.get(name) or State()
        look, asleep = repertoire.combine(state.look), state.ignore_stimuli
        self.player.rest_on(look, 1.0 if asleep else min(sum(look.blend.values()), 1.0), time)
        self.held = name
        if asleep:
            self.reactions.drop_insights(time)
        self.blinks.enabled, self.sway.awake = state.blinks, not asleep
        self.mirror.settings = None if asleep else mind_map.mirroring
        looks = any(channel.startswith(("gaze_", "eyeLook")) for channel in look.pose)
        self.gaze.mode = Mode.ASLEEP if asleep else Mode.STEADY if looks else Mode.FREE
        for layer in (self.blinks, self.sway, self.mirror, self.gaze):
            layer.due = time
