"""Turns the parts of a reply into hits. Nothing in a reply is trusted to have its documented shape."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any, TypeVar
from urllib.parse import urlsplit

import msgspec

from lsp_search.common.escape import one_line, printable
from lsp_search.common.hits import Hit
from lsp_search.common.markdown_reader import plain_text
from lsp_search.sources.refusals import unrecognised

T = TypeVar("T")

MAX_HITS = 50
MAX_RECORDS = 200  # looked at, to find those hits
MAX_TITLE = 300
MAX_SNIPPET = 500
MAX_URL = 4096
_CHECKLIST_ITEM = re.compile(r"(?m)^ {0,3}[-*] \[[ xX]\] .*")  # of an issue template
_NUMERIC_DATE = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")


def json_value(body: bytes | str) -> object:
    """None if it is not JSON. Unlike msgspec, `json` accepts a snippet cut in mid-emoji."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def json_of(body: bytes | str) -> dict[str, Any]:
    """The object in a body, or an empty one."""
    value = json_value(body)
    return value if isinstance(value, dict) else {}


def at(value: object, *names: str) -> object:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def error_text(reply: dict[str, Any]) -> str:
    places = (("error", "message"), ("error", "detail"), ("error",), ("message",))
    return next((text for place in places if isinstance(text := at(reply, *place), str)), "")


def records(items: object, shape: type[T]) -> list[T]:
    """The items that have this shape. It is a changed layout when there are items and none has."""
    if not isinstance(items, list):
        raise unrecognised()
    found = []
    for item in items[:MAX_RECORDS]:
        with suppress(msgspec.ValidationError, UnicodeError):
            found.append(msgspec.convert(item, shape, strict=False))
    if items and not found:
        raise unrecognised()
    return found


def hit(title: str | None, url: str, snippet: str | None = None, published: str | None = None) -> Hit:
    return Hit(
        title=_line(title, MAX_TITLE) or _line(url, MAX_TITLE),
        url=url.strip(),
        snippet=_line(snippet, MAX_SNIPPET),
        published_at=iso_date(published or ""),
    )


def web_hits(hits: Iterable[Hit]) -> tuple[Hit, ...]:
    """The first hit of each absolute http(s) URL. It is a changed layout when there are hits and none is."""
    given = list(hits)
    kept: dict[str, Hit] = {}
    for each in given:
        if len(kept) < MAX_HITS and _is_web_url(each.url):
            kept.setdefault(each.url, each)
    if given and not kept:
        raise unrecognised()
    return tuple(kept.values())


def iso_date(text: str) -> str | None:
    """ISO 8601 is kept as it is. A date that names no year, or puts day and month first, gives None."""
    text = text.strip()
    if numeric := _NUMERIC_DATE.match(text):
        with suppress(ValueError):
            datetime.fromisoformat(text)
            return one_line(text, 40).replace(" ", "T", 1)
        with suppress(ValueError):
            return date(*map(int, numeric.groups())).isoformat()
    for layout in ("%b %d, %Y", "%B %d, %Y", "%d %b %Y") if 8 < len(text) < 20 else ():
        with suppress(ValueError):
            return datetime.strptime(text, layout).date().isoformat()
    return None


def from_unix(seconds: int | None) -> str | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if seconds else None
    return None


def prose(markdown: str | None) -> str:
    """The start of some Markdown, as plain text."""
    return plain_text(_CHECKLIST_ITEM.sub("", (markdown or "")[: 8 * MAX_SNIPPET]))


def _line(text: str | None, limit: int) -> str:
    return one_line((text or "").lstrip()[: 8 * limit], limit)


def _is_web_url(url: str) -> bool:
    if len(url) > MAX_URL or printable(url) != url or "\n" in url or "\t" in url:
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
