"""A merged, scored and labelled hit."""

from typing import Literal

from msgspec import Struct

from lsp_search.common.hits import Hit
from lsp_search.common.messages import Message

Credibility = Literal["high", "medium", "low"]


class Label(Struct, frozen=True):
    credibility: Credibility
    reason: Message


class Result(Struct, frozen=True, kw_only=True):
    key: str  # the same for every address of one page
    hit: Hit  # the best of what the sources said about it
    sources: tuple[str, ...]
    score: float
    label: Label
    version: str | None = None  # the version that it documents
    version_note: Message | None = None  # "you have 4.2, this is for 5.1"
    copies: tuple[str, ...] = ()  # addresses of copies folded under it
    weak: bool = False  # it is unlikely to answer, so it is shown apart


class Passage(Struct, frozen=True, kw_only=True):
    """The text that a search leads with."""

    result: Result
    markdown: str  # the source's own words, whole, and safe to show


class Ranking(Struct, frozen=True):
    results: list[Result]  # best first, and the weak ones last
    passage: Passage | None  # its Markdown is empty if it is to be made of the hit's `answer_html`
    hidden: int  # how many results are left out because the user blocked their sites


class Consulted(Struct, frozen=True):
    """A page that a summary drew on, or tried to."""

    url: str
    title: str
    label: Label
    failure: Message | None = None
