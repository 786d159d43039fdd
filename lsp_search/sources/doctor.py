"""Checks every source for real, and tells a changed layout from a block and from a broken hop."""

import asyncio
import time

from msgspec import structs

from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.net.http import NetError, Response
from lsp_search.query.question import DOCTOR_QUERY
from lsp_search.sources.base import Check
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import services_in_use
from lsp_search.sources.contract import ApiCall, Batch, KeyRejected, Refusal, SourceQuery
from lsp_search.sources.endpoint import Endpoint, Unconfigured, endpoint_for
from lsp_search.sources.source_call import first_call, strays_from_query

# How a service turns down a request that has no query, once it has let the key through.
_MISSING_QUERY = (400, 422)


async def check_sources(caller: Caller, settings: Settings, *, paid: bool, fresh: bool) -> list[Check]:
    """A check for each web source and fallback. `paid` allows a billed search, and `fresh` ends cooldowns."""
    names = services_in_use(settings)
    return await asyncio.gather(*(_check(name, caller, settings, paid, fresh) for name in names))


async def _check(name: str, caller: Caller, settings: Settings, paid: bool, fresh: bool) -> Check:
    try:
        endpoint = await asyncio.to_thread(endpoint_for, name, settings)
    except Unconfigured as failure:
        return Check(name, None, failure.reason)
    if fresh:
        await caller.quotas.end_cooldowns(endpoint, settings)
    if settings.offline:
        return Check(name, None, _with_key(message("Offline mode is on, so nothing was sent."), endpoint))
    ask = SourceQuery(DOCTOR_QUERY, min(5, endpoint.service.most_results or 0), endpoint, settings)
    try:
        await caller.http.warm_up(settings)
        ok, detail = await (_check_key if endpoint.paid and not paid else _search)(ask, caller)
    except NetError as error:
        ok, detail = False, error.reason
    except Refusal as refusal:
        ok, detail = False, _diagnosis(refusal)
    return Check(name, ok, _with_key(detail, endpoint))


async def _search(ask: SourceQuery, caller: Caller) -> tuple[bool | None, Message]:
    endpoint, settings = ask.endpoint, ask.settings
    seconds = endpoint.service.paid_seconds if endpoint.paid else None
    call: ApiCall[Batch] | None = await first_call(ask)
    began, batch = time.monotonic(), Batch()
    deadline = began + (seconds or settings.timeout_ms / 1000)
    while call:
        batch = await caller.call(call, endpoint, settings, deadline=deadline)
        call = batch.then
    if not batch.hits:
        return False, message(
            "It found nothing for a query that has many results. It may be refusing silently."
        )
    if await strays_from_query(batch, ask):
        return False, message("It answers with results about something else. Rely on another source for now.")
    ms = round((time.monotonic() - began) * 1000)
    return True, message("It works: {count} results in {ms} ms.", count=len(batch.hits), ms=ms)


async def _check_key(ask: SourceQuery, caller: Caller) -> tuple[bool | None, Message]:
    """Send the key with no query. That tries every hop and the key, and there is nothing to bill."""
    search = await first_call(ask)
    empty = structs.replace(search.request, params={}, json=None if search.request.json is None else {})

    def parse(response: Response) -> None:
        try:
            search.parse(response)
        except Refusal as refusal:
            if response.status not in _MISSING_QUERY or isinstance(refusal, KeyRejected):
                raise

    deadline = time.monotonic() + ask.settings.timeout_ms / 1000
    await caller.call(ApiCall(empty, parse), ask.endpoint, ask.settings, deadline=deadline, is_free=True)
    return True, message(
        "It can be reached and did not reject the key. A search is billed, so none was made: "
        "lsp-search doctor --paid makes one."
    )


def _diagnosis(refusal: Refusal) -> Message:
    if refusal.status == "unrecognised":
        return message("It answers, but its format has changed. {reason}", reason=refusal.reason)
    if refusal.status == "blocked":
        return message("Blocked; the connection is fine. {reason}", reason=refusal.reason)
    if refusal.status == "resting":
        return message(
            "It was not asked. {reason} lsp-search doctor --fresh ends a pause.", reason=refusal.reason
        )
    return refusal.reason


def _with_key(detail: Message, endpoint: Endpoint) -> Message:
    if not endpoint.key:
        return detail
    # The last characters tell keys apart, but of a short key they would give too much away.
    masked = "****" + (endpoint.key[-4:] if len(endpoint.key) >= 32 else "")
    return message("{detail} Key: {key}", detail=detail, key=masked)
