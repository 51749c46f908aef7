"""Takes a language model's reasoning and tool calls out of its reply, as the pieces come."""

from __future__ import annotations

import re

from face_behaviour.speech.text.scanning.cursor import LONGEST_MARKUP, Cursor

LONGEST_ATTRIBUTES = 200  # characters
MOST_BRACKETS = 32  # within reasoning in brackets, which is searched anew as each piece comes

_THOUGHTS = "think|thinking|thoughts?|seed:think"  # models mix these up, so each closes any
_REASONING = (
    f"{_THOUGHTS}|reason|reflection|analysis|scratch_?pad|chain[_-]of[_-]thought"
    "|(?:(?:inner|internal|private|hidden|my|ant|mm)[_:-]?)?"
    "(?:think|thinking|thoughts?|reasoning|monologue)(?:[_-]?(?:process|steps))?"
)
_TOOLS = "(?:tool|function)_?(?:calls?|use|code|response|results?|outputs?)|function|tool|invoke"
_NAMED = rf"< ?(?P<closes>/ ?)?(?P<name>(?P<reasoning>{_REASONING})|{_TOOLS})"
_TAG = re.compile(
    rf"{_NAMED}(?:(?:\s[\w-]{{1,20}} ?)?=[^<>]{{0,{LONGEST_ATTRIBUTES}}}|(?<=think) \w{{1,20}})?"
    r"\s{0,8}(?<!/)>",
    re.IGNORECASE | re.ASCII,
)
_UNFINISHED_TAG = re.compile(
    rf"<[ /]{{0,3}}[\w:-]{{0,32}}\Z|{_NAMED}[\s=][^<>]{{0,{LONGEST_ATTRIBUTES + 24}}}\Z",
    re.IGNORECASE | re.ASCII,
)

# The special tokens that open such a part in some chat template, and those that close it.
_REASONING_TOKENS = {
    "[THINK]": ("[/THINK]",),
    "[REASONING]": ("[/REASONING]",),
    "[reasoning]": ("[/reasoning]",),
    "&lt;think&gt;": ("&lt;/think&gt;",),
    "<unused94>": ("<unused95>",),
    "◁think▷": ("◁/think▷",),
    "<|think|>": ("<|/think|>",),
    "<|thinking|>": ("<|/thinking|>",),
    "<|begin_of_thought|>": ("<|end_of_thought|>",),
    "<|START_THINKING|>": ("<|END_THINKING|>",),
    "<|channel>thought": ("<channel|>",),
}
_TOKENS = _REASONING_TOKENS | {
    "<|channel|>analysis": ("<|end|>", "<|call|>", "<|channel|>final"),
    "<|channel|>commentary": ("<|end|>", "<|call|>", "<|channel|>final"),
    '<details type="reasoning"': ("</details>",),
    "[TOOL_CALLS]": ("</s>", "[/TOOL_CALLS]"),
    "<|python_tag|>": ("<|eom_id|>", "<|eot_id|>"),
    "<|tool_call|>": ("<|/tool_call|>", "<|end|>"),
    "<|tool_call_start|>": ("<|tool_call_end|>",),
    "<｜tool▁calls▁begin｜>": ("<｜tool▁calls▁end｜>",),
    # A model that runs on past its turn writes the other side's.
    "<|im_start|>user": ("<|im_end|>",),
    "<|im_start|>system": ("<|im_end|>",),
    "<|start_header_id|>user": ("<|eot_id|>",),
    "<|start_header_id|>system": ("<|eot_id|>",),
    "<start_of_turn>user": ("<end_of_turn>",),
    "<<SYS>>": ("<</SYS>>",),
}
_REASONING_ENDS = {end for ends in _REASONING_TOKENS.values() for end in ends}
# `[thinking]` is a face, so only its closing tag shows that it opened reasoning.
_REASONING_ENDS |= {"[/think]", "[/thinking]", "[/THINKING]", "[/thought]"}
_ALL_TOKENS = sorted(
    {*_TOKENS, *_REASONING_ENDS, *(end for ends in _TOKENS.values() for end in ends)}
)
_TOKEN = re.compile("|".join(map(re.escape, _ALL_TOKENS)))
_UNFINISHED_TOKENS = {token[:stop] for token in _ALL_TOKENS for stop in range(1, len(token))}
_LONGEST_TOKEN = max(map(len, _ALL_TOKENS))
_START = re.compile(r"[<\[◁&]")

_ASIDE_CLOSERS = {"[": "]", "(": ")", "*": "*", "（": "）"}
_ASIDE_LABEL = re.compile(
    "(?:inner |internal |private )?(?:thinks|thinking|thoughts?|reasoning|monologue)",
    re.IGNORECASE,
)


class ReasoningFilter:
    """Passes on what is meant for the listener. The rest is not kept.

    Attributes:
        opener: The tag or token within which the text so far ends, or nothing.
    """

    def __init__(self) -> None:
        self.opener = ""
        self._ends: tuple[str, ...] = ()
        self._held = ""  # what may be the start of a tag
        self._previous = ""  # the character before that
        self._passed: list[str] = []
        self._restarts = False
        self._has_reasoned = False
        self._in_doubt = False

    def feed(self, piece: str, last: bool = False) -> tuple[str, bool]:
        """The text to be read, and whether all that came before it has proved to be reasoning."""
        text, done = self._previous + self._held + piece, len(self._previous)
        stop, self._restarts = len(text), False
        for start in _START.finditer(text, done):
            at = start.start()
            if at < done:
                continue
            found = _TOKEN.match(text, at) or _TAG.match(text, at)
            # Between backticks, a tag is only being talked about.
            ticks = text[at - 1 : at] + text[found.end() : found.end() + 1] if found else ""
            waits = text[at - 1 : at] == ticks == "`" if found else _is_unfinished(text, at)
            if waits and not last:
                stop = at
                break
            if found and ticks != "``":
                self._pass(text[done:at])
                self._act(found)
                done = found.end()
        self._pass(text[done:stop])
        self._previous, self._held = text[stop - 1 : stop], text[stop:]
        passed, self._passed = "".join(self._passed), []
        return passed, self._restarts

    def _pass(self, text: str) -> None:
        if self.opener:
            return
        if self._in_doubt and text.strip():
            self._restart()
        self._passed.append(text)

    def _act(self, found: re.Match[str]) -> None:
        if found.re is _TOKEN:
            key, ends, ends_reasoning = found[0], _TOKENS.get(found[0]), found[0] in _REASONING_ENDS
            opener = key
        else:
            name = found["name"].lower()
            key = "think" if re.fullmatch(_THOUGHTS, name) else name
            opener, ends = f"<{name}>", None if found["closes"] else (key,)
            key, ends_reasoning = "" if ends else key, bool(found["reasoning"])
        if self.opener:
            if key in self._ends:
                self.opener, self._has_reasoned = "", True
        elif ends:
            self._passed.append("\t")  # after a space, a sentence would wait for what follows
            self.opener, self._ends = opener, ends
        elif not ends_reasoning:
            self._passed.append(key if found.re is _TOKEN else " ")
        elif self._has_reasoned:  # it is a stray tag after the answer, unless more follows
            self._in_doubt = True
        else:  # the prompt had the opening tag
            self._restart()

    def _restart(self) -> None:
        self._passed.clear()
        self._restarts, self._has_reasoned, self._in_doubt = True, True, False


def aside_length(cursor: Cursor) -> int:
    """The length of the reasoning in brackets that comes next, as in `(Thinking: …)`, or 0."""
    opener = cursor.peek()
    if not (closer := _ASIDE_CLOSERS.get(opener)):
        return 0
    label = cursor.run("A-Za-z ", 1, 24)
    length, depth = 1 + len(label), 1
    if not (_ASIDE_LABEL.fullmatch(label) and re.fullmatch(r": \D", cursor.peek(length, 3))):
        return 0
    for _ in range(MOST_BRACKETS):
        length += len(cursor.run("^" + re.escape(opener + closer), length, LONGEST_MARKUP))
        sign = cursor.peek(length)
        depth += -1 if sign == closer else sign == opener
        length += len(sign)
        if not (depth and sign):
            break
    return length


def _is_unfinished(text: str, at: int) -> bool:
    return text[at : at + _LONGEST_TOKEN] in _UNFINISHED_TOKENS or bool(
        _UNFINISHED_TAG.match(text, at)
    )
