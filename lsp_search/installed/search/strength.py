"""How surely an entry answers, on a scale that holds across questions and beside web results."""

import math
from collections.abc import Mapping

from lsp_search.installed.search import weights
from lsp_search.installed.search.asked import Asked
from lsp_search.installed.search.candidates import Candidate
from lsp_search.installed.store.layout import LEVELS

WEAKEST = 0.1  # below this an entry is not shown
_BY_NAME = 0.9
_OFF_TOPIC_SHARE = 0.35


def strength(asked: Asked, candidate: Candidate, signals: Mapping[str, float]) -> float:
    if signals["is_asked"]:
        return _BY_NAME
    odds = weights.score(
        weights.STRENGTH_WITH_MODEL if "similarity" in signals else weights.STRENGTH, signals
    )
    sureness = 0.95 / (1 + math.exp(-odds))
    if any(candidate.codes.get(term, 0) <= LEVELS for term in asked.outside):
        sureness *= _OFF_TOPIC_SHARE
    return round(sureness, 3)
