"""The results of the shell's last search, so that `fetch 2` can open one."""

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.failures import UsageError
from lsp_search.common.messages import message
from lsp_search.ranking.findings import Findings

_KIND = "last-search"


class _LastSearch(Struct):
    query: str
    urls: list[str]


async def remember(cache: Cache, findings: Findings) -> None:
    await cache.put(_KIND, None, _LastSearch(findings.rewrite.shown, [r.hit.url for r in findings.results]))


async def result(cache: Cache, number: int) -> tuple[str, str]:
    """Its address, and the question that it was found for."""
    last = await cache.get(_KIND, None, _LastSearch)
    if not last:
        raise UsageError(message("A number stands for a result of the last search. Search first."))
    if not 1 <= number <= len(last.value.urls):
        raise UsageError(
            message(
                "There is no result {number}: the last search had {count}.",
                number=number,
                count=len(last.value.urls),
            )
        )
    return last.value.urls[number - 1], last.value.query
