"""Ranks the chunks of the project's manuals for a question, and cuts out their passages."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

import numpy as np

from lsp_search.common.words import terms
from lsp_search.guides.model import GuidePage
from lsp_search.guides.search import vectors
from lsp_search.guides.search.candidates import measure
from lsp_search.guides.search.model import Match, Target
from lsp_search.guides.storage import open_manual
from lsp_search.guides.store import Manual
from lsp_search.passages import weights
from lsp_search.passages.chunks import with_subsections
from lsp_search.passages.cutting import excerpt
from lsp_search.passages.postings import Array
from lsp_search.passages.repeats import SeenText
from lsp_search.passages.signals import Signals, weigh
from lsp_search.semantic.model import Model

MAX_SUBJECTS = 5  # manuals that one search ranks
MAX_OTHERS = 2  # manuals that the search is not about, and results from them
GOOD_ENOUGH = 0.3  # with such a strength, the manuals that the search is not about are left alone
STRONGEST = 0.88  # below a docstring that was asked for by name
_NAMED_AMONG = 10
# Added to a manual's log odds when it is no subject, is unlikely too, or the question names another.
OTHER_ODDS, UNLIKELY_ODDS, UNNAMED_ODDS = -0.5, -2.0, -0.7


class ScoredChunk(NamedTuple):
    strength: float
    target: Target
    manual: Manual
    chunk: int
    terms: list[str]


def find(targets: Sequence[Target], question: str, limit: int, model: Model | None) -> list[Match]:
    """With a model, call it only inside a Worker."""
    manuals = {target: manual for target in targets if (manual := open_manual(target.path)) and manual.size}
    is_any_named = any(target.without_name(question) != question for target in manuals if target.is_subject)

    def scored(target: Target) -> list[ScoredChunk]:
        manual, text = manuals[target], target.without_name(question)
        cosines = vectors.cosines(manual, model, text) if model else None
        candidates = measure(manual, text, cosines)
        odds = log_odds(candidates.signals) if len(candidates.chunks) else np.zeros(0)
        is_unlikely = target.is_unlikely or _is_about_an_add_on(question, target, manual)
        odds += OTHER_ODDS * (not target.is_subject) + UNLIKELY_ODDS * is_unlikely
        odds += UNNAMED_ODDS * (is_any_named and text == question)
        pairs = zip(1 / (1 + np.exp(-odds)), candidates.chunks, strict=True)
        return [
            ScoredChunk(float(strength), target, manual, chunk, candidates.terms) for strength, chunk in pairs
        ]

    wanted = terms(question)
    by_promise = sorted(
        manuals,
        key=lambda target: (target.without_name(question) == question, -_promise(manuals[target], wanted)),
    )
    subjects = [target for target in by_promise if target.is_subject][:MAX_SUBJECTS]
    found = [chunk for target in subjects for chunk in scored(target)]
    if not any(chunk.strength >= GOOD_ENOUGH for chunk in found):
        others = [target for target in by_promise if target not in subjects][:MAX_OTHERS]
        guesses = (chunk for target in others for chunk in scored(target))
        found += nlargest(MAX_OTHERS, guesses, key=lambda chunk: chunk.strength)
    found.sort(key=lambda chunk: -chunk.strength)
    named = [chunk for chunk in found[:_NAMED_AMONG] if _defines(chunk, question)]
    found[:0] = [chunk._replace(strength=STRONGEST) for chunk in named[:1]]
    return list(islice(matches(found), limit))


def _is_about_an_add_on(question: str, target: Target, manual: Manual) -> bool:
    """One that is named after the package, as `pytest-cov` is, and that the manual never mentions."""
    named = re.findall(rf"(?<![\w-]){re.escape(target.package)}(?:-[a-z]\w+)+", question, re.IGNORECASE)
    return not all(map(manual.sections_with, named))


def _defines(chunk: ScoredChunk, question: str) -> bool:
    """Is the question just a name, such as a setting's or an option's, and is this its definition?"""
    name = chunk.target.without_name(question).removesuffix("()")
    if " " in name or (name.isalpha() and name.islower()):
        return False
    section = chunk.manual.section_at(chunk.manual.index.section[chunk.chunk])[1]
    return section.kind == "definition" and any(f".{each}".endswith(f".{name}") for each in section.names)


def log_odds(signals: Signals) -> Array:
    """That each chunk answers. They order a manual's chunks as their scores do."""
    order, strength, floor = (
        (weights.ORDER_WITH_MODEL, weights.STRENGTH_WITH_MODEL, weights.FLOOR_WITH_MODEL)
        if "meaning" in signals
        else (weights.ORDER, weights.STRENGTH, weights.FLOOR)
    )
    return weigh(strength, confidence(weigh(order, signals), signals, floor))


def confidence(scores: Array, signals: Signals, floor: float) -> Signals:
    """How good a chunk is beside the others, and how much of the question the manual never speaks of.

    `floor` stands in for the rivals that a short manual lacks, whose only match would otherwise look sure.
    """
    rivals = np.maximum(floor, np.logaddexp.reduce(scores))
    return {"one": np.ones(1), "score": scores, "rivals": rivals, "unknown": signals["unknown"]}


def matches(found: Sequence[ScoredChunk]) -> Iterator[Match]:
    """One for a section, and none that an earlier passage shows, here or on another page."""

    @cache
    def outline(manual: Manual, number: int) -> tuple[GuidePage, list[str], list[range]]:
        page = manual.page_at(number)
        return page, page.markdown.split("\n"), []

    seen, snippets = SeenText(), set[str]()
    for strength, target, manual, chunk, wanted in found:
        page_number, number = manual.place_of(manual.index.section[chunk])
        page, lines, shown = outline(manual, page_number)
        focus = manual.index.lines_of(chunk, page.sections[number])
        if any(focus.start in earlier for earlier in shown):
            continue
        cut = excerpt(lines, with_subsections(page.sections, number), focus, wanted)
        # The same snippet: a section that only introduces the subsection which is listed already.
        if not cut.markdown or seen.has(cut.markdown) or (cut.snippet and cut.snippet in snippets):
            continue
        seen.add(cut.markdown)
        snippets.add(cut.snippet)
        shown += [range(cut.line, cut.end), range(page.sections[number].line, page.sections[number].end)]
        yield Match(
            target=target,
            path=page.path,
            section=page.sections[number],
            line=cut.line,
            passage=cut.markdown,
            snippet=cut.snippet,
            strength=round(min(strength, STRONGEST), 3),
            online_url=page.online_url,
        )


def _promise(manual: Manual, wanted: Sequence[str]) -> float:
    """How likely the manual is to use the question's terms, from their counts alone."""
    body = manual.index.body
    return sum(
        float(np.log1p(1e5 * len(body.positions_of(term)) / (body.bounds[-1] + 5e4))) for term in wanted
    )
