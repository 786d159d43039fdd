"""Puts a query into the form that a service takes, so that code in it stays text."""

import re
from collections.abc import Iterable
from urllib.parse import urlencode

from lsp_search.query.question import SafeQuery

_TOKEN = re.compile(r'-?(?:[a-z]{1,12}:)?"[^"]*"(?!\S)|\S+')
_WEB_OPERATOR = re.compile(r"-?(?:site|filetype|ext|intitle|inurl|inbody|intext):[^\s:]")
# DuckDuckGo and SearXNG obey these at the start of a word, even between quotes.
_COMMAND = re.compile(r"(?<!\S)(?:[!?\\]+(?=\w)|[!\\]+(?![=!\\]))")
_LOOKS_LIKE_OPERATOR = re.compile(r"[-+]+\w|[:<]\w|\w[\w.-]*:[^\s]|(?:AND|OR|NOT)$")
_TYPED_OPERATOR = re.compile(r"-\w{3}|(?:AND|OR|NOT)$")


def tokens(text: str) -> list[str]:
    """Words, and quoted phrases kept whole."""
    return _TOKEN.findall(text)


def is_web_operator(token: str) -> bool:
    return bool(_WEB_OPERATOR.match(token))


def as_text(token: str) -> str:
    """Quote what a search syntax would take for an operator, such as `--force` or `std::vector`."""
    return '"' + token.strip('"').replace('"', "'") + '"' if _LOOKS_LIKE_OPERATOR.match(token) else token


def for_web(query: SafeQuery, max_characters: int, max_words: int | None = None) -> str:
    """For a general engine. The user's operators are kept; an error message has none."""

    def phrased(token: str) -> str:
        meant = is_web_operator(token) or _TYPED_OPERATOR.match(token) or token.startswith('-"')
        return token if meant and not query.is_error else as_text(token)

    return fit(map(phrased, tokens(_COMMAND.sub("", query.text))), max_characters, max_words)


def browser_url(query: SafeQuery) -> str:
    """The way forward when no source can answer."""
    return "https://duckduckgo.com/?" + urlencode({"q": for_web(query, 499)}, errors="ignore")


def for_site(text: str) -> list[str]:
    """The tokens for a service that searches one site, where the web's operators mean nothing."""
    return [token for token in tokens(text) if not is_web_operator(token)]


def fit(parts: Iterable[str], max_characters: int, max_words: int | None = None) -> str:
    """Cut at the end of a word where there is one, and leave no quote open."""
    whole = " ".join(parts)
    text = " ".join(whole.split()[:max_words])
    if len(text) > max_characters:
        head = text[: max_characters + 1].rpartition(" ")[0]
        text = head if len(head) > max_characters // 2 else text[:max_characters]
    if text != whole and text.count('"') % 2:
        text = "'".join(text.rsplit('"', 1))
    return text
