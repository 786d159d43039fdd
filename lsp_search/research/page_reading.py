"""Reads the page at an address, or those of a search's results."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.links import with_scheme
from lsp_search.common.markdown import sanitize
from lsp_search.common.messages import Message, message
from lsp_search.common.page import Page
from lsp_search.query.agent import why_private_for_agent
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Consulted, Result
from lsp_search.ranking.versions import for_installed_version, is_installed_version, version_note
from lsp_search.research.arguments import Arguments
from lsp_search.research.services import Services
from lsp_search.research.use_case import Command
from lsp_search.research.web_hits import fix_advice

_SANITIZE_S = 2


async def read_page(services: Services, command: Command[Arguments], url: str) -> Page:
    """Official docs are read at the user's version, if the site has that page."""
    if source := services.local.get(url.partition(":")[0]):
        return await source.read(url, command.context)
    url, settings, stack, fresh = with_scheme(url), command.settings, command.stack, command.arguments.fresh
    if command.edge.is_agent and (
        reason := await asyncio.to_thread(why_private_for_agent, url, stack, settings)
    ):
        raise Failure(
            message("That address was not read, because {reason}. Leave that part out.", reason=reason)
        )
    command.edge.progress(message("Reading the page"), None)
    if moved := for_installed_version(url, stack):
        with suppress(Failure):
            page = await services.pages.read(moved, settings, fresh=fresh)
            if is_installed_version(page.url, stack):  # some sites redirect old versions to the newest
                return _noted(
                    page, None if page.may_have_moved else message("Moved to the docs of your version.")
                )
    page = await services.pages.read(url, settings, fresh=fresh)
    return _noted(page, version_note(page.url, stack), fix_advice(page.url, page.fixes, stack))


def _noted(page: Page, *notes: Message | None) -> Page:
    return replace(page, notes=(*page.notes, *filter(None, notes)))


async def with_pages(
    services: Services, command: Command[Arguments], findings: Findings, timeout_s: float
) -> Findings:
    """Add the pages that `fetchContent` asks for, and those that a source sent along."""
    count = command.settings.fetch_count if command.settings.fetch_content else 0
    wanted = [result for rank, result in enumerate(findings.results) if rank < count or result.hit.content]
    read = await asyncio.gather(*(_read_result(services, command, result, timeout_s) for result in wanted))
    pages, notices = {}, list(findings.notices)
    for result, page in zip(wanted, read, strict=True):
        if isinstance(page, Page):
            pages[result.hit.url] = page
        else:
            notices.append(message("{url} was not read: {cause}", url=result.hit.url, cause=page))
    return replace(findings, pages=pages, notices=notices)


async def read_best(
    services: Services, command: Command[Arguments], results: Sequence[Result]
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


async def _read_result(
    services: Services, command: Command[Arguments], result: Result, timeout_s: float | None = None
) -> Page | Message:
    hit = result.hit
    try:
        if hit.content:
            content = await services.page_worker.run(sanitize, hit.content, hit.url, timeout=_SANITIZE_S)
            return Page(url=hit.url, title=hit.title, content=content)
        async with asyncio.timeout(timeout_s):
            return await read_page(services, command, hit.url)
    except Failure as failure:
        return failure.reason
    except TimeoutError:
        return message("It took too long.")
