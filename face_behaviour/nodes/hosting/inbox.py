"""A node's incoming messages, taken in the order in which they were sent."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.subscription import Subscription
from rclpy.waitable import NumberOfEntities, Waitable

_HANDLED_AT_ONCE = 8  # messages, after which the timers have their turn
_MOST_ROUNDS = 4000  # of taking, so that no flood keeps the node at it for ever


class _Queue(NamedTuple):
    subscription: Any
    messages: deque[tuple[int, Any]]  # each with the time at which DDS says that it was sent
    callback: Callable[[Any], None]
    overflowed: Callable[[], None] | None


class _LeftToInbox(ReentrantCallbackGroup):
    """The executor leaves this group's subscriptions alone, and still reports their events."""

    def can_execute(self, entity: object) -> bool:
        return not isinstance(entity, Subscription)


class Inbox(Waitable):
    """Takes all that has arrived on its subscriptions, and hands it out oldest first.

    rclpy's executor takes one message of each topic in turn, so `hush` could overtake `say`, and a
    burst would overrun a subscription unnoticed. It also hides a message's time of sending on
    Humble. So the inbox waits on the subscriptions itself.

    Attributes:
        group: The callback group that its subscriptions must be made with.
    """

    def __init__(self, node: Node) -> None:
        super().__init__(node.default_callback_group)
        self.group, self._node = _LeftToInbox(), node
        self._queues: list[_Queue] = []
        self._pointers: set[int] = set()  # by which a wait set names the subscriptions
        self._backlog = False
        node.add_waitable(self)

    def add(
        self, subscription: Any, depth: int, overflowed: Callable[[], None] | None = None
    ) -> None:
        """Serve a subscription. Past `depth` waiting messages, the oldest gives way."""
        waiting: deque[tuple[int, Any]] = deque(maxlen=depth)
        self._queues.append(_Queue(subscription, waiting, subscription.callback, overflowed))
        self._pointers.add(subscription.handle.pointer)

    def get_num_entities(self) -> NumberOfEntities:
        """Tell the executor how much room the inbox needs in its wait set."""
        return NumberOfEntities(num_subs=len(self._queues))

    def add_to_wait_set(self, wait_set: Any) -> None:
        """Have the executor wake for any of the subscriptions."""
        for queue in self._queues:
            wait_set.add_subscription(queue.subscription.handle)

    def is_ready(self, wait_set: Any) -> bool:
        """Whether a message has arrived, or is left from the last turn."""
        ready = wait_set.get_ready_entities("subscription")
        return self._backlog or not self._pointers.isdisjoint(ready)

    def take_data(self) -> None:
        """Take until a whole round finds nothing, so that no earlier message is left behind."""
        for _ in range(_MOST_ROUNDS):
            if not sum(map(self._take, self._queues)):
                return

    async def execute(self, _taken: None) -> None:
        """Hand out the oldest few messages."""
        for _ in range(_HANDLED_AT_ONCE):
            if not (waiting := [queue for queue in self._queues if queue.messages]):
                break
            oldest = min(waiting, key=lambda queue: queue.messages[0][0])
            oldest.callback(oldest.messages.popleft()[1])
        self._backlog = any(queue.messages for queue in self._queues)
        if self._backlog:
            self._node.executor.wake()

    def _take(self, queue: _Queue) -> bool:
        with queue.subscription.handle:
            taken = queue.subscription.handle.take_message(queue.subscription.msg_type, False)
        if taken is None:
            return False
        if queue.overflowed and len(queue.messages) == queue.messages.maxlen:
            queue.overflowed()
        message, info = taken
        queue.messages.append((info["source_timestamp"], message))
        return True
