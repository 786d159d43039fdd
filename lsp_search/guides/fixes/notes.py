"""Finds what a manual says of a name that was removed, renamed or deprecated."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from lsp_search.common.messages import Message, message
from lsp_search.common.words import terms
from lsp_search.guides.fixes.claims import ANY_CHANGE, Change, claim_in
from lsp_search.guides.fixes.place import FixLocation, sections_at
from lsp_search.guides.model import GuidePage, Section
from lsp_search.guides.store import KINDS, Manual
from lsp_search.installed.checks.replacements import replacement_in
from lsp_search.passages.cutting import without_link_targets

_MENTIONS_READ = 8  # in one section
MAX_SECTIONS = 30  # that are read for one name
LEAST_STRENGTH = 0.5
SURE = 0.62  # the least strength of a note that advice is taken from
_NEAR = 120  # characters between a name and the word that says what became of it
_SHOWN_ABOVE = 12  # lines
_CHANGE_TERMS = terms(
    "removed removal dropped deleted expired longer unsupported renamed moved replaced superseded becomes "
    "instead deprecated breaking migration upgrade"
)
_REMOVED_IN = re.compile(r"(?<!be )\b[Rr]emoved in (?:version |[A-Za-z]+ )?\**v?(\d+(?:\.\d+)*)")
ABOUT_UPGRADING = re.compile(r"migrati(?:ng|on(?!s))|upgrad|deprecat|breaking|incompatib", re.IGNORECASE)
_BUG_FIX = re.compile(r"\W*(?:\[[^\]]*\]\W*)*(?:fix|bug|correct|restor|revert|docs?\b|test)", re.IGNORECASE)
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


class _NoteText(NamedTuple):
    lines: range
    text: str
    is_code: bool
    lead_in: "_NoteText | None"  # what introduces its list


def notes_on(manual: Manual, name: str, owner: str | None) -> list[Note]:
    """Best first, one for a section. `owner` is the module, class or function that had the name."""
    mention = re.compile(rf"(?P<qualifier>[\w.]*\.)?(?<![\w/]){re.escape(name)}(?![\w/]|[-.]\w)")
    if owner and owner.isidentifier() and owner[0].islower() and not manual.sections_with(owner):
        owner = None  # JavaScript names the user's variable
    notes = []
    for page, section in sections_at(manual, _candidates(manual, name, owner)):
        lines = page.markdown.split("\n", section.end)
        mentions = (
            _note(page, section, paragraph, match, name, owner)
            for paragraph in _paragraphs(lines, section)
            if name in paragraph.text
            for match in mention.finditer(paragraph.text)
        )
        found = list(islice(mentions, _MENTIONS_READ))
        if (
            found
            and (best := max(found, key=lambda note: note.place.strength)).place.strength >= LEAST_STRENGTH
        ):
            replacement = best.replacement or next(filter(None, (note.replacement for note in found)), None)
            notes.append(best._replace(replacement=replacement))
    notes.sort(key=lambda note: numbers_of(note.place.section.release), reverse=True)
    return sorted(notes, key=lambda note: -round(note.place.strength, 2))


def replacement_of(notes: Sequence[Note]) -> str | None:
    return next(filter(None, (note.replacement for note in _surest(notes))), None)


def advice_of(notes: Sequence[Note], version: str | None) -> Message | None:
    """ "removed in 4.0; you have 5.2; use gettext_lazy", with each part only if a note says it."""
    have = numbers_of(version)
    dated = [
        note for note in _surest(notes) if note.release and (not have or numbers_of(note.release) <= have)
    ]
    parts = []
    removals = [note for note in dated if note.change == "removed"]
    # A name that came back was removed more than once, and a later note may repeat an older deprecation.
    last = max(removals, key=lambda note: (note.is_dated, numbers_of(note.release)), default=None)
    if note := last or min(dated, key=lambda note: numbers_of(note.release), default=None):
        release = _short(note.release or "")
        parts.append(
            message("removed in {version}", version=release)
            if note.change == "removed"
            else message("deprecated in {version}", version=release)
            if note.change == "deprecated"
            else message("renamed in {version}", version=release)
        )
        parts += [message("you have {version}", version=_short(version))] if version else []
    if replacement := replacement_of(notes):
        parts.append(message("use {replacement}", replacement=replacement))
    advice = parts.pop(0) if parts else None
    for part in parts:
        advice = message("{first}; {second}", first=advice or "", second=part)
    return advice


def short_owner(owner: str) -> str:
    return owner.removesuffix(".__init__").removesuffix(".__new__").rpartition(".")[2]


def numbers_of(version: str | None) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version or "")[:3]))


def _surest(notes: Sequence[Note]) -> list[Note]:
    return [note for note in notes if note.place.strength >= max(SURE, notes[0].place.strength - 0.2)]


def _short(version: str) -> str:
    return ".".join(map(str, numbers_of(version)[:2]))


def _stands_for(written: str, owner: str) -> bool:
    """`reactdom` for `react-dom`, and `np` for `numpy`."""
    is_alias = len(written) == 2 and owner.startswith(written[0]) and written[1] in owner
    return bool(owner) and (is_alias or written == owner.replace("-", ""))


def _candidates(manual: Manual, name: str, owner: str | None) -> list[int]:
    """The sections that have the name, first those with the owner and a word of change near it."""
    index = manual.index
    sections = np.array(manual.sections_with(name), int)
    if len(sections) <= MAX_SECTIONS:
        return list(sections)
    own = index.body.positions_of(terms(name)[0])
    score = np.zeros(manual.size)
    for wanted, distance in ((_CHANGE_TERMS, 12), (terms(short_owner(owner or ""))[:1], 3)):
        others = np.sort(np.concatenate([own[:0], *map(index.body.positions_of, wanted)]))
        is_near = others.searchsorted(own + distance, "right") > others.searchsorted(own - distance)
        score[index.section[index.body.texts_at(own[is_near])]] += 1
    score += 0.7 * (index.heading.counts(_CHANGE_TERMS) + index.trail.counts(_CHANGE_TERMS)).any(axis=0)
    score[manual.sections_with(f"{short_owner(owner)}.{name}") if owner else []] += 1.5
    score += 0.3 * manual.arrays["is_changelog"][index.page] + 0.3 * (
        manual.arrays["kind"] == KINDS.index("change")
    )
    score += 0.5 * index.heading.counts(terms(name)[:1])[0].clip(max=1)
    return list(sections[np.argsort(-score[sections], kind="stable")][:MAX_SECTIONS])


def _paragraphs(lines: list[str], section: Section) -> Iterator[_NoteText]:
    """Its heading, paragraphs, list items and table rows. By lines, since parsing each section is slow."""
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
        text = without_link_targets(" ".join(" ".join(lines[start:end]).split())).replace("\\", "")
        text = _TWO_CELLS.sub(r"\1 → \2", text)
        is_code = is_fenced or text.startswith("```")
        is_fenced ^= text.count("```") % 2 == 1
        above.append((depth, _NoteText(range(start, end), text, is_code, above[-1][1] if above else None)))
        yield above[-1][1]


def _note(
    page: GuidePage,
    section: Section,
    paragraph: _NoteText,
    mention: re.Match[str],
    name: str,
    owner: str | None,
) -> Note:
    text, lead_in = paragraph.text, paragraph.lead_in
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    start, end = (
        max(at for at in ends if at <= mention.start()),
        min(at for at in ends if at > mention.start()),
    )
    before, after = text[start : mention.start()], text[mention.end() : end]
    is_bug_fix = bool(_BUG_FIX.match(text))
    is_heading = text.startswith("#")
    headings = section.trail[:-1] if section.kind == "change" or is_heading else section.trail
    around = " ".join([lead_in.text[-_NEAR:] if lead_in else "", *headings[-2:]])
    claim = (
        None
        if paragraph.is_code or is_bug_fix
        else claim_in(
            before[-_NEAR:], after[: 2 * _NEAR], lead_in.text[-_NEAR:] if lead_in else " ".join(headings[-1:])
        )
    )
    is_near_change = bool(ANY_CHANGE.search(f"{before[-_NEAR:]} {after[:_NEAR]} {around}"))
    replacement = (
        None if paragraph.is_code else replacement_in(before + mention[0] + text[mention.end() :], name)
    )

    owner_name = short_owner(owner or "").lower()
    qualifier = (mention["qualifier"] or "").rstrip(".")
    is_owned = _stands_for(short_owner(qualifier).lower(), owner_name)
    is_near_owner = bool(
        owner_name and re.search(rf"\b{re.escape(owner_name)}\b", f"{text} {around}".lower())
    )
    is_code = bool(qualifier) or before.count("`") % 2 == 1 or after.startswith("(")
    is_word = name.isalpha() and (name.islower() or name.istitle())  # it may mean something else
    is_doubtful = is_word and (not is_code or bool(owner and qualifier and not is_owned))
    is_lone_keyword = bool(_KEYWORD.match(after)) and (before + after).count("`") == 2
    is_upgrading = bool(ABOUT_UPGRADING.search(f"{page.path} {' '.join(headings)}"))
    strength = (
        (0.6 if claim else 0.42 if is_near_change else 0.2)
        + 0.15 * is_owned
        + 0.05 * is_near_owner
        + 0.12 * bool(replacement)
        + 0.05 * (claim == "removed")
        + 0.15 * (is_heading and is_upgrading)
        + 0.04 * is_upgrading
        + (0.05 if is_upgrading or page.is_changelog else 0 if claim else -0.2)
        + 0.04 * bool(section.release)
        - 0.25 * is_bug_fix
        - 0.25 * is_doubtful
        - 0.15 * (is_word and bool(owner) and not is_near_owner and not is_lone_keyword)
    )
    line = paragraph.lines.start
    starts = (section.line, lead_in.lines.start if lead_in else line, line)
    place = FixLocation(
        page,
        section,
        next(at for at in starts if line - at < _SHOWN_ABOVE),
        paragraph.lines,
        min(1, strength),
    )
    if is_doubtful or not (claim or replacement):
        return Note(place)
    opening = (
        " ".join(page.markdown.split("\n", line + 6)[line : min(line + 6, section.end)])
        if is_heading
        else after
    )
    stated = _REMOVED_IN.search(opening) if claim else None
    if stated:
        return Note(place, "removed", stated[1], True, replacement)
    return Note(place, claim, section.release if claim else None, False, replacement)
