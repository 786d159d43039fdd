"""Counts each day's billed calls, across windows and restarts.

Each call creates one empty file, which needs no lock. The files are not in the cache, which may be lost.
"""

import shutil
from datetime import date
from pathlib import Path

from lsp_search.common.folders import make_private, state_folder
from lsp_search.common.messages import message
from lsp_search.sources.contract import Refusal


def count_paid_call(name: str, cap: int) -> Path:
    """Return the file to delete if the call turns out not to be billed. No call is made uncounted."""
    today = state_folder() / "paid-calls" / date.today().isoformat()
    try:
        for day in make_private(today).parent.iterdir():
            if day.name < today.name:
                shutil.rmtree(day, ignore_errors=True)
        for number in range(cap):
            try:
                (receipt := today / f"{name}-{number}").touch(exist_ok=False)
            except FileExistsError:
                continue
            return receipt
    except OSError as error:
        reason = message(
            "Paid calls cannot be counted in {folder} ({cause}), so none is made.",
            folder=str(today.parent),
            cause=error.strerror or "",
        )
        raise Refusal("error", reason) from None
    reason = message(
        "Today's cap of {cap} paid calls is reached. Raise paidSearchesPerDay for more.", cap=cap
    )
    raise Refusal("resting", reason)
