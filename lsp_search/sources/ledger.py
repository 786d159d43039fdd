"""What is remembered about each source across restarts and windows: rests, spending and usual speed."""

import math
import time
from datetime import date

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.sources.access import Access
from lsp_search.sources.contract import EVERY_CALL, Refusal, Rest

MAX_REST_SECONDS = 31 * 86400  # a monthly quota


class _Resting(Struct, array_like=True):
    until: float
    reason: Message


class _Spent(Struct, array_like=True):
    day: str
    calls: int


_Rests = dict[str, _Resting]


class Ledger:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    async def require_rested(self, access: Access, kind: str, settings: Settings) -> None:
        known = await self._cache.get("rests", _route(access, settings), _Rests)
        for name, resting in known.value.items() if known else ():
            if name in (kind, EVERY_CALL) and (left := resting.until - time.time()) > 0:
                raise Refusal("resting", with_wait(resting.reason, left))

    async def rest(self, access: Access, kind: str, rest: Rest, settings: Settings) -> None:
        name = EVERY_CALL if rest.every_call else kind
        new = _Resting(time.time() + max(0, min(rest.seconds, MAX_REST_SECONDS)), rest.reason)

        def keep_longest(rests: _Rests | None) -> _Rests:
            rests = rests or {}
            return rests | {name: max(new, rests.get(name, new), key=lambda resting: resting.until)}

        await self._cache.update("rests", _route(access, settings), _Rests, keep_longest)

    async def spend(self, name: str, settings: Settings) -> None:
        """Count one paid search, or refuse it when today's are used up."""
        if not await self._count(name, 1, settings.paid_searches_per_day):
            reason = message(
                "Today's cap of {cap} paid searches is reached. Raise paidSearchesPerDay for more.",
                cap=settings.paid_searches_per_day,
            )
            raise Refusal("resting", reason)

    async def refund(self, name: str) -> None:
        await self._count(name, -1, math.inf)

    async def usual_seconds(self, access: Access) -> float | None:
        known = await self._cache.get("speed", access.identity, float)
        return known.value if known else None

    async def note_seconds(self, access: Access, seconds: float) -> None:
        await self._cache.update(
            "speed", access.identity, float, lambda usual: (usual + seconds) / 2 if usual else seconds
        )

    async def _count(self, name: str, change: int, cap: float) -> bool:
        today = date.today().isoformat()
        counted = False

        def count(spent: _Spent | None) -> _Spent:
            nonlocal counted
            calls = spent.calls if spent and spent.day == today else 0
            counted = 0 <= calls + change <= cap
            return _Spent(today, calls + change if counted else calls)

        await self._cache.update("paid", name, _Spent, count)
        return counted


def with_wait(reason: Message, seconds: float) -> Message:
    seconds = min(seconds, MAX_REST_SECONDS)
    if seconds <= 90:
        return message("{reason} It rests for {count} s.", reason=reason, count=math.ceil(seconds))
    if seconds <= 2 * 3600:
        return message("{reason} It rests for {count} min.", reason=reason, count=round(seconds / 60))
    return message("{reason} It rests for {count} h.", reason=reason, count=round(seconds / 3600))


def _route(access: Access, settings: Settings) -> object:
    """Services count by address as well as by key, and another proxy is another address."""
    return access.identity, settings.proxy
