"""Bing's results page. A gateway that answers with its RSS feed is read too."""

import base64
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from selectolax.lexbor import LexborHTMLParser

from lsp_search.common.hits import Hit
from lsp_search.common.messages import message
from lsp_search.net.exchange import Request, Response
from lsp_search.sources.contract import Batch, Refusal, SourceQuery
from lsp_search.sources.markup import attribute, own_link, page_of, refusal_of, text_of
from lsp_search.sources.parsing import MAX_RECORDS, hit, web_hits
from lsp_search.sources.phrasing import for_web
from lsp_search.sources.refusals import unrecognised

_FEED = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<rss")  # so no DOCTYPE, and no entities
_DATED = re.compile(r"\s*(\d[^·]{2,20}|\w{3,9} \d\d?, \d{4})\s·\s")


def request(ask: SourceQuery) -> Request:
    headers = {"Accept": "text/html", "Accept-Language": "en-US,en;q=0.9"}
    return Request("GET", ask.endpoint.url("/search"), headers, {"q": for_web(ask.query, 1000)})


def parse(response: Response, ask: SourceQuery) -> Batch:
    if response.status == 410:
        reason = message("Bing's keyed API is retired. Bing needs no key here: remove endpoints.bing.")
        raise Refusal("error", reason)
    if _FEED.match(response.body):
        return Batch(web_hits(_feed_results(response.body)))
    page = page_of(response)
    if hits := web_hits(_page_results(page)):
        return Batch(hits)
    if response.status == 200 and page.css_first("li.b_no"):
        return Batch(detail=message("Bing also says this to clients that it distrusts."))
    raise refusal_of(response, page)


def _page_results(page: LexborHTMLParser) -> Iterator[Hit]:
    for icon in page.css("span.algoSlug_icon"):
        icon.remove()
    for result in page.css("#b_results > li.b_algo:not(.b_ad)")[:MAX_RECORDS]:
        link = result.css_first("h2 a")
        url = _target(attribute(link, "href"))
        if link and own_link(url, "bing.com")[0] != "/aclick":
            snippet = text_of(result, ".b_caption p") or text_of(result, "p")
            dated = _DATED.match(snippet)
            yield hit(
                text_of(link), url, snippet[dated.end() :] if dated else snippet, dated[1] if dated else None
            )


def _feed_results(body: bytes) -> Iterator[Hit]:
    try:
        channel = ElementTree.fromstring(body.lstrip()).find("channel")
    except (ElementTree.ParseError, ValueError, LookupError):
        channel = None
    if channel is None:
        raise unrecognised()
    for item in channel.findall("item")[:MAX_RECORDS]:  # its pubDate is the day of the search
        yield hit(item.findtext("title"), item.findtext("link", ""), item.findtext("description"))


def _target(link: str) -> str:
    path, parameters = own_link(link, "bing.com")
    if path != "/ck/a":
        return link
    try:
        return base64.urlsafe_b64decode(parameters["u"][0].removeprefix("a1") + "==").decode()
    except (KeyError, ValueError):
        return ""
