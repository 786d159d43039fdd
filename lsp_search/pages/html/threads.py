"""Finds the posts of a thread by its platform or its Q&A markup, with their authors and votes."""

import re
from collections import Counter
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from lsp_search.common.escape import one_line
from lsp_search.pages.html.clutter import unlinked_size
from lsp_search.pages.html.nodes import ancestors, innermost, outermost, select
from lsp_search.pages.html.platforms import POST_CONTROLS, THREADS

_NUMBER = re.compile(r"(-?[0-9][0-9,]{0,12}(?:\.[0-9])?)\s*(k\b)?", re.IGNORECASE)
_QUESTION = '[itemtype$="/Question"], .question, #question'
_ANSWER = '[itemprop*=Answer], [itemtype$="/Answer"], [data-score]'
_FACTS = "[itemprop], [data-score], [data-author], .username, .accepted-answer"


class PostMarkup(NamedTuple):
    body: LexborNode
    opens_thread: bool
    author: str | None
    votes: int | None
    accepted: bool
    anchors: tuple[str, ...]


def platform_posts(page: LexborNode, classes: Counter[str]) -> list[PostMarkup]:
    for name, selector in THREADS.items():
        if name in classes and (found := select(page, selector)):
            for control in POST_CONTROLS.keys() & classes.keys():
                for node in page.css(POST_CONTROLS[control]):
                    node.decompose()
            return describe(outermost(found), has_opening=True)
    return []


def marked_posts(page: LexborNode) -> list[PostMarkup]:
    """By schema.org's microdata, or by the scores that the posts carry."""
    if not page.css_first("[itemprop*=Answer], [itemtype$=Answer], [data-score]"):
        return []
    if len(page.css('[itemtype$="/Question"]')) > 1:  # a list of frequent questions
        return []
    posts = select(page, f"{_QUESTION}, {_ANSWER}")
    bodies = innermost([post.css_first("[itemprop=text]") or post for post in posts])
    is_declared = (page.parent or page).css_first('[itemtype$="/QAPage"]') is not None
    size = sum(len(body.text(strip=True)) for body in bodies)
    if not size or (size < 0.4 * unlinked_size(page) and not is_declared):
        return []  # an article with a rating, or with scored comments
    marked = {post.mem_id for post in posts}
    first = next((node for node in (bodies[0], *ancestors(bodies[0])) if node.mem_id in marked), bodies[0])
    return describe(bodies, has_opening=any(node.mem_id == first.mem_id for node in page.css(_QUESTION)))


def describe(bodies: list[LexborNode], *, has_opening: bool) -> list[PostMarkup]:
    """A post's byline and score are in the largest element around its body that holds no other body."""
    # A saved page may hold both the rendered posts and their copies for clients without scripts.
    bodies = [body for body in bodies if all(above.tag != "noscript" for above in ancestors(body))] or bodies
    chains = [[body, *ancestors(body, 12 if len(bodies) > 1 else 4)] for body in bodies]
    shared = Counter(node.mem_id for chain in chains for node in chain)
    holders = [next((n for n in reversed(chain) if shared[n.mem_id] == 1), chain[0]) for chain in chains]
    return [
        _describe(body, holder, is_first=has_opening and not at)
        for at, (body, holder) in enumerate(zip(bodies, holders, strict=True))
    ]


def read_number(text: str) -> int | None:
    found = _NUMBER.search(text.replace("−", "-"))
    return int(float(found[1].replace(",", "")) * (1000 if found[2] else 1)) if found else None


def _describe(body: LexborNode, holder: LexborNode, *, is_first: bool) -> PostMarkup:
    author = votes = None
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
        if role == "author" and (person := node.css_first("[itemprop=name]")):
            author = author or person.attributes.get("content") or person.text()
        elif not author:
            author = node.text() if "username" in classes else attributes.get("data-author")
    for count in body.css("[itemprop=upvoteCount]") if votes is not None else ():  # shown above the post
        count.remove(recursive=False)
    anchors = tuple(name for node in (holder, body) if (name := node.id))
    opens_thread = is_first and not is_answer
    return PostMarkup(body, opens_thread, one_line(author or "", 40) or None, votes, accepted, anchors)
