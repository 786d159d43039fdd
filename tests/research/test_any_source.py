"""A new local source needs no change outside its own module: it is streamed, ranked and opened."""

import asyncio

import pytest

from lsp_search.common.config import Configuration
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.research.commands import answers, arguments_of
from lsp_search.research.services import Services
from lsp_search.research.use_case import Edge, first
from lsp_search.sources.reply_timing import WaitPolicy
from tests.support import engines

FROM = Message("your own notes")


class Notes:
    name = "notes"

    def __init__(self):
        self.go_on = asyncio.Event()

    async def search(self, request):
        def found(*strengths):
            hits = tuple(
                Hit(
                    title=f"Note {n}",
                    url=f"notes:{n}",
                    strength=n / 100,
                    passage=f"Steep {n} s.",
                    provenance=FROM,
                )
                for n in strengths
            )
            return Outcome(source=self.name, local=True, status="ok", hits=hits)

        yield found(40)
        await self.go_on.wait()
        yield found(99, 40)

    async def read(self, url, context):
        return Page(url=url, title="A note", content=f"The text at {url}.", provenance=FROM)

    async def close(self):
        pass


@pytest.fixture
async def services():
    started = Services()
    started.local["notes"] = Notes()
    yield started
    await started.close()


def run(services, name, settings, **arguments):
    async def no_stack(_settings, _question):
        return Stack()

    policy = WaitPolicy(streams=True, waits_for_local=True)
    edge = Edge(id="1", configuration=Configuration(settings, ()), locale="en", policy=policy)
    return answers(services, name, arguments_of(name, arguments), edge, no_stack)


async def test_it_is_streamed_ranked_with_the_web_and_opened(services, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("steep tea"))
    settings = Settings(
        sources=("notes", "duckduckgo"), fallbacks=(), endpoints=web.endpoints, model="off", timeout_ms=60_000
    )
    stages = []
    async for answer in run(services, "search", settings, query="steep tea"):
        stages.append(answer.stage)
        if any(result.url == "notes:40" for result in answer.reply.results):
            services.local["notes"].go_on.set()
    best = answer.reply.results[0]
    assert (stages[0], stages[-1], answer.reply.done) == ("early", "reply", True)
    assert (best.url, best.reason, answer.reply.passage.markdown) == ("notes:99", str(FROM), "Steep 99 s.")
    assert any(result.site for result in answer.reply.results)

    opened = await first(run(services, "fetch", settings, url=best.url))
    assert opened.reply.content == "The text at notes:99."
