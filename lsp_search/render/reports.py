"""The documents of the stack, the history, the doctor and the index."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lsp_search.common.messages import Message, duration, message
from lsp_search.context.stack import Stack
from lsp_search.render import document as d

if TYPE_CHECKING:
    from lsp_search.sources.base import Check


def stack_document(stack: Stack) -> d.Document:
    lines = [d.dotted(d.Strong(f"{item.name} {item.version or ''}"), item.evidence) for item in stack.items]
    found = (
        d.Bullets(lines) if lines else d.Paragraph([message("No stack found. Open a file of the project.")])
    )
    return [d.Heading(1, [message("Stack")]), found, *notices(stack.problems)]


def history_document(searches: Sequence[tuple[str, float]]) -> d.Document:
    """Each search is its query and its Unix time."""
    lines = [
        d.dotted(d.Code(query), message("{age} ago", age=duration(time.time() - at)))
        for query, at in searches
    ]
    found = d.Bullets(lines) if lines else d.Paragraph([message("No searches yet.")])
    return [d.Heading(1, [message("History")]), found]


def doctor_document(checks: "Sequence[Check]") -> d.Document:
    marks: dict[bool | None, d.Span] = {True: d.Strong("✓", "good"), False: d.Strong("✗", "bad"), None: "·"}
    lines = [[marks[check.ok], f" {check.name}: ", check.detail] for check in checks]
    return [d.Heading(1, [message("Doctor")]), d.Bullets(lines)]


def notices(messages: Sequence[Message]) -> d.Document:
    return [d.Notice([text]) for text in messages]
