"""Reads a question and its answers from a page's JSON-LD."""

import html
import re
from typing import Any

import msgspec
from selectolax.lexbor import LexborNode

from lsp_search.common.escape import unescape
from lsp_search.common.page import Post
from lsp_search.pages.html.fragment import fragment_to_markdown
from lsp_search.pages.html.nodes import MAX_MATCHES
from lsp_search.pages.html.threads import read_number


def linked_posts(scripts: list[LexborNode], url: str) -> list[Post]:
    for script in scripts:
        if script.attrs.get("type") != "application/ld+json" or 'Answer"' not in (text := script.text()):
            continue
        try:
            questions = _questions(msgspec.json.decode(text))
        except (ValueError, RecursionError):
            continue
        if len(questions) == 1 and "FAQPage" not in text:
            return _posts(questions[0], url)
    return []


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _questions(data: object) -> list[dict[str, Any]]:
    found = _objects(data)
    for key in ("@graph", "mainEntity"):
        found += [inner for outer in found for inner in _objects(outer.get(key))]
    return [item for item in found if "acceptedAnswer" in item or "suggestedAnswer" in item]


def _posts(question: dict[str, Any], url: str) -> list[Post]:
    accepted = _objects(question.get("acceptedAnswer"))
    items = [question, *accepted, *_objects(question.get("suggestedAnswer"))][:MAX_MATCHES]
    posts: dict[str, Post] = {}
    for at, item in enumerate(items):
        if isinstance(text := item.get("text"), str) and (
            content := fragment_to_markdown(_as_html(text), url)
        ):
            votes = read_number(str(item.get("upvoteCount")))
            post = Post(content=content, votes=votes, accepted=0 < at <= len(accepted), opens_thread=not at)
            posts.setdefault(content, post)
    return list(posts.values())


def _as_html(text: str) -> str:
    """Some sites put HTML there, and some plain text."""
    if re.search(r"</\w+>|<br", text):
        return text
    return html.escape(unescape(text)).replace("\n", "<br>")
