"""The passages of a project's manuals that fix an error, best first."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from lsp_search.common.messages import Message
from lsp_search.common.words import terms
from lsp_search.guides.fixes.advice import SURE, advice_of, is_gone, numbers_of, replacement_of
from lsp_search.guides.fixes.error_pages import addresses_of
from lsp_search.guides.fixes.links import linked
from lsp_search.guides.fixes.mentions import short_owner
from lsp_search.guides.fixes.notes import notes_on
from lsp_search.guides.fixes.place import FixLocation, sections_at
from lsp_search.guides.fixes.wording import WEIGHTS, ErrorTerms
from lsp_search.guides.search.model import Match, Target
from lsp_search.guides.storage import open_manual
from lsp_search.guides.store import Manual
from lsp_search.installed.checks.problem import CodeProblem
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.cutting import excerpt
from lsp_search.passages.signals import weigh
from lsp_search.query.question import ParsedError

MAX_FIXES = 5
MAX_NOTES = 2
MAX_MANUALS = 3
_CHUNKS_READ = 12
_LEAST_STRENGTH = 0.2
_BEYOND_DOUBT = 0.85  # a note that gives advice though the error blames no library, or another
_LINKED_PAGE, _LINKED_SECTION = 0.4, 0.6  # added to a passage's score
# What is left of a score for each of these doubts.
_OF_AN_UNKNOWN_LIBRARY = 0.5
_OF_AN_IMPORT = _OF_A_PLUGIN = 0.7
_OF_A_CALLER = 0.85
_OF_AN_OLD_RELEASE = 0.8
_OF_A_MENTION = 0.4
_OF_A_GUESSED_NAME = 0.85
_OF_A_QUESTION = 0.5
_NAMED = re.compile(r"`([\w./ -]+?)(?:\(\)|=\w+)?`|\b(_*[a-z]+(?:_+[a-z]+)+_*|[a-z]+[A-Z]\w+)\b")
# A call, with the constant that is its argument; a command; an imported name.
_USED = re.compile(
    r"([A-Za-z_]\w*\.\w+(?:\((?:None|True|False|null)\)|(?=\()))"
    r"|^([a-z]+ [a-z-]+)$|^import \{? ?(\w+).* from "
)


class ErrorFix(NamedTuple):
    match: Match
    advice: Message | None


def with_fixes(
    matches: Sequence[Match], targets: Sequence[Target], error: ParsedError, limit: int
) -> list[ErrorFix]:
    """`matches` are what the error found as an ordinary question. A section that both ways find rises."""
    if error.is_own:
        return []
    wording = ErrorTerms(error)
    targets = [target for target in targets if _nearness(target, error)]
    asked = {(m.target, m.path, m.section.line): m for m in reversed(matches) if m.target in targets}
    found: list[tuple[Target, FixLocation, Message | None]] = []
    for target, manual in _manuals(targets, error):
        explained = ((place, None) for place in _explanations(manual, target, wording, error))
        for place, advice in (*_changes(manual, target, error), *explained):
            if match := asked.get((target, place.page.path, place.section.line)):
                place = place._replace(
                    strength=1 - (1 - place.strength) * (1 - _OF_A_QUESTION * match.strength)
                )
            found.append((target, place, advice))
        if any(advice for _, _, advice in found):  # the other manuals have less to do with the error
            break
    fixes: dict[str, ErrorFix] = {}
    for target, place, advice in sorted(found, key=lambda each: (not each[2], -each[1].strength)):
        if (
            len(fixes) < MAX_FIXES
            and place.strength >= _LEAST_STRENGTH
            and (text := _text_of(place)) not in fixes
        ):
            fixes[text] = ErrorFix(_match(target, place, wording), advice)
            asked.pop((target, place.page.path, place.section.line), None)
    others = [ErrorFix(replace(m, strength=_OF_A_QUESTION * m.strength), None) for m in asked.values()]
    return sorted([*fixes.values(), *others], key=lambda fix: (not fix.advice, -fix.match.strength))[:limit]


def with_replacement(problem: CodeProblem, path: Path) -> CodeProblem:
    """The problem with the new name, if its package's manual gives one. That may also make it sure."""
    owner, _, name = f"{problem.name}.{problem.keyword or ''}".rstrip(".").rpartition(".")
    notes = notes_on(manual, name, owner) if not problem.replacement and (manual := open_manual(path)) else []
    is_sure = problem.is_sure or is_gone(notes, problem.version)
    return replace(problem, replacement=problem.replacement or replacement_of(notes), is_sure=is_sure)


def _text_of(place: FixLocation) -> str:
    """A changelog's item is often repeated in the announcement of its release."""
    return "".join(place.page.markdown.split("\n", place.section.end)[place.section.line : place.section.end])


def _manuals(targets: Sequence[Target], error: ParsedError) -> list[tuple[Target, Manual]]:
    """With no library to blame there are many, and those that have the error's own words come first."""
    signs = [error.code, error.owner and short_owner(error.owner), error.missing, *error.fixed_wording[:2]]

    def promise(pair: tuple[Target, Manual]) -> list[float]:
        return [_nearness(pair[0], error), *(bool(pair[1].sections_with(sign)) for sign in signs if sign)]

    manuals = [(target, manual) for target in targets if (manual := open_manual(target.path)) and manual.size]
    return sorted(manuals, key=promise, reverse=True)[:MAX_MANUALS] if manuals[MAX_MANUALS:] else manuals


def _nearness(target: Target, error: ParsedError) -> float:
    """What is left of a score in this package's manual."""
    if _names(target, error.package or ""):
        return 1
    hosts = (link.partition("://")[2].partition("/")[0] for link in error.links)
    if _names(target, " ".join([*error.involved, *hosts, *(error.statement or "").split()[:1]])):
        return _OF_A_CALLER if error.package else _OF_AN_IMPORT
    if target.package.lower().partition("-")[0] in map(str.lower, error.involved):  # pytest-django
        return _OF_A_PLUGIN
    return 0 if error.package else _OF_AN_UNKNOWN_LIBRARY


def _names(target: Target, text: str) -> bool:
    """Also as the start of a name: `react-dom` and `pydantic_core` have no manuals of their own."""
    names = "|".join(re.escape(name.lower()) for name in (target.package, *target.aliases))
    return bool(re.search(rf"(?<![a-z\d])(?:{names})(?:js)?(?![a-z])", text.lower()))


def _changes(
    manual: Manual, target: Target, error: ParsedError
) -> Iterator[tuple[FixLocation, Message | None]]:
    """The notes on the name that is missing or, if none is, on those that the error and its line have."""
    if notes := notes_on(manual, error.missing, error.owner) if error.missing else []:
        is_sure = _names(target, error.package or "") or notes[0].place.strength >= _BEYOND_DOUBT
        advice = advice_of(notes, target.version) if is_sure else None
        for note in notes[:MAX_NOTES]:
            strength = (
                0.25 + 0.75 * note.place.strength if is_sure else _OF_A_GUESSED_NAME * note.place.strength
            )
            yield note.place._replace(strength=strength), advice
            advice = None
        return
    named = [*_NAMED.findall(error.headline)[:3], *_USED.findall(error.statement or "")[:3]]
    notes = [note for name in dict.fromkeys(map("".join, named)) for note in notes_on(manual, name, None)[:1]]
    for note in sorted(notes, key=lambda note: note.place.strength)[-1:]:
        if note.place.strength >= SURE:
            yield note.place._replace(strength=_OF_A_GUESSED_NAME * note.place.strength), None


def _explanations(
    manual: Manual, target: Target, wording: ErrorTerms, error: ParsedError
) -> Iterator[FixLocation]:
    index = manual.index
    scores = weigh(WEIGHTS, wording.signals(manual))
    if not error.code:
        scores *= _nearness(target, error)
    if error.missing and error.owner:  # only a note tells what became of it, and a mention says little
        scores *= _OF_A_MENTION * index.body.counts(terms(error.missing)[:1]).any(axis=0)
    pages = index.page[index.section]
    for number, line in (each for link in addresses_of(error) for each in linked(manual, link)):
        chunks = np.flatnonzero(pages == number)
        if line is None and len(chunks):
            scores[chunks[scores[chunks].argmax()]] += _LINKED_PAGE
            scores[chunks[0]] += _LINKED_PAGE / 2
        elif line is not None:
            scores[chunks[index.line[chunks] <= line][-1:]] += _LINKED_SECTION
    chunks = np.argsort(-scores, kind="stable")[:_CHUNKS_READ].tolist()
    for chunk, (page, section) in zip(chunks, sections_at(manual, index.section[chunks]), strict=True):
        is_old = section.release and numbers_of(target.version) >= (numbers_of(section.release)[0] + 2,)
        strength = float(1 - np.exp(-1.5 * max(0, scores[chunk]) * (_OF_AN_OLD_RELEASE if is_old else 1)))
        yield FixLocation(page, section, section.line, index.lines_of(chunk, section), strength)


def _match(target: Target, place: FixLocation, wording: ErrorTerms) -> Match:
    page, section = place.page, place.section
    end = with_subsections(page.sections, page.sections.index(section)).stop
    cut = excerpt(page.markdown.split("\n"), range(place.start, end), place.focus, wording.terms)
    return Match(
        target=target,
        path=page.path,
        section=section,
        line=cut.line,
        passage=cut.markdown,
        snippet=cut.snippet,
        strength=place.strength,
        online_url=page.online_url,
    )
