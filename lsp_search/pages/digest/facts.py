"""The key data: sentences and table rows that state a version, a default, a limit, a deprecation or a figure."""

import re

from lsp_search.common.words import terms
from lsp_search.pages.digest.sections import Passage, Section
from lsp_search.pages.digest.sentences import plain
from lsp_search.pages.digest.study import Study
from lsp_search.pages.summary import Point

MAX_FACTS = 6
MAX_ROWS = 500
_MAX_LENGTH = 350
_MIN_FOCUS = 0.15
_NEAR = r"[^。;；]{0,60}?"
_VERSION = r"v?\d+(?:\.[\dx]+)+"
# Each kind, with how much it is worth.
_KINDS = [
    (
        1.0,
        r"\bdeprecat|\bno longer (?:supported|available|works?)|\bobsolete|\bend.of.life|弃用|废弃|不再支持|已过时",
    ),
    (
        1.0,
        rf"\b(?:added|new|introduced|changed|removed|fix\w*|released|available|since|requires?|supports?|supported"
        rf"|starting|as of|prior to|upgrad\w+|downgrad\w+|landed|shipped)\b{_NEAR}(?:\b{_VERSION}|\b(?:version |v)\d)"
        rf"|\d\+? (?:or|and) (?:later|newer|higher|above|earlier)|{_VERSION}\+|版本{_NEAR}\d|\d ?(?:版本|及以上|起|开始)",
    ),
    (
        1.0,
        rf"\bdefaults? (?:to|is|are|value)\b|\bdefault:|\bdefault\b{_NEAR}[\d`]|[\d`]{_NEAR}\bby default|默认|缺省",
    ),
    (
        0.9,
        rf"(?:\b(?:max(?:imum)?|min(?:imum)?|limit\w*|at (?:most|least)|up to|(?:no|not) (?:more|less) than|exceed\w*"
        rf"|capped|quota)\b|最[大多小少长高低]|上限|下限|限制|超过){_NEAR}(?<![a-z])\d",
    ),
    (0.6, r"\bby default\b"),
    (
        0.6,
        r"(?<![\w.])\d[\d,.]{0,12} ?(?:%|(?:[kmgt]i?b|bytes?|bits?|[mµn]s|(?:milli)?seconds?|minutes?|hours?|days?"
        r"|times|x|[mg]hz|characters|requests|connections)\b)|\d ?(?:%|毫?秒|分钟|小时|天|倍|字节|万|亿)",
    ),
]
_PATTERNS = [(worth, re.compile(pattern)) for worth, pattern in _KINDS]
_MAY_BE_FACT = re.compile(r"\d|default|deprecat|no longer|obsolete|of.life|默认|缺省|弃|不再支持|过时")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def key_data(study: Study) -> tuple[Point, ...]:
    asked = set(study.asked)
    sharpest = max(study.focus.values(), default=1)
    candidates = []
    for text, section in _statements(study, sharpest * _MIN_FOCUS):
        if worth := _worth(text):
            own = set(terms(text))
            match = len(own & asked) / len(asked) if asked else 0
            score = (
                worth + 2 * study.focus[section] + 2 * match + 0.3 / (1 + section.place) - 0.05 * section.rank
            )
            candidates.append((score, text, own, section))
    chosen: list[tuple[Point, set[str]]] = []
    for _, text, own, section in sorted(candidates, key=lambda candidate: -candidate[0]):
        if len(chosen) == MAX_FACTS:
            break
        if not any(len(own & other) >= 0.8 * len(own | other) for _, other in chosen):
            chosen.append((Point(text, section.page.url, section.link), own))
    return tuple(point for point, _ in chosen)


def _statements(study: Study, min_focus: float) -> list[tuple[str, Section]]:
    rows = [
        (passage, section)
        for section in sorted(study.sections, key=lambda section: -study.focus[section])
        for passage in section.passages
        if passage.kind == "row"
    ]
    found = [(sentence.text, sentence.section) for sentence in study.sentences]
    found += [(_row_text(passage), section) for passage, section in rows[:MAX_ROWS]]
    return [(text, section) for text, section in found if study.focus[section] >= min_focus]


def _row_text(row: Passage) -> str:
    """Each cell beside its column's name, without which a figure means nothing."""
    names, cells = (
        [plain(cell.strip()) for cell in _CELL_BORDER.split(line[:1000].strip("| "))]
        for line in (row.note or "", row.text)
    )
    return "; ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=False) if cell
    )


def _worth(text: str) -> float:
    lowered = text.lower()
    if len(text) > _MAX_LENGTH or text.endswith(("?", "？")) or not _MAY_BE_FACT.search(lowered):
        return 0
    return next((worth for worth, pattern in _PATTERNS if pattern.search(lowered)), 0)
