"""The short words that several documents share."""

from urllib.parse import urlsplit

from lsp_search.common.hits import Status
from lsp_search.common.messages import Message, message
from lsp_search.ranking.result import Credibility
from lsp_search.render.document import Strong

CREDIBILITY: dict[Credibility, Strong] = {
    "high": Strong(message("high"), "good"),
    "medium": Strong(message("medium"), "fair"),
    "low": Strong(message("low"), "bad"),
}
STATUS: dict[Status, Message] = {
    "ok": message("ok"),
    "empty": message("no matches"),
    "blocked": message("blocked"),
    "off-topic": message("off-topic"),
    "unrecognised": message("unrecognised reply"),
    "error": message("error"),
    "timeout": message("timeout"),
    "pending": message("pending"),
    "resting": message("resting"),
    "unconfigured": message("unconfigured"),
    "skipped": message("skipped"),
}


def site_of(url: str) -> str | None:
    """The host of a web page. Installed docs have none."""
    parts = urlsplit(url)
    return (parts.hostname or "").removeprefix("www.") if parts.scheme in ("http", "https") else None


def place_of(url: str) -> str | Message:
    return site_of(url) or message("installed")
