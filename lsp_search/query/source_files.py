"""Reads the source of the workspace or of a dependency, within limits. None of it is run."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from stat import S_ISREG

MAX_ENTRIES = 20_000  # files and folders looked at in one walk

_KEYWORDS = (
    "class", "def", "enum", "fn", "fun", "function", "interface", "record", "struct", "trait", "type", "func",
    "export const", "declare const", "pub const",
)  # fmt: skip
# One pattern for each keyword: a literal start is found five times as fast as a choice.
_DECLARATIONS = [
    (
        rf"{keyword}(?<!\w{keyword})(?<!import type)(?<![{{,] type)(?: \(\w+ [^()\n]*\))? (\w+)"
        r"(?= *[(<\[{:;=\r\n]| (?!from)\w[^\n]{0,200}[{=])"
    ).encode()
    for keyword in _KEYWORDS
]


def walk(folders: Iterable[str], is_wanted: Callable[[str], bool], skipped: Collection[str]) -> Iterator[str]:
    """The wanted files, shallowest first. Hidden folders, linked ones and environments are left out."""
    queue, seen = list(folders), 0
    for folder in queue:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            continue
        if any(entry.name in ("pyvenv.cfg", "conda-meta") for entry in entries):
            continue
        for entry in entries:
            if (seen := seen + 1) > MAX_ENTRIES:
                return
            if entry.is_dir(follow_symlinks=False):
                if entry.name[0] != "." and entry.name not in skipped:
                    queue.append(entry.path)
            elif is_wanted(entry.name):
                yield entry.path


def stamp(path: str) -> tuple[int, int] | None:
    """The size and time of change of a regular file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (thousands of calls for each error)
    except (OSError, ValueError):
        return None
    return (status.st_size, status.st_mtime_ns) if S_ISREG(status.st_mode) else None


def read(path: str, limit: int) -> bytes:
    if stamp(path) is None:  # opening a pipe would block
        return b""
    try:
        with Path(path).open("rb") as file:
            return file.read(limit)
    except OSError:
        return b""


def declared_in(source: bytes) -> frozenset[str]:
    """Its classes, types and functions, by the keywords that most languages share."""
    return frozenset(name.decode() for pattern in _DECLARATIONS for name in re.findall(pattern, source))


def find_whole(source: bytes, text: str) -> int:
    """Where the text stands, and not as a part of a longer word. -1 if nowhere."""
    wanted, at = text.encode(errors="replace"), -1
    while (at := source.find(wanted, at + 1)) >= 0:
        edges = source[at - 1 : at] + source[at + len(wanted) : at + len(wanted) + 1]
        if not re.search(rb"\w", edges) or source[at - 2 : at] == rb"\n":
            break
    return at
