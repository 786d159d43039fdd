"""Finds the posts of a forum thread or a question's page, with their authors and votes."""

import re
from collections import Counter
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from lsp_search.common.escape import one_line
from lsp_search.pages.html.platforms import THREADS

MAX_POSTS = 500
_MAX_CLIMB = 12
_NUMBER = re.compile(r"(-?[0-9][0-9,]{0,12}(?:\.[0-9])?)\s*(k\b)?", re.IGNORECASE)
_BODY_CLASS = re.compile(
    r"(?=[a-z])[\w-]{0,30}?(?:post|message|msg|comment|reply|answer|question|topic|thread)s?[-_]*"
    r"(?:body|content|text|message|txt|cont?)",
    re.IGNORECASE | re.ASCII,
)
_FORUM_ADDRESS = re.compile(
    r"//(?:www\.)?(?:forums?|bbs|community|discuss\w*|answers?|ask|club)\."
    r"|/(?:forums?|bbs|threads?|questions?|discussions?)\b|viewtopic|showthread",
    re.IGNORECASE,
)
_QUESTION = '[itemtype$="/Question"], .question, #question'
_ANSWER = '[itemprop*=Answer], [itemtype$="/Answer"], [data-score]'
_FACTS = "[itemprop], [data-score], [data-author], .username, .accepted-answer, time"


class PostMarkup(NamedTuple):
    body: LexborNode
    opens_thread: bool
    author: str | None = None
    date: str | None = None
    votes: int | None = None
    accepted: bool = False
    anchors: tuple[str, ...] = ()


def looks_like_forum(address: str) -> bool:
    return _FORUM_ADDRESS.search(address) is not None


def find_posts(page: LexborNode, classes: Counter[str], *, forum: bool) -> list[PostMarkup]:
    """Raises nothing and finds nothing on a page that is not a thread."""
    opens_with_answer = False
    if not (bodies := _platform_bodies(page, classes)):
        bodies, opens_with_answer = _marked_bodies(page)
    if not bodies and forum:
        bodies = _repeated_bodies(page, classes)
    return [
        _describe(body, holder, is_first=not at and not opens_with_answer)
        for at, (body, holder) in enumerate(zip(bodies, _holders(bodies), strict=True))
    ]


def read_number(text: str) -> int | None:
    found = _NUMBER.search(text.replace("−", "-"))
    return int(float(found[1].replace(",", "")) * (1000 if found[2] else 1)) if found else None


def _platform_bodies(page: LexborNode, classes: Counter[str]) -> list[LexborNode]:
    for name, selector in THREADS.items():
        if name in classes and (found := _select(page, selector)):
            # A saved page may hold both the rendered posts and their copies for clients without scripts.
            rendered = [node for node in found if all(above.tag != "noscript" for above in _ancestors(node))]
            return _outermost(rendered or found)
    return []


def _marked_bodies(page: LexborNode) -> tuple[list[LexborNode], bool]:
    """By schema.org's microdata or by scores, and whether the question is missing."""
    if not page.css_first("[itemprop*=Answer], [data-score], [itemtype$=Answer]"):
        return [], False
    if len(page.css('[itemtype$="/Question"]')) > 1:  # a list of frequent questions
        return [], False
    posts = _select(page, f"{_QUESTION}, {_ANSWER}")
    bodies = _innermost([post.css_first("[itemprop=text]") or post for post in posts])
    unlinked = len(page.text(strip=True)) - sum(len(link.text(strip=True)) for link in page.css("a"))
    if not bodies or sum(len(body.text(strip=True)) for body in bodies) < 0.4 * unlinked:
        return [], False  # an article with a rating, or with scored comments
    questions = {node.mem_id for node in page.css(_QUESTION)}
    marked = {post.mem_id for post in posts}
    nearest = next((n for n in (bodies[0], *_ancestors(bodies[0])) if n.mem_id in marked), bodies[0])
    return bodies, nearest.mem_id not in questions


def _repeated_bodies(page: LexborNode, classes: Counter[str]) -> list[LexborNode]:
    names = [name for name in classes if _BODY_CLASS.fullmatch(name)][:20]
    if not any(classes[name] > 1 for name in names):
        return []
    return _innermost(_select(page, ", ".join(f".{name}" for name in names)))


def _select(page: LexborNode, selector: str) -> list[LexborNode]:
    """None when there are too many to describe: the page is then read like an article."""
    nodes = list({node.mem_id: node for node in page.css(selector)}.values())
    return nodes if len(nodes) <= MAX_POSTS else []


def _ancestors(node: LexborNode, limit: int = 40) -> list[LexborNode]:
    found: list[LexborNode] = []
    above = node.parent
    while above is not None and len(found) < limit:
        found.append(above)
        above = above.parent
    return found


def _outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    known = {node.mem_id for node in nodes}
    return [node for node in nodes if not any(above.mem_id in known for above in _ancestors(node))]


def _innermost(nodes: list[LexborNode]) -> list[LexborNode]:
    outer = {above.mem_id for node in nodes for above in _ancestors(node)}
    return list({node.mem_id: node for node in nodes if node.mem_id not in outer}.values())


def _holders(bodies: list[LexborNode]) -> list[LexborNode]:
    """For each body, the largest element around it that holds no other: the post with its byline and score."""
    climb = _MAX_CLIMB if len(bodies) > 1 else 4
    chains = [[body, *_ancestors(body, climb)] for body in bodies]
    shared = Counter(node.mem_id for chain in chains for node in chain)
    return [next((n for n in reversed(chain) if shared[n.mem_id] == 1), chain[0]) for chain in chains]


def _describe(body: LexborNode, holder: LexborNode, *, is_first: bool) -> PostMarkup:
    author = date = votes = None
    accepted = is_answer = False
    for node in holder.css(_FACTS):
        attributes = node.attributes
        role = attributes.get("itemprop") or ""
        classes = (attributes.get("class") or "").split()
        accepted = accepted or "acceptedAnswer" in role or "accepted-answer" in classes
        is_answer = is_answer or "Answer" in role or "answer" in classes
        if votes is None and (score := attributes.get("data-score")):
            votes = read_number(score)
        elif votes is None and role == "upvoteCount":
            votes = read_number(attributes.get("content") or attributes.get("data-value") or node.text())
        if node.tag == "time":
            date = date or attributes.get("datetime")
        elif role == "author" and (name := node.css_first("[itemprop=name]")):
            author = author or name.attributes.get("content") or name.text()
        else:
            author = (
                author or attributes.get("data-author") or ("username" in classes and node.text()) or None
            )
    anchors = tuple(name for node in (holder, body) if (name := node.id))
    day = re.match(r"\d{4}-\d\d-\d\d", date or "")
    name_shown = one_line(author or "", 40) or None
    return PostMarkup(
        body, is_first and not is_answer, name_shown, day[0] if day else None, votes, accepted, anchors
    )
