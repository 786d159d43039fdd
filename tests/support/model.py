"""A real, tiny ONNX sentence model: a dimension for each group of synonyms, and one for other words."""

import json
import struct

SYNONYMS = (("delete", "remove", "erase"), ("folder", "directory"), ("sort", "order"))
_FLOAT, _INT64 = 1, 7


def model_files(synonyms=SYNONYMS):
    """Relative path to content, as the hub lays a model out."""
    dimensions = {"[UNK]": len(synonyms)} | {word: n for n, group in enumerate(synonyms) for word in group}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {
            "type": "WordLevel",
            "vocab": {w: n for n, w in enumerate(dimensions)},
            "unk_token": "[UNK]",
        },
    }
    width = len(synonyms) + 1
    table = [float(column == own) for own in dimensions.values() for column in range(width)]
    return {"tokenizer.json": json.dumps(tokenizer).encode(), "onnx/model.onnx": _lookup(table, width)}


def write_model(folder, synonyms=SYNONYMS):
    for name, content in model_files(synonyms).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return str(folder)


def _lookup(table, width):
    """`states = Gather(table, input_ids)`, by the field numbers of onnx.proto."""

    def port(name, element):
        return _message((1, name), (2, _message((1, _message((1, element))))))

    data = struct.pack(f"<{len(table)}f", *table)
    weights = _message((1, len(table) // width), (1, width), (2, _FLOAT), (8, b"table"), (9, data))
    node = _message((1, b"table"), (1, b"input_ids"), (2, b"states"), (4, b"Gather"))
    graph = _message(
        (1, node), (2, b"tiny"), (5, weights), (11, port(b"input_ids", _INT64)), (12, port(b"states", _FLOAT))
    )
    return _message((1, 8), (7, graph), (8, _message((2, 13))))


def _message(*fields):
    return b"".join(
        _varint(number << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(number << 3 | 2) + _varint(len(value)) + value
        for number, value in fields
    )


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
