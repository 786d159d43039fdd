"""The documents and hover panels of pages, summaries and imports."""

from collections.abc import Sequence

from lsp_search.common.hits import Outcome
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.pages.summary import CitedPassage, Example, Point, Summary
from lsp_search.ranking.result import Consulted, Label
from lsp_search.render import document as d
from lsp_search.render.labels import CREDIBILITY, place_of
from lsp_search.render.outcomes import trouble_lines

HOVER_POINTS = 4


def browser_address(page: Page) -> str | None:
    return page.url if site_of(page.url) else page.online_url


def page_document(page: Page, label: Label, content: d.SafeMarkdown) -> d.Document:
    address = browser_address(page)
    facts = d.dotted(
        d.Link(place_of(address), address) if address else None,
        [CREDIBILITY[label.credibility], ": ", label.reason],
    )
    cut = [message("Truncated: the page is over 2 MB or very long, so only its start is shown.")]
    title = [] if page.content.startswith("# ") else [d.Heading(1, [page.title or page.url])]
    notes = [*page.notes, *(cut if page.truncated else ())]
    return [*title, d.Paragraph(facts), *(d.Notice([note]) for note in notes), content]


def summary_document(
    title: str,
    summary: Summary,
    consulted: Sequence[Consulted],
    remarks: Sequence[Sequence[Message]],
    outcomes: Sequence[Outcome] = (),
) -> d.Document:
    """`remarks` has an entry for each code example. `outcomes` are those of the search for the pages."""
    numbers = {source.url: number for number, source in enumerate(consulted, 1)}
    document: d.Document = []
    for passage in summary.passages:
        document += [
            d.Heading(2, [passage.title.removeprefix(f"{title} › "), " ", _citation(passage, numbers)]),
            d.prose(passage.markdown, passage.title),
        ]
    for heading, points in (
        (message("Key points"), summary.key_points),
        (message("Key data"), summary.key_data),
    ):
        if lines := _point_lines([point for point in points if not point.quoted], numbers):
            document += [d.Heading(2, [heading]), d.Bullets(lines)]
    for example, said in zip(summary.code, remarks, strict=True):
        warnings = [d.Notice(["⚠ ", remark]) for remark in said]
        if example.quoted:
            document[:0] = warnings
        else:
            document.append(d.Heading(2, [message("Code example"), " ", _citation(example, numbers)]))
            document += [d.CodeBlock(example.text, example.language), *warnings]
    if not document:
        document.append(d.Paragraph([message("These pages have no text to summarise.")]))
    sources = [_source_line(number, source) for number, source in enumerate(consulted, 1)]
    top: d.Document = [d.Heading(1, [title]), *map(d.Notice, trouble_lines(outcomes, with_causes=False))]
    return [*top, *document, d.Heading(2, [message("Sources")]), d.Bullets(sources)]


def summary_panel(title: str, summary: Summary | None) -> d.Document:
    points = summary.key_points[:HOVER_POINTS] if summary else ()
    return [d.Paragraph([d.Strong(title)]), d.Bullets([d.with_code(point.text) for point in points])]


def _point_lines(points: Sequence[Point], numbers: dict[str, int]) -> list[d.Line]:
    """A bare "Default: 5" says little without the heading or the columns that it stands under."""
    lines: list[d.Line] = []
    context = None
    for point in points:
        lead_in = [*d.with_code(point.context), ": "] if point.context and point.context != context else []
        lines.append([*lead_in, *d.with_code(point.text), " ", _citation(point, numbers)])
        context = point.context
    return lines


def _citation(cited: Point | Example | CitedPassage, numbers: dict[str, int]) -> d.Link:
    return d.Link(f"({numbers[cited.url]})", cited.link or cited.url)


def _source_line(number: int, source: Consulted) -> d.Line:
    verdict: list[d.Span] = [CREDIBILITY[source.label.credibility], ": ", source.label.reason]
    if source.failure:
        verdict = [d.Strong(message("not read"), "bad"), ": ", source.failure]
    return d.dotted([f"({number}) ", d.Link(source.title, source.url)], verdict)
