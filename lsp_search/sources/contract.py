"""What passes between a source's pure functions and the code that does their I/O."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar, cast

from msgspec import Struct

from lsp_search.common.failures import Failure
from lsp_search.common.hits import Hit, Status
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message
from lsp_search.common.settings import Settings
from lsp_search.net.exchange import Request, Response
from lsp_search.query.question import SafeQuery
from lsp_search.sources.endpoint import Endpoint

T = TypeVar("T")
EVERY_CALL = "*"


class SourceQuery(Struct, frozen=True):
    query: SafeQuery
    count: int
    endpoint: Endpoint
    settings: Settings


class Cooldown(Struct, frozen=True):
    seconds: float
    reason: Message
    every_call: bool = False  # not just the kind of call that was made


class ApiCall(Struct, Generic[T], frozen=True):
    request: Request
    parse: Callable[[Response], T]  # raises Refusal
    kind: str = "search"  # calls of one kind share a cooldown


class Batch(Struct, frozen=True):
    hits: tuple[Hit, ...] = ()
    detail: Message | None = None
    then: "ApiCall[Batch] | None" = None  # its batch replaces this one; if it fails, any hits here stand


class Fetched(Struct, frozen=True):
    title: str | None
    markdown: str  # as the provider sent it
    truncated: bool = False


class Refusal(Failure):
    """A reply that is neither results nor the service's own "no matches"."""

    def __init__(self, status: Status, reason: Message, cooldown: Cooldown | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.cooldown = cooldown


class KeyRejected(Refusal):
    pass


class Engine(Protocol):
    """A module of `engines/`. It may also have `pause(response) -> Cooldown | None`, for good replies."""

    __name__: str

    def request(self, ask: SourceQuery) -> Request: ...

    def parse(self, response: Response, ask: SourceQuery) -> Batch: ...


def engine(name: str) -> Engine:
    return cast(Engine, lazy(f"lsp_search.sources.engines.{name}"))
