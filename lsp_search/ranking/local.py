"""Makes one list of what the sources on this machine found."""

from collections.abc import Sequence
from itertools import accumulate

from lsp_search.common.hits import Outcome
from lsp_search.common.messages import message
from lsp_search.passages.repeats import SeenText
from lsp_search.ranking.result import Label, Result

WEAK = 0.15  # a hit with less strength is unlikely to answer
# Past a source's first hits each counts for less, or a large manual would crowd out every docstring.
FULL_HITS, FURTHER_HIT = 3, 0.6
_FROM_HERE = message("The docs of the version that you have installed")


def merge_local(outcomes: Sequence[Outcome]) -> list[Result]:
    """Strongest first, with the strength as the score. Each source's own order is kept, and advice leads."""
    results = []
    for outcome in outcomes:
        own = accumulate((1 if hit.advice else hit.strength or 0 for hit in outcome.hits), min)
        strengths = (one * FURTHER_HIT ** max(0, place - FULL_HITS) for place, one in enumerate(own, 1))
        results += [
            Result(
                key=hit.url,
                hit=hit,
                sources=(outcome.source,),
                score=strength,
                label=Label("high", hit.provenance or _FROM_HERE),
                version=hit.version,
                weak=strength < WEAK,
            )
            for hit, strength in zip(outcome.hits, strengths, strict=True)
        ]
    # A manual often shows a docstring again. Within one source, like texts are different entries.
    seen = {outcome.source: SeenText() for outcome in outcomes}
    kept = []
    for result in sorted(results, key=lambda result: -result.score):
        passage, [source] = result.hit.passage or "", result.sources
        if not any(texts.has(passage) for other, texts in seen.items() if other != source):
            seen[source].add(passage)
            kept.append(result)
    return kept
