"""Kimi Coding's search and fetch services."""

from msgspec import Struct, structs

from lsp_search.common.escape import printable
from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import ApiCall, Batch, Fetched, Refusal, SourceQuery
from lsp_search.sources.endpoint import Endpoint
from lsp_search.sources.parsing import error_text, hit, json_of, prose, records, web_hits
from lsp_search.sources.phrasing import fit
from lsp_search.sources.refusals import require_success

MAX_CONTENT = 200_000


class _KimiResult(Struct):
    url: str
    title: str | None = None
    snippet: str | None = None
    content: str | None = None
    date: str | None = None


def request(ask: SourceQuery) -> Request:
    crawling = ask.settings.kimi_page_crawling
    search = {
        "text_query": fit([ask.query.text], 2000),
        "limit": ask.count,
        "enable_page_crawling": crawling,
        "timeout_seconds": 60 if crawling else 30,
    }
    return _post(ask.endpoint, "/search", "application/json", search)


def parse(response: Response, ask: SourceQuery) -> Batch:
    _require_success(response)
    found = json_of(response.body).get("search_results", "missing")
    results = [] if found is None else records(found, _KimiResult)
    return Batch(web_hits(map(_hit, results))[: ask.count])


def fetch(url: str, endpoint: Endpoint) -> ApiCall[Fetched]:
    return ApiCall(_post(endpoint, "/fetch", "text/markdown", {"url": url}), _parse_page)


def _parse_page(response: Response) -> Fetched:
    _require_success(response)
    if not response.body.strip():
        raise Refusal("error", message("It could not read that page."))
    return Fetched(None, response.body.decode(errors="replace"), response.truncated)


def _post(endpoint: Endpoint, path: str, accept: str, body: object) -> Request:
    key = {"Authorization": f"Bearer {endpoint.key}"}
    return Request("POST", endpoint.url(path), {"Accept": accept}, json=body, key_headers=key)


def _require_success(response: Response) -> None:
    if response.status == 401:
        reason = message(
            "It rejected the key (HTTP 401). A Kimi Coding key is needed, not a Moonshot platform key."
        )
        raise Refusal("error", reason)
    if response.status == 403:
        raise Refusal(
            "blocked", message("It refused the request (HTTP 403). Your plan may lack this service.")
        )
    if response.status != 200:
        require_success(response, error_text(json_of(response.body)))


def _hit(result: _KimiResult) -> Hit:
    found = hit(result.title, result.url, result.snippet or prose(result.content), result.date)
    return structs.replace(found, content=printable((result.content or "")[:MAX_CONTENT]) or None)
