"""Finds the language of an error, its frames, and the tools and libraries that they belong to."""

import re
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from lsp_search.context.languages import language_of
from lsp_search.known.technologies import for_language, technology
from lsp_search.query.lines import Line
from lsp_search.query.origin import STANDARD_LIBRARY, Library, Origins, distinct
from lsp_search.query.package_source import is_genuine
from lsp_search.query.tools import families_in, pattern

_FROM_CRATES_IO = re.compile(r"/registry/src/(?:index\.crates\.io|github\.com)-[0-9a-f]{16}/")
_QUALIFIED = re.compile(
    r'(?:(?:at|在) (?:[\w.@]*/+)?|\d+: +<?|File "\S+\.p(?:yx|xi)", line \d+, in )(\w+(?:(?:\.|::)\w+)+)'
)
_RUNTIME = pattern("runtime", re.IGNORECASE)
_PLACE = re.compile(
    r"""(?:"(?P<quoted>[^"\n]+)", line """
    r"""|(?<![^\s(])(?P<bare>[^\s("]+\.\w{1,6})(?::line |[:(]))(?P<number>\d{1,7})"""
)
_PYTEST_LONG = re.compile(r"\.py:\d+:(?: [A-Z]\w+)?$")
_PYTEST_LAST = re.compile(r"\.py:\d+: [A-Z]\w+$")
_BEING_BUILT = re.compile(r"(?:Collecting|Building wheel for) ([\w-]+)")
_GO_FUNCTION = re.compile(r"[^\s(]+\(.*\)")  # its file is on the next line
_FILE = re.compile(r"(?<!_ss)\w(\.[a-z]{1,6})(?=[:(\"',)]|$| on line)")  # Python's own _ssl.c is no sign of C


class StackFrame(NamedTuple):
    file: str | None
    line: int
    statement: str  # if the trace shows it
    library: Library | None  # None unless it is public
    is_own: bool  # in the workspace, or in a package that is known to be private
    is_cited: bool  # it is no frame, but the error's own line

    @property
    def public_file(self) -> str | None:
        """Its file, if that is known to hold published code."""
        path, package = (self.file or "").replace("\\", "/"), self.library.package if self.library else None
        if pattern("dependency").search(path):
            is_public = bool(package and is_genuine(package))
        else:
            is_public = (
                path.endswith(".py") and self.library == STANDARD_LIBRARY and bool(_RUNTIME.search(path))
            )
        return path.removeprefix("file://") if is_public and ".." not in path else None


def tool_of_error(lines: list[Line], at: int) -> str | None:
    text = "\n".join(f"{line.raw}\n{line.text}" for line in lines[max(0, at - 2) : at + 1])
    return next((name for name in families_in(text) if not for_language(name)), None)


def package_being_built(lines: list[Line], at: int, origins: Origins) -> list[Library]:
    """An installer names the package before it passes on the output of that package's build."""
    if not any(line.text.startswith("error: subprocess-exited") for line in lines[: at + 1]):
        return []
    names = [found[1] for line in lines[:at] if (found := _BEING_BUILT.match(line.text))]
    return list(filter(None, map(origins.library, names[-1:])))


def language_of_error(lines: list[Line]) -> str | None:
    text = "\n".join(line.raw for line in lines)
    stated = "\n".join(line.text for line in lines)
    suffixes = Counter(_FILE.findall(text)).most_common(8)
    by_file = [language_of(Path(f"file{suffix}")).removesuffix("react") for suffix, _ in suffixes]
    languages = [
        name for name in by_file if name not in ("html", "css", "sql", "groovy") and for_language(name)
    ]
    by_sign = list(filter(for_language, families_in(stated)))
    return next(iter([name for name in by_sign if name in languages] + languages + by_sign), None)


def frames_of(lines: list[Line], at: int, origins: Origins) -> list[StackFrame]:
    """Of the error on line `at`, innermost first."""
    frames = []
    for place in _frames_from_innermost(lines, at):
        line, named = lines[place], _PLACE.search(lines[place].raw)
        file, number = (named["quoted"] or named["bare"], named["number"]) if named else (None, 0)
        installed = pattern("dependency").search(re.sub(r"\\+", "/", line.raw))
        library = _library_of(line, origins)
        is_own = not library and (not installed or origins.is_private(installed[installed.lastindex or 0]))
        frames.append(StackFrame(file, int(number), _echoed(lines, place), library, is_own, place == at))
    return frames


def failing_libraries(frames: list[StackFrame], head: Line) -> list[Library]:
    """The library that raised the error, then the one that the user's own code had called."""
    libraries: list[Library] = []
    is_compiled = head.text.startswith("error")  # a compiler cites the user's code first, then the library's
    for frame in frames:
        if frame.library is None and (libraries or not is_compiled):
            break
        if frame.library and frame.library.name:
            libraries.append(frame.library)
    return list(dict.fromkeys(libraries[:1] + libraries[-1:]))


def running_tools(lines: list[Line], at: int, origins: Origins) -> list[Library]:
    """The public tools whose banners stand above the error, nearest first, then those that sign the log."""
    banners = filter(None, (pattern("banner").match(line.raw.strip()) for line in reversed(lines[: at + 1])))
    names = [banner[banner.lastindex or 0].lower() for banner in banners]
    signed = families_in("\n".join(line.text for line in lines), "runs")
    return distinct(
        [*map(origins.library, names), *(origins.library(name) or Library(name) for name in signed)]
    )


def reporting_tools(line: Line, origins: Origins) -> list[Library]:
    """The tool that a line's prefix names, as in `[vite]`, `[alembic.env]` and `npm ERR!`."""
    prefix = line.raw.partition(line.text)[0] if line.text else ""
    tools = map(technology, re.findall(r"\b([a-z]+)(?:(?:\.[\w.]+)?\]| ERR!| error)", prefix))
    return [origins.library(tool.name) or Library(tool.name) for tool in tools if tool and not tool.ordinary]


def _frames_from_innermost(lines: list[Line], at: int) -> list[int]:
    """Python prints the frames before the error, and the others after it."""
    above, below = _frames(lines, range(at - 1, -1, -1)), _frames(lines, range(at + 1, len(lines)))
    last = [place for place in below[:1] if _PYTEST_LAST.search(lines[place].text)]
    if last or any(".py" in lines[place].text for place in above[:1]):
        return [*last, *above]
    is_telling = any(not _RUNTIME.search(lines[place].raw) for place in below)
    return below if is_telling else [at]  # the line itself may name a library's file


def _frames(lines: list[Line], places: range) -> list[int]:
    within = takewhile(lambda at: not lines[at].is_exception, places)
    return [at for at in within if lines[at].is_frame and not _GO_FUNCTION.fullmatch(lines[at].text)]


def _echoed(lines: list[Line], at: int) -> str:
    """Python prints a frame's statement after it. pytest's long form marks it before."""
    if ".py" not in lines[at].text:
        return ""
    if _PYTEST_LONG.search(lines[at].text):
        return next((line.text for line in lines[at::-1] if re.match(r"(?:\S+Z )?> ", line.raw)), "")
    return "".join(line.text for line in lines[at + 1 : at + 2] if not line.rank and not line.is_frame)


def _library_of(frame: Line, origins: Origins) -> Library | None:
    """None for the user's own code, and for a package that is not known to be public."""
    path, text = re.sub(r"\\+", "/", frame.raw), frame.text
    if installed := pattern("dependency").search(path):
        name = installed[installed.lastindex or 0]
        library = origins.library(name) or origins.library(name.replace("-", "_"))
        return library or (Library(name) if _FROM_CRATES_IO.match(installed[0]) else None)
    if _RUNTIME.search(path):
        return STANDARD_LIBRARY
    qualified = frame.is_frame and _QUALIFIED.match(text)
    return origins.library(qualified[1]) if qualified and not re.search(r"\.[cm]?[jt]sx?:", text) else None
