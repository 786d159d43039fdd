"""DuckDuckGo's pages for browsers without JavaScript, in the `html` and the `lite` layout."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from lsp_search.common.hits import Hit
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, SourceQuery
from lsp_search.sources.markup import attribute, has_class, own_link, page_of, refusal_of, text_of
from lsp_search.sources.parsing import MAX_RECORDS, hit, web_hits
from lsp_search.sources.phrasing import for_web
from lsp_search.sources.refusals import challenged

# What a browser sends with DuckDuckGo's own search form. The User-Agent stays ours.
_FORM_HEADERS = {
    "Accept": "text/html",
    "Accept-Language": "en-US,en;q=0.9",
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-User": "?1",
}


def request(ask: SourceQuery) -> Request:
    lite = ask.endpoint.ends_with("/lite") or "//lite." in ask.endpoint.base
    url = ask.endpoint.url("/lite/" if lite else "/html/")
    parts = urlsplit(url)
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    headers = _FORM_HEADERS | {"Origin": origin, "Referer": origin + parts.path}
    return Request("POST", url, headers, form={"q": for_web(ask.query, 499), "b": "", "kl": "wt-wt"})


def parse(response: Response, ask: SourceQuery) -> Batch:
    page = page_of(response)
    found = [*_html_results(page), *_lite_results(page)]
    if hits := web_hits(each for each in found if own_link(each.url, "duckduckgo.com")[0] != "/y.js"):  # ads
        return Batch(hits)
    if response.status == 200 and page.css_first(".result--no-result, .no-results, .no-results__message"):
        return Batch()
    one_line_refusal = len(response.body) < 500 and b"error-lite" in response.body
    if response.status == 202 or one_line_refusal or page.css_first('[data-testid="anomaly-modal"]'):
        raise challenged(response)
    raise refusal_of(response, page)


def _html_results(page: LexborHTMLParser) -> Iterator[Hit]:
    for result in page.css("div.web-result:not(.result--ad)")[:MAX_RECORDS]:
        if link := result.css_first("a.result__a"):
            date = text_of(result, ".result__extras__url > span:not([class])")
            yield hit(
                text_of(link), _target(attribute(link, "href")), text_of(result, ".result__snippet"), date
            )


def _lite_results(page: LexborHTMLParser) -> Iterator[Hit]:
    """A link starts a result, and the rows up to the next link belong to it."""
    results: list[dict[str, str]] = []
    for node in page.css(
        "tr:not(.result-sponsored) > td :is(a.result-link, .timestamp), tr > td.result-snippet"
    )[: 3 * MAX_RECORDS]:
        if has_class(node, "result-link"):
            results.append({"title": text_of(node), "url": _target(attribute(node, "href"))})
        elif results and node.parent and not has_class(node.parent, "result-sponsored"):
            results[-1].setdefault("published" if has_class(node, "timestamp") else "snippet", text_of(node))
    return (hit(**result) for result in results)


def _target(link: str) -> str:
    path, parameters = own_link(link, "duckduckgo.com")
    return parameters["uddg"][0] if path.rstrip("/") == "/l" and "uddg" in parameters else link
