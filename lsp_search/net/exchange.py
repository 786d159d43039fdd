"""A request and its reply, as plain data."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct


class Request(Struct, frozen=True):
    """One with a key or a body never leaves the origin that it was addressed to."""

    method: str
    url: str
    headers: dict[str, str] = {}
    params: dict[str, str | int] = {}  # added to the URL's own
    form: dict[str, str] | None = None
    json: object = None
    key_headers: dict[str, str] = {}
    key_params: dict[str, str] = {}
    same_origin: bool = False  # keep it there even with neither
    keys_optional: bool = False  # a redirect to another origin is followed, without the keys

    @property
    def may_leave_origin(self) -> bool:
        has_body = self.form is not None or self.json is not None
        needs_key = (self.key_headers or self.key_params) and not self.keys_optional
        return not (self.same_origin or needs_key or has_body)

    def __repr__(self) -> str:
        return f"<Request {self.method}>"


class Response(Struct, frozen=True):
    status: int
    headers: dict[str, str]  # names in lower case
    body: bytes  # decompressed
    url: str  # after redirects, without keys or password
    truncated: bool = False


class ExchangeLimits(Struct, frozen=True, kw_only=True):
    """What holds for one exchange, across its redirects. `Http` explains them."""

    max_bytes: int
    timeout: float
    guarded: bool
    on_connect: Callable[[], None] = lambda: None
    target: Path | None = None
    on_progress: Callable[[int, int | None], None] = lambda _received, _total: None
