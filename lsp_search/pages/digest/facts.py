"""The key data: sentences and table rows that state a version, default, limit, deprecation or figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsp_search.common.words import terms
from lsp_search.pages.digest.sections import Section
from lsp_search.pages.digest.sentences import nearly_same, plain
from lsp_search.pages.digest.study import Sentence, Study
from lsp_search.pages.summary import Point

MAX_FACTS = 8
MAX_ROWS = 500
_MAX_LENGTH = 350
_TOO_SHORT_ALONE = 24  # bytes, as in "Default `False`."

_NEAR = r"[^。;；]{0,60}?"
_VERSION = r"v?(?<![\d.])\d++(?:\.[\dx]++)++"
_DEPRECATION = (
    r"\bdeprecat|\bno longer (?:supported|available|works?)|\b(?:is|are|now) obsolete|\bend.of.life"
    r"|弃用|废弃|不再支持|已过时"
)
_RELEASE = (
    r"\b(?:added|new|introduced|changed|removed|fix\w*|released|available|since|requires?|support(?:s|ed)?"
    r"|starting|as of|prior to|(?:up|down)grad\w+|landed|shipped|pin\w*)\b"
    rf"{_NEAR}(?:\b{_VERSION}|\b(?:version |v)\d)|\bversion \d|\d\+? (?:or|and) (?:later|newer|higher|above)"
    rf"|{_VERSION}\+|版本{_NEAR}\d|\d ?(?:版本|[及或]以上|[及或]更高|起|开始)"
)
_DEFAULT = (
    r"\bdefaults? (?:to|is|are|value)\b|\bdefault(?::| `| \d)|\bdefault(?: [\w`]+){1,4} (?:is|of) "
    rf"|[\d`]{_NEAR}\bby default|\bby default{_NEAR}[\d`]|默认|缺省"
)
_LIMIT = (
    r"(?:\b(?:max(?:imum)?|min(?:imum)?|limit\w*|at (?:most|least)|up to|(?:no|not) (?:more|less) than"
    rf"|exceed\w*|capped|quota)\b|最[大多小少长高低]|[上下]限|限制|超过){_NEAR}(?<![a-z])\d"
)
_FIGURE = (
    r"\d ?(?:%|(?:[kmgt]i?b|bytes?|bits?|[mµn]s|(?:milli)?seconds?|minutes?|hours?|days?|times|x|[mg]hz"
    r"|characters|requests|connections)\b|毫?秒|分钟|小时|天|倍|字节|万|亿)"
)
_KINDS = [
    (1.0, re.compile(f"{_DEPRECATION}|{_RELEASE}|{_DEFAULT}|{_LIMIT}")),
    (0.6, re.compile(rf"{_FIGURE}|\bby default\b")),
]
_MAY_BE_FACT = re.compile(r"\d|default|deprecat|no longer|obsolete|of.life|默认|缺省|弃|不再支持|过时")
_FACT_COLUMN = re.compile(r"default|version|limit|max|min|since|默认|版本|限", re.IGNORECASE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")


class _Fact(NamedTuple):
    text: str
    worth: float
    section: Section
    context: str | None


def key_data(study: Study) -> tuple[Point, ...]:
    asked = set(study.asked)

    def score(fact: _Fact) -> float:
        match = len(asked.intersection(terms(fact.text))) / len(asked) if asked else 0
        return fact.worth + 2 * study.focus[fact.section] + 2 * match + study.standing[fact.section]

    chosen: list[_Fact] = []
    for fact in sorted([*_in_sentences(study), *_in_tables(study)], key=score, reverse=True):
        if len(chosen) == MAX_FACTS:
            break
        if not any(_says_the_same(fact.text, other.text) for other in chosen):
            chosen.append(fact)
    return tuple(Point(f.text, f.section.page.url, f.section.link, f.context) for f in chosen)


def _says_the_same(one: str, other: str) -> bool:
    return re.findall(r"\d+", one) == re.findall(r"\d+", other) and nearly_same(terms(one), terms(other))


def _in_sentences(study: Study) -> Iterator[_Fact]:
    before: Sentence | None = None
    for sentence in study.sentences:
        text, section = sentence.text, sentence.section
        if study.is_in_view(section) and (worth := _worth(text)) and not text[0] == text[-1] == "`":
            if len(text.encode()) < _TOO_SHORT_ALONE and before and before.passage is sentence.passage:
                text = before.text + " " * (before.text[-1] not in "。！？") + text
            yield _Fact(text, worth, section, section.subject)
        before = sentence


def _in_tables(study: Study) -> Iterator[_Fact]:
    in_view = sorted(filter(study.is_in_view, study.sections), key=lambda section: -study.focus[section])
    rows = [(row, section) for section in in_view for row in section.passages if row.kind == "row"]
    for row, section in rows[:MAX_ROWS]:
        names, cells = _cells(row.note or ""), _cells(row.text)
        text = " | ".join(cells)
        in_column = any(cell and _FACT_COLUMN.match(name) for name, cell in zip(names, cells, strict=False))
        if len(text) <= _MAX_LENGTH and (worth := 0.9 if in_column else _worth(text)):
            yield _Fact(text, worth, section, " | ".join(names))


def _cells(row: str) -> list[str]:
    return [plain(cell.strip()) for cell in _CELL_BORDER.split(row[:2000].strip("|"))]


def _worth(text: str) -> float:
    lowered = text.lower()
    if len(text) > _MAX_LENGTH or text.endswith(("?", "？")) or not _MAY_BE_FACT.search(lowered):
        return 0
    worth = next((worth for worth, pattern in _KINDS if pattern.search(lowered)), 0)
    return worth / 2 if text.endswith((":", "：")) else worth
