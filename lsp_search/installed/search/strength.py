"""How surely an entry answers, on a scale that holds across questions and beside web results."""

import math
from collections.abc import Mapping

from lsp_search.installed.search import weights
from lsp_search.installed.search.candidates import EntryCandidate
from lsp_search.installed.search.parsed_query import ParsedQuery
from lsp_search.installed.store.layout import LEVELS

WEAKEST = 0.1  # below this an entry is not shown
_BY_NAME, _NAMESAKE, _HALF_NAMESAKE = 0.9, 0.6, 0.4
_OFF_TOPIC_SHARE = 0.35


def strength(
    query: ParsedQuery, candidate: EntryCandidate, signals: Mapping[str, float], *, is_first: bool = True
) -> float:
    if signals["is_asked"]:
        is_plain_word = query.names[0].isalpha() and query.names[0].islower()
        is_at_hand = signals["near"] > 0.5 or signals["built_in"] or not is_plain_word
        is_meant = is_at_hand and not signals["internal"] and (is_first or signals["is_asked"] == 1)
        return _BY_NAME if is_meant else _NAMESAKE if signals["is_asked"] == 1 else _HALF_NAMESAKE
    if signals["subject"]:
        return round(0.5 + 0.4 * signals["mentioned"], 3)
    odds = weights.score(
        weights.STRENGTH_WITH_MODEL if "similarity" in signals else weights.STRENGTH, signals
    )
    sureness = 0.95 / (1 + math.exp(-odds))
    if any(candidate.codes.get(term, 0) <= LEVELS for term in query.outside):
        sureness *= _OFF_TOPIC_SHARE
    return round(min(sureness, _NAMESAKE) if query.is_name and not is_first else sureness, 3)
