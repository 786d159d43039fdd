"""What the benchmarks of the server and the shell share."""

import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.support import engines
from tests.support.loopback import LoopbackServer

ENGINE_S = 0.3


def ms(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def median_ms(work, runs):
    return statistics.median(ms(work) for _ in range(runs))


@contextlib.contextmanager
def scratch():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextlib.contextmanager
def echoing_engine(delay, count=10):
    """A DuckDuckGo that has results about whatever it is asked, and the settings that use it alone."""
    with LoopbackServer() as web:
        web.routes["/duckduckgo"] = lambda request: engines.duckduckgo(
            engines.rows_about(request.params["q"], count), delay=delay
        )
        yield web, {"endpoints": web.endpoints, "sources": ["installed", "duckduckgo"], "fallbacks": []}


def family(client):
    server = psutil.Process(client.process.pid)
    return [server, *server.children(recursive=True)]


def megabytes(client):
    """Resident memory of the server and its workers. Pages that they share count in each."""
    return sum(process.memory_info().rss for process in family(client)) / 2**20
