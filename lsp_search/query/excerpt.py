"""Cuts a log of any size down to the lines around its errors, without terminal codes."""

import re

from lsp_search.common.escape import printable
from lsp_search.query.log_records import unwrapped
from lsp_search.query.outgoing import plain

MAX_LINE = 1500  # characters of a line that are read
_WHOLE = 40_000  # a text up to this size is read whole
_BEFORE, _AFTER, _TAIL = 2500, 2500, 6000  # bytes
_RECORD = 8000  # bytes of one line, which in a JSON log may hold a whole traceback
_PLACES_A_MARKER = 2  # from each end of the log
# Plain searches of bytes are what keeps a log of many megabytes quick.
_MARKERS = [
    marker.encode()
    for marker in (
        "traceback (most", "caused by:", "exception", "panic", "fatal", "error:", "error[", "error ts",
        ": error ", "err!", "error", "failed", "undefined reference", "错误",
    )
]  # fmt: skip
_TERMINAL_CODE = re.compile(
    r"(?:\x1b|\\x1b|\\u001[bB]|\\033|\^\[|[␛←\ufffd])\[[\d;?]{0,30}[A-Za-z]|\[\d{1,2}(?:;\d{1,3}){0,4}m"
    r"|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\x1b\(B"
)


def excerpt(text: str) -> str:
    if len(text) > _WHOLE:
        text = _around_errors(text.encode(errors="replace")).decode(errors="ignore")
    text = unwrapped(re.sub(r"\r\n?", "\n", _TERMINAL_CODE.sub("", text)).removeprefix("\ufeff"))
    text = text.replace("n’t ", "n't ")
    return "\n".join(_clipped(line) for line in plain(printable(text)).split("\n") if line.strip())


def _around_errors(log: bytes) -> bytes:
    lowered = log.lower()
    windows = [(0, _AFTER), (len(log) - _TAIL, len(log))]
    for marker in _MARKERS:
        first, last = -1, len(log)
        for _ in range(_PLACES_A_MARKER):
            if (first := lowered.find(marker, first + 1, last)) < 0:
                break
            last = max(first, lowered.rfind(marker, first, last))
            windows += [(place - _BEFORE, place + _AFTER) for place in (first, last)]
    pieces, done = [], 0
    for start, end in sorted(windows):
        if end > done:
            # Whole lines where they are of an ordinary length, so that nothing loses the label before it.
            line_start = log.rfind(b"\n", max(0, start - _RECORD), max(0, start)) + 1
            start = max(done, line_start or start)
            done = max(log.find(b"\n", end, end + _RECORD), end)
            pieces.append(log[start:done])
    return b"\n".join(pieces)


def _clipped(line: str) -> str:
    """A long line keeps both ends, since what a compiler says of a huge type comes after it."""
    if len(line) <= MAX_LINE:
        return line.rstrip()
    start = max(0, line.lower().find("error") - MAX_LINE // 4) if len(line) > 2 * MAX_LINE else 0
    head, tail = line[start : start + MAX_LINE * 2 // 3], line[-MAX_LINE // 3 :]
    return f"{head.rpartition(' ')[0]} {tail.partition(' ')[2]}"
