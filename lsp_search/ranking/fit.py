"""How well a result suits the stack: its language, its libraries and its version."""

import math
from collections.abc import Iterable

from msgspec import Struct

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack
from lsp_search.known.sites import SiteAddress, official
from lsp_search.known.technologies import (
    ECOSYSTEMS,
    Technology,
    for_import,
    for_language,
    for_package,
    kindred,
    mentioned,
    technology,
)
from lsp_search.query.question import Rewrite

# What a score is multiplied by, for a result that is about:
MY_LANGUAGE = 1.25
MY_LIBRARY = 0.25  # this much more, times the library's weight in the stack
RIVAL_FRAMEWORK = 0.8  # my language, but Flask when I use Django
KINDRED_LANGUAGE = 0.85  # C when I write C++
OTHER_LANGUAGE = 0.35
SNIPPET_SHARE = 0.5  # of any of these, when only the snippet shows it

# Languages that are used beside any other, so they mark no result as foreign.
_COMPANIONS = frozenset({"sql", "html", "css", "shellscript", "powershell"})
_WEB = frozenset({"javascript", "typescript"})
_ALSO_WRITTEN = {
    "javascript": _WEB, "typescript": _WEB, "vue": _WEB, "svelte": _WEB, "astro": _WEB,
    "html": _WEB | {"css"}, "css": {"html"}, "scss": {"css"}, "less": {"css"},
}  # fmt: skip
_PLATFORMS = frozenset({"node.js", ".net", "android", "ios", "jakarta-ee"})  # frameworks that rival no other
_REGISTRY_LANGUAGES = {
    "docs.rs": "rust", "crates.io": "rust", "pkg.go.dev": "go", "pypi.org": "python",
    "npmjs.com": "javascript", "rubygems.org": "ruby", "packagist.org": "php", "nuget.org": "csharp",
}  # fmt: skip
_MAX_TEXT = 400


class Topic(Struct, frozen=True):
    """What a text is about."""

    technologies: list[Technology]
    stated: frozenset[str]  # the languages that it names
    languages: frozenset[str]  # those, and the ones that its libraries imply


class Fit:
    """A question with a subject of its own is judged by that subject, and not by the stack."""

    def __init__(self, rewrite: Rewrite, stack: Stack) -> None:
        asked = _topic(mentioned(rewrite.sent.words or rewrite.local))
        self._asked = self._languages = asked.languages - _COMPANIONS
        used: list[tuple[Technology, float]] = []
        written = _languages_of(stack) if not rewrite.own_subject or _is_used_from_code(asked) else None
        if written:
            self._languages, used = written, _used_by(stack)
        # Only the stack raises a result: what the question names, its words already reward.
        self._ceiling = math.inf if written and not rewrite.own_subject else 1
        used += [(tech, 1) for tech in asked.technologies]
        self._weights = {tech.name: weight for tech, weight in used if tech.kind != "language"}
        self._frameworks = _frameworks(tech for tech, _ in used)

    def factor(self, hit: Hit, page: SiteAddress) -> float:
        if not self._languages:
            return 1
        topic = self._topic_of(hit.title[:_MAX_TEXT], page)
        if topic.languages - _COMPANIONS or topic.languages & self._languages:
            return self._judge(topic)
        in_passing = self._judge(_topic(mentioned(hit.snippet[:_MAX_TEXT])))
        return 1 + (in_passing - 1) * SNIPPET_SHARE

    def _topic_of(self, title: str, page: SiteAddress) -> Topic:
        named = mentioned(title)
        docs = official(page)
        if docs and docs.language and (tech := _documented(docs.technology, docs.language)):
            named.append(tech)
        elif not named and (language := for_language(_REGISTRY_LANGUAGES.get(page.host, ""))):
            named.append(language)
        topic = _topic(named)
        if topic.languages - _COMPANIONS and not topic.languages & self._languages:
            return topic
        # An everyday word is taken for a name when it names something that the user works with.
        return _topic(named + [t for t in mentioned(title, loosely=True) if t.name in self._weights])

    def _judge(self, topic: Topic) -> float:
        if not topic.languages & self._languages:
            theirs = topic.languages - _COMPANIONS
            if not theirs or theirs & self._asked:
                return 1
            is_kindred = any(kindred(language) & self._languages for language in theirs)
            return KINDRED_LANGUAGE if is_kindred else OTHER_LANGUAGE
        if topic.stated - _COMPANIONS - self._asked and not topic.stated & self._languages:
            return 1  # my library, from another language
        theirs = _frameworks(topic.technologies)
        if theirs and self._frameworks and not theirs & self._frameworks:
            return RIVAL_FRAMEWORK
        weight = max(self._weights.get(tech.name, 0) for tech in topic.technologies)
        return min(self._ceiling, MY_LANGUAGE + MY_LIBRARY * weight)


def _topic(technologies: list[Technology]) -> Topic:
    """A library implies its languages, unless the text says which of them it means."""
    stated = frozenset(tech.languages[0] for tech in technologies if tech.kind == "language")
    implied = (tech.languages for tech in technologies if stated.isdisjoint(tech.languages))
    return Topic(technologies, stated, stated.union(*implied))


def _is_used_from_code(topic: Topic) -> bool:
    """MySQL or HTML, unlike git or Java: an answer in somebody else's language is still of no use."""
    return (
        any(t.is_service or _COMPANIONS & {*t.languages} for t in topic.technologies)
        and not topic.languages - _COMPANIONS
    )


def _frameworks(technologies: Iterable[Technology]) -> frozenset[str]:
    return frozenset(t.name for t in technologies if t.kind == "framework") - _PLATFORMS


def _languages_of(stack: Stack) -> frozenset[str]:
    """A README, a template or a config file is taken to be about the languages of its project."""
    language = stack.language or ""
    own = frozenset({language} if for_language(language) else ()).union(_ALSO_WRITTEN.get(language, ()))
    if own and language not in _COMPANIONS:
        return own
    return own.union(*(tech.languages for tech, _ in _used_by(stack)))


def _used_by(stack: Stack) -> list[tuple[Technology, float]]:
    """With their weights, heaviest last."""
    used: list[tuple[Technology, float]] = []
    for item in reversed(stack.items):
        tech = item.package and for_package(item.package.ecosystem, item.package.name)
        if (
            tech := tech
            or for_language(item.name)
            or for_import(stack.language or "", item.name)
            or technology(item.name)
        ):
            used.append((tech, item.weight))
    return used


def _documented(name: str, language: str) -> Technology | None:
    return for_package(ECOSYSTEMS.get(language, ""), name) or technology(name) or for_language(language)
