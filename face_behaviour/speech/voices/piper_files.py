"""Finds a Piper voice's files, and opens its model so that it tells its timings."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

from face_behaviour.core.errors import FaceBehaviourError, FileError, InputError, quote
from face_behaviour.files.text import expanded, read_bytes

REPOSITORY = "rhasspy/piper-voices"
LARGEST_MODEL = 2**30  # bytes
TIMEOUT = 10.0  # seconds for the hub to answer
STRETCH = "stretch"  # the input that `open_model` adds

_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def find_voice(name: str) -> Path:
    """The model of a voice that is named by its file, its folder or its name on Hugging Face.

    Its settings are beside it, with `.json` added to the name.
    """
    path = expanded(name)
    if os.path.isdir(path):  # noqa: PTH112  # pathlib raises for a name that is too long
        models = sorted(path.glob("*.onnx"))
        if len(models) != 1:
            raise FileError(name, f"holds {len(models)} .onnx files; name the voice's own")
        return models[0]
    if name.endswith(".onnx"):
        return path
    if match := _NAME.fullmatch(name):
        locale, language, speaker, quality = match.groups()
        file = f"{language}/{locale}/{speaker}/{quality}/{name}.onnx"
        _download(name, f"{file}.json")
        return _download(name, file)
    raise InputError(
        f"unknown voice {quote(name)}; give espeak-ng, the name of a Piper voice such as"
        " en_US-ljspeech-medium, or its .onnx file or folder"
    )


def _download(name: str, file: str) -> Path:
    import huggingface_hub as hub  # noqa: PLC0415

    # A robot that has its voice needs no network.
    cached = hub.try_to_load_from_cache(REPOSITORY, file)
    if isinstance(cached, str):
        return Path(cached)
    try:
        # This fails at once with no network, where the download would retry for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, file), timeout=TIMEOUT)
        return Path(hub.hf_hub_download(REPOSITORY, file))
    except Exception as error:  # its errors derive from whichever HTTP library it uses
        raise FaceBehaviourError(
            f"cannot download the voice {quote(name)} ({type(error).__name__}); check the network,"
            f" and the name at huggingface.co/{REPOSITORY}, or give its .onnx file"
        ) from None


def open_model(path: Path) -> Any:
    """An onnxruntime session on one thread, with one more input and one more output.

    A voice rounds each token's predicted length up to whole frames, in its only `Ceil` node, and
    keeps that to itself. In memory, those lengths are scaled by the input `STRETCH` and made the
    second output. Piper's own `length_scale` acts before the rounding, so it cannot double the
    speed, and holds for a whole sentence.
    """
    import onnx  # noqa: PLC0415
    import onnxruntime  # noqa: PLC0415

    content = read_bytes(path, LARGEST_MODEL)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        model = onnx.load_from_string(content)
        _expose_lengths(model.graph)
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
    except Exception:  # protobuf's and onnxruntime's errors share no base
        raise FileError(path, "is not a whole Piper voice; download it again") from None


def _expose_lengths(graph: Any) -> None:
    from onnx import TensorProto, helper  # noqa: PLC0415

    ((at, ceil),) = [(at, node) for at, node in enumerate(graph.node) if node.op_type == "Ceil"]
    lengths, ceil.output[0] = ceil.output[0], "natural"
    # Rounding the running total, not each length, keeps the errors from adding up.
    added = (
        helper.make_node("Mul", ["natural", STRETCH], ["stretched"]),
        helper.make_node("CumSum", ["stretched", "token_axis"], ["exact_ends"]),
        helper.make_node("CumSum", ["stretched", "token_axis"], ["exact_starts"], exclusive=1),
        helper.make_node("Round", ["exact_ends"], ["token_ends"]),
        helper.make_node("Round", ["exact_starts"], ["token_starts"]),
        helper.make_node("Sub", ["token_ends", "token_starts"], [lengths]),
    )
    for offset, node in enumerate(added, start=1):
        graph.node.insert(at + offset, node)
    graph.initializer.append(helper.make_tensor("token_axis", TensorProto.INT64, [], [2]))
    graph.input.append(helper.make_tensor_value_info(STRETCH, TensorProto.FLOAT, [1, 1, None]))
    del graph.output[1:]  # Piper's own tool may have added the lengths already
    graph.output.append(helper.make_tensor_value_info(lengths, TensorProto.FLOAT, None))
