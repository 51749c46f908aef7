"""Ways to spoil a file. Each takes its bytes and a random stream, and returns other bytes."""

from __future__ import annotations

import io
import json
import re
import struct
import zipfile
from collections.abc import Callable
from functools import lru_cache, partial
from random import Random
from typing import Any

import numpy as np
import yaml

Mutation = Callable[[bytes, Random], bytes]

NUMBERS = (
    *(0, 1, -1, 2, 3, 0.5, 68, 1000, 10**6, 10**7, 2**31, 2**63, -(2**63), 10**400),
    *(1e-9, 1e-300, 5e-324, 1e30, 1e154, 1.7e308, -1.7e308, float("inf"), float("nan")),
)
WORDS = (
    *("", " ", "²", "٣", "İ", "ß", "😀", "\0", "\ud800", "\\ud800", "\\0", "\\U99999999", "\u2028"),
    *("{", "}", "{0}", "%s", "[", "(", "*", "\\", '"', "'", "<", ">", "&", "&#0;", "&#xd800;"),
    *("..", "/", "~", "a/b", "-", ":", ",", ";", "\n", "\t", "#", "null", "true", "<<", "!!x "),
    *("9" * 400, "9" * 5000, "a" * 300, "1:" + "9" * 400, "1e999", "1,5", "1_0", "0x10"),
)
_TOKEN = re.compile(rb"-?\d+(?:\.\d+)?|\w+|\s+|.", re.DOTALL)
_REPEATS = (2, 3, 30, 1500, 20_000)
_LARGEST = 2**16  # bytes of a repeated piece; at this size, a quadratic parser shows


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _spliced(pieces: list[bytes], rng: Random, odd: bytes) -> bytes:
    """Replace, drop, cut off or repeat some pieces."""
    pieces = pieces or [b""]
    at = rng.randrange(len(pieces))
    run = b"".join(pieces[at : (stop := at + rng.choice((1, 1, 1, 2, 5)))])
    if rng.random() < 0.04:
        return b"".join(pieces[:at])
    repeated = run * min(rng.choice(_REPEATS), _LARGEST // (len(run) or 1) + 1)
    new = rng.choice((odd, odd, odd, odd + run, b"", rng.choice(pieces), repeated))
    return b"".join([*pieces[:at], new, *pieces[stop:]])


def text(content: bytes, rng: Random) -> bytes:
    """Change a number, a word, a sign or a line."""
    if rng.random() < 0.15:
        return _spliced(content.splitlines(keepends=True), rng, b"\n")
    tokens = _TOKEN.findall(content)
    numbers = [at for at, token in enumerate(tokens) if token[-1:].isdigit()]
    if numbers and rng.random() < 0.4:
        tokens[rng.choice(numbers)] = str(rng.choice(NUMBERS)).encode()
        return b"".join(tokens)
    return _spliced(tokens, rng, _encoded(rng.choice(WORDS)))


def binary(content: bytes, rng: Random) -> bytes:
    """Overwrite a field with an extreme, or add, drop or cut off bytes. Padding is spared."""
    used = np.flatnonzero(np.frombuffer(content, np.uint8)) if rng.random() < 0.8 else ()
    near = int(used[rng.randrange(len(used))]) if len(used) else rng.randrange(len(content) + 1)
    at, size = max(near + rng.randint(-3, 3), 0), rng.choice((1, 1, 2, 4, 8))
    most = 256**size - 1
    number = rng.choice((0, 1, most, most // 2, most // 2 + 1, rng.randint(0, most)))
    field = number.to_bytes(size, rng.choice(("little", "big")))
    if (roll := rng.random()) < 0.05:
        return content[:at]
    if roll < 0.15:
        return content[:at] + rng.choice((b"", field * 2)) + content[at + size :]
    return content[:at] + field + content[at + size :]


def _changed(tree: Any, rng: Random) -> Any:
    """Replace, drop, rename or repeat one value of plain data."""
    holders, places = [top := [tree]], []
    for holder in holders:
        for key in holder if isinstance(holder, dict) else range(min(len(holder), 12)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                holders.append(holder[key])
    (holder, key), (other, its) = rng.choice(places), rng.choice(places)
    old, copy, roll = holder[key], json.loads(json.dumps(other[its])), rng.random()
    if roll < 0.15 and holder is not top:
        del holder[key]
    elif roll < 0.3 and isinstance(holder, dict):
        holder[rng.choice((str(its), rng.choice(WORDS)))] = rng.choice((holder.pop(key), copy))
    elif roll < 0.55:
        holder[key] = rng.choice((None, True, [], {}, [old], [old] * 300, copy, copy, copy))
    else:
        holder[key] = rng.choice(WORDS if isinstance(old, str) else NUMBERS)
    return top[0]


def _structured(load: Callable[[bytes], Any], dump: Callable[[Any], str]) -> Mutation:
    as_json = lru_cache(64)(lambda content: json.dumps(load(content)))  # quick to copy from

    def mutate(content: bytes, rng: Random) -> bytes:
        try:
            if rng.random() < 0.7 and len(content) < _LARGEST // 8:
                return _encoded(dump(_changed(json.loads(as_json(content)), rng)))
        except (ValueError, TypeError, OverflowError, RecursionError, yaml.YAMLError):
            pass  # an earlier mutation has left no structure
        return text(content, rng)

    return mutate


json_text = _structured(json.loads, json.dumps)
yaml_text = _structured(
    partial(yaml.load, Loader=yaml.CSafeLoader),
    partial(yaml.dump, Dumper=yaml.CSafeDumper, sort_keys=False),
)


def glb(content: bytes, rng: Random) -> bytes:
    """Change a .glb's JSON and keep its lengths right, or change its bytes."""
    if len(content) < 20 or rng.random() < 0.2:
        return binary(content, rng)
    end = 20 + struct.unpack_from("<I", content, 12)[0]
    tree = json_text(content[20:end], rng)
    return content[:12] + struct.pack("<I4s", len(tree), b"JSON") + tree + content[end:]


def npz(content: bytes, rng: Random) -> bytes:
    """Change one array of an archive and keep its checksums right, or change its bytes."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = "header.npy" if rng.random() < 0.4 else rng.choice(list(members))
        members[name] = _array(members[name], rng)
    except Exception:  # an earlier mutation has left no archive
        return binary(content, rng)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return binary(content, rng) if rng.random() < 0.15 else packed.getvalue()


def _array(member: bytes, rng: Random) -> bytes:
    if (roll := rng.random()) < 0.2:
        return text(member[:128], rng).ljust(128)[:128] + member[128:]  # its type and shape
    values = np.load(io.BytesIO(member))
    with np.errstate(all="ignore"):
        if values.dtype == np.uint8:
            values = np.frombuffer(json_text(values.tobytes(), rng), np.uint8)
        elif roll < 0.5:
            flat = values.ravel()
            values = rng.choice((flat, flat[:0], values.T, values[None], values * 0, values + 0j))
        else:
            values = values.astype(rng.choice((values.dtype, float)))
            values.flat[rng.randrange(values.size)] = rng.choice(NUMBERS)
    np.save(stream := io.BytesIO(), values)
    return stream.getvalue()
