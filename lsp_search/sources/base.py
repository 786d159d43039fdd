"""What every source is to the scheduler, whether it asks the web or reads this machine."""

from collections.abc import AsyncIterator
from typing import Protocol, TypeVar

from msgspec import Struct

from lsp_search.common.hits import Outcome
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.common.progress import Progress, silent
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite

Request = TypeVar("Request", contravariant=True)


class Source(Protocol[Request]):
    name: str

    def search(self, request: Request) -> AsyncIterator[Outcome]:
        """Each outcome replaces the one before, and the source is done when the stream ends.

        The scheduler closes the stream when the search ends. Work that should outlive it, such as a
        download or a paid call, belongs in a task of the source's own.
        """

    async def close(self) -> None: ...


class LocalContext(Struct, frozen=True, kw_only=True):
    """Where the user is. Only sources on this machine see it."""

    stack: Stack
    settings: Settings
    progress: Progress = silent
    fresh: bool = False  # trust nothing that is cached, past failures included


class LocalRequest(LocalContext, frozen=True, kw_only=True):
    rewrite: Rewrite
    limit: int


class IndexReport(Struct, frozen=True):
    packages: int
    entries: int
    problems: tuple[Message, ...] = ()


class Check(Struct, frozen=True):
    """A line of the doctor's report."""

    name: str
    ok: bool | None  # None: it was not tried, or does not apply
    detail: Message


class LocalSource(Source[LocalRequest], Protocol):
    """Its outcomes have `local` set, and the addresses of its hits begin with its name and a colon.

    `search` yields what is ready at once (`pending` if that is nothing), and again as more becomes ready.
    """

    async def read(self, url: str, context: LocalContext) -> Page: ...

    async def index(self, context: LocalContext) -> IndexReport:
        """Get everything ready for the project, because the user asked."""

    async def prepare(self, context: LocalContext) -> None:
        """A file was opened. Nobody asked for anything, so this must be cheap and never use the network."""

    async def check(self, context: LocalContext) -> list[Check]: ...
