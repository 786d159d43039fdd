"""What a source found, before merging."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message
from lsp_search.common.page import Fix

Status = Literal[
    "ok", "empty", "blocked", "off-topic", "unrecognised", "error", "timeout",
    "pending", "resting", "unconfigured", "skipped",
]  # fmt: skip


class Hit(Struct, frozen=True, kw_only=True):
    title: str  # plain text, like the snippet
    url: str
    snippet: str = ""
    published_at: str | None = None  # ISO 8601
    content: str | None = None  # the page as Markdown, when the source sends it
    votes: int | None = None
    accepted: bool = False  # a question with an accepted answer
    answer_html: str | None = None  # a question's best answer, with its credit
    fixes: tuple[Fix, ...] = ()  # the releases that an issue says have the fix
    state: Literal["open", "closed"] | None = None  # of an issue
    symbol: str | None = None  # the public dotted name of an installed-docs hit
    package: str | None = None
    version: str | None = None
    # The rest is for hits from this machine.
    strength: float | None = None  # 0 to 1: how surely it answers, comparable across queries
    path: str | None = None  # the file of the docs' sources that it is from
    passage: str | None = None  # the text that it stands for, whole, as Markdown that is safe to show
    provenance: Message | None = None  # what it is from, which is the reason for its label
    advice: Message | None = None  # "removed in 4.0; you have 5.2; use gettext_lazy", if its text says so


class Timing(Struct, frozen=True):
    """How far a call to the web has got, which tells the scheduler how long to wait for it."""

    sent: float | None = None  # None until the request is ready to leave, and for a cached answer
    connected: bool = False
    took: float | None = None  # seconds to its hits; for cached ones, what they took back then
    usual: float = 0  # seconds that it has been taking


class Outcome(Struct, frozen=True, kw_only=True):
    """How one source answered. Hits come best first, with `ok` and `off-topic` alone."""

    source: str
    status: Status
    hits: tuple[Hit, ...] = ()
    local: bool = False  # it searched this machine
    detail: Message | None = None
    ms: int | None = None
    age: float | None = None  # seconds, when it came from the cache
    unreachable: bool = False  # no connection could be made
    index: str | None = None  # whose index it serves, if another's: sources on one index are one vote
    missing: tuple[str, ...] = ()  # packages that the question is about, whose docs `index` would get
    timing: Timing = Timing()


def asked_on_the_web(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [o for o in outcomes if not o.local and o.status not in ("skipped", "unconfigured")]
