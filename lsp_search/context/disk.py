"""Reads a project's files and remembers what it saw, so that a few stat calls tell if that still holds."""

# Paths are strings here: pathlib would take most of the time of reading thousands of packages.
# ruff: noqa: PTH116, PTH118, PTH120, PTH123, PTH208

import fnmatch
import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from lsp_search.common.messages import Message, message

MAX_FILE_BYTES = 64 * 2**20
_CLOCK_TICK_NS = 20_000_000  # two changes that are this close can get the same timestamp
# What a parser raises on bad syntax, or on data of another shape than its format has.
_MALFORMED = (ValueError, TypeError, AttributeError, LookupError, RecursionError, SyntaxError)

T = TypeVar("T")
Signature = tuple[int, int, int]


def signature(path: str) -> Signature | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def listing(folder: str) -> frozenset[str]:
    """The names in a folder, for the price of one stat while it does not change."""
    return _listed(folder)[0]


def matching(folder: str, pattern: str) -> list[str]:
    names, matches = _listed(folder)
    if pattern not in matches:
        matches[pattern] = sorted(fnmatch.filter(names, pattern))
    return matches[pattern]


def names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def join(folder: str, *parts: str) -> str:
    return os.path.normpath(os.path.join(folder, *parts))


def upwards(folder: str) -> Iterator[str]:
    """The folder and its parents, as far as the top of its repository."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or ".git" in listing(folder):
            return
        folder = parent


def relative(folder: str, top: str) -> str:
    """As lockfiles write it: with forward slashes, and "." for the top itself."""
    return os.path.relpath(folder, top).replace(os.sep, "/")


def read_bytes(path: str, limit: int = -1) -> bytes:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # opening a pipe would never return
        raise OSError("not a regular file")
    if limit < 0 and status.st_size > MAX_FILE_BYTES:
        raise OSError(f"larger than {MAX_FILE_BYTES >> 20} MB")
    with open(path, "rb", buffering=0) as file:
        return file.read(limit)


def decode(content: bytes) -> str:
    # PowerShell's `pip freeze > requirements.txt` writes UTF-16.
    return unix_lines(content.decode(json.detect_encoding(content), "replace"))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def peek(path: str, limit: int = -1) -> str:
    """The text of an installed package's file, or "". It is not watched: its folder is."""
    try:
        return decode(read_bytes(path, limit))
    except (OSError, ValueError):
        return ""


class Disk:
    """One reading of a project. Whatever is asked through it is asked again by `is_unchanged`."""

    def __init__(self) -> None:
        self.problems: list[Message] = []
        self.broken: dict[str, str] = {}  # the cause, by path
        self._was_too_soon = False  # after a change, for the next one to show in the timestamp
        self._answers: dict[tuple[Callable[..., object], tuple[str, ...]], object] = {}

    def is_unchanged(self) -> bool:
        return not self._was_too_soon and all(
            probe(*arguments) == answer for (probe, arguments), answer in self._answers.items()
        )

    def watch(self, path: str) -> bool:
        """Whether it exists. Any change to it, or to the names in it, counts."""
        seen = self._ask(signature, path)
        self._was_too_soon |= seen is not None and _is_recent(seen)
        return seen is not None

    def exists(self, path: str) -> bool:
        """Only its coming or going counts."""
        return self._ask(os.path.exists, path)

    def names(self, folder: str, pattern: str = "*") -> list[str]:
        return self._ask(matching, folder, pattern)

    def variable(self, name: str) -> str | None:
        return self._ask(os.getenv, name) or None

    def folder(self, variable: str, *under_home: str) -> str:
        """A tool's folder: where its variable says, else its usual place."""
        return self.variable(variable) or self.home(*under_home)

    def home(self, *parts: str) -> str:
        return join(self._ask(os.path.expanduser, "~"), *parts)

    def nearest(self, folder: str, *names: str) -> str | None:
        """The path of the first of these files in the folder or above it."""
        paths = (join(parent, name) for parent in upwards(folder) for name in names)
        return next(filter(self.exists, paths), None)

    def text(self, path: str | None) -> str:
        return self.parse(path, str) or ""

    def parse(self, path: str | None, parser: Callable[[str], T]) -> T | None:
        """None if the file is missing, or broken, which is noted."""
        if path is None or not self.watch(path):
            return None
        return self._unless_broken(path, _parse(path, parser))

    def parse_shared(self, path: str | None, parser: Callable[[str], T]) -> T | None:
        """For a lockfile: it is parsed once for all the members of its workspace, and must not be altered."""
        if path is None or (seen := self._ask(signature, path)) is None:
            return None
        return self._unless_broken(path, _parse_lockfile(path, parser, seen))

    def _unless_broken(self, path: str, parsed: tuple[T | None, str | None]) -> T | None:
        value, cause = parsed
        if cause is not None and path not in self.broken:
            self.broken[path] = cause
            self.problems.append(
                message("{file} cannot be read and was skipped: {cause}", file=path, cause=cause)
            )
        return value

    def _ask(self, probe: Callable[..., T], *arguments: str) -> T:
        answer = probe(*arguments)
        self._answers.setdefault((probe, arguments), answer)
        return answer


def _parse(path: str, parser: Callable[[str], object]) -> tuple[Any, str | None]:
    try:
        return parser(decode(read_bytes(path))), None
    except OSError as error:
        return None, error.strerror or str(error)
    except _MALFORMED as error:
        return None, str(error).partition("\n")[0][:160]


@lru_cache(maxsize=6)
def _parse_lockfile(path: str, parser: Callable[[str], object], _seen: Signature) -> tuple[Any, str | None]:
    return _parse(path, parser)


def _listed(folder: str) -> tuple[frozenset[str], dict[str, list[str]]]:
    """The names, and those that each pattern was found to match."""
    seen = signature(folder)
    if seen is None or _is_recent(seen):
        return frozenset(names_in(folder) if seen else ()), {}
    return _settled_listing(folder, seen)


@lru_cache(maxsize=512)
def _settled_listing(folder: str, _seen: Signature) -> tuple[frozenset[str], dict[str, list[str]]]:
    return frozenset(names_in(folder)), {}


def _is_recent(seen: Signature) -> bool:
    return abs(time.time_ns() - seen[0]) < _CLOCK_TICK_NS
