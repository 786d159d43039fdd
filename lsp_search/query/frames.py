"""Finds the language of an error, and the libraries whose frames failed."""

import re
from collections import Counter
from pathlib import Path

from lsp_search.context.languages import language_of
from lsp_search.known.technologies import for_language, technology
from lsp_search.query.lines import Line
from lsp_search.query.origin import STANDARD_LIBRARY, Library, Origins
from lsp_search.query.tools import families_in, pattern

_FROM_CRATES_IO = re.compile(r"/registry/src/(?:index\.crates\.io|github\.com)-[0-9a-f]{16}/")
_QUALIFIED = re.compile(r"(?:(?:at|在) (?:[\w.@]*/+)?|\d+: +<?)(\w+(?:(?:\.|::)\w+)+)")
_RUNTIME = pattern("runtime", re.IGNORECASE)
_IMPORT = re.compile(r"(?:from [\w.]+ )?import (\w+(?:, \w+)*)")
_BEING_BUILT = re.compile(r"(?:Collecting|Building wheel for) ([\w-]+)")
_GO_FUNCTION = re.compile(r"[^\s(]+\(.*\)")  # its file is on the next line
_FILE = re.compile(r"(?<!_ss)\w(\.[a-z]{1,6})(?=[:(\"',)]|$| on line)")  # Python's own _ssl.c is no sign of C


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


def failing_libraries(lines: list[Line], at: int, origins: Origins) -> list[Library]:
    """The library that raised the error on line `at`, then the one that the user's own code had called."""
    libraries: list[Library] = []
    is_compiled = lines[at].text.startswith(
        "error"
    )  # a compiler cites the user's code first, then the library's
    for frame in _frames_from_innermost(lines, at):
        library = _library_of(frame, origins)
        if library is None and (libraries or not is_compiled):
            break
        if library and library.name:
            libraries.append(library)
    return list(dict.fromkeys(libraries[:1] + libraries[-1:]))


def reporting_tools(line: Line, origins: Origins) -> list[Library]:
    """The tool that a line's prefix names, as in `[vite]` and `npm ERR!`."""
    prefix = line.raw.partition(line.text)[0] if line.text else ""
    tools = (technology(name) for name in re.findall(r"\b([a-z]+)(?:\]| ERR!| error)", prefix))
    return [origins.library(tool.name) or Library(tool.name) for tool in tools if tool and not tool.ordinary]


def imported_by_library(lines: list[Line], at: int, origins: Origins) -> list[str]:
    """Python shows the source that failed. What a public library was importing there is public too."""
    frame = next((above for above in range(at - 1, max(at - 4, -1), -1) if lines[above].is_frame), at)
    statement = _IMPORT.fullmatch(lines[frame + 1].text) if frame + 1 < at else None
    library = statement and _library_of(lines[frame], origins)
    return statement[1].split(", ") if statement and library and library.name else []


def _frames_from_innermost(lines: list[Line], at: int) -> list[Line]:
    """Python prints the frames before the error, and the others after it."""
    above = _frames(lines[:at][::-1])
    if any(".py" in frame.text for frame in above[:1]):
        return above
    below = [frame for frame in _frames(lines[at + 1 :]) if not _GO_FUNCTION.fullmatch(frame.text)]
    is_telling = any(not _RUNTIME.search(frame.raw) for frame in below)
    return below if is_telling else [lines[at]]  # the line itself may name a library's file


def _frames(lines: list[Line]) -> list[Line]:
    end = next((at for at, line in enumerate(lines) if line.is_exception), len(lines))
    return [line for line in lines[:end] if line.is_frame]


def _library_of(frame: Line, origins: Origins) -> Library | None:
    """None for the user's own code, and for a package that is not known to be public."""
    path, text = re.sub(r"\\+", "/", frame.raw), frame.text
    if installed := pattern("installed").search(path):
        name = installed[installed.lastindex or 0]
        library = origins.library(name) or origins.library(name.replace("-", "_"))
        return library or (Library(name) if _FROM_CRATES_IO.match(installed[0]) else None)
    if _RUNTIME.search(path):
        return STANDARD_LIBRARY
    qualified = frame.is_frame and _QUALIFIED.match(text)
    return origins.library(qualified[1]) if qualified and not re.search(r"\.[cm]?[jt]sx?:", text) else None
