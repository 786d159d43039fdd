"""The files that make a model, as the hub lays them out."""

from pathlib import Path

TOKENIZER = "tokenizer.json"
# Best first: 8-bit weights are a quarter of the size and more than twice as fast.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def is_complete(folder: Path) -> bool:
    try:
        return (folder / TOKENIZER).is_file() and weights_in(folder) is not None
    except OSError:
        return False
