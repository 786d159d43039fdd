"""Starts the language server."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from lsp_search.common.logs import start_logging
from lsp_search.common.priority import share_one_heap
from lsp_search.server import stdio
from lsp_search.server.configuration import LiveConfiguration
from lsp_search.server.server import SearchServer

# While a thread parses or imports, the loop gets its turn this often. By default it waits 5 ms each time.
_SWITCH_INTERVAL_S = 0.0005


def serve(config_file: Path | None, *, offline: bool) -> NoReturn:
    share_one_heap()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    configuration = LiveConfiguration(config_file, offline=offline)
    start_logging(configuration.secrets)
    status = stdio.run(SearchServer(configuration))
    # Threads may be waiting on input or on a name look-up. Workers end when their pipes close.
    os._exit(status)
