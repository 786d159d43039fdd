"""Finds the model that the `model` setting names. Nothing here uses the network or loads the model."""

import hashlib
import os
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from lsp_search.common.folders import cache_folder
from lsp_search.common.settings import Settings

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
HUB_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
TOKENIZER = "tokenizer.json"
# Best first: 8-bit weights are a quarter of the size and more than twice as fast.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class Model(Struct, frozen=True):
    folder: str
    fingerprint: str  # changes when the weights do, so that what was computed with them is not mixed


def usable(settings: Settings) -> Model | None:
    """The model, if it can be used now."""
    if not (name := name_in(settings)) or not has_extra():
        return None
    folder = folder_of(name)
    try:
        is_complete = (folder / TOKENIZER).is_file() and weights_in(folder)
        return Model(str(folder), fingerprint(str(folder))) if is_complete else None
    except OSError:
        return None


def name_in(settings: Settings) -> str | None:
    return DEFAULT_MODEL if settings.model == "auto" else settings.model if is_named(settings) else None


def is_named(settings: Settings) -> bool:
    """Did the user choose a model? Then they hear when it cannot be had."""
    return bool(settings.model) and settings.model not in ("auto", "off")


@cache
def has_extra() -> bool:
    return all(find_spec(name) for name in ("onnxruntime", "tokenizers"))


def folder_of(name: str) -> Path:
    # `owner/name` always means the hub's: a workspace must not supply a model by holding such a folder.
    if HUB_NAME.fullmatch(name):
        return cache_folder() / "models" / name.replace("/", "--")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 (Path's raises for an unknown user)


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def fingerprint(folder: str) -> str:
    weights = weights_in(Path(folder))
    state = (weights.stat().st_size, weights.stat().st_mtime_ns) if weights else None
    return hashlib.blake2b(ascii((folder, state)).encode(), digest_size=12).hexdigest()
