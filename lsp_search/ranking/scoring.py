"""The score of a result: how relevant it is, times how much it can be relied on."""

import math
from collections.abc import Sequence
from datetime import UTC, datetime

from lsp_search.common.hits import Hit
from lsp_search.common.settings import Rating
from lsp_search.common.words import terms
from lsp_search.ranking.result import Label
from lsp_search.ranking.similarity import Similarity

# Relevance is a weighted mean, in which the engines' order has weight 1.
WORDS = 0.75
CONTEXT = 0.1
MEANING = 3.5
HALF_VALUE_PLACE = 10  # an engine's eleventh result is worth half its first
FURTHER_VOTE = 0.5  # what a second index adds, beside the first

_BY_CREDIBILITY = {"high": 1.1, "medium": 1.0, "low": 0.5}
_BY_RATING = {"high": 1.6, "low": 0.35}
OWN_DOCS = 1.1  # a page of one of the project's own dependencies
OTHER_VERSION = 0.9
OFF_TOPIC = 0.1

# A local hit this weak stands below every good web result, and this strong above them all.
WEAK, STRONG = 0.4, 0.8
FURTHER_LOCAL_HIT = 0.82  # each counts for less than the one before, to leave room for the web

LEADING_STRENGTH = 0.57  # what a local hit needs for its passage to lead
# A question on Stack Exchange that is this like the query is the same question, and its answer may lead.
SAME_TERMS, SAME_MEANING = 0.5, 0.75


def is_same_question(query: str, title: str, likeness: Sequence[Similarity]) -> bool:
    """Words are compared with the title alone, because an answer has many that the question lacks."""
    asked, titled = set(terms(query)), set(terms(title))
    is_same = len(asked & titled) > SAME_TERMS * len(asked | titled)
    return is_same or any((each.in_meaning or 0) >= SAME_MEANING for each in likeness)


def relevance(places: Sequence[int], likeness: Similarity) -> float:
    first, *further = (HALF_VALUE_PLACE / (HALF_VALUE_PLACE + place) for place in places)
    total = first + FURTHER_VOTE * sum(further) + WORDS * likeness.to_query + CONTEXT * likeness.to_context
    if likeness.in_meaning is None:
        return total / (1 + WORDS + CONTEXT)
    return (total + MEANING * likeness.in_meaning) / (1 + WORDS + CONTEXT + MEANING)


def reliance(hit: Hit, label: Label, rating: Rating | None) -> float:
    factor = _BY_RATING.get(rating or "", _BY_CREDIBILITY[label.credibility])
    if hit.accepted:
        factor *= 1.05
    if hit.state == "closed":  # more likely to end in a fix
        factor *= 1.04
    if hit.advice:  # it names the release with the fix
        factor *= 1.3
    if hit.votes and hit.votes > 0:
        factor *= 1 + 0.04 * min(3, math.log10(1 + hit.votes))
    return factor * _freshness(hit.published_at)


def local_scores(strengths: Sequence[float], good_web_scores: Sequence[float]) -> Sequence[float]:
    """Puts hits from this machine, strongest first, on the scale of the web results."""
    if not good_web_scores:
        return strengths
    low, high = min(good_web_scores), max(good_web_scores)
    scores: list[float] = []
    for place, own in enumerate(strengths):
        strength = own * FURTHER_LOCAL_HIT**place
        if strength <= WEAK:
            score = 0.95 * low * strength / WEAK
        else:
            score = 0.95 * low + (1.01 * high - 0.95 * low) * (strength - WEAK) / (STRONG - WEAK)
        scores.append(score)
    return scores


def _freshness(published_at: str | None) -> float:
    """No loss for two years or an unknown date, then 1.5% a year up to 15%."""
    try:
        year = datetime.fromisoformat(published_at or "").year
    except ValueError:
        return 1
    return 1 - 0.015 * min(10, max(0, datetime.now(UTC).year - year - 2))
