"""MDN's site search."""

from msgspec import Struct

from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, Refusal, SourceQuery
from lsp_search.sources.parsing import hit, json_of, records, web_hits
from lsp_search.sources.phrasing import fit, for_site
from lsp_search.sources.refusals import require_success

_SITE = "https://developer.mozilla.org"


class _Document(Struct):
    mdn_url: str
    title: str
    summary: str | None = None


def request(ask: SourceQuery) -> Request:
    params: dict[str, str | int] = {"q": fit(for_site(ask.query.words), 200), "locale": "en-US"}
    return Request("GET", ask.endpoint.url("/api/v1/search"), {"Accept": "application/json"}, params)


def parse(response: Response, ask: SourceQuery) -> Batch:
    if response.status == 406:  # about this query alone, so the source does not rest
        raise Refusal("blocked", message("Its firewall refused this query. Try it without the code."))
    require_success(response)
    documents = records(json_of(response.body).get("documents"), _Document)
    return Batch(web_hits(hit(d.title, _absolute(d.mdn_url), d.summary) for d in documents))


def _absolute(path: str) -> str:
    return _SITE + path if path.startswith("/") else path
