"""Google's Custom Search JSON API, whose end Google has announced."""

from msgspec import Struct

from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, SourceQuery
from lsp_search.sources.parsing import error_text, hit, json_of, records, web_hits
from lsp_search.sources.phrasing import for_web
from lsp_search.sources.refusals import BLOCK_SECONDS, blocked, key_rejected, rate_limited, require_success


class _Item(Struct):
    link: str
    title: str | None = None
    snippet: str | None = None


def request(ask: SourceQuery) -> Request:
    params: dict[str, str | int] = {"q": for_web(ask.query, 1000), "cx": ask.settings.google_cx or ""}
    url, key = ask.endpoint.url("/customsearch/v1"), {"key": ask.endpoint.key or ""}
    return Request("GET", url, {"Accept": "application/json"}, params, key_params=key)


def parse(response: Response, ask: SourceQuery) -> Batch:
    reply = json_of(response.body)
    _require_success(response, error_text(reply))
    # With no matches `items` is left out, so the rest of the reply has to show that it is one of Google's.
    is_empty = "items" not in reply and not reply.keys().isdisjoint(("kind", "queries", "searchInformation"))
    items = [] if is_empty else records(reply.get("items"), _Item)
    return Batch(web_hits(hit(item.title, item.link, item.snippet) for item in items))


def _require_success(response: Response, said: str) -> None:
    status = response.status
    if status in (403, 429) and any(word in said.lower() for word in ("quota", "limit")):
        raise rate_limited(response, BLOCK_SECONDS)
    if status == 400 and "api key" in said.lower():
        raise key_rejected("googleApiKey", status)
    if status in (401, 403, 404, 410):
        reason = message(
            "Google refused (HTTP {status}). Its Custom Search API is closed to new customers, and Google "
            "announced its end for 2027-01-01. Use another source.",
            status=status,
        )
        raise blocked(reason, BLOCK_SECONDS)
    require_success(response, said)
