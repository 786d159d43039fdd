"""Why an exchange failed."""

from typing import Literal

from lsp_search.common.failures import Failure
from lsp_search.common.messages import Message, message

Cause = Literal[
    "offline", "invalid", "private", "dns", "connect", "proxy", "tls", "timeout", "broken", "too-large",
    "redirect",
]  # fmt: skip


class NetError(Failure):
    """The message names the failing hop and its fix. It holds no key, path or query."""

    def __init__(self, cause: Cause, reason: Message) -> None:
        super().__init__(reason)
        self.cause = cause

    def __reduce__(self) -> tuple[object, ...]:
        return NetError, (self.cause, self.reason)

    @property
    def unreachable(self) -> bool:
        """No connection was made, so the service never saw the request."""
        return self.cause in ("dns", "connect", "proxy", "tls")


def too_large(max_bytes: int) -> NetError:
    size = f"{round(max_bytes / 2**20, 2):g}"
    return NetError("too-large", message("The reply is too large: over {size} MB.", size=size))
