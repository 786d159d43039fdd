"""Reads a question and the stack into what the ranking looks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsp_search.common.thesaurus import synonyms
from lsp_search.common.words import IDENTIFIER, split_words, terms, whole_term, word_terms
from lsp_search.context.stack import Stack, Weight
from lsp_search.installed.names import described_by, is_standard, top_module
from lsp_search.installed.store.shard import Shard
from lsp_search.known.technologies import mentioned
from lsp_search.query.question import Rewrite

MAX_CHARACTERS = 4000
MAX_WORDS = 60
MAX_CONCEPTS = 24
SYNONYM_SHARE = 0.7
_LIBRARY_SHARE = 0.25
_SETTING_SHARE = 0.8
_DEVELOPMENT, _DIRECT, _DIRECT_WITHOUT_IMPORTS = 0.1, 0.3, 0.8
_UNDER_CURSOR = 1.5
_BASE_SHARE = 0.8
_FILLER = frozenset(
    IDENTIFIER.findall(
        """python python3 pythonic javascript typescript js ts rust golang way ways best better simple
        simplest easy easiest elegant efficient efficiently fastest quickly possible proper properly correct
        correctly using use want need help please some certain particular specific given example another"""
    )
)
# What follows these tells the setting more often than the task: "sort keys in a dictionary".
_PREPOSITIONS = {"in", "with", "using", "from", "of", "on", "for", "when", "without", "inside", "within"}
_LANGUAGE = re.compile(
    r"\b(?:(?:in|with|using) )?(?:python3?|javascript|typescript|rust|golang)\b[:,]?", re.I
)
_EXCEPTION = re.compile(r"(?<![\w.])[\w.]++(?:(?<=Error)|(?<=Exception)): (?=\w+\W+\w)")
_DOTTED = re.compile(r"[\w@/$-]++(?:(?:\.|::)[\w/$-]++)*+")


@dataclass(slots=True)
class Concept:
    """One idea of the question, with the share of its weight that each way to say it earns."""

    terms: dict[str, float]
    weight: float
    is_joined: bool = False  # two words run together, which is only looked for in names


@dataclass(slots=True)
class ParsedQuery:
    text: str
    terms: list[str]
    concepts: list[Concept]
    names: list[str]  # spelled as code, or the whole of a one-word question
    libraries: set[str]  # the modules that it names
    submodules: tuple[str, ...]  # how the names of imported submodules begin
    import_proximity: dict[str, float]  # of modules and packages: 1 for those that the file uses
    outside: set[str]
    subject: str | None  # the name under the cursor
    is_error: bool
    is_name: bool  # the whole question is one name

    @property
    def wanted(self) -> set[str]:
        """The terms that a snippet should show. Synonyms only count for a question of one word."""
        telling = [c for c in self.concepts if c.weight > _LIBRARY_SHARE and not c.is_joined]
        if self.is_name and not self.names[0].isalpha():
            return set()
        is_short = len([c for c in telling if next(iter(c.terms)) not in terms(self.subject or "")]) == 1
        return {t for c in telling for t, share in c.terms.items() if share == 1 or is_short}

    def proximity_of(self, shard: Shard, module: str) -> float:
        own = self.import_proximity.get(module, 0)
        return (
            own
            if is_standard(shard.package)
            else max(own, self.import_proximity.get(described_by(shard.package), 0))
        )

    def names_library(self, shard: Shard, module: str) -> bool:
        return not shard.package.standard and not self.libraries.isdisjoint((module.lower(), _spoken(shard)))


def parse_query(rewrite: Rewrite, stack: Stack, shards: Sequence[Shard]) -> ParsedQuery:
    text = rewrite.local[:MAX_CHARACTERS]
    # An exception's class says little next to its message.
    telling = _EXCEPTION.sub("", text)
    words = [word for word in split_words(telling) if not word.isdigit()][:MAX_WORDS]
    known = {
        name.lower()
        for shard in shards
        if not shard.package.standard
        for name in (_spoken(shard), *shard.header.modules)
    }
    spelled = [name.replace("::", ".") for name in _DOTTED.findall(telling)[:MAX_WORDS]]
    libraries = known.intersection(word.lower() for word in (*words, *spelled))
    return ParsedQuery(
        text=text,
        terms=terms(" ".join(words)),
        concepts=_concepts(words, libraries),
        names=[name for name in spelled if len(spelled) == 1 or _looks_like_code(name)],
        libraries=libraries,
        submodules=tuple(f"{name}." for name in stack.imports if "." in name),
        import_proximity=_import_proximity(stack, shards),
        outside=_outside(text, stack, known),
        subject=None if rewrite.own_subject else _subject(stack),
        is_error=rewrite.sent.is_error or telling != text,
        is_name=len(spelled) == 1,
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
        for term in word_terms(word) or ([whole_term(word)] if len(words) == 1 else ()):
            share = _LIBRARY_SHARE if word.lower() in libraries else weight
            concepts.setdefault(
                term, Concept({term: 1, **dict.fromkeys(synonyms(term), SYNONYM_SHARE)}, share)
            )
    joined = {whole_term(first + second) for first, second in pairwise(telling) if (first + second).isascii()}
    kept = list(concepts.values())[:MAX_CONCEPTS]
    return kept + [Concept({term: 1}, 1, is_joined=True) for term in sorted(joined - concepts.keys())]


def without_language(text: str) -> str:
    """Every entry is in the file's language, so naming it only distracts a model."""
    return _LANGUAGE.sub("", text[:MAX_CHARACTERS]).strip() or text[:MAX_CHARACTERS]


def _subject(stack: Stack) -> str | None:
    if stack.subject and not stack.subject.is_import:
        return stack.subject.name.replace("::", ".")
    return stack.cursor_name


def _import_proximity(stack: Stack, shards: Sequence[Shard]) -> dict[str, float]:
    # With no imports to go by, the manifest is the best evidence of what the user works with.
    direct = _DIRECT if stack.imports else _DIRECT_WITHOUT_IMPORTS
    import_proximity = {
        described_by(p): _DEVELOPMENT if p.development else direct for p in stack.packages if p.direct
    }
    for item in stack.items:
        if item.kind == "library":
            for name in {item.name, described_by(item.package) if item.package else item.name}:
                import_proximity[name] = max(
                    import_proximity.get(name, 0), min(1, item.weight / Weight.IMPORTED)
                )
    for module in stack.imports:
        module = module.removeprefix("node:").replace("::", ".")
        import_proximity[module] = import_proximity[top_module(module)] = 1
    if subject := stack.subject:
        package = subject.item.package
        import_proximity[
            described_by(package) if package and not is_standard(package) else subject.item.name
        ] = _UNDER_CURSOR
    standard = {module for shard in shards if is_standard(shard.package) for module in shard.header.modules}
    for shard in shards:  # the most urgent come first, so proximity is handed down several levels
        passed = _BASE_SHARE * import_proximity.get(described_by(shard.package), 0)
        for module in shard.header.base_modules if passed and not is_standard(shard.package) else ():
            if module not in standard:
                import_proximity[module] = max(import_proximity.get(module, 0), passed)
    return import_proximity


def _outside(text: str, stack: Stack, known: set[str]) -> set[str]:
    """The terms that name a tool, a language or a library of which no docs are installed."""
    return {
        term
        for technology in mentioned(text)
        if technology.kind != "standard"
        and not (technology.kind == "language" and stack.language in (None, *technology.languages))
        and known.isdisjoint((technology.name, *technology.packages, *technology.imports))
        for name in (technology.name, *technology.aliases)
        for term in terms(name)
    }.intersection(terms(text))


def _spoken(shard: Shard) -> str:
    return described_by(shard.package).lower().rpartition("/")[2]


def _looks_like_code(name: str) -> bool:
    return "." in name or "_" in name or (name[1:] != name[1:].lower() and not name.isupper())
