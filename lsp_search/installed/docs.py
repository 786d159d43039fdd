"""The former face of `InstalledSource`, until the scheduler has moved to that."""

from msgspec.structs import replace

from lsp_search.common.hits import Outcome
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Stack
from lsp_search.installed.checks.problem import remarks
from lsp_search.installed.source import InstalledSource
from lsp_search.query.question import Rewrite
from lsp_search.sources.base import IndexReport, LocalContext, LocalRequest


class InstalledDocs:
    def __init__(self, worker: Worker) -> None:
        self._source = InstalledSource(worker)
        self.close = self._source.close

    async def index(
        self, stack: Stack, settings: Settings, *, everything: bool, progress: Progress
    ) -> IndexReport:
        context = LocalContext(stack=stack, settings=settings, progress=progress)
        if everything:
            return await self._source.index(context)
        return await self._source.look_up(context, lambda _: IndexReport(0, 0), wait_s=None)

    async def search(self, rewrite: Rewrite, stack: Stack, settings: Settings, limit: int) -> Outcome:
        request = LocalRequest(stack=stack, settings=settings, rewrite=rewrite, limit=limit)
        outcome = await anext(self._source.search(request))
        return replace(outcome, status="ok" if outcome.hits else "empty")

    async def read(self, url: str, stack: Stack) -> Page:
        return await self._source.read(url, LocalContext(stack=stack, settings=Settings()))

    async def check_code(self, code: str, language: str | None, stack: Stack) -> list[Message]:
        return remarks(
            await self._source.check_code(code, language, LocalContext(stack=stack, settings=Settings()))
        )
