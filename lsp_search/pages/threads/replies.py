"""What the readers of the two APIs share."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import msgspec

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

T = TypeVar("T")


def decode(body: bytes, shape: type[T], service: str) -> T:
    try:
        return msgspec.json.decode(body, type=shape)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Failure(
            message(
                "{service} sent a reply that was not understood. Open the page in a browser.", service=service
            )
        ) from None


async def together(*calls: Awaitable[bytes]) -> list[bytes]:
    """The replies, or the first failure once no call is left running."""
    replies = []
    for reply in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(reply, BaseException):
            raise reply
        replies.append(reply)
    return replies
