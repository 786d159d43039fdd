"""The commands `search` and `rewrite`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from lsp_search.render.results import results_document, results_panel, rewrite_document
from lsp_search.research import replies
from lsp_search.research.arguments import SearchArguments
from lsp_search.research.search import find, rewritten_question
from lsp_search.research.services import Services
from lsp_search.research.use_case import Answer, Command


async def rewrite(services: Services, command: Command[SearchArguments]) -> Answer:
    rewritten = await rewritten_question(services, command)
    reply = replies.rewrite_reply(rewritten, command.stack, command.edge.locale)
    return Answer(reply=reply, document=rewrite_document(rewritten))


async def search(services: Services, command: Command[SearchArguments]) -> AsyncGenerator[Answer]:
    async with aclosing(find(services, command)) as stream:
        async for findings in stream:
            yield Answer(
                reply=replies.search_reply(command.edge.id, findings, command.edge.locale),
                document=results_document(findings),
                panel=results_panel(findings),
                succeeded=findings.answered,
                findings=findings,
            )
