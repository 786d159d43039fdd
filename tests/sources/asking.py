"""Shorthand for asking sources that are served on loopback."""

import asyncio
import time

from lsp_search.common.settings import Settings
from lsp_search.query.question import SafeQuery
from lsp_search.sources.caller import Caller
from lsp_search.sources.contract import SourceQuery
from lsp_search.sources.endpoint import endpoint_for
from lsp_search.sources.reply_timing import WaitPolicy
from lsp_search.sources.scheduler import Scheduler
from lsp_search.sources.web import WebSources
from tests.support.engines import KEYS, rows_about

TOPIC = "asyncio gather timeout"
ROWS = rows_about(TOPIC)


def query(text=TOPIC, **fields):
    return SafeQuery(**{"text": text, "words": text} | fields)


def ask(name, asked=None, **settings):
    """For the pure functions alone: nothing is sent."""
    settings = Settings(**KEYS | {"endpoints": {"searxng": "https://searx.example.org"}} | settings)
    return SourceQuery(asked or query(), 20, endpoint_for(name, settings), settings)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


def statuses(outcomes):
    return {outcome.source: outcome.status for outcome in outcomes}


class Started:
    """A search of the web sources alone, through the scheduler."""

    def __init__(self, searcher, asked, settings, fresh, policy, others):
        self.searcher, self.asked, self.settings = searcher, asked, settings
        self.scheduler = None
        self.starting = asyncio.create_task(self._start(fresh, policy, others))

    async def _start(self, fresh, policy, others):
        deadline = time.monotonic() + self.settings.timeout_ms / 1000
        jobs = await self.searcher.sources.jobs(self.asked, self.settings, fresh=fresh, deadline=deadline)
        self.scheduler = Scheduler(
            [*jobs, *others], policy, deadline=deadline, limit=self.settings.max_results
        )

    @property
    def outcomes(self):
        return self.scheduler.outcomes

    async def settled(self):
        await self.starting
        await self.scheduler.wait(lambda: self.scheduler.is_reply_due)

    async def finished(self):
        await self.starting
        await self.scheduler.wait(lambda: not self.scheduler.busy)

    def cancel(self):
        self.starting.cancel()
        if self.scheduler:
            self.scheduler.cancel()


class Searcher:
    def __init__(self, http, cache, web):
        self.sources, self.web = WebSources(Caller(http, cache), cache), web
        self.started = []

    def settings(self, *sources, **changes):
        usual = {"sources": sources, "sources_listed": True, "fallbacks": (), "timeout_ms": 30_000}
        return Settings(**KEYS | usual | {"endpoints": self.web.endpoints} | changes)

    def start(self, *sources, asked=None, limit=8, fresh=False, exits=False, others=(), **changes):
        settings = self.settings(*sources, max_results=limit, **changes)
        self.started.append(Started(self, asked or query(), settings, fresh, WaitPolicy(exits=exits), others))
        return self.started[-1]

    async def all(self, *sources, **options):
        started = self.start(*sources, **options)
        await started.finished()
        return started.outcomes

    async def one(self, source, **options):
        return (await self.all(source, **options))[0]

    async def close(self):
        for started in self.started:
            started.cancel()
        await self.sources.close()
