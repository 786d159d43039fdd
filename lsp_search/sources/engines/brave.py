"""The Brave Search API."""

import html
import re
from itertools import zip_longest

from msgspec import Struct

from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, SourceQuery
from lsp_search.sources.parsing import at, error_text, hit, json_of, records, web_hits
from lsp_search.sources.phrasing import for_web
from lsp_search.sources.refusals import (
    RATE_LIMIT_SECONDS,
    key_rejected,
    number,
    rate_limited,
    require_success,
)

_SETTING = "braveApiKey"


class _BraveResult(Struct):
    url: str
    title: str | None = None
    description: str | None = None
    page_age: str | None = None


def request(ask: SourceQuery) -> Request:
    params: dict[str, str | int] = {
        "q": for_web(ask.query, 400, max_words=50),
        "count": ask.count,
        "result_filter": "web",
        "text_decorations": "false",
        "spellcheck": "false",  # it would "correct" identifiers
    }
    url, key = ask.endpoint.url("/res/v1/web/search"), {"X-Subscription-Token": ask.endpoint.key or ""}
    return Request("GET", url, {"Accept": "application/json"}, params, key_headers=key)


def parse(response: Response, ask: SourceQuery) -> Batch:
    reply = json_of(response.body)
    if response.status == 429:
        raise rate_limited(response, _reset_seconds(response))
    if at(reply, "error", "code") == "SUBSCRIPTION_TOKEN_INVALID":
        raise key_rejected(_SETTING, response.status)
    require_success(response, error_text(reply), _SETTING)
    if "web" not in reply and (reply.get("type") == "search" or isinstance(reply.get("query"), dict)):
        return Batch()
    results = records(at(reply, "web", "results"), _BraveResult)
    return Batch(web_hits(hit(_text(r.title), r.url, _text(r.description), r.page_age) for r in results))


def _text(decorated: str | None) -> str:
    return html.unescape(re.sub("</?strong>", "", decorated or ""))


def _reset_seconds(response: Response) -> float:
    """Each header has a value for the second and one for the month. A limit of 0 is no limit."""
    columns = (response.headers.get(f"x-ratelimit-{name}", "") for name in ("limit", "remaining", "reset"))
    windows = list(zip_longest(*([number(value) for value in column.split(",")] for column in columns)))
    spent = [reset for limit, remaining, reset in windows if reset and remaining == 0 and limit != 0]
    return max(spent, default=windows[0][2] or RATE_LIMIT_SECONDS)
