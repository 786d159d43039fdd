"""Runs the protocol on standard input and output until the editor leaves."""

import asyncio
import contextlib
import os
import sys
import threading

from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

_CHUNK_BYTES = 1 << 16


class _Input(asyncio.StreamReader):
    """pygls's own reader goes to a thread and back three times a message, which shows on a busy machine."""

    def fill_forever(self, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended
            with contextlib.suppress(OSError):
                while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
                    loop.call_soon_threadsafe(self.feed_data, chunk)
            loop.call_soon_threadsafe(self.feed_eof)

    async def readline(self) -> bytes:
        await asyncio.sleep(0)  # a request's handler starts before the next message can change a buffer
        return await super().readline()


async def _converse(server: LanguageServer) -> None:
    reader = _Input()
    threading.Thread(target=reader.fill_forever, args=(asyncio.get_running_loop(),), daemon=True).start()
    server.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    await run_async(threading.Event(), reader, server.protocol, error_handler=server.report_server_error)


def run(server: LanguageServer) -> int:
    """Return the exit status."""
    try:
        asyncio.run(_converse(server))
    except SystemExit as leaving:
        return 1 if leaving.code else 0
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        pass
    return 0
