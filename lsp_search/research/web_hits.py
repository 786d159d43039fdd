"""What a search takes from its web hits beyond their order: an issue's fix, and a whole answer."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message
from lsp_search.common.page import Fix
from lsp_search.context.stack import Stack
from lsp_search.known.sites import address
from lsp_search.ranking.ownership import Owners
from lsp_search.ranking.result import Passage

if TYPE_CHECKING:
    from lsp_search.common import fixes as releases
    from lsp_search.pages.html import fragment
else:
    releases, fragment = lazy("lsp_search.common.fixes"), lazy("lsp_search.pages.html.fragment")


def fix_advice(url: str, fixes: Sequence[Fix], stack: Stack) -> Message | None:
    """Compares the release that an issue names with the installed version of its repository's package."""
    if not fixes:
        return None
    package = Owners(stack).of(address(url))
    return releases.fix_note(fixes, package.name if package else "", package.version if package else None)


async def with_fix_advice(outcomes: list[Outcome], stack: Stack) -> list[Outcome]:
    def advised(hit: Hit) -> Hit:
        return replace(hit, advice=fix_advice(hit.url, hit.fixes, stack)) if hit.fixes else hit

    if not any(hit.fixes for outcome in outcomes for hit in outcome.hits):
        return outcomes
    return await asyncio.to_thread(lambda: [replace(o, hits=tuple(map(advised, o.hits))) for o in outcomes])


async def with_answer_text(passage: Passage | None) -> Passage | None:
    """An answer from a forum is HTML until it is chosen to lead."""
    if not passage or passage.markdown:
        return passage
    hit = passage.result.hit
    markdown = await asyncio.to_thread(lambda: fragment.fragment_to_markdown(hit.answer_html or "", hit.url))
    return replace(passage, markdown=markdown) if markdown.strip() else None
