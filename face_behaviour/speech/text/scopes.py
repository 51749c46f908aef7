"""The tags that are open, and what holds for the words within them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from face_behaviour.core.errors import InputError
from face_behaviour.mind.events import check_name
from face_behaviour.speech.text import tags
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST, Mark
from face_behaviour.speech.text.tags import Tag
from face_behaviour.speech.utterance import look_directions

DEEPEST = 64  # tags within tags


@dataclass(frozen=True)
class Scope:
    """What holds inside a tag. Of each kind of mark, the innermost does.

    Attributes:
        first: How many words of the text came before it.
        own: The mark that its tag makes.
    """

    name: str = ""
    first: int = 0
    rate: float = 1.0
    marks: Mapping[str, Mark] = field(default_factory=dict)
    own: Mark | None = None
    silent: bool = False
    spelled: bool = False


class Scopes:
    """A stack of open tags that makes the best of any that are unclosed, crossed or wrong."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._stack = [Scope()]

    @property
    def inner(self) -> Scope:
        """What holds now."""
        return self._stack[-1]

    @property
    def names(self) -> list[str]:
        """The open tags, from the outermost."""
        return [scope.name for scope in self._stack[1:]]

    def open(self, tag: Tag, mark: Mark | None, first: int) -> bool:
        """Enter a tag, and tell whether there was room for it."""
        if len(self._stack) > DEEPEST:
            self._warn(f"tags may be nested {DEEPEST} deep; those within are passed over")
            return False
        outer, rate = self.inner, 1.0
        try:
            rate = tag.rate() if tag.name == "prosody" else 1.0
        except InputError as error:
            self._warn(f"<{tag.name}>: {error}")
        replaced = tag.name == "sub" and bool(tag.attributes.get("alias"))
        spelled = tag.attributes.get("interpret-as") in ("characters", "spell-out", "digits")
        self._stack.append(
            Scope(
                tag.name,
                first,
                min(max(outer.rate * rate, SLOWEST), FASTEST),
                {**outer.marks, mark.kind: mark} if mark else outer.marks,
                mark,
                outer.silent or replaced or tag.name in tags.UNSPOKEN,
                outer.spelled or spelled,
            )
        )
        return True

    def close(self, name: str) -> Scope | None:
        """Leave a tag, and any that are still open within it."""
        if name not in self.names:
            return None
        if self.inner.name != name:
            self._warn(f"the tags are crossed: </{self.inner.name}> must come before </{name}>")
        while (scope := self._stack.pop()).name != name:
            pass
        return scope

    def hold(self, mark: Mark) -> None:
        """Keep a mark until the innermost tag closes."""
        self._stack[-1] = replace(self.inner, marks={**self.inner.marks, mark.kind: mark})

    def set_everywhere(self, kind: str, mark: Mark | None) -> None:
        """Keep a mark for the rest of the text, or end that kind of mark."""
        for depth, scope in enumerate(self._stack):
            marks = {key: old for key, old in scope.marks.items() if key != kind}
            self._stack[depth] = replace(scope, marks=marks | {kind: mark} if mark else marks)


def mark_of(tag: Tag, at: int, warn: Callable[[str], None]) -> Mark | None:
    """The mark that a tag makes. One with a bad intensity is made in full."""
    given, mark = tag.attributes, None
    try:
        if tag.name in tags.GESTURES or tag.name == "emphasis":
            mark = Mark(tags.GESTURES.get(tag.name, tag.name), at, at)
        elif tag.name in tags.LOOKS:
            sides = look_directions(tag.name[len("look-") :] or given.get("direction", ""))
            mark = Mark("look", at, at, " ".join(sides))
        elif tag.name == "expression" or (tag.name == "person" and "disposition" in given):
            name = given.get("name" if tag.name == "expression" else "disposition", "")
            check_name("the expression", name)
            mark = Mark("expression", at, at, name)
        elif tag.name in tags.EMOTIONS or tag.name not in tags.KNOWN:
            mark = Mark("expression", at, at, tag.name)
        return mark and replace(mark, intensity=tag.intensity())
    except InputError as error:
        warn(f"<{tag.name}>: {error}")
        return mark
