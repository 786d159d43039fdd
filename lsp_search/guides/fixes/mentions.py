"""Reads the places where a section mentions a name, and judges whether each tells what became of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lsp_search.guides.fixes.claims import ANY_CHANGE, Change, claim_in
from lsp_search.guides.fixes.place import FixLocation
from lsp_search.guides.model import GuidePage, Section
from lsp_search.installed.checks.replacements import replacement_in
from lsp_search.passages.cutting import without_link_targets

ABOUT_UPGRADING = re.compile(r"migrati(?:ng|on(?!s))|upgrad|deprecat|breaking|incompatib", re.IGNORECASE)
_NEAR = 120  # characters between a name and the word that says what became of it
_LONGEST_PARAGRAPH = 4000
_SHOWN_ABOVE = 12  # lines
_REMOVED_IN = re.compile(r"(?<!be )\b[Rr]emoved in (?:version |[A-Za-z]+ )?\**v?(\d+(?:\.\d+)*)")
_BUG_FIX = re.compile(
    r"\W*(?:\[[^\]]*\]\W*){0,4}(?:fix|bug|correct|restor|revert|docs?\b|test)", re.IGNORECASE
)
_TWO_CELLS = re.compile(r"^\| ([^|]+) \| ([^|]+) \|$")
_KEYWORD = re.compile(r"`\]? (?:keyword|argument|param|kwarg|option)")
_ITEM = re.compile(r"[ >]*(?:[-*+|]|\d+\.) ")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`*\[])")


class Note(NamedTuple):
    place: FixLocation
    change: Change | None = None  # None if it only speaks of the name, or of one use of it
    release: str | None = None  # of the change
    is_dated: bool = False  # the release is named in its own words, not only in a heading above
    replacement: str | None = None


@dataclass
class _NoteText:
    """A heading, a paragraph, a list's item or a table's row."""

    lines: range
    source: str
    is_code: bool
    lead_in: "_NoteText | None"  # what introduces its list

    @cached_property
    def text(self) -> str:
        text = " ".join(self.source.split())[:_LONGEST_PARAGRAPH]
        return _TWO_CELLS.sub(r"\1 → \2", without_link_targets(text))


class _Ownership(NamedTuple):
    """Whether the name in a note is the one that the error means."""

    score: float
    is_doubtful: bool


def short_owner(owner: str) -> str:
    return owner.removesuffix(".__init__").removesuffix(".__new__").rpartition(".")[2]


def mentions_in(page: GuidePage, section: Section, name: str, owner: str | None) -> Iterator[Note]:
    pattern = re.compile(rf"(?<![\w./])(?P<qualifier>[\w.]*\.)?(?P<name>{re.escape(name)})(?![\w/]|[-.]\w)")
    lines = page.markdown.split("\n", section.end)
    for paragraph in _paragraphs(lines, section):
        for mention in pattern.finditer(paragraph.text) if name in paragraph.source else ():
            yield _note(page, section, lines, paragraph, mention, short_owner(owner or "").lower())


def _paragraphs(lines: list[str], section: Section) -> Iterator[_NoteText]:
    """By lines, since parsing each section would take too long."""
    starts = [
        at
        for at in range(section.line, min(section.end, len(lines)))
        if lines[at].strip() and (at == section.line or not lines[at - 1].strip() or _ITEM.match(lines[at]))
    ]
    above: list[tuple[int, _NoteText]] = []
    is_fenced = False
    for start, end in zip(starts, [*starts[1:], section.end], strict=False):
        depth = item.end() if (item := _ITEM.match(lines[start])) else 0
        above = [each for each in above if each[0] < depth]
        source = " ".join(lines[start:end]).replace("\\", "")
        is_code = is_fenced or source.lstrip().startswith("```")
        is_fenced ^= source.count("```") % 2 == 1
        above.append((depth, _NoteText(range(start, end), source, is_code, above[-1][1] if above else None)))
        yield above[-1][1]


def _note(
    page: GuidePage,
    section: Section,
    lines: list[str],
    paragraph: _NoteText,
    mention: re.Match[str],
    owner: str,
) -> Note:
    text, lead_in, line = paragraph.text, paragraph.lead_in, paragraph.lines.start
    before = _SENTENCE_END.split(text[: mention.end()])[-1].removesuffix(mention[0])
    after = _SENTENCE_END.split(text[mention.end() :], 1)[0]
    is_bug_fix, is_heading = bool(_BUG_FIX.match(text)), text.startswith("#")
    headings = section.trail[:-1] if section.kind == "change" or is_heading else section.trail
    introduction = lead_in.text[-_NEAR:] if lead_in else " ".join(headings[-1:])
    around = " ".join([introduction, *headings[-2:]])
    claim = replacement = None
    if not (paragraph.is_code or is_bug_fix):
        claim = claim_in(before[-_NEAR:], after[: 2 * _NEAR], introduction)
        replacement = replacement_in(before + text[mention.start() :], mention["name"])
    ownership = _ownership(mention, before, after, f"{text} {around}", owner)
    is_upgrading = bool(ABOUT_UPGRADING.search(f"{page.path} {' '.join(headings)}"))
    strength = (
        (0.6 if claim else 0.42 if ANY_CHANGE.search(f"{before[-_NEAR:]} {after[:_NEAR]} {around}") else 0.2)
        + ownership.score
        + 0.12 * bool(replacement)
        + 0.05 * (claim == "removed")
        + 0.04 * bool(section.release)
        + (0.19 if is_heading else 0.04) * is_upgrading
        + (0.05 if is_upgrading or page.is_changelog else 0 if claim else -0.2)
        - 0.25 * is_bug_fix
    )
    starts = (section.line, lead_in.lines.start if lead_in else line, line)
    start = next(at for at in starts if line - at < _SHOWN_ABOVE)
    place = FixLocation(page, section, start, paragraph.lines, min(1, strength))
    if ownership.is_doubtful:
        return Note(place)
    opening = " ".join(lines[line : min(line + 6, section.end)]) if is_heading else after
    if claim and (stated := _REMOVED_IN.search(opening)):
        return Note(place, "removed", stated[1], True, replacement)
    return Note(place, claim, section.release if claim else None, False, replacement)


def _ownership(mention: re.Match[str], before: str, after: str, around: str, owner: str) -> _Ownership:
    name, qualifier = mention["name"], short_owner((mention["qualifier"] or "").rstrip(".")).lower()
    # `ReactDOM` stands for react-dom, and `np` for numpy.
    is_alias = len(qualifier) == 2 and owner.startswith(qualifier[0]) and qualifier[1] in owner
    is_owned = bool(owner) and (is_alias or qualifier == owner.replace("-", ""))
    is_near = bool(owner and re.search(rf"\b{re.escape(owner)}\b", around.lower()))
    score = 0.15 * is_owned + 0.05 * is_near
    if not (name.isalpha() and (name.islower() or name.istitle())):
        return _Ownership(score, False)
    # A plain word may be prose, or the name of something else.
    is_code = bool(qualifier) or before.count("`") % 2 == 1 or after.startswith("(")
    is_doubtful = not is_code or bool(owner and qualifier and not is_owned)
    is_lone_keyword = bool(_KEYWORD.match(after)) and (before + after).count("`") == 2
    is_far = bool(owner) and not (is_owned or is_near or is_lone_keyword)
    return _Ownership(score - 0.25 * is_doubtful - 0.15 * is_far, is_doubtful)
