"""The JSON that each command replies with. docs/protocol.md describes the fields."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from lsp_search.common.escape import one_line
from lsp_search.common.hits import Status
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Consulted, Credibility, Result
from lsp_search.render.reading import browser_address
from lsp_search.research.history import PastSearch
from lsp_search.research.use_case import Reply
from lsp_search.sources.base import Check

if TYPE_CHECKING:
    from lsp_search.installed.checks.problem import CodeProblem
    from lsp_search.pages.summary import CitedPassage, Example, Point, Summary


class StackEntry(Reply):
    name: str
    version: str | None
    evidence: str


class StackReply(Reply):
    stack: list[StackEntry]
    problems: list[str]


class RewriteReply(Reply):
    query: str
    sent_query: str
    removed: list[str]
    stack: list[StackEntry]
    notices: list[str]


class ResultEntry(Reply):
    title: str
    url: str
    site: str | None
    snippet: str | None
    credibility: Credibility
    reason: str
    sources: tuple[str, ...]
    score: float
    weak: bool
    published_at: str | None
    symbol: str | None
    package: str | None
    version: str | None
    path: str | None
    advice: str | None
    content: str | None


class PassageEntry(Reply):
    url: str
    title: str
    markdown: str


class SourceEntry(Reply):
    name: str
    status: Status
    detail: str | None
    count: int
    ms: int | None


class SearchReply(RewriteReply):
    id: str
    passage: PassageEntry | None
    results: list[ResultEntry]
    hidden: int
    sources: list[SourceEntry]
    browser_url: str | None
    done: bool


class Definition(Reply):
    uri: str
    line: int


class PageReply(Reply):
    url: str
    title: str
    content: str
    truncated: bool
    browser_url: str | None
    source: Definition | None


class ConsultedEntry(Reply):
    url: str
    title: str
    credibility: Credibility
    status: str
    detail: str | None


class SummaryReply(Reply):
    passages: "list[CitedPassage]"
    key_points: "list[Point]"
    key_data: "list[Point]"
    code: "list[Example]"
    sources: list[ConsultedEntry]


class ProblemEntry(Reply):
    file: str | None
    line: int
    kind: str
    name: str
    keyword: str | None
    package: str
    version: str | None
    replacement: str | None
    message: str


class CheckReply(Reply):
    problems: list[ProblemEntry]
    notices: list[str]


class IndexReply(Reply):
    packages: int
    entries: int
    problems: list[str]


class HistoryEntry(Reply):
    query: str
    sent_query: str
    arguments: dict[str, str]
    at: str


class HistoryReply(Reply):
    history: list[HistoryEntry]


class SiteRating(Reply):
    host: str
    rating: str


class RateSiteReply(SiteRating):
    previous: str


class RatingsReply(Reply):
    ratings: list[SiteRating]


class CheckEntry(Reply):
    name: str
    ok: bool | None
    detail: str


class DoctorReply(Reply):
    checks: list[CheckEntry]


def texts(said: Iterable[Message], locale: str) -> list[str]:
    return [_text(each, locale) for each in said]


def stack_entries(stack: Stack, locale: str) -> list[StackEntry]:
    return [StackEntry(item.name, item.version, _text(item.evidence, locale)) for item in stack.items]


def rewrite_reply(rewrite: Rewrite, stack: Stack, locale: str) -> RewriteReply:
    notices = texts([rewrite.unsent] if rewrite.unsent else [], locale)
    removed = texts(rewrite.removed, locale)
    return RewriteReply(rewrite.shown, rewrite.sent.text, removed, stack_entries(stack, locale), notices)


def search_reply(search_id: str, findings: Findings, locale: str) -> SearchReply:
    rewritten = rewrite_reply(findings.rewrite, findings.stack, locale)
    offline = [message("Offline: nothing was sent.")] if findings.offline else []
    rewritten.notices += texts([*offline, *findings.notices], locale)
    lead = findings.passage
    return SearchReply(
        **asdict(rewritten),
        id=search_id,
        passage=PassageEntry(lead.result.hit.url, one_line(lead.result.hit.title), lead.markdown)
        if lead
        else None,
        results=[_result(r, findings.pages.get(r.hit.url), locale) for r in findings.results + findings.late],
        hidden=findings.hidden,
        sources=[
            SourceEntry(o.source, o.status, _optional_text(o.detail, locale), len(o.hits), o.ms)
            for o in findings.outcomes
        ],
        browser_url=findings.browser_url,
        done=findings.done,
    )


def page_reply(page: Page) -> PageReply:
    source = Definition(Path(page.source_path).as_uri(), page.source_line or 0) if page.source_path else None
    return PageReply(
        page.url, one_line(page.title), page.content, page.truncated, browser_address(page), source
    )


def summary_reply(summary: "Summary", consulted: Sequence[Consulted], locale: str) -> SummaryReply:
    sources = [
        ConsultedEntry(
            page.url,
            one_line(page.title),
            page.label.credibility,
            "error" if page.failure else "ok",
            _optional_text(page.failure, locale),
        )
        for page in consulted
    ]
    return SummaryReply(
        list(summary.passages), list(summary.key_points), list(summary.key_data), list(summary.code), sources
    )


def problem_entry(problem: "CodeProblem", locale: str, file: str | None = None) -> ProblemEntry:
    facts = problem.line, problem.kind, problem.name, problem.keyword, problem.package, problem.version
    return ProblemEntry(file, *facts, problem.replacement, _text(problem.message, locale))


def history_reply(searches: Sequence[PastSearch]) -> HistoryReply:
    return HistoryReply(
        [
            HistoryEntry(
                s.query, s.sent_query, s.arguments, f"{datetime.fromtimestamp(s.at, UTC):%Y-%m-%dT%H:%M:%SZ}"
            )
            for s in searches
        ]
    )


def doctor_reply(checks: Sequence[Check], locale: str) -> DoctorReply:
    return DoctorReply([CheckEntry(check.name, check.ok, _text(check.detail, locale)) for check in checks])


def _result(result: Result, page: Page | None, locale: str) -> ResultEntry:
    hit = result.hit
    return ResultEntry(
        title=one_line(hit.title),
        url=hit.url,
        site=site_of(hit.url),
        snippet=one_line(hit.snippet) or None,
        credibility=result.label.credibility,
        reason=_text(result.label.reason, locale),
        sources=result.sources,
        score=round(result.score, 4),
        weak=result.weak,
        published_at=hit.published_at,
        symbol=hit.symbol,
        package=hit.package,
        version=result.version or hit.version,
        path=hit.path,
        advice=_optional_text(hit.advice, locale),
        content=page.content if page else None,
    )


def _text(said: Message, locale: str) -> str:
    return one_line(said.translate(locale))


def _optional_text(said: Message | None, locale: str) -> str | None:
    return _text(said, locale) if said else None
