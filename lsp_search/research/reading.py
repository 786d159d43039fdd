"""The commands that read pages: fetch and summarize, and the pages of a search's results."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urldefrag

from msgspec import to_builtins
from msgspec.structs import replace

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.links import site_of
from lsp_search.common.markdown import sanitize
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.common.settings import Settings
from lsp_search.pages.summary import summarize as summarize_pages
from lsp_search.ranking.credibility import label
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Consulted, Result
from lsp_search.ranking.versions import for_installed_version, version_note
from lsp_search.render import document as d
from lsp_search.render.outline import code_blocks
from lsp_search.render.reading import (
    browser_address,
    page_document,
    summary_document,
    summary_panel,
)
from lsp_search.research import replies
from lsp_search.research.searching import find, site_ratings
from lsp_search.research.services import Answer, Command, Services

MAX_CHECKED_BLOCKS = 200
_SPARE_RESULTS = 5  # to stand in for pages that fail
_SANITIZE_S = 2
_COLD_INDEX_S = 1


async def fetch(services: Services, command: Command) -> Answer:
    url = _required_url(command)
    page = await _read(services, command, url)
    sites, _ = await site_ratings(command)
    remarks = await _remarks_on_code(services, command, page) if site_of(page.url) else {}
    content = d.SafeMarkdown(page.content, remarks, page.anchors.get(unquote(urldefrag(url).fragment)))
    source = page.source_path and {"uri": Path(page.source_path).as_uri(), "line": page.source_line or 0}
    fields = {
        "url": page.url,
        "title": one_line(page.title),
        "content": page.content,
        "truncated": page.truncated,
        "browserUrl": browser_address(page),
        "source": source,
    }
    document = page_document(page, label(page.url, command.stack, sites), content)
    return Answer(fields=fields, document=document, panel=summary_panel(page.title, None))


async def summarize(services: Services, command: Command) -> Answer:
    arguments = command.arguments
    if arguments.url is not None:
        page = await _read(services, command, _required_url(command))
        sites, _ = await site_ratings(command)
        title, focus = page.title or page.url, arguments.query
        pages, consulted = [page], [Consulted(page.url, title, label(page.url, command.stack, sites))]
    else:
        wider = replace(
            command.settings, max_results=command.settings.top_n + _SPARE_RESULTS, fetch_content=False
        )
        findings = await find(services, replace(command, settings=wider), None)
        if not findings.answered:
            raise Failure(message("No source could answer, so there is nothing to summarise. Run doctor."))
        title, focus = findings.rewrite.shown, findings.rewrite.local
        pages, consulted = await _read_best(services, command, findings.results)
    summary = await summarize_pages(services.worker, pages, focus)
    remarks = await _check_code(services, command, [(e.text, e.language) for e in summary.code])
    fields = {
        "keyPoints": to_builtins(list(summary.key_points)),
        "keyData": to_builtins(list(summary.key_data)),
        "code": to_builtins(list(summary.code)),
        "sources": [
            {
                "url": source.url,
                "title": one_line(source.title),
                "credibility": source.label.credibility,
                "status": "error" if source.failure else "ok",
                "detail": replies.text(source.failure, command.locale),
            }
            for source in consulted
        ],
    }
    return Answer(
        fields=fields,
        document=summary_document(title, summary, consulted, remarks),
        panel=summary_panel(title, summary),
        succeeded=bool(pages) or not consulted,
    )


async def page_panels(services: Services, url: str, settings: Settings) -> AsyncIterator[d.Document]:
    """For a page in the cache: its title at once, then its summary. Nothing is sent."""
    if page := await services.reader.cached(url, settings):
        yield summary_panel(page.title, None)
        yield summary_panel(page.title, await summarize_pages(services.worker, [page], None))


async def with_pages(services: Services, command: Command, findings: Findings, patience: float) -> Findings:
    """Add the pages that `fetchContent` asks for, and those that a source sent along."""
    count = command.settings.fetch_count if command.settings.fetch_content else 0
    wanted = [result for rank, result in enumerate(findings.results) if rank < count or result.hit.content]
    read = await asyncio.gather(*(_read_result(services, command, result, patience) for result in wanted))
    pages, notices = {}, list(findings.notices)
    for result, page in zip(wanted, read, strict=True):
        if isinstance(page, Page):
            pages[result.hit.url] = page
        else:
            notices.append(message("{url} was not read: {cause}", url=result.hit.url, cause=page))
    return replace(findings, pages=pages, notices=notices)


def _required_url(command: Command) -> str:
    if url := (command.arguments.url or "").strip():
        return url
    raise UsageError(message("The {argument} is empty.", argument="url"))


async def _read(services: Services, command: Command, url: str) -> Page:
    """Official docs are read at the user's version, if the site has that page."""
    if url.startswith("installed:"):
        return await services.installed.read(url, command.stack)
    command.progress(message("Reading the page"), None)
    fresh = command.arguments.fresh
    if moved := for_installed_version(url, command.stack):
        try:
            page = await services.reader.read(moved, command.settings, fresh=fresh)
            return replace(page, notes=(*page.notes, message("Moved to the docs of your version.")))
        except Failure:
            pass
    page = await services.reader.read(url, command.settings, fresh=fresh)
    note = version_note(page.url, command.stack)
    return replace(page, notes=(*page.notes, note)) if note else page


async def _read_result(
    services: Services, command: Command, result: Result, patience: float | None = None
) -> Page | Message:
    hit = result.hit
    try:
        if hit.content:
            content = await services.worker.run(sanitize, hit.content, hit.url, timeout=_SANITIZE_S)
            return Page(url=hit.url, title=hit.title, content=content)
        async with asyncio.timeout(patience):
            return await _read(services, command, hit.url)
    except Failure as failure:
        return failure.reason
    except TimeoutError:
        return message("It took too long.")


async def _read_best(
    services: Services, command: Command, results: Sequence[Result]
) -> tuple[list[Page], list[Consulted]]:
    """Read `topN` pages at once. As soon as one fails, the next result takes its place."""
    waiting = iter(enumerate(results))
    read: dict[int, Page | Message] = {}

    async def read_one() -> None:
        for rank, result in waiting:
            read[rank] = await _read_result(services, command, result)
            if isinstance(read[rank], Page):
                return

    await asyncio.gather(*(read_one() for _ in range(command.settings.top_n)))
    pages, consulted = [], []
    for rank, page in sorted(read.items()):
        result = results[rank]
        if isinstance(page, Page):
            pages.append(page)
            consulted.append(Consulted(page.url, page.title or result.hit.title, result.label))
        else:
            consulted.append(Consulted(result.hit.url, result.hit.title, result.label, page))
    return pages, consulted


async def _remarks_on_code(services: Services, command: Command, page: Page) -> dict[int, list[Message]]:
    blocks = (await asyncio.to_thread(code_blocks, page.content))[:MAX_CHECKED_BLOCKS]
    remarks = await _check_code(services, command, [(block.text, block.language) for block in blocks])
    return {block.end_line: said for block, said in zip(blocks, remarks, strict=True) if said}


async def _check_code(
    services: Services, command: Command, examples: Sequence[tuple[str, str | None]]
) -> list[list[Message]]:
    """What the installed versions lack or deprecate in each. A cold index is given a moment to build."""
    stack, settings = command.stack, command.settings
    if examples and any(package.location and not package.standard for package in stack.packages):
        indexing = services.installed.index(stack, settings, everything=False, progress=command.progress)
        patience = settings.timeout_ms / 1000 if command.is_last_chance else _COLD_INDEX_S
        await asyncio.wait([services.tasks.start(indexing)], timeout=patience)
    return [await services.installed.check_code(code, language, stack) for code, language in examples]
