"""The commands that search."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.messages import Message
from lsp_search.common.settings import Rating
from lsp_search.query.question import Rewrite
from lsp_search.query.rewrite import rewrite as rewrite_question
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.ratings import load_ratings
from lsp_search.render.results import results_document, results_panel, rewrite_document
from lsp_search.research import history, replies
from lsp_search.research.search import Search
from lsp_search.research.services import Answer, Command, Services


async def rewrite(_services: Services, command: Command) -> Answer:
    rewritten = await _rewritten(command)
    fields = replies.rewritten(rewritten, command.stack, command.locale)
    return Answer(fields=fields, document=rewrite_document(rewritten))


async def search(services: Services, command: Command) -> Answer:
    def answer(findings: Findings) -> Answer:
        return Answer(
            fields=replies.found(command.id, findings, command.locale),
            document=results_document(findings),
            panel=results_panel(findings),
            succeeded=findings.answered,
        )

    show = command.on_update
    return answer(await find(services, command, show and (lambda findings: show(answer(findings)))))


async def find(
    services: Services, command: Command, on_update: Callable[[Findings], None] | None
) -> Findings:
    rewritten, (sites, problems) = await asyncio.gather(_rewritten(command), site_ratings(command))
    running = Search(services, command, rewritten, sites, on_update)
    try:
        findings, _ = await asyncio.gather(
            running.first_findings(), history.remember(services.cache, rewritten)
        )
        findings = replace(findings, notices=[*findings.notices, *problems])
        if command.settings.fetch_content or any(result.hit.content for result in findings.results):
            from lsp_search.research.reading import with_pages

            findings = await with_pages(services, command, findings, running.time_left())
    except BaseException:
        running.stop()
        raise
    running.show(findings)
    following = services.tasks.start(running.follow(findings))
    services.cancellers[command.id] = following.cancel
    following.add_done_callback(lambda _: running.stop())
    following.add_done_callback(lambda _: services.cancellers.pop(command.id))
    return findings


async def site_ratings(command: Command) -> tuple[dict[str, Rating], list[Message]]:
    """The saved ratings under those of the settings, and why the saved ones could not be read."""
    try:
        return await asyncio.to_thread(load_ratings) | command.settings.sites, []
    except Failure as failure:
        return command.settings.sites, [failure.reason]


async def _rewritten(command: Command) -> Rewrite:
    question = command.arguments.question(command.stack)
    return await asyncio.to_thread(rewrite_question, question, command.stack, command.settings)
