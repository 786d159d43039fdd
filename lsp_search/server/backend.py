"""The use cases' services, and the server's background tasks. The services load after start-up."""

from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy, load
from lsp_search.common.tasks import Tasks

if TYPE_CHECKING:
    from lsp_search.research import services
else:
    services = lazy("lsp_search.research.services")


class Backend:
    def __init__(self) -> None:
        self.tasks = Tasks()
        self._services: services.Services | None = None

    async def started(self) -> "services.Services":
        await load(services)
        self._services = self._services or services.Services()
        return self._services

    async def close(self) -> None:
        await self.tasks.close()
        if self._services:
            await self._services.close()
