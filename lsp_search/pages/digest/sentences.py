"""From a paragraph of Markdown to its sentences as plain text."""

import re

from lsp_search.common.escape import one_line, unescape

_INLINE = re.compile(
    r"(?=[\\`*_\[\]<~&])(?:\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<ticks>`++)(?P<code>.{1,500}?)(?P=ticks)(?!`)"
    r"|\[(?P<text>(?:\\.|`[^`]{1,200}`|[^\[\]\\]|\[[^\[\]]{0,99}\]){1,500}+)\]\((?:https?://|installed:)[^\s()]*+\)"
    r"|<(?P<address>https?://[^\s<>]++)>"
    r"|(?P<stars>\*{1,3}+|~~|(?<!\w)_(?!_))(?=\S)(?P<stressed>(?:\\.|`[^`]{1,200}`|[^\\]){1,500}?)(?<=\S)(?P=stars)"
    r"(?:(?<!_)|(?!\w))"
    r"|(?P<entity>&#?\w{1,12};))"
)
_BOUNDARY = re.compile(
    r"""`[^`]*+`|[.!?]++["'”’)]*+(?:\[\d+\])*+ (?=\S)|[。！？]++[”’」』）]*+"""
    r"""|(?<!\d):(?:["”] | (?=[A-Z][a-z ]|\[))"""
    r"|(?:^|(?<= ))\[[^\[\]]{1,40}\] (?=[A-Z\[])"  # a remark that stands by itself: [Edited]
    # A full stop that the writer left out, before a word that only a new sentence would capitalise.
    r"|(?<=[\]a-z)]) (?=(?:The(?:re|se|n)?|This|I[ftn]|You|We|When|So|But|For|Here|However,|Note) [a-z`])"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|viz|approx|fig|incl|resp|mrs?|dr)|^\d+)\.$", re.IGNORECASE
)
_ENDS_A_WORD = re.compile(r"(?<!etc)(?<=[a-z)`]{3})[.?!] ")
_CODE_SPAN = re.compile(r"`[^`]*`")
_LONGEST_ASIDE = 300  # a bracket that stays open for longer was never meant to close
_SHORTEST_LEAD_IN = 5  # words; "Note:" belongs to what follows it
ENDED = re.compile(r"[.。][\"'”’)）]?$")


def plain(markdown: str) -> str:
    """Without markup, but for code spans."""
    return _INLINE.sub(_unmarked, markdown)


def _unmarked(found: re.Match[str]) -> str:
    if code := found["code"]:
        return code.strip() if "`" in code else f"`{code.strip()}`"
    if inner := found["text"] or found["stressed"]:
        return plain(inner)
    return found["escaped"] or found["address"] or one_line(unescape(found["entity"])) or " "


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        if boundary[0][0] != "`" and (boundary[0][-1] != " " or _ends_sentence(text, start, boundary)):
            found.append(text[start : boundary.end()].strip())
            start = boundary.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    end = stop.end()
    if stop[0] == ": " and text.count(" ", start, end) < _SHORTEST_LEAD_IN:
        return False
    if stop[0][0] == "[":
        return stop.start() == start
    if _ABBREVIATION.search(text[max(start, end - 12) : end - 1]):
        return False
    if end - start < _LONGEST_ASIDE and text.count("(", start, end) > text.count(")", start, end):
        return False
    return not text[end].islower() or _ENDS_A_WORD.match(text, stop.start()) is not None


def is_label(text: str) -> bool:
    """A caption, a signature or a bare address rather than a statement."""
    words = _CODE_SPAN.sub("", text).strip()
    if ENDED.search(text):
        return len(words) < 3
    return words.count(" ") < 2 if words.isascii() else len(words) < 8


def nearly_same(one: list[str], other: list[str]) -> bool:
    """Whether two sentences have nearly all of their terms in common."""
    return len(set(one) & set(other)) >= 0.7 * len({*one, *other})
