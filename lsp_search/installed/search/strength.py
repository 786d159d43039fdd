"""The chance that an entry answers, on a scale that holds across questions and beside other sources."""

import math
from collections.abc import Mapping

from lsp_search.installed.search import weights
from lsp_search.installed.search.candidates import EntryCandidate
from lsp_search.installed.search.parsed_query import ParsedQuery
from lsp_search.installed.store.layout import LEVELS

WEAKEST = 0.01  # below this an entry is not shown
_BY_NAME, _BY_SHORT_NAME, _NAMESAKE, _HALF_NAMESAKE = 0.9, 0.7, 0.45, 0.3
_OFF_TOPIC_SHARE = 0.2
_UNLIKELY_SHARE = 0.4


def strength(
    query: ParsedQuery, candidate: EntryCandidate, signals: Mapping[str, float], *, is_first: bool
) -> float:
    is_plain_word = query.is_name and query.names[0].isalpha() and query.names[0].islower()
    # "django signals" asks about a topic, though something bears that name.
    if signals["is_asked"] and not (is_plain_word and query.libraries.surely):
        is_at_hand = signals["near"] > 0.5 or signals["built_in"] or not is_plain_word
        is_meant = is_first and is_at_hand and not signals["internal"]
        if signals["is_asked"] == 1:
            return _BY_NAME if is_meant else _NAMESAKE
        return _BY_SHORT_NAME if is_meant else _HALF_NAMESAKE
    if signals["subject"]:
        return round(0.5 + 0.4 * signals["mentioned"], 3)
    odds = weights.score(
        weights.STRENGTH_WITH_MODEL if "similarity" in signals else weights.STRENGTH, signals
    )
    chance = 1 / (1 + math.exp(min(-odds, 50)))
    if any(candidate.codes.get(term, 0) <= LEVELS for term in query.outside):
        chance *= _OFF_TOPIC_SHARE
    # The words of an error seldom describe the API that would help, and internals are seldom the way to go.
    if query.is_error or signals["internal"] or signals["tooling"]:
        chance *= _UNLIKELY_SHARE
    return round(min(chance, _NAMESAKE if query.is_name and not is_first else _BY_NAME), 3)
