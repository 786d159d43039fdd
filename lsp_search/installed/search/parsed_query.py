"""Reads a question and the stack into what the ranking looks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsp_search.common.thesaurus import synonyms
from lsp_search.common.words import IDENTIFIER, split_words, terms, whole_term, word_terms
from lsp_search.context.stack import Stack
from lsp_search.installed.names import BUILT_IN_MODULES, described_by, dotted, is_standard
from lsp_search.installed.search.libraries import (
    NamedLibraries,
    import_proximity,
    installed_names,
    named_libraries,
    names_of,
)
from lsp_search.installed.store.shard import Shard
from lsp_search.known.technologies import mentioned
from lsp_search.query.question import Rewrite

MAX_CHARACTERS = 4000
MAX_WORDS = 60
MAX_CONCEPTS = 24
SYNONYM_SHARE = 0.7
_SETTING_SHARE = 0.8
_FILLER = frozenset(
    IDENTIFIER.findall(
        """python python3 pythonic javascript typescript js ts rust golang way ways best better simple
        simplest easy easiest elegant efficient efficiently fastest quickly possible proper properly correct
        correctly using use want need help please some certain particular specific given example another"""
    )
)
# "Enable CORS" is about CORS: such a verb says far less than the rest of a question.
_GENERAL_VERBS = frozenset(
    terms(
        """add allow build call change check configure convert create declare define disable enable find
        generate get give handle keep let load make open pass put read return run send set show start stop
        take turn write"""
    )
)
# What follows these tells the setting more often than the task: "sort keys in a dictionary".
_PREPOSITIONS = {"in", "with", "using", "from", "of", "on", "for", "when", "without", "inside", "within"}
_LANGUAGE = re.compile(
    r"\b(?:(?:in|with|using) )?(?:python3?|javascript|typescript|rust|golang)\b[:,]?", re.I
)
_EXCEPTION = re.compile(r"(?<![\w.])[\w.]++(?:(?<=Error)|(?<=Exception)): (?=\w+\W+\w)")
# One with a module's name before it is a library's, which tells more.
_EXCEPTION_IN_ERROR = re.compile(r"(?<![\w.])\w++(?:(?<=Error)|(?<=Exception)):? (?=\S+ \S)")
_DOTTED = re.compile(r"[\w@/$-]++(?:(?:\.|::)[\w/$-]++)*+")


@dataclass(slots=True)
class Concept:
    """One idea of the question, with the share of its weight that each way to say it earns."""

    terms: dict[str, float]
    weight: float
    is_joined: bool = False  # two words run together, which only counts in a name
    is_verb: bool = False


@dataclass(slots=True)
class ParsedQuery:
    text: str
    terms: list[str]
    concepts: list[Concept]
    names: list[str]  # spelled as code, or the whole of a one-word question
    libraries: NamedLibraries
    imports: list[str]
    imported_names: dict[str, str]  # by what the file calls them
    import_proximity: dict[str, float]  # of modules and packages: 1 for those that the file uses
    outside: set[str]  # terms without which an entry is likely about something else
    subject: str | None  # the name under the cursor
    is_error: bool
    is_name: bool  # the whole question is one name

    @property
    def wanted(self) -> set[str]:
        """The terms that a snippet should show. Synonyms only count for a question of one word."""
        telling = [c for c in self.concepts if not c.is_joined]
        if self.is_name and not self.names[0].isalpha():
            return set()
        is_short = len([c for c in telling if next(iter(c.terms)) not in terms(self.subject or "")]) == 1
        return {t for c in telling for t, share in c.terms.items() if share == 1 or is_short}

    def library_signals(self, shard: Shard, module: str) -> dict[str, float]:
        """What speaks for every entry of a module."""
        surely, perhaps, _ = self.libraries
        standard, names = is_standard(shard.package), names_of(shard, module)
        near = self.import_proximity.get(module, 0)
        near = near if standard else max(near, self.import_proximity.get(described_by(shard.package), 0))
        named = 0 if standard or not surely else max(surely.get(name, 0) for name in names)
        return {
            "near": near,
            "library_near": 0 if standard else near,
            "named": named,
            "perhaps_named": not perhaps.isdisjoint(names),
            "elsewhere": bool(surely) and not named,
            "standard": standard,
            "built_in": module in BUILT_IN_MODULES,
        }


def parse_query(rewrite: Rewrite, stack: Stack, shards: Sequence[Shard]) -> ParsedQuery:
    written = _name_as_written(rewrite, stack)
    text = (written or rewrite.local)[:MAX_CHARACTERS]
    # An exception's class says little next to its message.
    telling = (_EXCEPTION_IN_ERROR if rewrite.error else _EXCEPTION).sub("", text)
    proximity = import_proximity(stack, shards)
    libraries = named_libraries(telling, rewrite.error.package if rewrite.error else None, shards, proximity)
    # A library's name says where to look, not what for. So it cannot reorder that library's own entries.
    rest = libraries.rest if terms(libraries.rest) else telling
    words = [word for word in split_words(rest) if not word.isdigit()][:MAX_WORDS]
    spelled = [dotted(name) for name in _DOTTED.findall(rest)[:MAX_WORDS]]
    return ParsedQuery(
        text=text,
        terms=terms(" ".join(words)),
        concepts=_concepts(words),
        names=[name for name in spelled if len(spelled) == 1 or _looks_like_code(name)],
        libraries=libraries,
        imports=[dotted(module) for module in stack.imports],
        imported_names={local: dotted(name) for local, name in stack.imported_names},
        import_proximity=proximity,
        outside=_outside(text, stack, installed_names(shards)) | _sole_identifier(spelled),
        subject=None if rewrite.own_subject or (written and not stack.subject) else _subject(stack),
        is_error=bool(rewrite.error) or rewrite.sent.is_error or telling != text,
        is_name=len(spelled) == 1,
    )


def _name_as_written(rewrite: Rewrite, stack: Stack) -> str | None:
    """Of a name from the user's code, the web gets the public part. Here its path and receiver tell more."""
    name = rewrite.shown
    if name == stack.cursor_name and stack.cursor_receiver is not None:
        name = f"{stack.cursor_receiver or '_'}.{name}"
    is_edited = not set(terms(without_language(rewrite.local))) <= set(terms(name))
    return name if _DOTTED.fullmatch(name) and not (is_edited or rewrite.error) else None


def _concepts(words: list[str]) -> list[Concept]:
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
            ways = {term: 1, **dict.fromkeys(synonyms(term), SYNONYM_SHARE)}
            concepts.setdefault(
                term, Concept(ways, weight, is_verb=term in _GENERAL_VERBS and len(telling) > 1)
            )
    joined = {whole_term(first + second) for first, second in pairwise(telling) if (first + second).isascii()}
    kept = list(concepts.values())[:MAX_CONCEPTS]
    return kept + [Concept({term: 1}, 1, is_joined=True) for term in sorted(joined - concepts.keys())]


def without_language(text: str) -> str:
    """Every entry is in the file's language, so naming it only distracts a model."""
    return _LANGUAGE.sub("", text[:MAX_CHARACTERS]).strip() or text[:MAX_CHARACTERS]


def _subject(stack: Stack) -> str | None:
    if stack.subject and not stack.subject.is_import:
        return dotted(stack.subject.name)
    return stack.cursor_name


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


def _sole_identifier(names: list[str]) -> set[str]:
    """`orm_mode` asks for that very word. What has only its parts is a guess."""
    is_sole = len(names) == 1 and names[0].isidentifier() and _looks_like_code(names[0])
    return {whole_term(names[0])} if is_sole else set()


def _looks_like_code(name: str) -> bool:
    return "." in name or "_" in name or (name[1:] != name[1:].lower() and not name.isupper())
