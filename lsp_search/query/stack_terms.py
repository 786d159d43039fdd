"""Chooses the words of the stack that bear on a question."""

import re
from functools import cache
from typing import NamedTuple

from lsp_search.common.messages import message
from lsp_search.common.words import identifier_parts, terms
from lsp_search.context.stack import Stack, StackItem, Weight
from lsp_search.known.technologies import Technology, for_language, kindred, mentioned, technology
from lsp_search.query import lexicon
from lsp_search.query.origin import library_of_package
from lsp_search.query.package_source import defined_by
from lsp_search.query.question import Addition

_MAX_LIBRARIES = 2
_ABOUT_VERSIONS = re.compile(
    r"(?i)\b(?:deprecat|removed\b|upgrad|breaking|no longer|replacement|changelog|renamed)|弃用|升级"
)
_EMBEDDED = frozenset(["html", "css", "sql"])  # asked about from within a library of any language
_OPERATOR = re.compile(r"(?<!\S)(?:-\S+|[a-z]+:[^\s:]\S*)")  # it names no subject
_FOLLOW_UP_WORDS = 4


class StackTerms(NamedTuple):
    added: tuple[Addition, ...] = ()
    language: str | None = None
    libraries: tuple[str, ...] = ()
    own_subject: bool = False


def terms_for(question: str, stack: Stack) -> StackTerms:
    items = {name: item for item in reversed(stack.items) if (name := _public_name(item))}
    asked = _OPERATOR.sub(" ", question)
    surely = mentioned(asked)
    named = [
        tech for tech in mentioned(asked, loosely=True) if tech in surely or _is_meant(tech, asked, items)
    ]
    said = [tech.name for tech in named if tech.kind != "language"]
    foreign = {tech.name for tech in named if _is_foreign(tech, stack)}
    if foreign and not (foreign <= _EMBEDDED and _by_topic(asked, items)):
        tools = {tech.name for tech in named if tech.kind == "tool"}
        return StackTerms(libraries=tuple(name for name in said if name not in tools), own_subject=True)
    unlisted = [
        name for name in items if name not in said and _holds(asked, name) and not lexicon.is_word(name)
    ]
    # `requests` alone does not tell a search engine that the library is meant.
    added = [] if surely or unlisted else language_addition(stack.language, stack)
    if said := said + unlisted:
        if _ABOUT_VERSIONS.search(asked):
            added += filter(None, (_version(name, items[name], asked) for name in said[:1] if name in items))
        return StackTerms(tuple(added), stack.language, tuple(said))

    member, owner = _under_cursor(stack, items)
    chosen = [owner] if owner else _by_topic(asked, items)
    if owner and stack.subject and stack.subject.is_import:  # where the cursor rests in a file just opened
        chosen = _by_topic(asked, items) or (chosen if is_follow_up(asked) else [])
    for name in chosen:
        word = None if _holds(asked, name) else Addition(name, items[name].evidence)
        added += filter(None, [word, _version(name, items[name], asked)])
    if member and is_follow_up(asked) and not _holds(asked, member) and member not in chosen:
        added.append(Addition(member, message("the name under the cursor")))
    return StackTerms(tuple(added), stack.language, tuple(chosen))


def is_follow_up(question: str) -> bool:
    """So short that it leans on the name under the cursor."""
    return len(question.split()) <= _FOLLOW_UP_WORDS


def language_addition(language: str | None, stack: Stack) -> list[Addition]:
    """Nothing for a file that is not code: `json` or `markdown` would only mislead."""
    known = language and (for_language(language) or technology(language))
    if not known:
        return []
    evidence = (item.evidence for item in stack.items if item.kind == "language" and item.name == language)
    word = "golang" if known.name == "go" else known.name
    return [Addition(word, next(evidence, message("the language that the text is in")))]


def _under_cursor(stack: Stack, items: dict[str, StackItem]) -> tuple[str | None, str | None]:
    """The name under the cursor if it is public, and the public library that it belongs to."""
    if stack.private_names_error:
        return None, None
    if subject := stack.subject:
        library, member = _public_name(subject.item), re.split(r"\W+", subject.name)[-1]
        # What is reached through a library may still be the user's own, as in `settings.ACME_KEY`.
        is_public = lexicon.owner_of(member) is not None or _defines(subject.item, member)
        is_member = library and is_public and not subject.is_import and member not in stack.private_names
        return member if is_member else None, library if library in items else None
    if (name := stack.cursor_name) and len(identifier_parts(name)) > 1:
        if (owner := lexicon.owner_of(name)) is not None:
            return (name, owner) if owner in items else (None, None)
        imported = [library for library, item in items.items() if item.weight >= Weight.IMPORTED][
            :_MAX_LIBRARIES
        ]
        return next(((name, library) for library in imported if _defines(items[library], name)), (None, None))
    return None, None


def _by_topic(asked: str, items: dict[str, StackItem]) -> list[str]:
    words = set(terms(asked))
    owners = {lexicon.owner_of(name) for name in re.findall(r"\w+", asked) if len(identifier_parts(name)) > 1}
    scores = {}
    for name, item in items.items():
        known = technology(name)
        matches = len(words & _topics().get(name.lower(), frozenset())) + 3 * (name in owners)
        # A library that this file does not import must be the app's framework, or be asked about twice over.
        is_near = (
            item.weight >= Weight.IMPORTED
            or (known and known.kind == "framework")
            or name in lexicon.group("app-wide")
        )
        if matches >= (1 if is_near else 2):
            scores[name] = matches * (0.5 + item.weight)
    return sorted(name for name in scores if scores[name] == max(scores.values()))[:_MAX_LIBRARIES]


def _version(name: str, item: StackItem, asked: str) -> Addition | None:
    numbers = re.match(r"v?(\d+)(\.\d+)?", item.version or "")
    is_about_versions = _ABOUT_VERSIONS.search(asked)
    if (
        not numbers
        or re.search(r"\bv?\d", asked)
        or not (is_about_versions or name in lexicon.group("rewritten"))
    ):
        return None
    word = numbers[1] + (numbers[2] or "") if is_about_versions else numbers[1]
    return Addition(word, message("your version of {name}", name=name))


def _public_name(item: StackItem) -> str | None:
    package = item.package
    if item.kind != "library" or not package or not package.public or item.name.startswith("@types/"):
        return None
    is_collection = package.standard or package.name.startswith("golang.org/x/")
    return item.name if is_collection else library_of_package(package).name


def _defines(item: StackItem, name: str) -> bool:
    return item.package is not None and name in defined_by(item.package)


def _is_meant(tech: Technology, asked: str, items: dict[str, StackItem]) -> bool:
    """An ordinary word is a name if this file imports that library, or if it is a tool's and comes first."""
    if tech.kind == "tool":
        return asked.lower().split()[0] == tech.name and not lexicon.is_common(tech.name)
    return tech.name in items and items[tech.name].weight >= Weight.IMPORTED


def _is_foreign(tech: Technology, stack: Stack) -> bool:
    return tech.kind == "tool" or bool(
        tech.languages and kindred(stack.language or "").isdisjoint(tech.languages)
    )


def _holds(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(name.lower())}(?![a-z\d])", text.lower()))


@cache
def _topics() -> dict[str, frozenset[str]]:
    topics: dict[str, frozenset[str]] = {}
    for libraries, words in lexicon.sections("topics").items():
        stems = frozenset(
            stem for word in words.split() for stem in terms(word)[: 1 if "_" in word else None]
        )
        for name in libraries.split():
            topics[name] = topics.get(name, frozenset()) | stems
    return topics
