"""Well-known languages, frameworks, libraries and tools: what they are called, installed and imported as."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, cast

from msgspec import Struct

from lsp_search.known.ecosystems import BY_NAME, Ecosystem
from lsp_search.known.table import rows

# `standard` is a named part of a standard library. A `tool` is its own subject.
Kind = Literal["language", "standard", "framework", "library", "tool"]

ECOSYSTEMS: dict[str, Ecosystem] = {language: name for name, r in BY_NAME.items() for language in r.languages}
_KINDRED = (
    {"javascript", "typescript", "vue", "svelte"}, {"c", "cpp"}, {"java", "kotlin"},
    {"swift", "objective-c"}, {"csharp", "vb", "fsharp"},
)  # fmt: skip
_IMPORTED_BY_PACKAGE_NAME = {"python", "npm", "cargo", "go", "rubygems", "nuget"}
_TOKEN = re.compile(r"(?<![a-z0-9])\.net\b|[a-z][a-z0-9_]*(?:\+\+|#|\.net\b)?", re.IGNORECASE | re.ASCII)
_LONGEST_NAME = 3  # tokens
_BOUNDARY = re.compile(r"[./:\\]")
_MAX_DEPTH = 200  # characters of a dotted name that can hold a known prefix

# How text shows that an ordinary word is meant as a name. Among Chinese, any English word is one.
_LEADS_IN = re.compile(r"\b(?i:in|with|using|for|from|on)\s$|[\[(]$|\s[-–|]\s$|[^\x00-\xff]\s?$")
_ENDS_PHRASE = re.compile(r"\s*(?:$|[?\]),:;|]|[.-](?:\s|$)|[^\x00-\xff])")
_IS_HEADING = re.compile(r"\s?(?::\s|[-–|]\s|v?\d+(?:\.[\dx]|\b)|[^\x00-\xff])")
_JOINED = re.compile(r"[-'’&*=(]\S|\.\w|:[\\/]")


class Technology(Struct, frozen=True, kw_only=True):
    name: str  # lower case, as people search for it
    kind: Kind
    languages: tuple[str, ...]  # LSP language ids that it implies, likeliest first; none for git or Redis
    ecosystem: str | None
    aliases: tuple[str, ...]
    packages: tuple[str, ...]  # as the registry spells them, the main one first; a final * covers a namespace
    imports: tuple[str, ...]  # modules, namespaces or headers; what lies under one is covered too
    is_service: bool  # a tool that programs in any language talk to, such as a database
    is_lockstep: bool  # all its packages are released together, under one version
    ordinary: frozenset[str]  # those of its names that are also everyday words, such as `express`


def technology(name: str) -> Technology | None:
    """By its name or an alias, however it is cased or punctuated (`React Router`, `react-router`)."""
    entry = _by_name().get(_key(name))
    return entry[0] if entry else None


def for_language(language: str) -> Technology | None:
    """By LSP language id: `csharp` is `c#`."""
    return _by_language().get(language)


def kindred(language: str) -> frozenset[str]:
    """The language, and those whose libraries it can use."""
    return frozenset(next((family for family in _KINDRED if language in family), {language}))


def for_package(ecosystem: str, name: str) -> Technology | None:
    """The well-known technology that a package belongs to. Maven names are `group:artifact`."""
    index = _by_package(ecosystem)
    return next((index[key] for key in listings(ecosystem, name) if key in index), None)


def listings(ecosystem: str, name: str) -> list[str]:
    """How a table may list a package: by its normalised name, or by a namespace that covers it."""
    name = _package_key(ecosystem, name)
    if ecosystem == "go":
        name = re.sub(r"/v\d+$", "", name)
    return [name, *(f"{name[: len(parent) + 1]}*" for parent in _parents(name))]


def for_import(language: str, module: str) -> Technology | None:
    """What an import belongs to: `yaml`, `org.junit.Test`, `Illuminate\\Support`, `boost/any.hpp`."""
    index = _by_import(language)
    return next((index[key] for key in (module, *_parents(module)) if key in index), None)


def mentioned(text: str, *, loosely: bool = False) -> list[Technology]:
    """What the text names, in order.

    A name that is also an ordinary word counts where it is written as a name ("in Go", "Express: routing") or
    stands beside another of its language ("python requests"). With `loosely` it always counts.
    """
    found = [(tech, loosely or sure) for tech, sure in _mentions(text)]
    spoken = {language for tech, sure in found if sure for language in tech.languages}
    return list({t.name: t for t, sure in found if sure or not spoken.isdisjoint(t.languages)}.values())


@cache
def technologies() -> tuple[Technology, ...]:
    return tuple(_technology(*row) for row in rows("technologies.tsv"))


def _technology(
    name: str, kind: str, languages: str, aliases: str, packages: str, imports: str, traits: str
) -> Technology:
    names = [name, *_cells(aliases)]
    name = name.rstrip("?")
    ecosystem = ECOSYSTEMS.get(languages.partition(",")[0])
    distributed = (name,) if packages == "=" else _cells(packages)
    imported = _cells(imports)
    if not imported and kind == "standard" and ecosystem == "python":
        imported = (name,)
    elif not imported and ecosystem in _IMPORTED_BY_PACKAGE_NAME:
        dash = "_" if ecosystem in ("python", "cargo") else "-"
        imported = tuple(package.replace("-", dash).rstrip("./*") for package in distributed)
    return Technology(
        name=name,
        kind="tool" if kind == "service" else cast(Kind, kind),
        is_service=kind == "service",
        is_lockstep="lockstep" in _cells(traits),
        languages=_cells(languages),
        ecosystem=ecosystem,
        aliases=tuple(alias.rstrip("?") for alias in names[1:]),
        packages=distributed,
        imports=imported,
        ordinary=frozenset(word[:-1] for word in names if word.endswith("?")),
    )


def _cells(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(",")) if cell else ()


def _key(name: str) -> str:
    return name.lower() if name.isalnum() else " ".join(_TOKEN.findall(name.lower()))


def _package_key(ecosystem: str, name: str) -> str:
    name = name.lower()
    return name.replace("_", "-").replace(".", "-") if ecosystem in ("python", "cargo") else name


def _parents(name: str) -> list[str]:
    """`a.b.c` gives `a.b`, then `a`."""
    return [name[: match.start()] for match in _BOUNDARY.finditer(name, 0, _MAX_DEPTH)][::-1]


@cache
def _by_name() -> dict[str, tuple[Technology, bool]]:
    return {_key(name): (t, name in t.ordinary) for t in technologies() for name in (t.name, *t.aliases)}


@cache
def _by_language() -> dict[str, Technology]:
    return {t.languages[0]: t for t in technologies() if t.kind == "language"}


@cache
def _by_package(ecosystem: str) -> dict[str, Technology]:
    own = (t for t in technologies() if t.ecosystem == ecosystem)
    return {_package_key(ecosystem, package): t for t in own for package in t.packages}


@cache
def _by_import(language: str) -> dict[str, Technology]:
    # What belongs to no language lists its C headers.
    own = (t for t in technologies() if language in (t.languages or ("c", "cpp")))
    return {module: t for t in own for module in t.imports}


@cache
def _first_words() -> frozenset[str]:
    return frozenset(key.partition(" ")[0] for key in _by_name())


def _mentions(text: str) -> Iterator[tuple[Technology, bool]]:
    """Each name in the text, the longest where several begin at one place, and whether it is surely meant."""
    index, first_words = _by_name(), _first_words()
    tokens = list(_TOKEN.finditer(text))
    lowered = [token[0].lower() for token in tokens]
    taken = 0
    for at, word in enumerate(lowered):
        if at < taken or word not in first_words:
            continue
        for end in range(min(at + _LONGEST_NAME, len(tokens)), at, -1):
            key = " ".join(lowered[at:end])
            if key in index and tokens[end - 1].end() - tokens[at].start() == len(key):
                tech, ordinary = index[key]
                yield tech, not ordinary or _written_as_name(text, tokens[at])
                taken = end
                break


def _written_as_name(text: str, token: re.Match[str]) -> bool:
    start, end = token.span()
    before = text[max(0, start - 16) : start]
    if _JOINED.match(text, end) or before.endswith(("-", ".", "\\", "%", "$", "'")):
        return False
    if text.startswith("::", end):
        return True
    opens_sentence = not before.strip() or before.rstrip()[-1] in ".?!:"
    if opens_sentence and _IS_HEADING.match(text, end):
        return True
    if not token[0][0].isupper():
        return bool(_LEADS_IN.search(before) and _ENDS_PHRASE.match(text, end))
    # A capital says nothing at the start of a sentence, or in A Title Like This.
    follows_lower_case = not opens_sentence and before.split()[-1].islower()
    return len(token[0]) == 1 or follows_lower_case or bool(_LEADS_IN.search(before))
