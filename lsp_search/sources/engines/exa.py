"""Exa: its MCP endpoint, which needs no key, and its REST API, which takes one."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise
from typing import Any

from msgspec import Struct

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import ApiCall, Batch, Fetched, Refusal, SourceQuery
from lsp_search.sources.endpoint import Endpoint
from lsp_search.sources.parsing import MAX_RECORDS, at, error_text, hit, json_of, prose, records, web_hits
from lsp_search.sources.phrasing import fit
from lsp_search.sources.refusals import failed, key_rejected, rate_limited, require_success, unrecognised

_SETTING = "exaApiKey"
_FREE_LIMIT_SECONDS = 900
_BURST_LIMIT_SECONDS = 5
# Highlights can hold the rule that separates records, so a record is known by its first lines.
_RECORD = re.compile(
    r"^Title: ?(.*)\nURL: ?(.*)((?:\n(?:Published|Published Date|Author):.*)*)(?:\n(?:Highlights|Text):)?",
    re.M,
)
_PUBLISHED = re.compile(r"^Published(?: Date)?:(.*)", re.M)
_PAGE_HEAD = re.compile(r"# (.*)\nURL: .*(?:\n(?:Published|Author): .*)*\n*")


class _ExaResult(Struct, rename="camel"):
    url: str
    title: str | None = None
    published_date: str | None = None
    highlights: list[str] | None = None
    text: str | None = None


class _Content(Struct):
    text: str


def request(ask: SourceQuery) -> Request:
    # The MCP server takes `category:word` for a filter.
    query = fit([re.sub(r"(?i)\b(category):", r"\1 ", ask.query.text)], 2000)
    search = {"query": query, "numResults": ask.count}
    if _uses_rest(ask.endpoint):
        return _post(ask.endpoint, "/search", search | {"type": "auto", "contents": {"highlights": True}})
    return _tool_call(ask.endpoint, "web_search_exa", search | {"objective": query})


def parse(response: Response, ask: SourceQuery) -> Batch:
    reply = _reply(response, ask.endpoint)
    if "results" in reply:
        results = records(reply["results"], _ExaResult)
        return Batch(
            web_hits(
                hit(r.title, r.url, prose(" ".join(r.highlights or ()) or r.text), r.published_date)
                for r in results
            )
        )
    text = _tool_text(reply)
    if hits := web_hits(_records(text)):
        return Batch(hits)
    if text.startswith("No search results found"):
        return Batch()
    raise unrecognised()


def fetch(url: str, endpoint: Endpoint, max_characters: int) -> ApiCall[Fetched]:
    if _uses_rest(endpoint):
        call = _post(endpoint, "/contents", {"urls": [url], "text": {"maxCharacters": max_characters}})
    else:
        call = _tool_call(endpoint, "web_fetch_exa", {"urls": [url], "maxCharacters": max_characters})
    return ApiCall(call, partial(_parse_page, endpoint=endpoint, max_characters=max_characters))


def _parse_page(response: Response, endpoint: Endpoint, max_characters: int) -> Fetched:
    reply = _reply(response, endpoint)
    if "results" in reply:
        page = next(iter(records(reply["results"], _ExaResult)), _ExaResult(""))
        title, text = page.title, page.text or ""
    else:
        text = _tool_text(reply)
        head = _PAGE_HEAD.match(text)
        title, text = (head[1], text[head.end() :]) if head else (None, text)
    if not text.strip():
        raise Refusal("error", message("It could not read that page."))
    return Fetched(title, text[:max_characters], len(text) >= max_characters)


def _uses_rest(endpoint: Endpoint) -> bool:
    return bool(endpoint.key) and not endpoint.ends_with("/mcp")


def _tool_call(endpoint: Endpoint, tool: str, arguments: object) -> Request:
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }
    return _post(endpoint, "/mcp", call, accept="application/json, text/event-stream")


def _post(endpoint: Endpoint, path: str, body: object, accept: str = "application/json") -> Request:
    key = {"x-api-key": endpoint.key} if endpoint.key else {}
    return Request("POST", endpoint.url(path), {"Accept": accept}, json=body, key_headers=key)


def _reply(response: Response, endpoint: Endpoint) -> dict[str, Any]:
    answers = (event for event in _events(response.body) if "result" in event or "error" in event)
    reply = json_of(response.body) or next(answers, {})
    said = _tool_text(reply) if at(reply, "result", "isError") else error_text(reply)
    if at(reply, "result", "_meta", "ai.exa/rateLimited"):  # the limit for a second, not for the day
        raise rate_limited(response, _BURST_LIMIT_SECONDS, None if endpoint.key else _SETTING)
    if response.status == 429 or "rate limit" in said.lower():
        raise (
            rate_limited(response) if endpoint.key else rate_limited(response, _FREE_LIMIT_SECONDS, _SETTING)
        )
    if endpoint.key and re.search(r"(?i)api.?key|\(401\)", said):
        raise key_rejected(_SETTING, 401 if response.status == 200 else response.status)
    require_success(response, said, _SETTING if endpoint.key else None)
    if said:
        raise failed(said)
    return reply


def _events(stream: bytes) -> Iterator[dict[str, Any]]:
    """The JSON of each server-sent event. Split as bytes, lines do not also end at U+2028."""
    data: list[bytes] = []
    for line in (*stream.removeprefix(b"\xef\xbb\xbf").splitlines(), b""):
        if line.startswith(b"data:"):
            data.append(line[5:])
        elif data and not line:
            yield json_of(b"\n".join(data))
            data = []


def _tool_text(reply: dict[str, Any]) -> str:
    return "\n".join(part.text for part in records(at(reply, "result", "content"), _Content))


def _records(text: str) -> Iterator[Hit]:
    text = text.replace("\r\n", "\n")
    for record, following in pairwise([*islice(_RECORD.finditer(text), MAX_RECORDS), None]):
        assert record
        body = text[record.end() : following.start() if following else None]
        published = _PUBLISHED.search(record[3])
        title = None if record[1].strip() == "N/A" else record[1]
        yield hit(title, record[2], prose(body), published[1] if published else None)
