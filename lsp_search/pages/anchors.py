"""Which line of a document a URL's fragment means."""

import re
from collections import Counter
from urllib.parse import unquote

_HEADING_OR_FENCE = re.compile(r"^(?:#{1,6} +(?P<title>.+)|(?P<fence>`{3,}+)[^`\n]*+)$", re.MULTILINE)
_EXPLICIT_ID = re.compile(r"\{ ?#([\w:.-]+) ?\} *$")
_LINK_TARGET = re.compile(r"\]\([^\s()]*\)")


def heading_anchors(markdown: str) -> dict[str, int]:
    """The slugs that site generators give the headings of sanitised Markdown, each with its line."""
    anchors: dict[str, int] = {}
    seen: Counter[str] = Counter()
    line = position = 0
    fence = None
    for found in _HEADING_OR_FENCE.finditer(markdown):
        if found["fence"]:
            fence = found["fence"] if fence is None else None if found[0] == fence else fence
        elif fence is None:
            line += markdown.count("\n", position, found.start())
            position = found.start()
            explicit = _EXPLICIT_ID.search(found["title"])
            slug = explicit[1] if explicit else _slug(found["title"])
            anchors.setdefault(f"{slug}-{seen[slug]}" if seen[slug] else slug, line)
            seen[slug] += 1
    return anchors


def line_of(fragment: str, anchors: dict[str, int]) -> int | None:
    """Generators differ in case, punctuation and prefix, so a near match will do when none is exact."""
    name = unquote(fragment)
    if not name or name in anchors:
        return anchors.get(name)
    wanted = _loose(name)
    return next((line for anchor, line in anchors.items() if _loose(anchor) == wanted), None)


def _slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", _LINK_TARGET.sub("", title).lower()).strip().replace(" ", "-")


def _loose(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower().removeprefix("user-content-"))
