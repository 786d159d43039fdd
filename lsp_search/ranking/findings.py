"""What a search has found so far."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from lsp_search.common.hits import Outcome, asked_on_the_web
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite
from lsp_search.ranking.result import Passage, Result

Stage = Literal["early", "reply", "late"]  # before the reply, the reply itself, and after it


class Findings(Struct, frozen=True, kw_only=True):
    rewrite: Rewrite
    stack: Stack
    outcomes: list[Outcome]
    results: list[Result]
    passage: Passage | None = None  # None when nothing is good enough to lead
    hidden: int = 0  # how many results are left out because the user blocked their sites
    late: list[Result] = []  # arrived after the reply: shown below, so that nothing above them moves
    pages: dict[str, Page] = {}  # by the result's URL
    notices: list[Message] = []
    browser_url: str | None = None
    offline: bool = False
    stage: Stage = "reply"
    done: bool = False

    @property
    def answered(self) -> bool:
        """Is there a result, or a true "no matches"?"""
        statuses = {outcome.status for outcome in asked_on_the_web(self.outcomes) or self.outcomes}
        return bool(self.results or self.late or statuses & {"ok", "empty"})


def with_late(shown: Findings, now: Findings) -> Findings:
    """What is shown keeps its place. Only its snippet may change, when a source's second call improves it."""
    newcomers = {result.key: result for result in now.results}

    def kept(result: Result) -> Result:
        latest = newcomers.pop(result.key, result)
        is_refined = latest.sources == result.sources
        return replace(result, hit=replace(result.hit, snippet=latest.hit.snippet)) if is_refined else result

    results, late = list(map(kept, shown.results)), list(map(kept, shown.late))
    late += newcomers.values()
    passage = shown.passage or now.passage
    return replace(now, results=results, late=late, passage=passage, pages=shown.pages, notices=shown.notices)
