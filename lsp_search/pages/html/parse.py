"""Parses HTML, having first refused what would keep the parser busy for long."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message

MAX_TAGS = 300_000
MAX_DEPTH = 5_000
# The parser copies each unclosed <b>, <font> and the like into every later paragraph.
MAX_COPIES = 500_000

_TOO_FEW_TO_MATTER = 2_000
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)([^<>]{0,60})")
_NEVER_NESTED = frozenset(
    """a area base br col dd dt embed hr img input li link meta option p param path source tbody td th thead
    tr track use wbr""".split()  # noqa: SIM905
)
_COPIED = frozenset("b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905


def parse(html: str) -> LexborHTMLParser:
    tags = html.count("<")
    # Counting is far cheaper than scanning, and clears nearly every real page.
    if tags > 8 * _TOO_FEW_TO_MATTER or tags - 2 * html.count("</") > _TOO_FEW_TO_MATTER:
        _check_shape(html, tags)
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _check_shape(html: str, tags: int) -> None:
    if tags > MAX_TAGS:
        raise Failure(
            message("The page has over {limit} tags, too many to read. Open it in a browser.", limit=MAX_TAGS)
        )
    unclosed: dict[str, list[str]] = {}
    to_copy: Counter[str] = Counter()
    depth = copies = 0
    for closing, name, attributes in _TAG.findall(html):
        name = name.lower()
        if name in _NEVER_NESTED:
            copies += len(to_copy)
        elif not closing:
            unclosed.setdefault(name, []).append(attributes)
            depth += 1
            if name in _COPIED:
                to_copy[name + attributes] += 1
        elif unclosed.get(name):
            depth -= 1
            opened = name + unclosed[name].pop()
            if name in _COPIED:
                to_copy[opened] -= 1
                if not to_copy[opened]:
                    del to_copy[opened]
        if depth > MAX_DEPTH or copies > MAX_COPIES:
            raise Failure(message("The page is nested too deeply to read. Open it in a browser."))
