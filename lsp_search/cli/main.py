"""The `lsp-search` program."""

import gc
import os
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lsp_search.cli.parser import build_parser
from lsp_search.common.lazy import lazy

if TYPE_CHECKING:
    from lsp_search.cli import run
    from lsp_search.mcp import server as mcp
    from lsp_search.server import main as server
else:
    run, server = lazy("lsp_search.cli.run"), lazy("lsp_search.server.main")
    mcp = lazy("lsp_search.mcp.server")

_START_UP_SECONDS = 2
_NO_MCP = """lsp-search: this command needs the mcp extra. To install it, run this in the project's folder:
  pip install ".[mcp]"
"""


def main() -> None:
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, open(os.devnull, "w" if number else "r"))  # noqa: SIM115, PTH123
    parser = build_parser()
    options = vars(parser.parse_args())
    config = Path(options.pop("config")) if "config" in options else None
    if config and not os.path.isfile(config):  # noqa: PTH113 (pathlib raises on a forbidden path)
        parser.error(f"--config: no such file: {config}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would only cost memory
    os.umask(0o077)  # every file that we or our workers write is for this user alone
    _pause_garbage_collection()
    if options["command"] == "serve":
        server.serve(config, offline=options.get("offline", False))
    if options["command"] == "mcp":
        if not find_spec("mcp"):
            parser.exit(1, _NO_MCP)
        mcp.serve(config, offline=options.get("offline", False))
    status = run.run(options, config)
    os._exit(status)  # all output is flushed, and freeing every object would add a tenth to a search


def _pause_garbage_collection() -> None:
    """Collecting while modules load would add a fifth to start-up. What they made is here to stay."""

    def resume() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(_START_UP_SECONDS, resume)
    timer.daemon = True
    timer.start()
