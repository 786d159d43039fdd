"""The `lsp-search` program."""

import gc
import os
import sys
from pathlib import Path

from lsp_search.cli.parser import build_parser


def main() -> None:
    parser = build_parser()
    options = vars(parser.parse_args())
    config = Path(options.pop("config")) if "config" in options else None
    if config and not os.path.isfile(config):  # noqa: PTH113 (pathlib raises on a forbidden path)
        parser.error(f"--config: no such file: {config}")
    # Collecting while modules load would add a fifth to start-up. Each edge turns it on again.
    gc.disable()
    if options["verb"] == "serve":
        from lsp_search.server.main import serve

        serve(config, offline=options.get("offline", False))

    from lsp_search.cli.run import run

    sys.exit(run(options, config))
