"""The ratings that the user gave to sites, kept in the data folder."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from lsp_search.common.escape import one_line
from lsp_search.common.failures import Failure, UsageError
from lsp_search.common.folders import data_folder, make_private, write_atomically
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import message
from lsp_search.common.settings import LOCAL_SOURCES, Rating
from lsp_search.known.sites import address

if TYPE_CHECKING:
    import filelock
else:
    filelock = lazy("filelock")

FORMAT_VERSION = 1
LOCK_SECONDS = 10
_HOST = re.compile(r"(?=.{1,253}$)[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|[0-9a-f]*:[0-9a-f:.]+")


class _Versioned(msgspec.Struct):
    version: int


class _RatingsFile(_Versioned):
    sites: dict[str, Rating]


def ratings_file() -> Path:
    return data_folder() / "sites.json"


def load_ratings() -> dict[str, Rating]:
    path = ratings_file()
    try:
        text = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Versioned).version <= FORMAT_VERSION:
            return msgspec.json.decode(text, type=_RatingsFile).sites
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


def save_rating(host: str, rating: Rating | None) -> tuple[str, Rating | None]:
    """Rate a host, or the host of a URL. Return the host as it was saved, and the rating that it had."""
    site = address(host.strip().removeprefix("*.")).host
    if not _HOST.fullmatch(site) or host.partition(":")[0] in LOCAL_SOURCES:
        raise UsageError(
            message("{host} is not a host name such as example.com.", host=one_line(repr(host), 80))
        )
    path = ratings_file()
    try:
        with filelock.FileLock(make_private(path.parent) / "sites.lock", timeout=LOCK_SECONDS, mode=0o600):
            sites = load_ratings()
            previous = sites.pop(site, None)
            sites |= {site: rating} if rating else {}
            content = msgspec.json.encode(_RatingsFile(FORMAT_VERSION, dict(sorted(sites.items()))))
            write_atomically(path.resolve(), msgspec.json.format(content) + b"\n")  # it may be a link
    except OSError as error:
        raise Failure(
            message("The rating cannot be saved in {path} ({error}).", path=str(path), error=str(error))
        ) from None
    return site, previous
