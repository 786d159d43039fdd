"""Chooses the words of the stack that bear on a question."""

import re
from functools import cache
from typing import NamedTuple

from lsp_search.common.messages import Message, message
from lsp_search.common.words import terms
from lsp_search.context.stack import Stack, StackItem
from lsp_search.known.technologies import Technology, for_language, mentioned, technology
from lsp_search.query import lexicon
from lsp_search.query.definitions import defined_by
from lsp_search.query.origin import library_of_package
from lsp_search.query.question import Addition

_MAX_LIBRARIES = 2
_IMPORTED = 0.6  # a weight above this is the current buffer's
_ABOUT_VERSIONS = re.compile(
    r"(?i)\b(?:deprecat|removed\b|upgrad|breaking|no longer|replacement|what's new|changelog|renamed)|弃用|升级"
)
# Their major versions differ so much that an answer for another is wrong.
_REWRITTEN = frozenset(["pydantic", "react-router", "vue", "svelte", "tailwindcss", "sqlalchemy", "next.js"])
_KINDRED = ({"javascript", "typescript", "vue", "svelte"}, {"c", "cpp"}, {"java", "kotlin"})
_IDENTIFIER = re.compile(r"[A-Za-z_]\w+")


class Bearing(NamedTuple):
    added: tuple[Addition, ...] = ()
    language: str | None = None
    libraries: tuple[str, ...] = ()
    own_subject: bool = False


def bearing_on(question: str, stack: Stack) -> Bearing:
    items = {name: item for item in reversed(stack.items) if (name := _public_name(item))}
    asked = re.sub(r"(?<!\S)(?:-\S+|[a-z]+:[^\s:]\S*)", " ", question)  # operators name no subject
    surely = mentioned(asked)
    named = [tech for tech in mentioned(asked, loosely=True) if tech in surely or _leads(tech, asked, items)]
    if any(_is_foreign(tech, stack) for tech in named):
        libraries = tuple(tech.name for tech in named if tech.kind not in ("language", "tool"))
        return Bearing(libraries=libraries, own_subject=True)
    said = [tech.name for tech in named if tech.kind != "language"]
    said += [name for name in items if name not in said and not lexicon.is_word(name) and _holds(asked, name)]
    if said:
        versions = (
            _version(name, items[name], asked)
            for name in said
            if name in items and _ABOUT_VERSIONS.search(asked)
        )
        return Bearing(tuple(filter(None, versions)), stack.language, tuple(said))

    chosen = _libraries(asked, stack, items)
    added = [] if named else language_addition(stack.language, stack)
    for name, reason in chosen.items():
        added += filter(None, [Addition(name, reason), _version(name, items[name], asked)])
    if (subject := stack.subject) and not subject.is_import and _public_name(subject.item):
        member = _IDENTIFIER.findall(subject.name)[-1]
        if _is_public_member(member, stack) and not _holds(asked, member) and member not in chosen:
            added.append(Addition(member, message("the name under the cursor")))
    return Bearing(tuple(added), stack.language, tuple(chosen))


def language_addition(language: str | None, stack: Stack) -> list[Addition]:
    """Nothing for a file that is not code: `json` or `markdown` would only mislead."""
    known = language and (for_language(language) or technology(language))
    if not known:
        return []
    evidence = (item.evidence for item in stack.items if item.kind == "language" and item.name == language)
    word = "golang" if known.name == "go" else known.name
    return [Addition(word, next(evidence, message("the language that the text is in")))]


def _libraries(asked: str, stack: Stack, items: dict[str, StackItem]) -> dict[str, Message]:
    words = set(terms(asked))
    owners = {
        lexicon.owner_of(name) for name in _IDENTIFIER.findall(asked) if len(lexicon.parts_of(name)) > 1
    }
    scores = {}
    for name, item in items.items():
        known = technology(name)
        matches = len(words & _topics().get(name, frozenset())) + 3 * (name in owners)
        # A library that this file does not import must be the app's framework, or be asked about twice over.
        is_near = item.weight > _IMPORTED or (known and known.kind == "framework") or name.endswith("router")
        if stack.subject and item == stack.subject.item:
            scores[name] = 100.0
        elif matches >= (1 if is_near else 2):
            scores[name] = matches * (0.5 + item.weight)
    best = sorted(scores, key=lambda name: (-scores[name], name))[:_MAX_LIBRARIES]
    return {name: items[name].evidence for name in best if scores[name] == scores[best[0]]}


def _version(name: str, item: StackItem, asked: str) -> Addition | None:
    numbers = re.match(r"v?(\d+)(\.\d+)?", item.version or "")
    is_about_versions = _ABOUT_VERSIONS.search(asked)
    if not numbers or re.search(r"\bv?\d", asked) or not (is_about_versions or name in _REWRITTEN):
        return None
    word = numbers[1] + (numbers[2] or "") if is_about_versions else numbers[1]
    return Addition(word, message("your version of {name}", name=name))


def _public_name(item: StackItem) -> str | None:
    if (
        item.kind != "library"
        or not item.package
        or not item.package.public
        or item.name.startswith("@types/")
    ):
        return None
    return (
        item.name
        if item.package.standard or "golang.org/x" in item.package.name
        else library_of_package(item.package).name
    )


def _is_public_member(member: str, stack: Stack) -> bool:
    """An attribute reached through a library may still be the user's own, as in `settings.ACME_KEY`."""
    if lexicon.owner_of(member) is not None:
        return member not in stack.private_names
    package = stack.subject.item.package if stack.subject else None
    return bool(package and member in defined_by(package))


def _leads(tech: Technology, asked: str, items: dict[str, StackItem]) -> bool:
    """An ordinary word is meant as a name if the project has that library, or a question opens with the tool."""
    return tech.name in items or (tech.kind == "tool" and asked.lower().split()[0] == tech.name != "black")


def _is_foreign(tech: Technology, stack: Stack) -> bool:
    mine = next((family for family in _KINDRED if stack.language in family), {stack.language})
    return tech.kind == "tool" or bool(tech.languages and mine.isdisjoint(tech.languages))


def _holds(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(name.lower())}(?![a-z\d])", text.lower()))


@cache
def _topics() -> dict[str, frozenset[str]]:
    topics: dict[str, frozenset[str]] = {}
    for libraries, words in lexicon.sections("topics").items():
        stems = frozenset(terms(words))
        for name in libraries.split():
            topics[name] = topics.get(name, frozenset()) | stems
    return topics
