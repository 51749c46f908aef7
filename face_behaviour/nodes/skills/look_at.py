"""The skill `look_at`: its policies, as a stream of points on the topic `look_at`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from geometry_msgs.msg import PointStamped

from face_behaviour.animation.target import SELLION
from face_behaviour.core.errors import InputError, unknown
from face_behaviour.core.names import fold
from face_behaviour.core.random_streams import draw, stream
from face_behaviour.core.timeline import Timeline
from face_behaviour.nodes.hosting import qos
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.nodes.hosting.host import WRITER
from face_behaviour.nodes.hosting.transforms import Tf2Transforms
from face_behaviour.nodes.parameters import DRAWN_SEED
from face_behaviour.nodes.skills.relay import PATIENCE
from face_behaviour.nodes.skills.server import Call, Code, NotSupportedError, SkillServer
from face_behaviour.perception import ros4hri
from face_behaviour.perception.percept import Place
from face_behaviour.runtime.parts.points import PendingPoints
from face_behaviour.runtime.topics import TOPICS

POLICIES = ("tracking", "glance", "reset", "random", "social", "auto")  # an empty one is the first
GLANCE = 1.0  # seconds; the head needs about half of that to turn

_TOPIC = "look_at"
_RELEASE = (0.0, 0.0, 0.0)
_DISTANCE = 2.0  # metres to a point that only stands for a direction
_AHEAD = Place((_DISTANCE, 0.0, SELLION[2]))
_FIXATION = (0.6, 1.8)  # seconds, for `random`
_ROAM = (0.6, 0.15)  # radians of yaw and of pitch, either way, for `random`


@dataclass
class _Look:
    """What a goal looks at.

    Attributes:
        place: None to look around.
        lasts: Seconds.
        points: Brings the place into the face's frame.
        seen: When it last had an animator to look for it.
        ends: It is set once the place is found.
    """

    place: Place | None
    lasts: float
    points: PendingPoints
    seen: float
    ends: float = math.inf


class LookAtSkill(SkillServer):
    """Looks where the newest goal asks, and lets go when there is none.

    The point is sent at every tick. So it follows a frame that moves, it reaches an animator that
    is started again, and it lapses if this node is killed.

    Args:
        frame: The face's own frame in tf2. The rest are `SkillServer`'s.
    """

    def __init__(
        self, node: FaceNode, action_type: Any, name: str, wake: Callable[[], None], frame: str
    ) -> None:
        self._frame, self._transforms = frame, Tf2Transforms(node, frame)
        self._publisher = node.create_publisher(PointStamped, _TOPIC, qos.EVENTS)
        self._timeline, self._rng = Timeline(), stream(DRAWN_SEED, "look", node.get_namespace())
        self._looks: dict[Call, _Look] = {}
        self._fixation = -math.inf, _AHEAD
        self._holding = False
        super().__init__(node, action_type, name, wake)

    def screen(self, request: Any) -> None:
        """The skill's definition also rejects a glance at nothing."""
        super().screen(request)
        if fold(request.policy) == "glance" and not _has_target(request):
            raise InputError("a glance needs a target")

    def start(self, call: Call) -> None:
        """A glance lets the policy before it go on afterwards. Any other goal ends that."""
        policy = fold(call.request.policy) or POLICIES[0]
        place = _place_of(policy, call.request)
        for old in self.running[:-1]:
            if policy != "glance" or math.isfinite(self._looks[old].lasts):
                self.preempt(old, call)
        if policy in ("social", "auto"):  # which is what the face does when left alone
            self._send(_RELEASE)
            call.end(Code.DONE)
            return
        lasts = GLANCE if policy in ("glance", "reset") else math.inf
        points = PendingPoints(self._frame, self._transforms)
        self._looks[call] = _Look(place, lasts, points, self._timeline.read(self.node.now()))
        call.on_end = lambda: self._forget(call)
        self._follow()

    def tick(self) -> None:
        """Also send the next point."""
        super().tick()
        self._follow()

    def _follow(self) -> None:
        if not self._looks:
            return
        now = self._timeline.read(self.node.now())
        call, look = next(reversed(self._looks.items()))
        if now >= look.ends:
            call.end(Code.DONE)
        elif self.node.count_publishers(self.node.resolve_topic_name("playback")):
            look.seen = now
            try:
                self._aim(look, now)
            except InputError as error:
                call.end(Code.OTHER, str(error))
        elif now - look.seen > PATIENCE:
            call.end(Code.OTHER, "the animator node is not running")

    def _aim(self, look: _Look, now: float) -> None:
        look.points.add(_TOPIC, look.place or self._roam(now), now)
        if look.points.ready(now):
            self._send(look.points.pop(_TOPIC))
            look.ends = min(look.ends, now + look.lasts)

    def _roam(self, now: float) -> Place:
        if now >= self._fixation[0]:
            left, up = (_DISTANCE * math.tan(draw(self._rng, (-most, most))) for most in _ROAM)
            place = Place((_DISTANCE, left, SELLION[2] + up))
            self._fixation = now + draw(self._rng, _FIXATION), place
        return self._fixation[1]

    def _forget(self, call: Call) -> None:
        del self._looks[call]
        if self._holding and not self.running:
            self._send(_RELEASE)

    def _send(self, point: tuple[float, ...]) -> None:
        self._holding = point != _RELEASE
        self._publisher.publish(WRITER.write(TOPICS[_TOPIC], point, self.node.now()))


def _has_target(request: Any) -> bool:
    """The origin of a named frame is a target: that is how a frame is tracked."""
    point = request.target.point
    return any((point.x, point.y, point.z, request.target.header.frame_id))


def _place_of(policy: str, request: Any) -> Place | None:
    if policy not in POLICIES:
        raise NotSupportedError(unknown("policy", policy, POLICIES))
    if policy not in ("tracking", "glance"):
        return _AHEAD if policy == "reset" else None
    if not _has_target(request):
        raise InputError("the goal needs a policy or a target")
    return ros4hri.point(request.target)
