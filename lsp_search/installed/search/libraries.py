"""Which installed libraries a question is about: by its words, and by what the user's files import."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lsp_search.context.stack import Stack, Weight
from lsp_search.installed.names import described_by, dotted, is_standard, top_module
from lsp_search.installed.store.shard import Shard
from lsp_search.known.technologies import mentioned, technology

_DEVELOPMENT, _DIRECT, _DIRECT_WITHOUT_IMPORTS = 0.1, 0.3, 0.8
_UNDER_CURSOR = 1.5
_BASE_SHARE = 0.8
_NAME = re.compile(r"[\w@/-]++(?:\.js\b)?")
_LEADS_IN = {"in", "with", "using"}


class NamedLibraries(NamedTuple):
    """Modules and packages, in lower case."""

    surely: dict[str, float]  # 1, and less for what those inherit from
    perhaps: set[str]  # their name is in the question, but may be the ordinary word
    rest: str  # the question without the sure names and their versions


def names_of(shard: Shard, module: str) -> tuple[str, str]:
    """How a question may name the library that an entry is in."""
    return module.lower(), described_by(shard.package).lower().rpartition("/")[2]


def installed_names(shards: Sequence[Shard]) -> set[str]:
    libraries = [shard for shard in shards if not is_standard(shard.package)]
    return {
        name for shard in libraries for module in shard.header.modules for name in names_of(shard, module)
    }


def named_libraries(
    text: str, blamed: str | None, shards: Sequence[Shard], proximity: dict[str, float]
) -> NamedLibraries:
    """`blamed` is the package that an error is about."""
    installed, at_hand = installed_names(shards), {name.lower() for name in proximity}
    # How the question writes a library, and the names that it is known by.
    spellings: dict[str, set[str]] = {}
    for known in mentioned(text):
        if names := installed.intersection(map(str.lower, (*known.packages[:1], *known.imports[:1]))):
            spellings |= dict.fromkeys((known.name, *known.aliases), names)
    words = _NAME.findall(text.lower())
    for before, word in zip(["", *words], words, strict=False):
        is_ordinary = (listed := technology(word)) is not None and word in listed.ordinary
        if word in installed & at_hand and (not before or (before in _LEADS_IN and not is_ordinary)):
            spellings.setdefault(word, {word})
    surely: dict[str, float] = dict.fromkeys(installed & {(blamed or "").lower().rpartition("/")[2]}, 1)
    for spelling in sorted(spellings, key=len, reverse=True):
        name = rf"(?<![\w.@/-]){re.escape(spelling)}(?![\w/-])"
        text, count = re.subn(rf"{name}(?![.:]+\w)(?:'s| ?v?\d[\d.x]*\b)?", " ", text, flags=re.IGNORECASE)
        if count or re.search(name, text, re.IGNORECASE):
            surely |= dict.fromkeys(spellings[spelling], 1)
    for shard in shards:
        if any(surely.get(name) == 1 for module in shard.header.modules for name in names_of(shard, module)):
            surely = dict.fromkeys(installed.intersection(shard.header.base_modules), _BASE_SHARE) | surely
    return NamedLibraries(surely, installed.intersection(words) - surely.keys(), text)


def import_proximity(stack: Stack, shards: Sequence[Shard]) -> dict[str, float]:
    """Of modules and packages: 1 for those that the file uses, and less for those that it is further from."""
    # With no imports to go by, the manifest is the best evidence of what the user works with.
    direct = _DIRECT if stack.imports else _DIRECT_WITHOUT_IMPORTS
    proximity = {
        described_by(p): _DEVELOPMENT if p.development else direct for p in stack.packages if p.direct
    }
    for item in stack.items:
        if item.kind == "library":
            for name in {item.name, described_by(item.package) if item.package else item.name}:
                proximity[name] = max(proximity.get(name, 0), min(1, item.weight / Weight.IMPORTED))
    for module in map(dotted, stack.imports):
        proximity[module] = proximity[top_module(module)] = 1
    if subject := stack.subject:
        package = subject.item.package
        name = described_by(package) if package and not is_standard(package) else subject.item.name
        proximity[name] = _UNDER_CURSOR
    standard = {module for shard in shards if is_standard(shard.package) for module in shard.header.modules}
    for shard in shards:  # the most urgent come first, so proximity is handed down several levels
        passed = _BASE_SHARE * proximity.get(described_by(shard.package), 0)
        for module in shard.header.base_modules if passed and not is_standard(shard.package) else ():
            if module not in standard:
                proximity[module] = max(proximity.get(module, 0), passed)
    return proximity
