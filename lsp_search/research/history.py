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


class PastSearch(Struct):
    query: str
    sent_query: str
    arguments: dict[str, str]  # for `search`, to send the same again
    at: float


async def remember(cache: Cache, rewrite: Rewrite) -> None:
    arguments = rewrite.arguments
    if not rewrite.sent.text:  # the docs on this machine are asked again, and the edit still sends nothing
        arguments = {"error" if rewrite.error else "selection": rewrite.shown, "edited": arguments["edited"]}
    latest = PastSearch(rewrite.shown, rewrite.sent.text, arguments, time.time())

    def add(earlier: list[PastSearch] | None) -> list[PastSearch]:
        others = (
            s for s in earlier or () if (s.sent_query or s.query) != (latest.sent_query or latest.query)
        )
        return [latest, *others][:MAX_SEARCHES]

    await cache.update(_KIND, None, list[PastSearch], add)


async def recall(cache: Cache) -> list[PastSearch]:
    stored = await cache.get(_KIND, None, list[PastSearch])
    return stored.value if stored else []


async def forget(cache: Cache) -> None:
    """Clear the history, and with it the cached results and pages that would tell the same story."""
    await cache.update(_KIND, None, list[PastSearch], lambda _: [])
    await cache.clear()
    await asyncio.to_thread(shutil.rmtree, documents_folder(), ignore_errors=True)
