"""Stand-ins for DNS, sockets and proxies. None of them reaches anything but the test's own servers."""

import asyncio
import contextlib

import httpcore

from lsp_search.common.settings import Settings
from lsp_search.net.http import Request

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok"


def redirect_to(location):
    return f"HTTP/1.1 302 Found\r\nLocation: {location}\r\nContent-Length: 0\r\n\r\n".encode()


async def send(http, request, *, max_bytes=2**20, timeout=20, truncate=False, guarded=False, **settings):
    request = Request("GET", request) if isinstance(request, str) else request
    limits = {"max_bytes": max_bytes, "timeout": timeout, "truncate": truncate, "guarded": guarded}
    return await http.send(request, Settings(**settings), **limits)


class FakeResolver(dict):
    async def __call__(self, host):
        found = self.get(host)
        if not found:
            raise OSError("no such host")
        return found() if callable(found) else found


class FakeSockets(httpcore.AsyncNetworkBackend):
    """Opens nothing. `replies` maps an address to the bytes that it answers, an error, or None to hang."""

    def __init__(self):
        self.dialled = []
        self.replies = {}

    async def connect_tcp(self, host, port, **_):
        self.dialled.append(host)
        reply = self.replies.get(host, OK)
        if reply is None:
            await asyncio.Event().wait()
        if isinstance(reply, Exception):
            raise reply
        return httpcore.AsyncMockStream([reply])


@contextlib.asynccontextmanager
async def relay(kind, server):
    """A `socks5` or tunnelling `http` proxy that passes everything to `server`. Yields its URL and log."""
    asked, connections = [], []

    async def pipe(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        connections.append(asyncio.current_task())
        if kind == "socks5":
            await reader.readexactly(3)
            writer.write(b"\x05\x00")
            asked.append(await reader.read(300))
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
        else:
            asked.append(await reader.readuntil(b"\r\n\r\n"))
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.server_port)
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.gather(pipe(reader, to_server), pipe(from_server, writer))

    listener = await asyncio.start_server(serve, "127.0.0.1", 0)
    with contextlib.closing(listener):
        yield f"{kind}://127.0.0.1:{listener.sockets[0].getsockname()[1]}", asked
    for connection in connections:
        connection.cancel()
    await asyncio.gather(*connections, return_exceptions=True)
