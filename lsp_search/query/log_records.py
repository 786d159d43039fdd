"""Takes the text out of structured logs: JSON lines, Docker's log files and logfmt."""

import re
from collections.abc import Iterator

import msgspec

from lsp_search.query import lexicon

_Record = dict[str, object]

_RECORD = re.compile(r'(?m)^[^{\n]{0,120}(\{\s?"[^\n]*\}),?[ \t]*$')
_WHOLE = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_ESCAPED_FRAME = re.compile(r"\\n(?: +|\\t)(?:at|File) ")
_ESCAPE = re.compile(r"""\\(?:r\\n|[n"t\\])""")
_LOGFMT = re.compile(r'(?m)^.{0,200}?\blevel=(\w+) (.*\b(?:msg|err|error)=".*)$')
_FIELD = re.compile(r'\b(?:msg|err|error)="((?:[^"\\]|\\.)*)"')
_LEVELS = {"10": "TRACE", "20": "DEBUG", "30": "INFO", "40": "WARN", "50": "ERROR", "60": "FATAL"}  # pino's
_MAX_DEPTH = 4


def unwrapped(text: str, depth: int = 0) -> str:
    """Each record becomes the lines that a plain log would have had. Its other fields are data, and go."""
    if _WHOLE.match(text) and (whole := _text_of(text, depth)):
        return whole
    text = _RECORD.sub(lambda line: _text_of(line[1], depth) or line[0], text)
    text = _LOGFMT.sub(
        lambda line: f"[{line[1].upper()}] {_unescaped(': '.join(_FIELD.findall(line[2])))}", text
    )
    # A record that was cut short is no JSON any more, but its stack trace can still be read.
    return "\n".join(_unescaped(line) if _ESCAPED_FRAME.search(line) else line for line in text.split("\n"))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: {"n": "\n", "t": "\t"}.get(found[0][-1], found[0][-1]), text)


def _text_of(source: str, depth: int) -> str:
    try:
        found = msgspec.json.decode(source.encode(errors="replace"), type=_Record | list[_Record])
    except (msgspec.DecodeError, RecursionError):
        return ""
    text = "\n".join(
        line for record in (found if isinstance(found, list) else [found]) for line in _lines(record, depth)
    )
    return unwrapped(text, depth + 1) if depth < _MAX_DEPTH else text


def _lines(record: _Record, depth: int) -> Iterator[str]:
    def values(kind: str) -> list[object]:
        return [value for key, value in record.items() if key.lower() in lexicon.group(f"record {kind}")]

    def first(kind: str) -> str:
        return next((str(value) for value in values(kind) if isinstance(value, str | int)), "")

    level, message = _LEVELS.get(first("level"), first("level").upper()), first("message").rstrip("\n")
    if message:
        named = ": ".join(filter(None, [first("type"), message]))
        yield f"[{level}] {named}" if level else named
        if code := first("code"):
            yield f"code: '{code}'"
    for value in values("cause"):
        if isinstance(value, dict) and depth < _MAX_DEPTH:
            yield from _lines(value, depth + 1)
        elif isinstance(value, list):
            yield from (line for line in value if isinstance(line, str))
        elif isinstance(value, str) and (message or "\n" in value or level):
            yield value if "\n" in value else f"error: {value}"
