"""Makes one list of what the sources on this machine found."""

import re
from collections.abc import Sequence
from itertools import accumulate

from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import message
from lsp_search.passages.repeats import SeenText
from lsp_search.ranking.result import Label, Result

WEAK = 0.15  # a hit with less strength is unlikely to answer
# Past a source's first hits each counts for less, or a large manual would crowd out every docstring.
FULL_HITS, FURTHER_HIT = 3, 0.6
_SHOWN = 2  # an entry is this much likelier to answer if a passage of its package's manual shows it
_FROM_HERE = message("The docs of the version that you have installed")


def merge_local(outcomes: Sequence[Outcome]) -> list[Result]:
    """Strongest first, with the strength as the score. Advice leads."""
    results = []
    for outcome in outcomes:
        others = [hit for other in outcomes if other is not outcome for hit in other.hits]
        own = accumulate((1 if hit.advice else hit.strength or 0 for hit in outcome.hits), min)
        raised = [(_raised(one, hit, others), hit) for one, hit in zip(own, outcome.hits, strict=True)]
        raised.sort(key=lambda pair: -pair[0])
        for place, (strength, hit) in enumerate(raised, 1):
            score = strength * FURTHER_HIT ** max(0, place - FULL_HITS)
            results.append(
                Result(
                    key=hit.url,
                    hit=hit,
                    sources=(outcome.source,),
                    score=score,
                    label=Label("high", hit.provenance or _FROM_HERE),
                    version=hit.version,
                    weak=score < WEAK,
                )
            )
    # A manual often shows a docstring again. Within one source, like texts are different entries.
    seen = {outcome.source: SeenText() for outcome in outcomes}
    kept = []
    for result in sorted(results, key=lambda result: -result.score):
        passage, [source] = result.hit.passage or "", result.sources
        if not any(texts.has(passage) for other, texts in seen.items() if other != source):
            seen[source].add(passage)
            kept.append(result)
    return kept


def _raised(strength: float, hit: Hit, others: Sequence[Hit]) -> float:
    """If another source's passage shows the hit's name as code. It stays below that passage."""
    if not hit.symbol:
        return strength
    name = hit.symbol.rpartition(".")[2]
    showing = [
        other.strength or 0
        for other in others
        if other.package == hit.package and _has_as_code(other.passage or "", name)
    ]
    return max(strength, min(_SHOWN * strength, 0.99 * max(showing, default=0)))


def _has_as_code(markdown: str, name: str) -> bool:
    return name in markdown and bool(re.search(rf"\b{re.escape(name)}[`(]", markdown))
