"""Reads a body under a cap. httpx's decoders inflate a whole chunk at once, which a bomb makes huge."""

import asyncio
import zlib
from collections.abc import Callable
from pathlib import Path

import httpx

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.net.errors import NetError, too_large

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_WRITE_BYTES = 256 * 1024


async def read_body(response: httpx.Response, max_bytes: int) -> bytes:
    """Stops one byte past `max_bytes`, so that the caller can tell a body that was cut."""
    encoding = response.headers.get("content-encoding", "").strip().lower()
    compressed = encoding in ("gzip", "x-gzip", "deflate")
    if not compressed and any(name in encoding for name in ("gzip", "deflate", "br", "zstd", "compress")):
        raise _undecodable(encoding)
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    body = bytearray()
    async for chunk in response.aiter_raw():
        room = max_bytes + 1 - len(body)
        try:
            body += inflater.decompress(chunk, room) if compressed else chunk[:room]
        except zlib.error:
            raise _undecodable(encoding) from None
        if len(body) > max_bytes or inflater.unused_data:  # zlib would hoard whatever follows its end
            return bytes(body)
    if compressed and response.num_bytes_downloaded and not inflater.eof:
        raise _undecodable(encoding)
    return bytes(body)


async def save_body(
    response: httpx.Response, target: Path, max_bytes: int, on_progress: Callable[[int, int | None], None]
) -> None:
    """Nothing is decoded: some servers call an archive's own compression a content encoding."""
    declared = response.headers.get("content-length", "")
    total, received = int(declared) if declared.isdecimal() else None, 0
    if total and total > max_bytes:
        raise too_large(max_bytes)
    try:
        with await asyncio.to_thread(target.open, "wb") as file:
            async for chunk in response.aiter_raw(_WRITE_BYTES):
                if (received := received + len(chunk)) > max_bytes:
                    raise too_large(max_bytes)
                await asyncio.to_thread(file.write, chunk)
                on_progress(received, total)
    except OSError as error:
        raise Failure(message("The download cannot be saved: {cause}.", cause=error.strerror or "")) from None


def _undecodable(encoding: str) -> NetError:
    reason = message(
        "The reply ({encoding}) could not be decompressed. Try again later.", encoding=one_line(encoding, 40)
    )
    return NetError("broken", reason)
