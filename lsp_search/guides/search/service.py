"""Searches the manuals without blocking the event loop, and has their vectors made."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.common.escape import one_line
from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import Progress, silent
from lsp_search.common.settings import Settings
from lsp_search.common.tasks import Tasks
from lsp_search.common.worker import Worker
from lsp_search.guides.search.model import Match, Target
from lsp_search.query.question import Rewrite
from lsp_search.semantic.model import Model, usable

if TYPE_CHECKING:
    from lsp_search.guides.search import ranking, vectors
else:
    ranking, vectors = lazy("lsp_search.guides.search.ranking"), lazy("lsp_search.guides.search.vectors")

log = logging.getLogger(__name__)

MAX_QUESTION = 1000  # characters
MODEL_SECONDS = 10
EMBEDDING_DELAY_SECONDS = 3  # the reply goes first, and a command in the shell has ended by then


class GuideSearch:
    def __init__(self, worker: Worker) -> None:
        """`worker` is for short jobs, and holds the model. Manuals are embedded in another."""
        self._worker = worker
        self._embedder = Worker(idle_seconds=5)
        self._tasks = Tasks()
        self._tried: set[tuple[Path, Model]] = set()  # in the background

    async def search(
        self, targets: Sequence[Target], rewrite: Rewrite, settings: Settings, limit: int
    ) -> list[Match]:
        """Best first. A manual is ranked by words alone until all its vectors are made."""
        await load(ranking)
        find = partial(ranking.find, targets, rewrite.local[:MAX_QUESTION], limit)
        if model := await asyncio.to_thread(usable, settings):
            lacking = await asyncio.to_thread(_lacking, [target.path for target in targets], model)
            for target in targets:
                if target.is_subject and target.path in lacking and (target.path, model) not in self._tried:
                    self._tried.add((target.path, model))
                    self._tasks.start(self._embed_later(target.path, settings))
            try:
                if len(lacking) < len(targets):
                    return await self._worker.run(find, model, timeout=MODEL_SECONDS)
            except Exception:  # the runtime's errors share no base class
                log.warning("The model failed, so the guides are ranked without it", exc_info=True)
        return await asyncio.to_thread(find, None)

    async def embed(self, paths: Sequence[Path], settings: Settings, progress: Progress) -> list[Message]:
        """Make the vectors that are missing, if there is a model. Returns the problems."""
        if not (model := await asyncio.to_thread(usable, settings)):
            return []
        await load(vectors)
        lacking, problems = await asyncio.to_thread(_lacking, paths, model), []
        for done, path in enumerate(lacking):
            share = 0.0
            try:
                while share < 1:
                    progress(message("Preparing the manuals for the model"), (done + share) / len(lacking))
                    share = await self._embedder.run(vectors.embed_some, path, model)
            except Exception as error:
                log.warning("Cannot embed %s", path, exc_info=True)
                problems.append(
                    message(
                        "{package} is ranked without the model: {cause}",
                        package=path.parent.name,
                        cause=one_line(str(error), 200),
                    )
                )
        return problems

    async def close(self) -> None:
        await self._tasks.close()
        await self._embedder.close()

    async def _embed_later(self, path: Path, settings: Settings) -> None:
        await asyncio.sleep(EMBEDDING_DELAY_SECONDS)
        await self.embed([path], settings, silent)


def _lacking(paths: Sequence[Path], model: Model) -> list[Path]:
    return [path for path in paths if not vectors.is_embedded(path, model)]
