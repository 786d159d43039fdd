"""The searches made, newest first. Only scrubbed text is kept, and it lives in the cache."""

import asyncio
import shutil
import time

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.folders import documents_folder
from lsp_search.query.question import Rewrite

MAX_SEARCHES = 200
_KIND = "history"


class Searched(Struct):
    query: str
    sent_query: str
    at: float


async def remember(cache: Cache, rewrite: Rewrite) -> None:
    latest = Searched(rewrite.shown, rewrite.sent.text, time.time())

    def add(earlier: list[Searched] | None) -> list[Searched]:
        others = (s for s in earlier or () if s.query != latest.query)
        return [latest, *others][:MAX_SEARCHES]

    await cache.update(_KIND, None, list[Searched], add)


async def recall(cache: Cache) -> list[Searched]:
    stored = await cache.get(_KIND, None, list[Searched])
    return stored.value if stored else []


async def forget(cache: Cache) -> None:
    """Clear the history, and with it the cached results and pages that would tell the same story."""
    await cache.update(_KIND, None, list[Searched], lambda _: [])
    await cache.clear()
    await asyncio.to_thread(shutil.rmtree, documents_folder(), ignore_errors=True)
