"""Parses HTML, having first cut or refused what would keep the parser busy for long."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from lsp_search.common.failures import Failure
from lsp_search.common.messages import message
from lsp_search.pages.html.model import word_set
from lsp_search.pages.refusals import too_complex

MAX_ELEMENTS = 100_000  # the page is cut there
MAX_DEPTH = 5_000
# The parser copies each unclosed <b>, <font> and the like into every later paragraph.
MAX_COPIES = 500_000
MAX_ATTRIBUTES = 1_000  # of one tag; the parser compares each with all those before it

_FEW = 2_000
_STRIDE = 2 * MAX_ATTRIBUTES  # bytes, which a tag with too many is sure to exceed
_ATTRIBUTE = rb"""[\s/]*+[^\s/>=]++\s*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)|(?!=))"""
# With no group between them, `re` goes back from the end of the stretch to a `<` in one quick scan.
_LAST_TAG_IS_CROWDED = re.compile(
    rb"(?>.{0,%d}<([a-zA-Z]))(?:%s){%d}" % (_STRIDE, _ATTRIBUTE, MAX_ATTRIBUTES + 2), re.DOTALL
)
_TAG = re.compile(rb"<(?:script\b(?:[^<]++|<(?!/script))*+|(/?)([a-zA-Z][^\s/<>]*+)[^<>]{0,60})")
_NEVER_NESTED = word_set("""
    a area base br col dd dt embed hr img input li link meta option p param path source tbody td th thead tr
    track use wbr
""")
_COPIED = word_set("b big code em font i nobr s small strike strong tt u")


def parse(html: str) -> tuple[LexborHTMLParser, bool]:
    """The tree, and whether it is of only the start of the page."""
    source = html.encode(errors="replace")
    _refuse_crowded_tag(source)
    tags, end = source.count(b"<"), len(source)
    # Counting is far cheaper than scanning, and clears nearly every real page.
    if tags > _FEW and (tags > 8 * _FEW or tags - 2 * source.count(b"</") > _FEW):
        end = _readable_length(source)
    return LexborHTMLParser(source[:end], options=LexborDocumentOptions.WO_EVENTS), end < len(source)


def _refuse_crowded_tag(source: bytes) -> None:
    """Such a tag is the last to begin in its stretch of the page, so few tags need be read."""
    for at in range(0, len(source), _STRIDE):
        if crowded := _LAST_TAG_IS_CROWDED.match(source, at, at + 32 * _STRIDE):
            start = crowded.start(1)
            if source.rfind(b"<script", 0, start) <= source.rfind(b"</script", 0, start):  # not `i<n`
                raise too_complex()


def _readable_length(source: bytes) -> int:
    unclosed: dict[str, list[bytes]] = {}
    to_copy: Counter[bytes] = Counter()
    elements = depth = copies = 0
    for tag in _TAG.finditer(source):
        if not tag[2]:  # a script, in which `i<n` is no tag
            continue
        name = tag[2].lower().decode(errors="replace")
        elements += not tag[1]
        if name in _NEVER_NESTED:
            copies += len(to_copy)
        elif not tag[1]:
            unclosed.setdefault(name, []).append(tag[0])
            depth += 1
            if name in _COPIED:
                to_copy[tag[0]] += 1
        elif unclosed.get(name):
            depth -= 1
            opened = unclosed[name].pop()
            if name in _COPIED:
                to_copy[opened] -= 1
                if not to_copy[opened]:
                    del to_copy[opened]
        if depth > MAX_DEPTH or copies > MAX_COPIES:
            raise Failure(message("The page is nested too deeply to read. Open it in a browser."))
        if elements > MAX_ELEMENTS:
            return tag.start()
    return len(source)
