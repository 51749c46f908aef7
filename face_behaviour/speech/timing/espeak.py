"""Pronunciations from the espeak-ng program. Text reaches it only on its standard input."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Sequence

from face_behaviour.core.errors import FaceBehaviourError, InputError, quote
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
        for name in (code, code.split("-")[0]):
            if not shutil.which("espeak-ng") or _run(name, "") is not None:
                return name
    raise InputError(
        f"unknown language {quote(language)}; give a code such as en, de or pt-br,"
        " from those that `espeak-ng --voices` lists"
    )


def transcribe(words: Sequence[str], name: str) -> list[list[str]]:
    """Each word's phonemes in IPA, from one call. They are empty if espeak-ng is not there."""
    if words and shutil.which("espeak-ng"):
        # It answers line by line, so an empty line marks where each word's answer ends.
        answer = _run(name, "".join(f"{word}\n\n" for word in words)) or ""
        answers = re.findall(r"(?:.+\n)+\n|\n\n", answer)
        if len(answers) == len(words):
            return [split_ipa(re.sub(r"\(.*?\)", "_", each)) for each in answers]
    return [[] for _ in words]


def _run(name: str, text: str) -> str | None:
    command = ["espeak-ng", "-q", "-b", "1", "--ipa", "--sep=_", "-v", name]
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=TIMEOUT, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise FaceBehaviourError(f"espeak-ng does not answer: {error}") from None
    return None if done.returncode else done.stdout.decode(errors="replace")
