"""Name lookups that cannot hold anything else up."""

import asyncio
import socket
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

HostResolver = Callable[[str], Awaitable[list[str]]]


async def resolve(host: str) -> list[str]:
    """The host's addresses, best first. Raises OSError.

    A lookup cannot be cancelled, and on a dead network it hangs. In the loop's shared threads a few of them
    would stall the cache and keep the process from exiting, so each has a daemon thread of its own.
    """
    found: Future[list[str]] = Future()

    def look_up() -> None:
        if not found.set_running_or_notify_cancel():
            return
        try:
            rows = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(row[4][0]) for row in rows)))
        except (OSError, ValueError) as error:  # ValueError: a label that is empty or too long
            found.set_exception(OSError(str(error)))

    threading.Thread(target=look_up, name="lookup", daemon=True).start()
    return await asyncio.wrap_future(found)
