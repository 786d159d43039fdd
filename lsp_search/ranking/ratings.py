"""The ratings that the user gave to sites, kept in the data folder."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import get_args

import msgspec

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.folders import data_folder, make_private, write_atomically
from lsp_search.common.messages import message
from lsp_search.common.settings import Rating
from lsp_search.known.sites import address

FORMAT_VERSION = 1
LOCK_SECONDS = 10
_HOST = re.compile(r"(?=.{1,253}$)[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|[0-9a-f]*:[0-9a-f:.]+")


class _Header(msgspec.Struct):
    version: int


class _File(_Header):
    sites: dict[str, Rating]


def ratings_file() -> Path:
    return data_folder() / "sites.json"


def load_ratings() -> dict[str, Rating]:
    path = ratings_file()
    try:
        text = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Header).version <= FORMAT_VERSION:
            return msgspec.json.decode(text, type=_File).sites
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Failure(
            message(
                "Your site ratings in {path} cannot be read ({error}). Mend or remove the file.",
                path=str(path),
                error=str(error),
            )
        ) from None
    raise Failure(
        message("Your site ratings in {path} were saved by a newer lsp-search. Upgrade it.", path=str(path))
    )


def save_rating(host: str, rating: Rating) -> str:
    """Rate a host, or the host of a URL, and return it as it was saved."""
    site = address(host.strip().removeprefix("*.")).host
    if not _HOST.fullmatch(site) or host.startswith("installed:"):
        raise UsageError(
            message("{host} is not a host name such as example.com.", host=one_line(repr(host), 80))
        )
    if rating not in get_args(Rating):
        raise UsageError(message("A rating is high, medium, low or block."))
    path = ratings_file()
    try:
        with _locked(path.with_suffix(".lock")):
            sites = load_ratings() | {site: rating}
            content = msgspec.json.encode(_File(FORMAT_VERSION, dict(sorted(sites.items()))))
            write_atomically(path, msgspec.json.format(content) + b"\n")
    except (OSError, sqlite3.Error) as error:
        raise Failure(
            message("The rating cannot be saved in {path} ({error}).", path=str(path), error=str(error))
        ) from None
    return site


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's lock works on every platform, and dies with the process that holds it."""
    make_private(path.parent)
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield
