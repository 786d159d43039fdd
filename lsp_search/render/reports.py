"""The documents of the stack, the history, the ratings, the doctor and the code check."""

import time
from collections.abc import Sequence

from lsp_search.common.messages import Message, duration, message
from lsp_search.common.settings import Rating
from lsp_search.context.stack import Stack
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.render import document as d
from lsp_search.render.labels import CREDIBILITY
from lsp_search.sources.base import Check

NO_PROBLEMS = message("No problems found. Only what the code uses of installed packages was checked.")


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


def ratings_document(rated: dict[str, Rating]) -> d.Document:
    lines: list[d.Line] = [
        [f"{host}: ", message("you blocked it") if rating == "block" else CREDIBILITY[rating]]
        for host, rating in sorted(rated.items())
    ]
    found: d.Document = [d.Bullets(lines), d.Paragraph([message("The rating none takes one back.")])]
    return [
        d.Heading(1, [message("Your ratings")]),
        *(found if lines else [d.Paragraph([message("You have rated no site.")])]),
    ]


def check_document(problems: Sequence[CodeProblem], file: str | None = None) -> d.Document:
    place = f"{file}:" if file else ""
    lines: list[d.Line] = [[f"{place}{problem.line + 1}: ", problem.message] for problem in problems]
    return [d.Rows(lines) if lines else d.Paragraph([NO_PROBLEMS])]


def doctor_document(checks: Sequence[Check]) -> d.Document:
    marks: dict[bool | None, d.Span] = {True: d.Strong("✓", "good"), False: d.Strong("✗", "bad"), None: "·"}
    lines = [[marks[check.ok], f" {check.name}: ", check.detail] for check in checks]
    return [d.Heading(1, [message("Doctor")]), d.Bullets(lines)]


def notices(messages: Sequence[Message]) -> d.Document:
    return [d.Notice([text]) for text in messages]
