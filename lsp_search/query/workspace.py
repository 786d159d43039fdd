"""What the workspace defines and which messages it writes, whether or not its files are open.

Every file is scanned for declarations and messages, and scanned again only when it has changed. A full parse
costs far more, so it is kept for the files that an error names and those that hold a name in question.
"""

import os
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from lsp_search.common.words import CJK
from lsp_search.context.buffer import Contents, ParsedBuffer
from lsp_search.context.languages import language_for, language_of
from lsp_search.query import lexicon
from lsp_search.query.source_files import declared_in, find_whole, read, stamp, walk

MAX_FILES = 5000
MAX_BYTES = 12_000_000
MAX_FILE_BYTES = 500_000
MAX_PARSED_BYTES = 400_000  # for one name. If the files that hold it are larger, it counts as defined.

_SKIPPED = frozenset(["node_modules", "site-packages", "__pycache__", "target", "dist", "build", "vendor"])
_TEST = re.compile(r"(?:^|[\\/])(?:tests?|__tests__|spec)[\\/]|(?:^|[\\/_.])(?:test|spec)[_.][^\\/]*$")
_LITERAL = re.compile(rb"""\"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`]{0,600}`""")
_REPORTED = re.compile(
    rb"(?i)(?:error|exception|errors\.new|panic|fatal|warn|expect|bail|raise|abort|exit)\w*!?[(, ]\s*[f$]?$"
)
_PLACEHOLDER = re.compile(r"[$#]?\{[^{}]*\}|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\$\w+|\\[nrt]")
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\W\d_]+(?:'t)?")


class _OwnMessage(NamedTuple):
    pieces: tuple[str, ...]  # between its placeholders
    is_reported: bool  # it is the message of an exception or a log entry


class _File(NamedTuple):
    source: bytes
    declared: frozenset[str]
    messages: tuple[_OwnMessage, ...]


class Workspace:
    def __init__(self, root: str | None) -> None:
        self._root = root
        self._files: dict[str, _File] = {}
        # A home folder holds many projects, and is none.
        is_project = root is not None and Path(root) not in (Path.home(), Path(Path(root).anchor))
        budget = MAX_BYTES
        for path in walk([root] if root and is_project else [], _is_code, _SKIPPED):
            if not (found := stamp(path)) or found[0] > MAX_FILE_BYTES:
                continue
            self._files[path] = _scanned(path, len(root or ""), found)
            if (budget := budget - found[0]) <= 0 or len(self._files) == MAX_FILES:
                break
        self.is_whole = bool(self._files) and budget > 0 and len(self._files) < MAX_FILES
        inside = (path[len(root or "") :].rpartition(".")[0] for path in self._files)
        self.modules = frozenset(re.findall(r"[^\\/\n]+", "\n".join(inside)))  # its folders and files

    def declares(self, name: str) -> bool:
        """As a class, a type or a function."""
        return any(name in file.declared for file in self._files.values())

    def defines(self, name: str) -> bool:
        """In any way: as a variable, a parameter or a field too."""
        budget = MAX_PARSED_BYTES
        for path, file in self._files.items():
            is_held = find_whole(file.source, name) >= 0
            if is_held and ((budget := budget - len(file.source)) < 0 or name in defined_in(path)):
                return True
        return False

    def file(self, named: str) -> str | None:
        """The file that a frame names, though the error may come from a checkout somewhere else."""
        if not _is_code(named):
            return None
        parts = re.split(r"[\\/]+", named.removeprefix("file://"))
        inside = (os.sep.join([self._root, *parts[at:]]) for at in range(len(parts)) if self._root)  # noqa: PTH118
        whole = [named.removeprefix("file://")] if re.match(r"/(?!/)|file:///|[A-Za-z]:", named) else []
        ending = os.sep + named
        by_name = (path for path in (self._files if len(parts) == 1 else ()) if path.endswith(ending))
        return next(filter(stamp, chain(whole, inside, by_name)), None)

    def messages_in(self, line: str, *, is_prose: bool = False) -> Iterator[tuple[int, int]]:
        """Where the line has the wording of one of the workspace's strings."""
        for file in self._files.values():
            for pieces, is_reported in file.messages:
                if pieces[0] in line and (found := re.search(".*?".join(map(re.escape, pieces)), line)):
                    # Code also quotes the messages of others, to recognise them.
                    pairs = (pair for piece in pieces for pair in pairwise(_WORD.findall(piece)))
                    is_unusual = not all(lexicon.is_pair(*pair) for pair in pairs)
                    if (is_reported and is_unusual) if is_prose else (is_reported or is_unusual):
                        yield found.span()


def contents_of(path: str) -> Contents:
    return _parsed(path, stamp(path))


def defined_in(path: str) -> frozenset[str]:
    contents = contents_of(path)
    return contents.names - {found.local for found in contents.imports if not found.is_mention}


@lru_cache(maxsize=512)
def _parsed(path: str, _stamp: object) -> Contents:
    return ParsedBuffer.from_disk(Path(path)).contents()


@lru_cache(maxsize=2 * MAX_FILES)
def _scanned(path: str, root_length: int, _stamp: object) -> _File:
    source = read(path, MAX_FILE_BYTES)
    return _File(
        source, declared_in(source), () if _TEST.search(path[root_length:]) else tuple(_messages(source))
    )


def _messages(source: bytes) -> Iterator[_OwnMessage]:
    for literal in _LITERAL.finditer(source):
        if b" " in literal[0] or not literal[0].isascii():
            is_reported = bool(_REPORTED.search(source, max(0, literal.start() - 40), literal.start()))
            parts = _PLACEHOLDER.split(literal[0][1:-1].decode(errors="replace"))
            pieces = tuple(part.replace("\\", "").strip(" :") for part in parts if _WORD.search(part))
            if len(_WORD.findall(" ".join(pieces))) >= (2 if is_reported else 3):
                yield _OwnMessage(pieces, is_reported)


def _is_code(name: str) -> bool:
    return _is_code_suffix(name.rpartition(".")[2][:8]) and ".min." not in name


@cache
def _is_code_suffix(suffix: str) -> bool:
    language = language_of(Path(f"file.{suffix}"))
    return bool(language) and language_for(language).is_code and suffix not in ("css", "ipynb")
