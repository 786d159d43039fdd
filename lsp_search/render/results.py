"""The results document, its hover panel, and the account of a rewritten query."""

import re

from msgspec.structs import replace

from lsp_search.common.escape import one_line
from lsp_search.common.hits import asked_on_the_web
from lsp_search.common.messages import Message, message
from lsp_search.query.question import Rewrite
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Result
from lsp_search.render import document as d
from lsp_search.render.labels import CREDIBILITY, place_of
from lsp_search.render.outcomes import outcome_line, trouble_lines

TITLE_CHARACTERS = 200
SNIPPET_CHARACTERS = 145  # two rows of an editor
HOVER_RESULTS = 3
_LONG_TITLE = 70
_CUT_WORD = re.compile(r" [!-~]{0,20}…$")


def rewrite_document(rewrite: Rewrite) -> d.Document:
    return [d.Heading(1, [rewrite.shown]), *_query_blocks(rewrite, message("Would send:"))]


def results_document(findings: Findings) -> d.Document:
    """The answer, or the admission that there is none, comes before everything that can wait."""
    lead = _lead(findings)
    # A source that answered from some manuals may still lack the one that matters.
    gaps = [o.detail for o in findings.outcomes if o.missing and o.detail and o.status in ("ok", "empty")]
    notices = [d.Notice([notice]) for notice in (*findings.notices, *([] if findings.offline else gaps))]
    document: d.Document = [d.Title(findings.rewrite.shown, _sent_line(findings), _trouble(findings))]
    if lead:
        document += [lead, *notices]
    else:
        document += [*_verdict(findings), *notices, d.Steps(_next_steps(findings))]
    document += _ranked(findings, lead)
    for page in findings.pages.values():
        document += [d.Heading(2, [d.Link(page.title, page.url)]), d.SafeMarkdown(page.content)]
    if findings.hidden:
        hidden = message("Results hidden from sites that you blocked: {count}", count=findings.hidden)
        document.append(d.Steps([d.Step("ratings", hidden)]))
    return [*document, *(_waiting(findings) if _has_good_result(findings) else []), _details(findings)]


def results_panel(findings: Findings) -> d.Document:
    if lead := _lead(findings):
        warnings = [d.Notice([warning]) for warning in lead.result.warnings]
        return [_hover_line(lead.result), *warnings, lead.prose]
    unsent = [[findings.rewrite.unsent]] if findings.rewrite.unsent and not findings.offline else []
    panel = [*_verdict(findings), *map(d.Notice, [*unsent, *_trouble(findings)])]
    for result in [r for r in findings.results + findings.late if not r.weak][:HOVER_RESULTS]:
        shown = _section(0, result)
        panel += [_hover_line(shown), d.Paragraph([shown.snippet])]
    return panel if _has_good_result(findings) else [*panel, d.Steps(_next_steps(findings))]


def _hover_line(result: d.ResultSection) -> d.Paragraph:
    """The link comes last, because some editors hide its address and still wrap the line by it."""
    link = d.Link(message("Read"), result.url)
    return d.Paragraph(d.dotted(d.Strong(result.title), result.origin, result.trust, link))


def _sent_line(findings: Findings) -> d.Line:
    rewrite = findings.rewrite
    if findings.offline:
        return [message("Offline: nothing was sent.")]
    if rewrite.unsent:
        return [rewrite.unsent]
    if all(outcome.status == "resting" for outcome in asked_on_the_web(findings.outcomes)):
        return [message("No search engine was asked.")]
    removed = message("removed as private: {count}", count=len(rewrite.removed))
    return d.dotted([message("Sent"), " ", d.Code(rewrite.sent.text)], removed if rewrite.removed else None)


def _trouble(findings: Findings) -> list[d.Line]:
    """A web that is out of reach altogether has a notice of its own."""
    asked = asked_on_the_web(findings.outcomes)
    is_cut_off = all(outcome.unreachable or outcome.status == "resting" for outcome in asked)
    told = asked if is_cut_off and any(outcome.unreachable for outcome in asked) else []
    outcomes = [outcome for outcome in findings.outcomes if outcome not in told]
    return trouble_lines(outcomes, with_causes=not _has_good_result(findings))


def _has_good_result(findings: Findings) -> bool:
    return bool(findings.passage) or any(not result.weak for result in findings.results + findings.late)


def _is_searching(findings: Findings) -> bool:
    return not findings.done and any(outcome.status == "pending" for outcome in findings.outcomes)


def _waiting(findings: Findings) -> d.Document:
    pending = [outcome for outcome in findings.outcomes if outcome.status == "pending"]
    waiting = message("No answer yet from {sources}.", sources=", ".join(o.source for o in pending))
    return (
        [d.Paragraph(d.joined([waiting, *(o.detail for o in pending if o.detail)], " "))] if pending else []
    )


def _verdict(findings: Findings) -> d.Document:
    if _has_good_result(findings):
        return []
    if _is_searching(findings):
        return [d.Paragraph([message("No good match yet.")]), *_waiting(findings)]
    verdict = message("No good match.") if findings.answered else message("No source could answer.")
    return [d.Paragraph([d.Strong(verdict)])]


def _next_steps(findings: Findings) -> list[d.Step]:
    steps = []
    is_miss = not _has_good_result(findings)
    on_the_web = {outcome.status for outcome in asked_on_the_web(findings.outcomes)}
    if missing := ", ".join(dict.fromkeys(name for o in findings.outcomes for name in o.missing)):
        if not findings.offline:
            steps.append(d.Step("index", message("Get the guides of {packages}", packages=missing)))
        else:
            text = message("Go online, to search the web and get the guides of {packages}", packages=missing)
            steps.append(d.Step("online", text))
    elif is_miss and findings.offline:
        steps.append(d.Step("online", message("Go online, to search the web")))
    web_failed = on_the_web and not on_the_web & {"ok", "empty", "pending"}
    if findings.browser_url and (is_miss or web_failed):
        steps.append(d.Step("browser", message("Open this search in a browser"), findings.browser_url))
    if is_miss or (findings.rewrite.unsent and not findings.offline):
        steps.append(d.Step("edit", message("Ask in other words")))
    return steps


def _lead(findings: Findings) -> d.Lead | None:
    if not (passage := findings.passage):
        return None
    keys = [result.key for result in findings.results + findings.late]
    rank = keys.index(passage.result.key) + 1 if passage.result.key in keys else 0
    return d.Lead(_section(rank, passage.result), d.prose(passage.markdown, passage.result.hit.title))


def _ranked(findings: Findings, lead: d.Lead | None) -> d.Document:
    """Each result keeps the number that it has in the reply, whichever group it stands in."""
    good, weak, late = message("Results"), message("Weak matches"), message("Arrived later")
    groups: list[tuple[Message, d.Document]] = [(good, []), (weak, []), (late, [])]
    for rank, result in enumerate(findings.results + findings.late, 1):
        section = _section(rank, result)
        if lead and rank == lead.result.rank:
            section = replace(section, snippet=message("Shown above."), warnings=())
        groups[2 if rank > len(findings.results) else int(result.weak)][1].append(section)
    document: d.Document = []
    for caption, sections in groups:
        if sections and (lead or caption is not good):
            document.append(d.Heading(1, [caption]))
        document += sections
    return document


def _section(rank: int, result: Result) -> d.ResultSection:
    hit = result.hit
    facts = d.dotted(
        result.label.reason,
        hit.published_at and hit.published_at[:10],
        None if hit.package else ", ".join(result.sources),
        message("copies folded: {count}", count=len(result.copies)) if result.copies else None,
    )
    return d.ResultSection(
        rank=rank,
        url=hit.url,
        title=one_line(_without_middle(hit.title), TITLE_CHARACTERS),
        origin=f"{hit.package} {hit.version or ''}".strip() if hit.package else place_of(hit.url),
        trust=CREDIBILITY[result.label.credibility],
        facts=facts,
        warnings=[warning for warning in (hit.advice, result.version_note) if warning],
        snippet=_CUT_WORD.sub("…", one_line(hit.snippet, SNIPPET_CHARACTERS)),
    )


def _without_middle(title: str) -> str:
    """Of a long trail of headings, the page and the section."""
    parts = title.split(" › ")
    return " › ".join([parts[0], *parts[1:][-1:]]) if len(title) > _LONG_TITLE else title


def _details(findings: Findings) -> d.Details:
    return d.Details(
        [
            d.Heading(1, [message("Details of the search")]),
            *_query_blocks(findings.rewrite, message("Query for the web:")),
            d.Heading(2, [message("Sources")]),
            d.Bullets([outcome_line(outcome) for outcome in findings.outcomes]),
        ]
    )


def _query_blocks(rewrite: Rewrite, caption: Message) -> d.Document:
    query: d.Line = [rewrite.unsent] if rewrite.unsent else [caption, " ", d.Code(rewrite.sent.text)]
    added: list[d.Line] = [[message("Added"), " ", d.Code(a.word), ": ", a.reason] for a in rewrite.added]
    removed: list[d.Line] = [[message("Removed"), " ", what] for what in rewrite.removed]
    return [d.Paragraph(query), d.Bullets(added + removed)]
