"""Checks every source for real, and tells a changed layout from a block and from a broken hop."""

import asyncio
import time

from msgspec import structs

from lsp_search.common.cache import Cache
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.net.http import Http, NetError, Response
from lsp_search.query.question import DOCTOR_QUERY
from lsp_search.sources.access import Access, Unconfigured, access_to
from lsp_search.sources.base import Check
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import SOURCES
from lsp_search.sources.contract import Ask, Batch, KeyRejected, Refusal, Step
from lsp_search.sources.flight import first_step, is_astray

# How a service turns down a request that has no query, once it has let the key through.
_MISSING_QUERY = (400, 422)


async def check_sources(http: Http, cache: Cache, settings: Settings, *, paid: bool = False) -> list[Check]:
    """A check for each of `sources` and `fallbacks`. Only with `paid` is a billed search made."""
    caller = Caller(http, cache)
    names = [name for name in dict.fromkeys((*settings.sources, *settings.fallbacks)) if name in SOURCES]
    return await asyncio.gather(*(_check(name, caller, settings, paid) for name in names))


async def _check(name: str, caller: Caller, settings: Settings, paid: bool) -> Check:
    try:
        access = await asyncio.to_thread(access_to, name, settings)
    except Unconfigured as failure:
        return Check(name, None, failure.reason)
    if settings.offline:
        return Check(name, None, _with_key(message("Offline mode is on, so nothing was sent."), access))
    ask = Ask(DOCTOR_QUERY, min(5, access.source.most_results or 0), access, settings)
    try:
        await caller.http.warm_up(settings)
        ok, detail = await (_knock if access.paid and not paid else _search)(ask, caller)
    except NetError as error:
        ok, detail = False, error.reason
    except Refusal as refusal:
        ok, detail = False, _diagnosis(refusal)
    return Check(name, ok, _with_key(detail, access))


async def _search(ask: Ask, caller: Caller) -> tuple[bool | None, Message]:
    access, settings = ask.access, ask.settings
    seconds = access.source.paid_seconds if access.paid else None
    step: Step[Batch] | None = await asyncio.to_thread(first_step, ask)
    began, batch = time.monotonic(), Batch()
    deadline = began + (seconds or settings.timeout_ms / 1000)
    while step:
        batch = await caller.call(step, access, settings, deadline=deadline, metered=access.paid)
        step = batch.then
    if not batch.hits:
        return False, message(
            "It found nothing for a query that has many results. It may be refusing silently."
        )
    if access.source.general and await asyncio.to_thread(is_astray, batch, ask):
        return False, message("It answers with results about something else. Rely on another source for now.")
    ms = round((time.monotonic() - began) * 1000)
    return True, message("It works: {count} results in {ms} ms.", count=len(batch.hits), ms=ms)


async def _knock(ask: Ask, caller: Caller) -> tuple[bool | None, Message]:
    """Send the key with no query. That tries every hop and the key, and there is nothing to bill."""
    search = await asyncio.to_thread(first_step, ask)
    empty = structs.replace(search.request, params={}, json=None if search.request.json is None else {})

    def parse(response: Response) -> None:
        try:
            search.parse(response)
        except Refusal as refusal:
            if response.status not in _MISSING_QUERY or isinstance(refusal, KeyRejected):
                raise

    deadline = time.monotonic() + ask.settings.timeout_ms / 1000
    await caller.call(Step(empty, parse), ask.access, ask.settings, deadline=deadline)
    return True, message(
        "It can be reached and did not reject the key. A search is billed, so none was made: "
        "lsp-search doctor --paid makes one."
    )


def _diagnosis(refusal: Refusal) -> Message:
    if refusal.status == "unrecognised":
        return message("Drifted, not blocked. {reason}", reason=refusal.reason)
    if refusal.status == "blocked":
        return message("Blocked; the connection is fine. {reason}", reason=refusal.reason)
    if refusal.status == "resting":
        return message("Resting, so it was not asked. {reason}", reason=refusal.reason)
    return refusal.reason


def _with_key(detail: Message, access: Access) -> Message:
    if not access.key:
        return detail
    # The last characters tell keys apart, but of a short key they would give too much away.
    masked = "****" + (access.key[-4:] if len(access.key) >= 32 else "")
    return message("{detail} Key: {key}", detail=detail, key=masked)
