"""Reads a question and the stack into what the ranking looks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsp_search.context.stack import Stack
from lsp_search.installed.names import BUILTINS
from lsp_search.installed.search.thesaurus import synonyms
from lsp_search.installed.store.selection import described_by
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.terms import WORD, terms, whole, word_terms

MAX_WORDS = 60
MAX_CONCEPTS = 16
SYNONYM_SHARE = 0.6
_LIBRARY_SHARE = 0.25
_SETTING_SHARE = 0.7
_FILLER = frozenset(
    WORD.findall(
        """python python3 pythonic javascript typescript js ts rust golang way ways best better simple
        simplest easy easiest elegant efficient efficiently fastest quickly possible proper properly correct
        correctly using use want need help please some certain particular specific given example another"""
    )
)
# What follows these tells the setting more often than the task: "sort keys in a dictionary".
_PREPOSITIONS = {"in", "with", "using", "from", "of", "on", "for", "when", "without", "inside", "within"}
_DOTTED = re.compile(r"[\w@/$-]++(?:(?:\.|::)[\w/$-]++)*+")
_ALWAYS_AT_HAND = {BUILTINS, "builtin", "globalThis"}


@dataclass(slots=True)
class Concept:
    """One idea of the question, with the share of its weight that each way to say it earns."""

    terms: dict[str, float]
    weight: float
    is_joined: bool = False  # two words run together, which is only looked for in names


@dataclass(slots=True)
class Asked:
    text: str
    terms: list[str]
    concepts: list[Concept]
    names: list[str]  # spelled as code, or the whole of a one-word question
    libraries: set[str]  # the modules that it names
    imports: tuple[str, ...]
    nearness: dict[str, float]  # of modules and packages: 1 for those that the file uses
    subject: str | None

    def nearness_of(self, shard: Shard, module: str) -> float:
        if module in _ALWAYS_AT_HAND:
            return 1
        own = self.nearness.get(module, 0)
        return own if shard.package.standard else max(own, self.nearness.get(described_by(shard.package), 0))

    def names_library(self, shard: Shard, module: str) -> bool:
        return not shard.package.standard and not self.libraries.isdisjoint((module.lower(), _spoken(shard)))


def read_question(text: str, stack: Stack, shards: Sequence[Shard]) -> Asked:
    words = WORD.findall(text)[:MAX_WORDS]
    known = {
        name.lower()
        for shard in shards
        if not shard.package.standard
        for name in (_spoken(shard), *shard.header.modules)
    }
    spelled = [name.replace("::", ".") for name in _DOTTED.findall(text)[:MAX_WORDS]]
    libraries = known.intersection(word.lower() for word in (*words, *spelled))
    return Asked(
        text=text,
        terms=terms(" ".join(words)),
        concepts=_concepts(words, libraries),
        names=[name for name in spelled if len(spelled) == 1 or _looks_like_code(name)],
        libraries=libraries,
        imports=tuple(f"{name}." for name in stack.imports),
        nearness=_nearness(stack),
        subject=stack.subject.name.replace("::", ".")
        if stack.subject and not stack.subject.is_import
        else None,
    )


def _concepts(words: list[str], libraries: set[str]) -> list[Concept]:
    telling = [word for word in words if word.lower() not in _FILLER] or words
    concepts: dict[str, Concept] = {}
    weight = 1.0
    for word in words:
        if word.lower() in _PREPOSITIONS and concepts:
            weight = _SETTING_SHARE
        if word not in telling:
            continue
        # A question of one word may be a name that is otherwise too common to index, such as `from`.
        for term in word_terms(word) or ([whole(word)] if len(words) == 1 else ()):
            share = _LIBRARY_SHARE if word.lower() in libraries else weight
            concepts.setdefault(
                term, Concept({term: 1, **dict.fromkeys(synonyms(term), SYNONYM_SHARE)}, share)
            )
    joined = {whole(first + second) for first, second in pairwise(telling) if (first + second).isascii()}
    kept = list(concepts.values())[:MAX_CONCEPTS]
    return kept + [Concept({term: 1}, 1, is_joined=True) for term in sorted(joined - concepts.keys())]


def _nearness(stack: Stack) -> dict[str, float]:
    nearness = {described_by(package): 0.25 for package in stack.packages if package.direct}
    for item in stack.items:
        if item.kind == "library":
            for name in {item.name, item.package.name if item.package else item.name}:
                nearness[name] = max(nearness.get(name, 0), min(1, item.weight / 0.8))
    for module in stack.imports:
        nearness[module] = nearness[re.split(r"\.|::", module)[0]] = 1
    return nearness


def _spoken(shard: Shard) -> str:
    return described_by(shard.package).lower().rpartition("/")[2]


def _looks_like_code(name: str) -> bool:
    return "." in name or "_" in name or (name[1:] != name[1:].lower() and not name.isupper())
