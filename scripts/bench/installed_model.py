"""API finding in the installed docs with the model LSP_SEARCH_MODEL (a hub name or a folder), and its memory.

With `--idle` it also waits ten minutes, to measure the memory that is given back.
"""

import os
import sys

from scripts.bench.harness import scratch
from scripts.bench.installed import finding, has_data


def main():
    if not (model := os.environ.get("LSP_SEARCH_MODEL")):
        print("skipped: set LSP_SEARCH_MODEL")
    elif has_data():
        with scratch() as home:
            finding(home, "with the model", 600 * ("--idle" in sys.argv), model=model, offline=False)


if __name__ == "__main__":
    main()
