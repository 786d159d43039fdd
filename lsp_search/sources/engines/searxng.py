"""The user's own SearXNG or searx instance: its JSON, or its page where JSON is switched off."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field
from selectolax.lexbor import LexborHTMLParser

from lsp_search.common.escape import one_line
from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import ApiCall, Batch, Refusal, SourceQuery
from lsp_search.sources.markup import attribute, page_of, refusal_of, text_of
from lsp_search.sources.parsing import MAX_RECORDS, error_text, hit, json_of, records, web_hits
from lsp_search.sources.phrasing import for_web
from lsp_search.sources.refusals import RATE_LIMIT_SECONDS, blocked, require_success

# Its limiter turns away a client that does not accept HTML or names no language.
_HEADERS = {"Accept": "application/json, text/html;q=0.9", "Accept-Language": "en-US,en;q=0.9"}


class _SearxngResult(Struct):
    url: str
    title: str | None = None
    content: str | None = None
    published: str | None = field(name="publishedDate", default=None)


def request(ask: SourceQuery) -> Request:
    return _search(ask, format="json")


def parse(response: Response, ask: SourceQuery) -> Batch:
    if response.status == 403:
        return Batch(then=ApiCall(_search(ask), _parse_page))
    reply = json_of(response.body)
    if not reply:
        return _parse_page(response)
    require_success(response, error_text(reply))
    results = records(reply.get("results"), _SearxngResult)
    return _batch(web_hits(hit(r.title, r.url, r.content, r.published) for r in results), _failures(reply))


def _search(ask: SourceQuery, **params: str) -> Request:
    query: dict[str, str | int] = {"q": for_web(ask.query, 1000), **params}
    return Request("GET", ask.endpoint.url("/search"), _HEADERS, query, same_origin=True)


def _parse_page(response: Response) -> Batch:
    if response.status == 403:
        reason = message(
            "It refused both JSON and HTML (HTTP 403). Add json to search.formats in its settings.yml."
        )
        raise Refusal("blocked", reason)
    page = page_of(response)
    hits = web_hits(_page_results(page))
    failures = [
        f"{text_of(cell.parent, '.engine-name').strip()}: {text_of(cell).strip()}"
        for cell in page.css("#engines_msg .response-error")[:10]
    ]
    if hits or failures or (response.status == 200 and page.css_first(".dialog-error-block")):
        return _batch(hits, failures)
    if page.css_first("main#main_index"):  # its limiter sends a client that it suspects to the front page
        raise blocked(
            message("Its limiter turned the search away. Use an instance of your own."), RATE_LIMIT_SECONDS
        )
    raise refusal_of(response, page)


def _page_results(page: LexborHTMLParser) -> Iterator[Hit]:
    for result in page.css("article.result")[:MAX_RECORDS]:
        if link := result.css_first("h3 a"):
            date = attribute(result.css_first("time.published_date"), "datetime")
            snippet = text_of(result, "p.content:not(.empty_element)")
            yield hit(text_of(link), attribute(link, "href"), snippet, date)


def _failures(reply: dict[str, Any]) -> list[str]:
    engines = reply.get("unresponsive_engines")
    pairs = engines[:10] if isinstance(engines, list) else []
    return [
        ": ".join(part for part in pair if isinstance(part, str)) for pair in pairs if isinstance(pair, list)
    ]


def _batch(hits: tuple[Hit, ...], failures: list[str]) -> Batch:
    if not failures:
        return Batch(hits)
    detail = message("Some of its engines failed: {engines}", engines=one_line("; ".join(failures), 200))
    if not hits:
        raise Refusal("error", detail)
    return Batch(hits, detail)
