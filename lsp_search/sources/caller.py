"""Makes one call to a service, under its rests, pace and daily cap."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from msgspec import structs

from lsp_search.common.cache import Cache
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http, NetError, Response
from lsp_search.sources.access import Access
from lsp_search.sources.contract import Refusal, Rest, Step, engine
from lsp_search.sources.ledger import Ledger, with_wait

T = TypeVar("T")

MAX_REPLY_BYTES = 5 * 2**20
_SHORTEST_KEY = 8  # masking anything shorter would mangle ordinary words


class Caller:
    def __init__(self, http: Http, cache: Cache) -> None:
        self.http = http
        self.ledger = Ledger(cache)
        self._next_turn: dict[str, float] = {}

    async def call(
        self,
        step: Step[T],
        access: Access,
        settings: Settings,
        *,
        deadline: float,
        metered: bool = False,
        cut_at: int | None = None,
        on_connect: Callable[[], None] = lambda: None,
    ) -> T:
        """Raises Refusal or NetError. `deadline` is on the monotonic clock; `cut_at` truncates the reply."""
        name = access.source.name
        await self.ledger.require_rested(access, step.kind, settings)
        await self._keep_pace(access, deadline)
        if metered:
            await self.ledger.spend(name, settings)
        try:
            response = await self.http.send(
                step.request,
                settings,
                max_bytes=cut_at or MAX_REPLY_BYTES,
                timeout=max(0, deadline - time.monotonic()),
                truncate=bool(cut_at),
                on_connect=on_connect,
            )
        except NetError as error:
            if metered and (error.unreachable or error.cause == "invalid"):
                await self.ledger.refund(name)
            raise
        if metered and 400 <= response.status < 500:  # a refusal is not billed
            await self.ledger.refund(name)
        try:
            parsed, rest = await asyncio.to_thread(_parse, step, response, access)
        except Refusal as refusal:
            if not refusal.rest or refusal.rest.seconds <= 0:
                raise
            await self.ledger.rest(access, step.kind, refusal.rest, settings)
            raise Refusal(refusal.status, with_wait(refusal.reason, refusal.rest.seconds)) from None
        if rest:
            await self.ledger.rest(access, step.kind, rest, settings)
        return parsed

    async def _keep_pace(self, access: Access, deadline: float) -> None:
        if access.chosen:
            return
        while (turn := self._next_turn.get(access.base, 0)) > time.monotonic():
            if turn >= deadline:
                raise Refusal("timeout", message("Searches came too fast for it. Try again in a moment."))
            await asyncio.sleep(turn - time.monotonic())
        self._next_turn[access.base] = time.monotonic() + access.source.pace


def _parse(step: Step[T], response: Response, access: Access) -> tuple[T, Rest | None]:
    if access.key and len(access.key) >= _SHORTEST_KEY:  # some services quote the key that they reject
        response = structs.replace(response, body=response.body.replace(access.key.encode(), b"***"))
    pause = getattr(engine(access.source.name), "pause", None)
    return step.parse(response), pause and pause(response)
