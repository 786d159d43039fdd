"""The commands `fetch` and `summarize`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote, urldefrag

from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.lazy import lazy, load
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.common.settings import Settings
from lsp_search.installed.checks.problem import remarks as remarks_on
from lsp_search.pages.summary import summarize as summarize_pages
from lsp_search.passages.names import without_names
from lsp_search.ranking.credibility import label
from lsp_search.ranking.result import Consulted, Label
from lsp_search.render import document as d
from lsp_search.render.outline import code_blocks
from lsp_search.render.reading import page_document, summary_document, summary_panel
from lsp_search.research import replies
from lsp_search.research.arguments import Arguments, FetchArguments, SummarizeArguments, required
from lsp_search.research.page_reading import read_best, read_page
from lsp_search.research.search import find, site_ratings
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Command, OpenedPage, first
from lsp_search.semantic.model import usable

if TYPE_CHECKING:
    from lsp_search.passages import page as passages
else:
    passages = lazy("lsp_search.passages.page")

MAX_CHECKED_BLOCKS = 200
_LANDING_S = 10
_MODEL_PAGE_CHARACTERS = 300_000  # a longer page would hold up the ranking of searches
_SPARE_RESULTS = 5  # to stand in for pages that fail
_COLD_INDEX_S = 1


async def fetch(services: Services, command: Command[FetchArguments]) -> Answer:
    url = required("url", command.arguments.url)
    page, page_label = await _labelled_page(services, command, url)
    landing, remarks = await asyncio.gather(
        _landing(services, command, page, url), _remarks_on_code(services, command, page)
    )
    opened = OpenedPage(page, page_label, d.SafeMarkdown(page.content, remarks, landing))
    return Answer(
        reply=replies.page_reply(page),
        document=page_document(page, page_label, opened.content),
        panel=summary_panel(page.title, None),
        page=opened,
    )


async def summarize(services: Services, command: Command[SummarizeArguments]) -> Answer:
    arguments, settings = command.arguments, command.settings
    if arguments.url is not None:
        page, page_label = await _labelled_page(services, command, required("url", arguments.url))
        title, focus = page.title or page.url, arguments.query
        pages, outcomes, consulted = [page], [], [Consulted(page.url, title, page_label)]
    else:
        wider = replace(settings, max_results=settings.top_n + _SPARE_RESULTS, fetch_content=False)
        edge = replace(command.edge, policy=replace(command.edge.policy, streams=False))
        findings = await first(find(services, replace(command, settings=wider, edge=edge)))
        if not findings.answered:
            raise Failure(message("No source could answer, so there is nothing to summarise. Run doctor."))
        title, focus, outcomes = findings.rewrite.shown, findings.rewrite.local, findings.outcomes
        pages, consulted = await read_best(services, command, findings.results)
    summary = await summarize_pages(services.summary_worker, pages, focus, usable(settings))
    remarks = await _check_code(services, command, [(e.text, e.language) for e in summary.code])
    return Answer(
        reply=replies.summary_reply(summary, consulted, command.edge.locale),
        document=summary_document(title, summary, consulted, remarks, outcomes=outcomes),
        panel=summary_panel(title, summary),
        succeeded=bool(pages) or not consulted,
    )


async def page_panels(services: Services, url: str, settings: Settings) -> AsyncIterator[d.Document]:
    """For a page in the cache: its title at once, then its summary. Nothing is sent."""
    if page := await services.pages.cached(url, settings):
        yield summary_panel(page.title, None)
        yield summary_panel(page.title, await summarize_pages(services.summary_worker, [page], None))


async def _labelled_page(services: Services, command: Command[Arguments], url: str) -> tuple[Page, Label]:
    page = await read_page(services, command, url)
    if page.provenance:
        return page, Label("high", page.provenance)
    sites, problems = await site_ratings(command.settings)
    return replace(page, notes=(*page.notes, *problems)), label(page.url, command.stack, sites)


async def _landing(services: Services, command: Command[FetchArguments], page: Page, url: str) -> int | None:
    """The line of the content that the fragment names, or else of the section that answers the query."""
    line, query = page.anchors.get(unquote(urldefrag(url).fragment)), (command.arguments.query or "").strip()
    if line is not None or not query:
        return line
    await load(passages)
    about = tuple(package.name for package in command.stack.packages if package.name.lower() in url.lower())
    query = without_names(query, about)
    best = partial(passages.best_passages, page.content, query, starts=list(page.anchors.values()))
    found = None
    if len(page.content) <= _MODEL_PAGE_CHARACTERS and (model := usable(command.settings)):
        with suppress(Failure, TimeoutError):
            found = await services.worker.run(partial(best, model=model), timeout=_LANDING_S)
    found = found or await asyncio.to_thread(best)
    return found[0].excerpt.line if found else None


async def _remarks_on_code(
    services: Services, command: Command[Arguments], page: Page
) -> dict[int, list[Message]]:
    if not site_of(page.url) or not any(package.location for package in command.stack.packages):
        return {}
    blocks = (await asyncio.to_thread(code_blocks, page.content))[:MAX_CHECKED_BLOCKS]
    remarks = await _check_code(services, command, [(block.text, block.language) for block in blocks])
    return {block.end_line: said for block, said in zip(blocks, remarks, strict=True) if said}


async def _check_code(
    services: Services, command: Command[Arguments], examples: Sequence[tuple[str, str | None]]
) -> list[list[Message]]:
    """What the installed versions lack or deprecate in each. A cold index is given a moment to build."""
    wait_s = command.settings.timeout_ms / 1000 if command.edge.policy.waits_for_local else _COLD_INDEX_S
    remarks = []
    for code, language in examples:
        problems = await services.check_code(code, language, command.context, wait_s=wait_s)
        remarks.append(remarks_on(problems))
        wait_s = 0
    return remarks
