"""What a search has found so far."""

from msgspec import Struct

from lsp_search.common.hits import Outcome, asked_on_the_web
from lsp_search.common.messages import Message
from lsp_search.common.page import Page
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite
from lsp_search.ranking.result import Passage, Result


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
    done: bool = False

    @property
    def answered(self) -> bool:
        """Is there a result, or a true "no matches"?"""
        statuses = {outcome.status for outcome in asked_on_the_web(self.outcomes) or self.outcomes}
        return bool(self.results or self.late or statuses & {"ok", "empty"})
