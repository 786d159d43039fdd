"""Runs a program under caps on memory and processor time, which its workers inherit.

Processor time does not grow on a busy machine. No test needs a third of either cap.
"""

import subprocess
import sys

from tests.support.client import PROGRAM, TIMEOUT_S

CPU_SECONDS = 30
MEMORY_BYTES = 1536 * 2**20
_LAUNCHER = """
import os, resource, sys
for name, cap in {caps}.items():
    resource.setrlimit(getattr(resource, name), (cap, cap))
os.execv(sys.argv[1], sys.argv[1:])
"""


def capped(*command, disk_is_full=False):
    caps = {"RLIMIT_CPU": CPU_SECONDS, "RLIMIT_CORE": 0}
    if sys.platform == "linux":  # macOS does not enforce it
        caps["RLIMIT_DATA"] = MEMORY_BYTES
    if disk_is_full:
        caps["RLIMIT_FSIZE"] = 0
    return [sys.executable, "-c", _LAUNCHER.format(caps=caps), *map(str, command)]


def run_capped(*arguments, disk_is_full=False, **options):
    """Run `lsp-search` in the test's own home."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    return subprocess.run(
        capped(PROGRAM, *arguments, disk_is_full=disk_is_full), timeout=TIMEOUT_S, **options
    )
