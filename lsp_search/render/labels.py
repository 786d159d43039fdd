"""The short words that several documents share."""

from lsp_search.common.hits import Status
from lsp_search.common.links import site_of
from lsp_search.common.messages import Message, message
from lsp_search.ranking.result import Credibility
from lsp_search.render.document import Strong

# Each has a mark of its own, by which the plugins colour it, and which tells them apart where nothing does.
CREDIBILITY: dict[Credibility, Strong] = {
    "high": Strong(message("✓ high trust"), "good"),
    "medium": Strong(message("○ medium trust"), "fair"),
    "low": Strong(message("✗ low trust"), "bad"),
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


def place_of(url: str) -> str | Message:
    return site_of(url) or message("on this machine")
