"""Finds the replies on a forum whose platform is not known, by what its classes are called."""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from lsp_search.pages.html.clutter import unlinked_size
from lsp_search.pages.html.nodes import ancestors, innermost, outermost, select

_FORUM_ADDRESS = re.compile(
    r"//(?:www\.)?(?:forums?|bbs|community|discuss\w*|answers?|ask|club)\."
    r"|/(?:forums?|bbs|threads?|questions?|discussions?)\b|/(?:topics?|t)/\d|viewtopic|showthread",
    re.IGNORECASE,
)
_FORUM_CLASS = re.compile(
    r" (?:(?:topic|thread|question)[-_](?:detail|main|content|body|list|title)|bbs[-_]|forum[-_])"
)
_POST_BODY = re.compile(
    r"(?=[a-z])[\w-]{0,30}?(?:post|message|msg|comment|reply|answer|question|topic|thread)s?[-_]*"
    r"(?:body|content|text|message|txt|cont?)",
    re.IGNORECASE | re.ASCII,
)
_REPLY = re.compile(r"comment|repl[yi]|answer", re.IGNORECASE)
_AREAS = (
    ":is(div, section, article, ul, ol, li)"
    ":is([class*=comment i], [class*=reply i], [class*=replies i], [class*=answer i])"
)
_TEXT = re.compile(r"content|text|body|markdown|message|prose", re.IGNORECASE)
_NOT_TEXT = re.compile(r"author|user|meta|time|action|input|edit|form|login|muted|\btext-", re.IGNORECASE)


def looks_like_forum(page: LexborNode, address: str, classes: Counter[str]) -> bool:
    """Where comments are the content, as they are not under an article."""
    return bool(
        _FORUM_ADDRESS.search(address)
        or _FORUM_CLASS.search(" " + " ".join(classes))
        or page.css_first("[itemtype$=DiscussionForumPosting], [itemtype$=QAPage]")
    )


def uniform_posts(page: LexborNode, classes: Counter[str]) -> list[LexborNode]:
    """The bodies of all the posts, if the opening one is marked up like the others."""
    if len(marked := innermost(select(page, "[itemprop=text], [itemprop=articleBody]"))) > 1:
        return marked
    names = [name for name in classes if _POST_BODY.fullmatch(name)][:20]
    if not any(classes[name] > 1 and not _REPLY.search(name) for name in names):
        return []
    return innermost(select(page, ", ".join(f".{name}" for name in names)))


def reply_areas(page: LexborNode) -> list[LexborNode]:
    found = outermost([node for node in select(page, _AREAS) if not node.css_first("h1, main")])
    # Highlighters have a class for the comments in code.
    return [node for node in found if all(above.tag != "pre" for above in ancestors(node))]


def reply_bodies(areas: list[LexborNode]) -> list[LexborNode]:
    """Of the innermost elements that are named as text, the kinds that hold most of it."""
    named = [
        node
        for area in areas
        for node in select(area, "div[class], article[class], section[class], td[class]")
        if _TEXT.search(classes := node.attrs.get("class") or "") and not _NOT_TEXT.search(classes)
    ]
    sizes = {node.mem_id: unlinked_size(node) for node in innermost(named) if not node.css_first("textarea")}
    kinds: Counter[str | None] = Counter()
    for node in named:
        kinds[node.attrs.get("class")] += sizes.get(node.mem_id, 0)
    most = max(kinds.values(), default=0)
    return [node for node in named if sizes.get(node.mem_id) and kinds[node.attrs.get("class")] > most / 10]
