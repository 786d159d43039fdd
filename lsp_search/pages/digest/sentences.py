"""From a paragraph of Markdown to its sentences as plain text."""

import html
import re

_INLINE = re.compile(
    r"(?=[\\`*_\[\]<~&])(?:\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<ticks>`++)(?P<code>.{1,500}?)(?P=ticks)(?!`)"
    r"|\[(?P<text>(?:\\.|`[^`]{1,200}`|[^\[\]\\]|\[[^\[\]]{0,99}\]){1,500}+)\]\((?:https?://|installed:)[^\s()]*+\)"
    r"|<(?P<address>https?://[^\s<>]++)>"
    r"|(?P<stars>\*{1,3}+|~~|(?<!\w)_(?!_))(?=\S)(?P<stressed>(?:\\.|`[^`]{1,200}`|[^\\]){1,500}?)(?<=\S)(?P=stars)"
    r"(?:(?<!_)|(?!\w))"
    r"|(?P<entity>&#?\w{1,12};))"
)
_BOUNDARY = re.compile(r"""`[^`]*+`|[.!?]++["'”’)]*+ (?=\S)|[。！？]++[”’」』）]*+""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|viz|approx|fig|incl|resp|mrs?|dr|st|ex)|\b[A-Z]|^\d+)\.$", re.IGNORECASE
)
_ENDS_A_WORD = re.compile(r"(?<!etc)(?<=[a-z)`]{3})[.?!] ")


def plain(markdown: str) -> str:
    """Without markup, but for code spans."""
    return _INLINE.sub(_unmarked, markdown)


def _unmarked(found: re.Match[str]) -> str:
    if code := found["code"]:
        return code.strip() if "`" in code else f"`{code.strip()}`"
    if inner := found["text"] or found["stressed"]:
        return plain(inner)
    return found["escaped"] or found["address"] or html.unescape(found["entity"])


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        end = boundary.end()
        if boundary[0][0] == "`":
            continue
        if boundary[0][-1] == " ":
            tail = text[max(start, end - 12) : end - 1].lstrip()
            if (
                _ABBREVIATION.search(tail)
                or text.count("(", start, end) > text.count(")", start, end) > -1
                and end - start < 300
            ):
                continue
            if text[end].islower() and not _ENDS_A_WORD.match(text, boundary.start()):
                continue
        found.append(text[start:end].strip())
        start = end
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]
