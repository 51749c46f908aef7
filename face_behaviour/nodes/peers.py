"""Other characters: their reactions, and their mind maps to learn from."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from std_msgs.msg import String

from face_behaviour import msg
from face_behaviour.core.ros_names import is_topic_name
from face_behaviour.mind.appraisal import teaching
from face_behaviour.mind.character_file import parse_mind_map
from face_behaviour.mind.events import Stimulus
from face_behaviour.mind.mind import Mind
from face_behaviour.mind.mind_map import MindMap
from face_behaviour.nodes import qos
from face_behaviour.nodes.base import FaceNode
from face_behaviour.runtime.messages import from_reaction

_MOST_FOLLOWED = 256  # characters
_MOST_WAITING = 50  # stimuli
_PATIENCE = 2.0  # seconds that a stimulus waits for its sender's mind map


class Peers:
    """Each character is a namespace, and publishes its mind map on the latched `character`.

    Args:
        node: The mind's.
        mind: Is told of the reactions of `watched`.
        watched: Namespaces.
        perceive: Takes a stimulus that had to wait.
    """

    def __init__(
        self,
        node: FaceNode,
        mind: Mind,
        watched: Sequence[str],
        perceive: Callable[[Stimulus], None],
    ) -> None:
        self._node, self._mind, self._perceive = node, mind, perceive
        self._maps: dict[str, MindMap | None] = {}
        self._waiting: deque[tuple[float, str, Stimulus]] = deque(maxlen=_MOST_WAITING)
        for namespace in watched:
            if namespace != node.get_namespace():
                self._follow(namespace)
                node.listen(
                    msg.Reaction,
                    f"{namespace}/reaction",
                    partial(self._on_reaction, namespace),
                    qos.EVENTS,
                )

    def taught(self, stimulus: Stimulus, origin: str) -> Stimulus | None:
        """An unknown stimulus with the weights of the character that sent it, if one did.

        None means that it will go to `perceive` once that character's mind map has come.
        """
        sender = self._sender(stimulus.source, origin)
        if sender is None:
            return stimulus
        if (teacher := self._maps[sender]) is None:
            self._waiting.append((self._node.now(), sender, stimulus))
            return None
        return replace(stimulus, weights=teaching(teacher, stimulus.label))

    def release(self) -> None:
        """Pass on the stimuli whose mind map has come, or is not going to."""
        now = self._node.now()
        for _ in range(len(self._waiting)):
            since, sender, stimulus = waiting = self._waiting.popleft()
            if (teacher := self._maps[sender]) is None and 0 <= now - since < _PATIENCE:
                self._waiting.append(waiting)
                continue
            with self._node.refusing("stimulus"):
                self._perceive(
                    replace(stimulus, weights=teaching(teacher, stimulus.label) if teacher else {})
                )

    def _sender(self, source: str, origin: str) -> str | None:
        """The namespace that the source names, at the root or beside this; else the origin's."""
        own = self._node.get_namespace()
        beside = f"{own.rpartition('/')[0]}/{source}"
        for namespace in (f"/{source.lstrip('/')}", beside, origin.rpartition("/")[0]):
            if namespace in self._maps:
                return namespace
            followable = namespace != own and namespace[:1] == "/" and is_topic_name(namespace)
            if (
                followable
                and len(self._maps) < _MOST_FOLLOWED
                and self._node.count_publishers(f"{namespace}/character")
            ):
                self._follow(namespace)
                return namespace
        return None

    def _follow(self, namespace: str) -> None:
        self._maps[namespace] = None
        self._node.listen(
            String, f"{namespace}/character", partial(self._on_character, namespace), qos.LATCHED
        )

    def _on_character(self, namespace: str, message: String) -> None:
        self._maps[namespace] = parse_mind_map(message.data, f"{namespace}/character")
        self.release()

    def _on_reaction(self, namespace: str, message: msg.Reaction) -> None:
        reaction = from_reaction(message, "")
        self._mind.overhear(reaction, namespace.strip("/"), self._maps[namespace], self._node.now())
