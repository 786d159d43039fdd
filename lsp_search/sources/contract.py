"""What passes between a source's pure functions and the code that does their I/O."""

from collections.abc import Callable
from importlib import import_module
from typing import Generic, Protocol, TypeVar, cast

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.hits import Hit, Status
from lsp_search.common.messages import Message
from lsp_search.common.settings import Settings
from lsp_search.net.exchange import Request, Response
from lsp_search.query.question import SafeQuery
from lsp_search.sources.access import Access

T = TypeVar("T")
EVERY_CALL = "*"


class Ask(Struct, frozen=True):
    query: SafeQuery
    count: int
    access: Access
    settings: Settings


class Rest(Struct, frozen=True):
    seconds: float
    reason: Message
    every_call: bool = False  # not just the kind of call that was made


class Step(Struct, Generic[T], frozen=True):
    request: Request
    parse: Callable[[Response], T]  # raises Refusal
    kind: str = "search"  # calls of one kind rest together


class Batch(Struct, frozen=True):
    hits: tuple[Hit, ...] = ()
    detail: Message | None = None
    then: "Step[Batch] | None" = None  # its batch replaces this one; if it fails, any hits here stand


class Fetched(Struct, frozen=True):
    title: str | None
    markdown: str  # as the provider sent it
    truncated: bool = False


class Refusal(Failure):
    """A reply that is neither results nor the service's own "no matches"."""

    def __init__(self, status: Status, reason: Message, rest: Rest | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.rest = rest


class KeyRejected(Refusal):
    pass


class Engine(Protocol):
    """A module of `engines/`. It may also have `pause(response) -> Rest | None`, for good replies."""

    def request(self, ask: Ask) -> Request: ...

    def parse(self, response: Response, ask: Ask) -> Batch: ...


def engine(name: str) -> Engine:
    return cast(Engine, import_module(f"lsp_search.sources.engines.{name}"))
