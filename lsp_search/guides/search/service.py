"""Searches the manuals without blocking the event loop, and has their vectors made."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress
from lsp_search.common.settings import Settings
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.guides.search.model import Match, Target
from lsp_search.query.question import Rewrite
from lsp_search.semantic.embedding import vector_of
from lsp_search.semantic.model import Model, usable

if TYPE_CHECKING:
    from lsp_search.guides.search import ranking, vectors
else:
    ranking, vectors = lazy("lsp_search.guides.search.ranking"), lazy("lsp_search.guides.search.vectors")

__all__ = ["GuideSearch", "Match", "Target"]

log = logging.getLogger(__name__)

MODEL_SECONDS = 10
EMBEDDING_DELAY_SECONDS = 3  # the reply goes first, and a command in the shell has ended by then


class GuideSearch:
    def __init__(self, worker: Worker) -> None:
        """`worker` is for short jobs, and holds the model. Manuals are embedded in another."""
        self._worker = worker
        self._embedder = Worker(idle_seconds=5)
        self._tasks = Tasks()
        self._started: dict[tuple[Path, Model], asyncio.Task[list[Message]]] = {}

    async def search(
        self, targets: Sequence[Target], rewrite: Rewrite, settings: Settings, limit: int
    ) -> list[Match]:
        """Best first. A manual is ranked by words alone until all its vectors are made."""
        model = await asyncio.to_thread(usable, settings)
        await load(ranking)
        asked = await self._vector_of(rewrite.local, model) if model else None
        return await asyncio.to_thread(ranking.find, targets, rewrite.local, model, asked, limit)

    async def embed(self, paths: Sequence[Path], settings: Settings, progress: Progress) -> list[Message]:
        """Make the vectors that are missing, if there is a model. Returns the problems."""
        if not (model := await asyncio.to_thread(usable, settings)):
            return []
        await load(vectors)
        what, problems = message("Preparing the guides for the model"), []
        for done, path in enumerate(paths):
            share = 0.0
            try:
                while share < 1:
                    progress(what, (done + share) / len(paths))
                    share = await self._embedder.run(vectors.embed_some, path, model)
            except Exception as error:  # the runtime's errors share no base class
                log.warning("Cannot embed %s", path, exc_info=True)
                problems.append(
                    message(
                        "{package} is ranked without the model: {cause}",
                        package=path.parent.name,
                        cause=str(error),
                    )
                )
        return problems

    async def close(self) -> None:
        await self._tasks.close()
        await self._embedder.close()

    async def _vector_of(self, question: str, model: Model) -> bytes | None:
        try:
            return await self._worker.run(vector_of, model.folder, question, timeout=MODEL_SECONDS)
        except Exception:
            log.warning("The model failed, so the guides are ranked without it", exc_info=True)
            return None
