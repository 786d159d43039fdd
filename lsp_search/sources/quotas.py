"""What is remembered about each source across restarts and windows: cooldowns and usual speed."""

import math
import time

from msgspec import Struct

from lsp_search.common.cache import Cache
from lsp_search.common.messages import Message, duration, message
from lsp_search.common.settings import Settings
from lsp_search.sources.contract import EVERY_CALL, Cooldown, Refusal
from lsp_search.sources.endpoint import Endpoint

MAX_COOLDOWN_SECONDS = 31 * 86400  # a monthly quota


class _ActiveCooldown(Struct, array_like=True):
    until: float
    reason: Message


_Cooldowns = dict[str, _ActiveCooldown]


class Quotas:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    async def require_no_cooldown(self, endpoint: Endpoint, kind: str, settings: Settings) -> None:
        known = await self._cache.get("cooldowns", _route(endpoint, settings), _Cooldowns)
        for name, active in known.value.items() if known else ():
            if name in (kind, EVERY_CALL) and (left := active.until - time.time()) > 0:
                raise Refusal("resting", with_wait(active.reason, left))

    async def start_cooldown(
        self, endpoint: Endpoint, kind: str, cooldown: Cooldown, settings: Settings
    ) -> None:
        name = EVERY_CALL if cooldown.every_call else kind
        new = _ActiveCooldown(
            time.time() + max(0, min(cooldown.seconds, MAX_COOLDOWN_SECONDS)), cooldown.reason
        )

        def keep_longest(cooldowns: _Cooldowns | None) -> _Cooldowns:
            cooldowns = cooldowns or {}
            return cooldowns | {name: max(new, cooldowns.get(name, new), key=lambda active: active.until)}

        await self._cache.update("cooldowns", _route(endpoint, settings), _Cooldowns, keep_longest)

    async def end_cooldowns(self, endpoint: Endpoint, settings: Settings) -> None:
        await self._cache.update("cooldowns", _route(endpoint, settings), _Cooldowns, lambda _: {})

    async def usual_seconds(self, endpoint: Endpoint) -> float | None:
        known = await self._cache.get("speed", endpoint.identity, float)
        return known.value if known else None

    async def note_seconds(self, endpoint: Endpoint, seconds: float) -> None:
        await self._cache.update(
            "speed", endpoint.identity, float, lambda usual: (usual + seconds) / 2 if usual else seconds
        )


def with_wait(reason: Message, seconds: float) -> Message:
    wait = duration(math.ceil(min(seconds, MAX_COOLDOWN_SECONDS)))
    return message("{reason} It is paused for {wait}.", reason=reason, wait=wait)


def _route(endpoint: Endpoint, settings: Settings) -> object:
    """Services count by address as well as by key, and another proxy is another address."""
    return endpoint.identity, settings.proxy
