"""Pronunciations from the espeak-ng program. Text reaches it only on its standard input."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from face_behaviour.core.errors import FaceBehaviourError, InputError, quote
from face_behaviour.speech.text.scripts import MANDARIN, Piece, pieces_of
from face_behaviour.speech.text.sentence import Word
from face_behaviour.speech.timing.ipa import split_ipa

TIMEOUT = 20.0  # seconds


def espeak_name(language: str) -> str:
    """What espeak-ng calls a language such as `en` or `pt_BR`.

    Raises:
        InputError: It is no language code, or espeak-ng is installed and does not know it.
    """
    code = language.lower().replace("_", "-")
    if re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,12}){0,4}", code):
        if code in ("en", "en-us"):
            return "en-us"
        if re.match(r"(zh|cmn)\b", code):
            code = "yue" if re.search(r"-(hk|mo|yue)\b", code) else MANDARIN
        for name in (code, code.split("-")[0]):
            if not shutil.which("espeak-ng") or _has(name):
                return name
    raise InputError(
        f"unknown language {quote(language)}; give a code such as en, de or pt-br,"
        " from those that `espeak-ng --voices` lists"
    )


def read_with_espeak(words: Sequence[Word], name: str) -> list[Piece]:
    """What is to be said. Another script goes unread if espeak-ng here lacks its language."""
    return [
        replace(piece, language="") if piece.script and not _has(piece.language) else piece
        for piece in pieces_of(words, name)
    ]


def transcribe(words: Sequence[str], name: str) -> list[list[str]]:
    """Each word's phonemes in IPA, from one call. They are empty with no espeak-ng or language."""
    if words and name and shutil.which("espeak-ng"):
        # It answers line by line, so an empty line marks where each word's answer ends.
        answer = _run(name, "".join(f"{word}\n\n" for word in words)) or ""
        if name.startswith(("cmn", "yue")):
            answer = answer.replace("ɜ", "")  # it writes the third tone as this vowel
        answers = re.findall(r"(?:.+\n)+\n|\n\n", answer)
        if len(answers) == len(words):
            return [split_ipa(re.sub(r"\(.*?\)", "_", each)) for each in answers]
    return [[] for _ in words]


@cache
def _has(name: str) -> bool:
    return bool(name and shutil.which("espeak-ng")) and _run(name, "") is not None


def _run(name: str, text: str) -> str | None:
    command = ["espeak-ng", "-q", "-b", "1", "--ipa", "--sep=_", "-v", name]
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=TIMEOUT, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FaceBehaviourError(f"espeak-ng does not answer: {error}") from None
    return None if done.returncode else done.stdout.decode(errors="replace")
