"""Makes one call to a service, under its cooldowns, pace and daily cap."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from msgspec import structs

from lsp_search.common.cache import Cache
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http, NetError, Response
from lsp_search.sources.contract import ApiCall, Cooldown, Refusal, engine
from lsp_search.sources.endpoint import Endpoint
from lsp_search.sources.paid_calls import count_paid_call
from lsp_search.sources.quotas import Quotas, with_wait

T = TypeVar("T")

MAX_REPLY_BYTES = 5 * 2**20
_SHORTEST_KEY = 8  # masking anything shorter would mangle ordinary words
_next_turn: dict[str, float] = {}  # by base URL. Searches and page reads keep one pace


class Caller:
    def __init__(self, http: Http, cache: Cache) -> None:
        self.http = http
        self.quotas = Quotas(cache)

    async def call(
        self,
        call: ApiCall[T],
        endpoint: Endpoint,
        settings: Settings,
        *,
        deadline: float,
        is_free: bool = False,
        cut_at: int | None = None,
        on_connect: Callable[[], None] = lambda: None,
    ) -> T:
        """Raises Refusal or NetError. `deadline` is on the monotonic clock; `cut_at` truncates the reply.

        A call to a paid endpoint counts towards the daily cap, unless it `is_free`.
        """
        await self.quotas.require_no_cooldown(endpoint, call.kind, settings)
        await self._keep_pace(endpoint, deadline)
        receipt = None
        if endpoint.paid and not is_free:
            cap = settings.paid_searches_per_day
            receipt = await asyncio.to_thread(count_paid_call, endpoint.service.name, cap)
        try:
            response = await self.http.send(
                call.request,
                settings,
                max_bytes=cut_at or MAX_REPLY_BYTES,
                timeout=max(0, deadline - time.monotonic()),
                truncate=bool(cut_at),
                on_connect=on_connect,
            )
        except NetError as error:
            if receipt and (error.unreachable or error.cause == "invalid"):
                await asyncio.to_thread(receipt.unlink, missing_ok=True)
            raise
        if receipt and 400 <= response.status < 500:  # a refusal is not billed
            await asyncio.to_thread(receipt.unlink, missing_ok=True)
        try:
            parsed, cooldown = await asyncio.to_thread(_parse, call, response, endpoint)
        except Refusal as refusal:
            if not refusal.cooldown or refusal.cooldown.seconds <= 0:
                raise
            await self.quotas.start_cooldown(endpoint, call.kind, refusal.cooldown, settings)
            raise Refusal(refusal.status, with_wait(refusal.reason, refusal.cooldown.seconds)) from None
        if cooldown:
            await self.quotas.start_cooldown(endpoint, call.kind, cooldown, settings)
        return parsed

    async def _keep_pace(self, endpoint: Endpoint, deadline: float) -> None:
        if endpoint.chosen:
            return
        while (turn := _next_turn.get(endpoint.base, 0)) > time.monotonic():
            if turn >= deadline:
                raise Refusal("timeout", message("Searches came too fast for it. Try again in a moment."))
            await asyncio.sleep(turn - time.monotonic())
        _next_turn[endpoint.base] = time.monotonic() + endpoint.service.pace


def _parse(call: ApiCall[T], response: Response, endpoint: Endpoint) -> tuple[T, Cooldown | None]:
    if endpoint.key and len(endpoint.key) >= _SHORTEST_KEY:  # some services quote the key that they reject
        response = structs.replace(response, body=response.body.replace(endpoint.key.encode(), b"***"))
    pause = getattr(engine(endpoint.service.name), "pause", None)
    return call.parse(response), pause and pause(response)
