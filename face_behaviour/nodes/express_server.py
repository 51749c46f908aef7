"""The server of the action `express`, in the mind's node."""

from __future__ import annotations

import math
import time
from collections import deque
from itertools import count
from typing import Any, NamedTuple

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.qos import QoSProfile
from rclpy.task import Future

from face_behaviour.action import Express
from face_behaviour.core.errors import InputError
from face_behaviour.mind.goals import ExpressGoal, Outcome
from face_behaviour.nodes.hosting.base import FaceNode
from face_behaviour.runtime.parts.goals import GoalHandle
from face_behaviour.runtime.parts.mind import MindPart

_STARTING = 5.0  # real seconds that a goal waits for an animator, which starts later than the mind
# Real seconds between looks for it, and between two results. By default a client keeps only ten
# results, so it would lose some of those that a flood or a reset ends together.
_PERIOD = 0.025
_REQUESTS = QoSProfile(depth=1000)  # so that a burst of goals or cancels is not lost either
_DELIVERY = 0.2  # real seconds for the last results to leave, as the node stops
_LONGEST_CLOSING = 2.0  # real seconds, however many results are left


def goal_prefix(node: FaceNode) -> str:
    """What the ids of a node's goals begin with. It differs each time that the node starts."""
    return f"goal-{node.conditions.run}-"


class _Request(NamedTuple):
    handle: GoalHandle | None  # None for a goal that makes no sense
    result: Future


class ExpressServer:
    """Hands each goal to the mind's part, and its phases and its outcome to the client."""

    def __init__(self, node: FaceNode, part: MindPart) -> None:
        self._node, self._part = node, part
        self._prefix, self._numbers = goal_prefix(node), count(1)
        self._requests: dict[bytes, _Request] = {}  # by the client's id
        self._waiting: dict[GoalHandle, float] = {}  # for an animator, each until a steady time
        self._ended: deque[tuple[Future, Outcome, str]] = deque()  # whose results are yet to go
        self._closes: float | None = None
        self._answered = -math.inf  # when, since `close`, a client last waited for its result
        self._timer = node.create_timer(
            _PERIOD, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._timer.cancel()
        self._server = ActionServer(
            node,
            Express,
            "express",
            self._execute,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
            goal_service_qos_profile=_REQUESTS,
            result_service_qos_profile=_REQUESTS,
            cancel_service_qos_profile=_REQUESTS,
        )

    @property
    def closed(self) -> bool:
        """Whether every client has had its result, after `close`, or time is up."""
        if self._requests:
            self._answered = time.monotonic()
        return time.monotonic() >= min(self._answered + _DELIVERY, self._closes or math.inf)

    def close(self) -> None:
        """End every goal, as the node is to stop."""
        self._closes = time.monotonic() + _LONGEST_CLOSING
        self._submit()
        with self._part.host.at(self._node.now()):
            self._part.end_goals(Outcome.LOST, "the mind is stopping")

    def destroy(self) -> None:
        """Stop serving."""
        self._server.destroy()

    def _accept(self, client: Any) -> None:
        asked, result, handle = client.request, Future(), None
        self._node.health.heard(asked)
        try:
            fields = asked.expression, asked.state, asked.intensity, asked.duration, asked.priority
            handle = GoalHandle(ExpressGoal(f"{self._prefix}{next(self._numbers)}", *fields))
        except InputError as error:
            self._node.drop("express", error)
            self._end(result, Outcome.REFUSED, str(error))
        self._requests[bytes(client.goal_id.uuid)] = _Request(handle, result)
        client.execute()
        if handle:
            handle.listeners.append(lambda changed: self._tell(client, changed, result))
            self._waiting[handle] = time.monotonic() + _STARTING
            self._submit()

    def _submit(self) -> None:
        """Pass on the goals that need no animator, or have one to hear them."""
        node = self._node
        heard = node.count_publishers(node.resolve_topic_name("express_status")) and (
            node.count_subscribers(node.resolve_topic_name("accepted_goal"))
        )
        for handle, deadline in list(self._waiting.items()):
            if self._closes is not None:
                handle.update(outcome=Outcome.LOST, message="the mind is stopping")
            elif heard or not handle.goal.expression:
                del self._waiting[handle]
                with self._part.host.at(node.now()):
                    self._part.goals.submit(handle)
            elif time.monotonic() > deadline:
                handle.update(outcome=Outcome.LOST, message="no animator is running")
        if self._waiting and self._timer.is_canceled():
            self._timer.reset()

    def _tick(self) -> None:
        if self._waiting:
            self._submit()
        if self._ended:
            self._send_result()
        elif not self._waiting:
            self._timer.cancel()

    def _end(self, result: Future, outcome: Outcome, message: str) -> None:
        self._ended.append((result, outcome, message))
        if self._timer.is_canceled():
            self._timer.reset()
            self._send_result()

    def _send_result(self) -> None:
        result, outcome, message = self._ended.popleft()
        result.set_result((outcome, message))
        self._node.executor.wake()

    def _cancel(self, client: Any) -> CancelResponse:
        handle, _ = self._requests.get(bytes(client.goal_id.uuid), (None, None))
        if handle is None or handle.outcome:
            return CancelResponse.REJECT
        if handle in self._waiting:
            handle.update(outcome=Outcome.CANCELLED)
        else:
            with self._part.host.at(self._node.now()):
                self._part.goals.cancel(handle.goal.id)
        return CancelResponse.ACCEPT

    def _tell(self, client: Any, handle: GoalHandle, result: Future) -> None:
        if handle.outcome is None:
            client.publish_feedback(Express.Feedback(phase=handle.phase))
        else:
            self._waiting.pop(handle, None)
            self._end(result, handle.outcome, handle.message)

    async def _execute(self, client: Any) -> Any:
        key = bytes(client.goal_id.uuid)
        outcome, message = await self._requests[key].result
        del self._requests[key]
        success = outcome is Outcome.ENDED
        ending = client.succeed if success else client.abort
        (client.canceled if client.is_cancel_requested and not success else ending)()
        return Express.Result(success=success, outcome=outcome.value, message=message)
