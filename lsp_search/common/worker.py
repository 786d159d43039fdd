"""A child process for heavy work, so that the event loop stays free and a runaway job can be killed.

`multiprocessing` will not do: its children start with the current folder on `sys.path`, where a workspace's
`json.py` would be imported.
"""

import asyncio
import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO, TypeVar, TypeVarTuple, cast

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

T = TypeVar("T")
Args = TypeVarTuple("Args")

IDLE_SECONDS = 540
_HEADER_BYTES = 8
# Idle thread pools of the numeric libraries cost memory and start-up time, and our matrices are tiny.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "ORT_DISABLE_TELEMETRY": "1"}


class Worker:
    """Runs module-level functions one at a time. The process starts on first use, and again after it dies."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        """After `idle_seconds` without a job the process ends, which gives back its libraries' memory."""
        self._idle_seconds = idle_seconds
        self._retiring: asyncio.Task[None] | None = None
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._jobs: set[asyncio.Task[Any]] = set()

    async def run(self, function: Callable[[*Args], T], *args: *Args, timeout: float | None = None) -> T:
        """Return or raise what the function does. Past `timeout` seconds of running: TimeoutError."""
        request = pickle.dumps((function, args))
        await self._turn.acquire()
        if self._retiring:
            self._retiring.cancel()
        # A cancelled caller leaves its job to finish: killing the process would unload its libraries.
        job = asyncio.create_task(self._exchange(request, timeout))
        self._jobs.add(job)
        job.add_done_callback(self._finished)
        succeeded, value = await asyncio.shield(job)
        if not succeeded:
            raise value
        return cast(T, value)

    async def close(self) -> None:
        """End the process and whatever it is doing. A later `run` starts another."""
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        if self._retiring:
            self._retiring.cancel()
        await self._kill()

    def _finished(self, job: asyncio.Task[Any]) -> None:
        self._jobs.discard(job)
        self._retiring = asyncio.create_task(self._retire())
        self._turn.release()

    async def _retire(self) -> None:
        await asyncio.sleep(self._idle_seconds)
        await self._kill()

    async def _exchange(self, request: bytes, timeout: float | None) -> tuple[bool, Any]:
        try:
            if self._process is None or self._process.returncode is not None:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", __name__),
                    stdin=asyncio.subprocess.PIPE,
                    stdout=asyncio.subprocess.PIPE,
                    env=os.environ | _ENVIRONMENT,
                )
            assert self._process.stdin and self._process.stdout
            async with asyncio.timeout(timeout):
                self._process.stdin.write(_framed(request))
                size = int.from_bytes(await self._process.stdout.readexactly(_HEADER_BYTES))
                return cast(tuple[bool, Any], pickle.loads(await self._process.stdout.readexactly(size)))
        except TimeoutError as error:
            await self._kill()
            return False, error
        except (EOFError, OSError):
            await self._kill()
            return False, Failure(message("The worker process stopped unexpectedly. Try again."))

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def _framed(payload: bytes) -> bytes:
    return len(payload).to_bytes(_HEADER_BYTES) + payload


def _read_requests(pipe: BinaryIO, requests: queue.SimpleQueue[bytes]) -> None:
    while header := pipe.read(_HEADER_BYTES):
        requests.put(pipe.read(int.from_bytes(header)))
    os._exit(0)  # the parent is gone, even if it was killed in mid-job


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not corrupt the replies
    # On Windows, loading numpy hangs while a thread is blocked reading descriptor 0.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=(pipe, requests), daemon=True).start()
    while True:
        try:
            function, args = pickle.loads(requests.get())
            reply = pickle.dumps((True, function(*args)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            reply = pickle.dumps((False, error))
        replies.write(_framed(reply))
        replies.flush()


if __name__ == "__main__":
    _serve()
