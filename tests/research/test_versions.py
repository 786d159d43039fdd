"""A page is said to be for your version only if it turned out to be."""

from types import SimpleNamespace

import pytest

from lsp_search.common.config import Configuration
from lsp_search.common.page import Page
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack
from lsp_search.research.arguments import Arguments
from lsp_search.research.page_reading import read_page
from lsp_search.research.use_case import Command, Edge
from lsp_search.sources.reply_timing import WaitPolicy

STABLE, OURS = (f"https://docs.djangoproject.com/en/{version}/topics/db/" for version in ("stable", "4.2"))


@pytest.mark.parametrize(
    ("ends_at", "by_provider", "is_claimed"),
    [(OURS, False, True), (STABLE, False, False), (OURS, True, False)],
)
async def test_the_claim_follows_where_the_fetch_ended(ends_at, by_provider, is_claimed):
    async def read(url, _settings, fresh):
        return Page(url=ends_at if url == OURS else url, title="", content="", may_have_moved=by_provider)

    stack = Stack(packages=(Package(ecosystem="python", name="django", version="4.2.1", public=True),))
    edge = Edge(id="", configuration=Configuration(Settings(), ()), locale="en", policy=WaitPolicy())
    services = SimpleNamespace(local={}, pages=SimpleNamespace(read=read))
    page = await read_page(services, Command(Arguments(), edge, Settings(), stack), STABLE)
    assert any("your version" in str(note) for note in page.notes) == is_claimed
