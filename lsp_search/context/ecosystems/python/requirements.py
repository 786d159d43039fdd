"""One requirement as pip writes it, and files of them."""

import re
from pathlib import Path
from typing import NamedTuple

from lsp_search.context.disk import Disk, join
from lsp_search.context.origins import most_private, origin_of
from lsp_search.context.stack import Origin

MAX_INCLUDED_FILES = 100
# `packaging` parses these too, but importing it costs a search from the shell 20 ms.
_REQUIREMENT = re.compile(
    r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?\s*+(?:@\s*(\S+)|\(?\s*([<>=!~][^;]*)|;|--|$)"
)
_PIN = re.compile(r"\s*+(?:===?)?\s*+v?(\d[\w.!+-]*+)\s*(?:$|\)|--)")
_OPTION = re.compile(r"(-[a-z]|--[a-z-]+)[\s=]*(.*)")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_COMMENT = re.compile(r"(?:^|[ \t])#.*")
_DEVELOPMENT_FILE = re.compile(r"dev|test|docs?\b|lint|local|\bci\b", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[-_.]+")


class Requirement(NamedTuple):
    name: str
    version: str | None = None  # if it is pinned
    origin: Origin = "unknown"
    development: bool = False
    markers: tuple[str, ...] = ()  # a locked version applies where any of them holds


def canonical(name: str) -> str:
    return _PUNCTUATION.sub("-", name).lower()


def pinned(specifier: str) -> str | None:
    found = _PIN.match(specifier)
    return found[1] if found else None


def requirement(text: str) -> Requirement | None:
    if found := _REQUIREMENT.match(text.strip()):
        origin = origin_of(found[2]) if found[2] else "unknown"
        return Requirement(found[1], pinned(found[3] or ""), origin)
    if egg := _EGG.search(text):
        return Requirement(egg[1], None, origin_of(text.strip()))
    return None


def read_requirements(disk: Disk, paths: list[str]) -> list[Requirement]:
    """With the files that they include, and the versions that their constraints pin."""
    pending, found, constraints = list(paths), list[Requirement](), list[str]()
    for path in pending:
        listed, indexes = [], set[Origin]()
        for line in disk.parse(path, _logical_lines) or ():
            option, value = (match[1], match[2]) if (match := _OPTION.match(line)) else ("", line)
            if option in ("-r", "--requirement"):
                included = join(path, "..", value.strip("'\""))
                if included not in pending and len(pending) < MAX_INCLUDED_FILES:
                    pending.append(included)
            elif option in ("-c", "--constraint") and len(constraints) < MAX_INCLUDED_FILES:
                constraints.append(join(path, "..", value.strip("'\"")))
            elif option in ("-i", "--index-url"):
                indexes.add("registry" if origin_of(value) == "registry" else "elsewhere")
            elif option in ("--extra-index-url", "-f", "--find-links"):
                indexes.add("unknown")
            elif option in ("", "-e", "--editable") and (entry := requirement(value)):
                listed.append(entry)
        # With a second index, any of them may have come from either.
        origin = indexes.pop() if len(indexes) == 1 else "unknown"
        development = _DEVELOPMENT_FILE.search(Path(path).name) is not None
        for entry in listed:
            found.append(
                Requirement(entry.name, entry.version, most_private([entry.origin, origin]), development)
            )
    lines = (line for path in dict.fromkeys(constraints) for line in disk.parse(path, _logical_lines) or ())
    pins = {canonical(entry.name): entry.version for entry in map(requirement, lines) if entry}
    return [entry._replace(version=entry.version or pins.get(canonical(entry.name))) for entry in found]


def _logical_lines(text: str) -> list[str]:
    if "\n<<<<<<< " in f"\n{text}":
        raise ValueError("it has a merge conflict")
    lines = "\n".join(_COMMENT.sub("", line).rstrip() for line in text.split("\n")).replace("\\\n", " ")
    return [line.strip() for line in lines.split("\n") if line.strip()]
