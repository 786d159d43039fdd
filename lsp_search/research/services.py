"""The long-lived parts, and what one command brings to them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.config import Configuration
from lsp_search.common.folders import cache_folder
from lsp_search.common.messages import Message
from lsp_search.common.progress import Progress, silent
from lsp_search.common.settings import Settings
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Stack
from lsp_search.installed.docs import InstalledDocs
from lsp_search.net.http import Http
from lsp_search.ranking.ranker import Ranker
from lsp_search.render.document import Document
from lsp_search.research.arguments import Arguments
from lsp_search.sources.fanout import Fanout

if TYPE_CHECKING:
    from lsp_search.pages.reader import Reader


class Services:
    def __init__(self) -> None:
        self.cache = Cache(cache_folder())
        self.worker = Worker()
        self.http = Http()
        self.fanout = Fanout(self.http, self.cache)
        self.installed = InstalledDocs(self.worker)
        self.ranker = Ranker(self.worker, self.cache)
        self.tasks = Tasks()
        self.cancellers: dict[str, Callable[[], object]] = {}  # of searches with results still to come

    @cached_property
    def reader(self) -> "Reader":
        from lsp_search.pages.reader import Reader

        return Reader(self.http, self.cache, self.worker)

    async def close(self) -> None:
        await self.tasks.close()
        await self.fanout.close()
        await self.installed.close()
        await self.http.close()
        await self.worker.close()
        self.cache.close()


class Answer(Struct, kw_only=True):
    """What a command gives back. The edges add `markdown` and `uri` to its `fields`."""

    fields: dict[str, Any]
    document: Document
    panel: Document | None = None  # for a hover
    brief: Sequence[Message] = ()  # says all that the document does, so an editor shows this instead
    succeeded: bool = True


class Command(Struct, kw_only=True):
    id: str
    arguments: Arguments
    configuration: Configuration
    settings: Settings  # with the arguments on top
    stack: Stack
    progress: Progress = silent
    on_update: Callable[[Answer], None] | None = None  # given by an edge that shows results as they come
    # Nothing outlives a shell command, so it waits for what a server would finish in the background.
    is_last_chance: bool = False

    @property
    def locale(self) -> str:
        return self.settings.locale or "en"
