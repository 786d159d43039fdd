"""Works out the one edit that turns a text into the next, as tree-sitter wants it."""

from bisect import bisect_left
from typing import NamedTuple


class Edit(NamedTuple):
    start_byte: int
    old_end_byte: int
    new_end_byte: int
    start_point: tuple[int, int]
    old_end_point: tuple[int, int]
    new_end_point: tuple[int, int]


def edit_between(old: bytes, new: bytes) -> Edit:
    view, shorter = memoryview(old), min(len(old), len(new))
    # Bisection lets C do the comparing.
    start = bisect_left(range(shorter), True, key=lambda at: not new.startswith(view[: at + 1]))
    tail = bisect_left(range(shorter - start), True, key=lambda at: not new.endswith(view[-at - 1 :]))
    return edit_at(old, new, start, len(old) - tail, len(new) - tail)


def edit_at(old: bytes, new: bytes, start: int, old_end: int, new_end: int) -> Edit:
    row = old.count(b"\n", 0, start)

    def point(text: bytes, offset: int) -> tuple[int, int]:
        return row + text.count(b"\n", start, offset), offset - text.rfind(b"\n", 0, offset) - 1

    return Edit(start, old_end, new_end, point(old, start), point(old, old_end), point(new, new_end))


def offset_of(text: bytes, line: int, column: int) -> int | None:
    """From a line and a code point. A column past the line's end is its end."""
    lines = text.split(b"\n", max(0, min(line, len(text))))
    if len(lines) != line + 1:
        return None
    start = len(text) - len(lines[-1])
    return start + len(lines[-1].partition(b"\n")[0].decode()[: max(0, column)].encode())
