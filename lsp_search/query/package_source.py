"""What the installed source of a public package holds: its names, and the fixed wording of its messages."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy
from lsp_search.context.stack import Package
from lsp_search.known.ecosystems import READABLE
from lsp_search.query.source_files import declared_in, find_whole, read, walk

if TYPE_CHECKING:
    from lsp_search.query import tokens
else:  # a typed query does not pay for compiling its patterns
    tokens = lazy("lsp_search.query.tokens")

InManual = Callable[[Package, str], bool]  # do a package's manual or changelog hold this name or phrase?

MAX_BYTES_READ = 6_000_000  # of one package, shallowest files first; what lies beyond is treated as private

_SKIPPED = frozenset(
    ["node_modules", "tests", "test", "testdata", "examples", "generated", "locale", "compiled"]
)
_SCRIPTS = (".js", ".mjs", ".cjs")  # they hold the messages, and their type declarations do not
_RUN = 3  # words in a row that a filled-in value would not match by chance
_PROBE = 4  # the same, in a whole package
_MAX_PROBES = 8
_AROUND = 1500  # bytes on each side of a probe, in which the rest of its message lies


class Template:
    """The source that raised an error. The words of the message that it holds were not filled in."""

    def __init__(self, files: list[str]) -> None:
        self._source = b"\n".join(read(file, MAX_BYTES_READ // 4) for file in files)

    def find_in(self, package: Package, lines: list[str], in_manual: InManual | None) -> None:
        """Look through a package for the parts of these lines that are not accounted for yet."""
        probes = _MAX_PROBES
        for line in lines if is_genuine(package) else ():
            done = self.runs(line)
            for start, end in _windows(line, _PROBE):
                if not probes or any(start < high and low < end for low, high in done):
                    continue
                source, phrase, probes = _source(package), line[start:end], probes - 1
                if (at := find_whole(source, phrase)) >= 0:
                    self._source += b"\n" + source[max(0, at - _AROUND) : at + _AROUND]
                elif in_manual and in_manual(package, phrase):
                    self._source += b"\n" + phrase.encode(errors="replace")
                done += [(start, end), *(self.runs(line) if at >= 0 else ())]

    def explains(self, line: str) -> bool:
        return any(line.count(" ", start, end) >= _PROBE for start, end in self.runs(line))

    def runs(self, line: str) -> list[tuple[int, int]]:
        runs: list[tuple[int, int]] = []
        for start, end in sorted(self._matches(line)) if self._source else ():
            low, high = runs.pop() if runs and start < runs[-1][1] else (start, end)
            runs.append((low, max(high, end)))
        return runs

    def _matches(self, line: str) -> Iterator[tuple[int, int]]:
        yield from (
            span for span in _windows(line, _RUN) if find_whole(self._source, line[slice(*span)]) >= 0
        )
        # Two words will do if they are a whole string, or open one before a placeholder.
        for start, end in islice(_windows(line, 2), _RUN):
            strings = (f'"{line[start:end]}{ending}' for ending in (" {", " %", '"', '."'))
            if any(string.encode(errors="replace") in self._source for string in strings):
                yield start, end


def is_genuine(package: Package) -> bool:
    """A fork has a public name, but code of its own."""
    return package.public and package.origin not in ("elsewhere", "workspace")


@lru_cache(maxsize=32)
def defined_by(package: Package) -> frozenset[str]:
    return declared_in(_read(package, (), MAX_BYTES_READ // 2))


@lru_cache(maxsize=1024)
def mentions(package: Package, name: str) -> bool:
    return find_whole(_source(package), name) >= 0


def _windows(line: str, size: int) -> Iterator[tuple[int, int]]:
    words = [word.span() for word in tokens.NAME.finditer(line)]
    spans = ((first[0], last[1]) for first, last in zip(words, words[size - 1 :], strict=False))
    return ((start, end) for start, end in spans if line[start:end].isprintable() and " " in line[start:end])


@lru_cache(maxsize=4)
def _source(package: Package) -> bytes:
    return _read(package, _SCRIPTS if package.ecosystem == "npm" else (), MAX_BYTES_READ)


def _read(package: Package, more_suffixes: tuple[str, ...], budget: int) -> bytes:
    if (
        not is_genuine(package)
        or package.standard
        or not package.location
        or package.ecosystem not in READABLE
    ):
        return b""
    suffixes, folders = (*READABLE[package.ecosystem].api_suffixes, *more_suffixes), [package.location]
    if package.ecosystem == "python":  # its location is the .dist-info folder beside its modules
        folders = [str(Path(package.location).parent / name.replace(".", "/")) for name in package.modules]
    pieces = [read(f"{folder}.py", budget) for folder in folders]
    for file in walk(folders, lambda name: name.endswith(suffixes), _SKIPPED):
        pieces.append(read(file, budget))
        if (budget := budget - len(pieces[-1])) <= 0:
            break
    return b"\n".join(pieces)
