"""The results document, its hover panel, and the account of a rewritten query."""

from lsp_search.common.escape import one_line
from lsp_search.common.hits import Outcome, asked_on_the_web
from lsp_search.common.messages import Message, duration, message
from lsp_search.query.question import Rewrite
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Result
from lsp_search.render import document as d
from lsp_search.render.labels import CREDIBILITY, STATUS, place_of

SNIPPET_CHARACTERS = 600
HOVER_RESULTS = 3
HOVER_SNIPPET_CHARACTERS = 160


def rewrite_document(rewrite: Rewrite) -> d.Document:
    return [d.Heading(1, [rewrite.shown]), *_query_blocks(rewrite, message("Would send:"))]


def results_document(findings: Findings) -> d.Document:
    results = findings.results
    document: d.Document = [
        d.Heading(1, [findings.rewrite.shown]),
        *_query_blocks(findings.rewrite, message("Query:")),
        *(d.Notice([notice]) for notice in findings.notices),
    ]
    if results:
        header: list[d.Text] = ["#", message("Result"), message("Site"), message("Credibility")]
        rows = [
            [str(rank), r.hit.title, _origin(r), CREDIBILITY[r.label.credibility].text]
            for rank, r in enumerate(results, 1)
        ]
        document.append(d.Overview(header, rows, [result.hit.url for result in results]))
    elif not findings.late:
        document.append(d.Paragraph([_why_empty(findings)]))
    document += [_section(rank, result) for rank, result in enumerate(results, 1)]
    for page in findings.pages.values():
        document += [d.Heading(2, [d.Link(page.title, page.url)]), d.SafeMarkdown(page.content)]
    if findings.late:
        document.append(d.Paragraph([d.Strong(message("Arrived later"))]))
        document += [_section(rank, result) for rank, result in enumerate(findings.late, len(results) + 1)]
    if findings.browser_url and _web_failed(findings.outcomes):
        document.append(d.Paragraph([d.Link(message("Open this search in a browser"), findings.browser_url)]))
    return [*document, d.Heading(2, [message("Sources")]), d.Bullets(_source_lines(findings.outcomes))]


def results_panel(findings: Findings) -> d.Document:
    panel: d.Document = [d.Paragraph([d.Code(findings.rewrite.sent.text or findings.rewrite.shown)])]
    for result in (findings.results + findings.late)[:HOVER_RESULTS]:
        hit = result.hit
        title = d.Link(one_line(hit.title, 70), hit.url)
        panel.append(d.Paragraph(d.dotted(title, _origin(result), CREDIBILITY[result.label.credibility])))
        panel.append(d.Paragraph([one_line(hit.snippet, HOVER_SNIPPET_CHARACTERS)]))
    return panel if len(panel) > 1 else [*panel, d.Paragraph([_why_empty(findings)])]


def _query_blocks(rewrite: Rewrite, caption: Message) -> d.Document:
    sent = rewrite.sent.text
    query: d.Line = (
        [caption, " ", d.Code(sent)] if sent else [message("Nothing in it may leave the machine.")]
    )
    added: list[d.Line] = [[message("Added"), " ", d.Code(a.word), ": ", a.reason] for a in rewrite.added]
    removed: list[d.Line] = [[message("Removed"), " ", what] for what in rewrite.removed]
    return [d.Paragraph(query), d.Bullets(added + removed)]


def _origin(result: Result) -> d.Text:
    hit = result.hit
    return f"{hit.package} {hit.version or ''}".strip() if hit.package else place_of(hit.url)


def _section(rank: int, result: Result) -> d.ResultSection:
    hit = result.hit
    facts = d.dotted(
        [CREDIBILITY[result.label.credibility], ": ", result.label.reason],
        hit.published_at and hit.published_at[:10],
        None if hit.package else ", ".join(result.sources),
        message("copies folded: {count}", count=len(result.copies)) if result.copies else None,
    )
    blocks: d.Document = [
        d.Heading(2, [f"{rank}. {one_line(hit.title, 200)}"]),
        d.Paragraph([d.Link(_origin(result), hit.url)]),
        d.Paragraph(facts),
        *([d.Notice([result.version_note])] if result.version_note else []),
        d.Paragraph([one_line(hit.snippet, SNIPPET_CHARACTERS)]),
    ]
    return d.ResultSection(hit.url, blocks)


def _why_empty(findings: Findings) -> Message:
    if not findings.done and any(outcome.status == "pending" for outcome in findings.outcomes):
        return message("Searching…")
    return message("No matches.") if findings.answered else message("No source could answer.")


def _web_failed(outcomes: list[Outcome]) -> bool:
    statuses = {outcome.status for outcome in asked_on_the_web(outcomes)}
    return bool(statuses) and not statuses & {"ok", "empty", "pending"}


def _source_lines(outcomes: list[Outcome]) -> list[d.Line]:
    return [
        [
            f"{outcome.source}: ",
            *d.dotted(
                STATUS[outcome.status],
                message("{count} found", count=len(outcome.hits)) if outcome.hits else None,
                _timing(outcome),
                outcome.detail,
            ),
        ]
        for outcome in outcomes
    ]


def _timing(outcome: Outcome) -> d.Text | None:
    if outcome.age is not None:
        return message("cached {age} ago", age=duration(outcome.age))
    return f"{outcome.ms} ms" if outcome.ms else None
