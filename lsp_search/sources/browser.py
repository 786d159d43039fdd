"""The way forward when no source can answer."""

from urllib.parse import urlencode

from lsp_search.query.question import SafeQuery
from lsp_search.sources.phrasing import for_web


def browser_url(query: SafeQuery) -> str:
    return "https://duckduckgo.com/?" + urlencode({"q": for_web(query, 499)}, errors="ignore")
