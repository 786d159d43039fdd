"""The key points: sentences that are central, on the subject, early, well voted and able to stand alone."""

import math
import re

import numpy as np

from lsp_search.pages.digest.sentences import ENDED, is_label, nearly_same
from lsp_search.pages.digest.study import Sentence, Study, Vector
from lsp_search.pages.summary import Point

MIN_POINTS = 5
MAX_POINTS = 7
_DUPLICATE = 0.8  # cosine
_REDUNDANCY_COST = 0.3

_FULL_LENGTH = 120  # bytes: some twenty words, or forty Chinese characters
# What keeps a sentence from standing alone, and how much that costs.
_FLAWS = [
    (0.1, re.compile(r"[:：]\W{0,3}$")),
    (0.35, re.compile(r"[?？]\W{0,3}$")),
    (0.13, re.compile(r"\b(?:I|[Mm]y|me)\b|我(?!们)")),
    (0.08, re.compile(r"^(?:(?:Th(?:is|at|ese|ose|ey|en)|It|But|And|Also|However|Here|Or)\b|[这但它])")),
    (0.12, re.compile(r"https?://|\b(?:[Ss]ee|here|link|[Tt]hanks?|[Hh]ope|EDIT)\b|[谢感]谢|[参详]见|如下")),
    (0.3, re.compile(r"^(?:Added|New|Changed) in version")),  # that is key data
]


def key_points(study: Study) -> tuple[Point, ...]:
    chosen = _choose(study, _scores(study))
    return tuple(
        Point(sentence.text, sentence.section.page.url, sentence.section.link) for sentence in chosen
    )


def _scores(study: Study) -> Vector:
    own = [
        study.focus[sentence.section] + study.standing[sentence.section] + _form(sentence)
        for sentence in study.sentences
    ]
    return np.asarray(np.array(own) + study.centrality + 0.5 * study.relevance)


def _form(sentence: Sentence) -> float:
    text = sentence.text
    length = len(text.encode(errors="ignore")) / _FULL_LENGTH
    return (
        0.5 / math.sqrt(1 + sentence.place)
        + 0.2 * min(length, 1)
        - 0.06 * max(length - 2, 0)
        + 0.12 * bool(ENDED.search(text))
        - 0.3 * is_label(text)
        - sum(cost for cost, flaw in _FLAWS if flaw.search(text))
    )


def _choose(study: Study, scores: Vector) -> list[Sentence]:
    """Maximal marginal relevance: each point is the best of those unlike the ones before it."""
    chosen: list[Sentence] = []
    variants: list[Sentence] = []  # of a point, with other numbers: they only fill in
    likeness = np.zeros(len(scores))
    floor = scores.max(initial=0) - 0.8
    while len(chosen) < MAX_POINTS and (likeness < _DUPLICATE).any():
        best = int(np.argmax(np.where(likeness < _DUPLICATE, scores - _REDUNDANCY_COST * likeness, -np.inf)))
        if len(chosen) >= MIN_POINTS and scores[best] < floor:
            break
        sentence = study.sentences[best]
        if not any(_repeats(sentence, earlier) for earlier in chosen + variants[:MIN_POINTS]):
            is_variant = any(_pattern(sentence) == _pattern(earlier) for earlier in chosen)
            (variants if is_variant else chosen).append(sentence)
        likeness = np.maximum(likeness, study.likeness(best))
        likeness[best] = 1
    return chosen + variants[: max(0, MIN_POINTS - len(chosen))]


def _pattern(sentence: Sentence) -> str:
    return re.sub(r"\d+", "0", sentence.text)


def _repeats(one: Sentence, other: Sentence) -> bool:
    return nearly_same(one.terms, other.terms) if one.terms else one.text == other.text
