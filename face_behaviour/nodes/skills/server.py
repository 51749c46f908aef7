"""What ROS4HRI's actions share: `meta.priority`, cancelling, and the error codes of std_skills."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from face_behaviour.core.errors import InputError
from face_behaviour.nodes.hosting.base import FaceNode

_UNKNOWN_NODE = "_NODE_NAME_UNKNOWN_"  # DDS may find a server before it learns whose that is


class Code(IntEnum):
    """The values of `error_code` in std_skills/Result."""

    DONE = 0
    INTERRUPTED = 4
    BAD_MESSAGE = 74
    CANCELLED = 125
    NOT_SUPPORTED = 134
    OTHER = 255


class NotSupportedError(InputError):
    """A goal asks for something that this implementation of the skill does not have."""


class Call:
    """One goal of a skill.

    Attributes:
        handle: rclpy's.
        request: The goal's message.
        outcome: Gets its code and its message.
        on_end: Is called once, however it ends.
    """

    def __init__(self, handle: Any) -> None:
        self.handle, self.request, self.outcome = handle, handle.request, Future()
        self.on_end: Callable[[], None] = lambda: None

    def end(self, code: Code, message: str = "") -> None:
        """Give the result, unless it has one."""
        if not self.outcome.done():
            self.outcome.set_result((code, message))
            self.on_end()


class SkillServer:
    """Serves an action. A goal is rejected while one of a higher priority runs.

    Args:
        node: Has the server.
        action_type: Its goal has `meta`, and its result has `result`.
        name: Of the action.
        wake: Is called at each goal. From then on, call `tick` while the server is `busy`.
    """

    def __init__(
        self, node: FaceNode, action_type: Any, name: str, wake: Callable[[], None]
    ) -> None:
        self.node, self.action_type, self.name, self._wake = node, action_type, name, wake
        self._calls: list[Call] = []
        self._closed = ""  # why it takes no more goals
        self._server = ActionServer(
            node,
            action_type,
            name,
            self._execute,
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    @property
    def busy(self) -> bool:
        """Whether a goal has yet to give its result."""
        return bool(self._calls)

    @property
    def running(self) -> list[Call]:
        """The goals that have not ended, oldest first."""
        return [call for call in self._calls if not call.outcome.done()]

    def screen(self, request: Any) -> None:
        """Raise `InputError` to reject a goal, whose client is then given no reason."""
        highest = max((call.request.meta.priority for call in self.running), default=0)
        if request.meta.priority < highest:
            raise InputError(f"its priority is {request.meta.priority}, and one of {highest} runs")

    def start(self, call: Call) -> None:
        """Begin a goal, or raise `InputError` before anything has changed."""
        raise NotImplementedError

    def preempt(self, old: Call, new: Call) -> None:
        """End a goal, as another takes its place."""
        caller = new.request.meta.caller
        old.end(Code.INTERRUPTED, f"a goal of {caller or 'another caller'} took its place")

    def tick(self) -> None:
        """End the goals whose clients have cancelled them."""
        for call in self.running:
            if call.handle.is_cancel_requested:
                call.end(Code.CANCELLED, "cancelled")

    def rival(self) -> str:
        """The name of another node that serves this action and goes first, if there is one.

        Among characters, the first namespace in the alphabet does. Any other node goes before them.
        """
        own_name, own_namespace = self.node.get_name(), self.node.get_namespace()
        for server in self.node.get_publishers_info_by_topic(f"{self.name}/_action/status"):
            name, namespace = server.node_name, server.node_namespace
            if name != _UNKNOWN_NODE and (name != own_name or namespace < own_namespace):
                return f"{namespace.rstrip('/')}/{name}"
        return ""

    def close(self, why: str) -> None:
        """End every goal, and any that still comes."""
        self._closed = why
        for call in self.running:
            call.end(Code.INTERRUPTED, why)

    def destroy(self) -> None:
        """A node does not destroy its action servers."""
        self._server.destroy()

    def _admit(self, request: Any) -> Any:
        self.node.health.heard(request)
        with self.node.refusing(self.name):
            self.screen(request)
            return GoalResponse.ACCEPT
        return GoalResponse.REJECT

    async def _execute(self, handle: Any) -> Any:
        self._calls.append(call := Call(handle))
        self._wake()
        try:
            if self._closed:
                call.end(Code.INTERRUPTED, self._closed)
            else:
                self.start(call)
        except InputError as error:
            unsupported = isinstance(error, NotSupportedError)
            call.end(Code.NOT_SUPPORTED if unsupported else Code.BAD_MESSAGE, str(error))
        code, message = await call.outcome
        self._calls.remove(call)
        if code not in (Code.DONE, Code.INTERRUPTED, Code.CANCELLED):
            self.node.drop(self.name, InputError(message))
        {Code.DONE: handle.succeed, Code.CANCELLED: handle.canceled}.get(code, handle.abort)()
        answer = self.action_type.Result()
        answer.result.error_code, answer.result.error_msg = int(code), message
        return answer
