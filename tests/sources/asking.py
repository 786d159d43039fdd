"""Shorthand for asking sources that are served on loopback."""

import asyncio

from lsp_search.common.settings import Settings
from lsp_search.query.question import SafeQuery
from lsp_search.sources.access import access_to
from lsp_search.sources.contract import Ask
from tests.support.engines import KEYS, rows_about

TOPIC = "asyncio gather timeout"
ROWS = rows_about(TOPIC)


def query(text=TOPIC, **fields):
    return SafeQuery(**{"text": text, "words": text} | fields)


def ask(name, asked=None, **settings):
    """For the pure functions alone: nothing is sent."""
    settings = Settings(**KEYS | {"endpoints": {"searxng": "https://searx.example.org"}} | settings)
    return Ask(asked or query(), 20, access_to(name, settings), settings)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


def statuses(outcomes):
    return {outcome.source: outcome.status for outcome in outcomes}


class Searcher:
    def __init__(self, fanout, web):
        self.fanout, self.web = fanout, web

    def settings(self, *sources, **changes):
        usual = {"sources": sources, "sources_listed": True, "fallbacks": (), "timeout_ms": 30_000}
        return Settings(**KEYS | usual | {"endpoints": self.web.endpoints} | changes)

    def start(self, *sources, asked=None, limit=8, fresh=False, on_change=lambda: None, **changes):
        settings = self.settings(*sources, **changes)
        return self.fanout.start(asked or query(), settings, limit=limit, fresh=fresh, on_change=on_change)

    async def all(self, *sources, **options):
        started = self.start(*sources, **options)
        await started.finished()
        return started.outcomes

    async def one(self, source, **options):
        return (await self.all(source, **options))[0]
