"""How well a result suits the stack: its language, its libraries and its version."""

from collections.abc import Iterable

from msgspec import Struct

from lsp_search.common.hits import Hit
from lsp_search.context.stack import Stack, StackItem
from lsp_search.known.sites import Address, official
from lsp_search.known.technologies import Technology, for_import, for_package, mentioned, technology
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
_KINDRED = ({"c", "cpp"}, {"java", "kotlin"}, {"swift", "objective-c"}, {"csharp", "vb", "fsharp"})
_PLATFORMS = frozenset({"node.js", ".net", "android", "ios", "jakarta-ee"})  # frameworks that rival no other
_REGISTRY_LANGUAGES = {
    "docs.rs": "rust", "crates.io": "rust", "pkg.go.dev": "go", "pypi.org": "python",
    "npmjs.com": "javascript", "rubygems.org": "ruby", "packagist.org": "php", "nuget.org": "csharp",
}  # fmt: skip
_MAX_TEXT = 400


class Topic(Struct, frozen=True):
    """What a text is about."""

    technologies: list[Technology]
    languages: frozenset[str]


class Fit:
    """A question that names its own language or library is judged by that, and not by the stack."""

    def __init__(self, rewrite: Rewrite, stack: Stack) -> None:
        asked = _topic(mentioned(rewrite.sent.words or rewrite.local))
        self._languages = asked.languages - _COMPANIONS
        self._weights = {tech.name: 1.0 for tech in asked.technologies if tech.kind != "language"}
        self._frameworks = _frameworks(asked.technologies)
        if rewrite.own_subject or not stack.language:
            return
        items = [(item, tech) for item in reversed(stack.items) if (tech := _technology_of(item, stack))]
        direct = [tech for p in stack.packages if p.direct and (tech := for_package(p.ecosystem, p.name))]
        self._languages |= {stack.language, *_ALSO_WRITTEN.get(stack.language, ())}
        self._weights = (
            {tech.name: 0.2 for tech in direct}
            | {tech.name: item.weight for item, tech in items if tech.kind != "language"}
            | self._weights
        )
        self._frameworks |= _frameworks([*direct, *(tech for _, tech in items)])

    def factor(self, hit: Hit, page: Address) -> float:
        if not self._languages:
            return 1
        topic = self._topic_of(hit.title[:_MAX_TEXT], page)
        if topic.languages - _COMPANIONS or topic.languages & self._languages:
            return self._judge(topic)
        in_passing = self._judge(_topic(mentioned(hit.snippet[:_MAX_TEXT])))
        return 1 + (in_passing - 1) * SNIPPET_SHARE

    def _topic_of(self, title: str, page: Address) -> Topic:
        named = mentioned(title)
        # An everyday word is taken for a name when it is the name of something that the user works with.
        named += [t for t in mentioned(title, loosely=True) if self._weights.get(t.name, 0) >= 0.5]
        docs = official(page)
        if docs and (tech := technology(docs.technology) or for_package("npm", docs.technology)):
            named.append(tech)
        language = docs.language if docs else _REGISTRY_LANGUAGES.get(page.host)
        topic = _topic(named)
        return Topic(named, topic.languages | {language}) if language and not topic.languages else topic

    def _judge(self, topic: Topic) -> float:
        if not topic.languages & self._languages:
            theirs = topic.languages - _COMPANIONS
            if not theirs:
                return 1
            kindred = any(family & theirs and family & self._languages for family in _KINDRED)
            return KINDRED_LANGUAGE if kindred else OTHER_LANGUAGE
        weight = max((self._weights.get(tech.name, 0) for tech in topic.technologies), default=0)
        theirs = _frameworks(topic.technologies)
        if theirs and self._frameworks and not theirs & self._frameworks:
            return RIVAL_FRAMEWORK
        return MY_LANGUAGE + MY_LIBRARY * weight


def _topic(technologies: list[Technology]) -> Topic:
    """A library implies its languages, unless the text says which of them it means."""
    stated = {tech.languages[0] for tech in technologies if tech.kind == "language"}
    implied = (tech.languages for tech in technologies if stated.isdisjoint(tech.languages))
    return Topic(technologies, frozenset(stated.union(*implied)))


def _frameworks(technologies: Iterable[Technology]) -> frozenset[str]:
    return frozenset(t.name for t in technologies if t.kind == "framework") - _PLATFORMS


def _technology_of(item: StackItem, stack: Stack) -> Technology | None:
    if item.package and (tech := for_package(item.package.ecosystem, item.package.name)):
        return tech
    return for_import(stack.language or "", item.name) or technology(item.name)
