"""Turns the sources' lists into one: merge, fold copies, score, label."""

import asyncio
import hashlib
import logging
import re
from collections.abc import Mapping, Sequence, Set

from msgspec.structs import replace

from lsp_search.common.cache import Cache
from lsp_search.common.failures import Failure
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.settings import Rating, Settings
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Stack, Weight
from lsp_search.query.question import Rewrite
from lsp_search.ranking import scoring
from lsp_search.ranking.copies import fold
from lsp_search.ranking.credibility import CredibilityRater
from lsp_search.ranking.fit import OTHER_LANGUAGE, Fit
from lsp_search.ranking.local import merge_local
from lsp_search.ranking.merging import Candidate, merge
from lsp_search.ranking.result import Passage, Ranking, Result
from lsp_search.ranking.similarity import Similarity, by_meaning, by_words
from lsp_search.ranking.versions import version_in_title, versioned
from lsp_search.semantic.model import usable

log = logging.getLogger(__name__)

MAX_TEXT = 1000  # characters of a title and snippet that are compared with the query
WORKER_SECONDS = 20
LEADING_PLACES = 3
_ONLY_CODE = re.compile(r"```[^`]*```\s*")


class Ranker:
    def __init__(self, worker: Worker, cache: Cache) -> None:
        self._worker = worker
        self._cache = cache

    async def warm_up(self, settings: Settings) -> None:
        """Load the libraries, and the model if it is here, before the results arrive."""
        await asyncio.to_thread(by_words, ["up"], "warm")
        if model := await asyncio.to_thread(usable, settings):
            await self._by_meaning(["up"], "warm", model.folder, None)

    async def ranked(
        self,
        outcomes: Sequence[Outcome],
        rewrite: Rewrite,
        stack: Stack,
        settings: Settings,
        sites: Mapping[str, Rating],
        *,
        timeout_s: float | None = None,
    ) -> Ranking:
        """`outcomes` come in the order of the sources, which breaks ties.

        If the model is still loading or busy after `timeout_s` seconds, only words are compared.
        """
        web = _web(outcomes)
        likeness = await self._likeness(web, rewrite, stack, settings, timeout_s) if web else {}
        return await asyncio.to_thread(_order, outcomes, likeness, rewrite, stack, sites)

    async def _likeness(
        self,
        web: Sequence[Outcome],
        rewrite: Rewrite,
        stack: Stack,
        settings: Settings,
        timeout_s: float | None,
    ) -> dict[str, Similarity]:
        """By text. What was computed for a query is kept, so that repeating it loads no library."""
        query = rewrite.sent.words or rewrite.local
        context = (
            ""
            if rewrite.own_subject
            else " ".join(sorted(i.name for i in stack.items if i.weight >= Weight.IMPORTED))
        )
        found = await asyncio.to_thread(usable, settings)
        model, weights = (found.folder, found.fingerprint) if found else (None, "")
        digests = {text: _digest(text) for outcome in web for text in map(_text, outcome.hits)}
        key = [text.encode(errors="replace") for text in (query, context, weights)]
        kept = await self._cache.get("likeness", key, dict[bytes, Similarity])
        if kept and all(digest in kept.value for digest in digests.values()):
            return {text: kept.value[digest] for text, digest in digests.items()}
        texts = list(digests)
        columns = await asyncio.to_thread(by_words, texts, query, context)
        if model and (meanings := await self._by_meaning(texts, query, model, timeout_s)):
            columns.append(meanings)
        scores = list(map(Similarity, *columns))
        if not model or scores[0].in_meaning is not None:
            await self._cache.put("likeness", key, dict(zip(digests.values(), scores, strict=True)))
        return dict(zip(texts, scores, strict=True))

    async def _by_meaning(
        self, texts: list[str], query: str, model: str, timeout_s: float | None
    ) -> list[float]:
        try:
            async with asyncio.timeout(timeout_s):
                return await self._worker.run(by_meaning, texts, query, model, timeout=WORKER_SECONDS)
        except (Failure, TimeoutError) as error:
            log.info("Ranking without the model: %r", error)
            return []


def _web(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.hits and not outcome.local]


def _text(hit: Hit) -> str:
    return f"{hit.title[:MAX_TEXT]}. {hit.snippet[:MAX_TEXT]}"[:MAX_TEXT].encode(errors="replace").decode()


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _order(
    outcomes: Sequence[Outcome],
    likeness: Mapping[str, Similarity],
    rewrite: Rewrite,
    stack: Stack,
    sites: Mapping[str, Rating],
) -> Ranking:
    rater, fit, local = (
        CredibilityRater(stack, sites),
        Fit(rewrite, stack),
        merge_local([o for o in outcomes if o.local]),
    )
    found = merge(_web(outcomes), rewrite.shown)
    allowed = [candidate for candidate in found if rater.rating(candidate.page) != "block"]
    candidates = fold(allowed, lambda candidate: rater.may_be_copy(candidate.page))
    if any(not c.off_topic for c in candidates) or any(result.score > scoring.WEAK for result in local):
        candidates = [candidate for candidate in candidates if not candidate.off_topic]
    may_lead = {r.key for r in local if r.hit.passage and r.score >= scoring.LEADING_STRENGTH}
    results, good = [], []
    for candidate in candidates:
        alike = [likeness[_text(seen.hit)] for seen in candidate.sightings]
        suits = fit.factor(candidate.hit, candidate.page)
        places = candidate.places()
        relevance = max(scoring.relevance(places, each) for each in alike)
        result = _web_result(candidate, relevance * suits, rater)
        results.append(result)
        if suits > OTHER_LANGUAGE and result.label.credibility != "low" and not candidate.off_topic:
            good.append(result.score)
            if result.hit.answer_html and scoring.is_same_question(
                rewrite.sent.words, result.hit.title, alike
            ):
                may_lead.add(result.key)
    scores = scoring.local_scores([result.score for result in local], good)
    results[:0] = (replace(result, score=score) for result, score in zip(local, scores, strict=True))
    results.sort(key=lambda result: (result.weak, -result.score))
    return Ranking(results, _lead(results, may_lead), len(found) - len(allowed))


def _web_result(candidate: Candidate, score: float, rater: CredibilityRater) -> Result:
    hit, page = candidate.hit, candidate.page
    label = rater.label(hit, page)
    link = versioned(hit.url, rater.owners)
    version, note = (
        (link.version, link.note) if link else version_in_title(hit.title, rater.owners) or (None, None)
    )
    score *= scoring.reliance(hit, label, rater.rating(page))
    score *= scoring.OWN_DOCS if rater.owners.of(page) else 1
    score *= scoring.OTHER_VERSION if note else 1
    score *= scoring.OFF_TOPIC if candidate.off_topic else 1
    return Result(
        key=candidate.key,
        hit=hit,
        sources=candidate.sources,
        score=score,
        label=label,
        version=version,
        version_note=note,
        copies=candidate.copies,
        weak=candidate.off_topic,
    )


def _lead(results: Sequence[Result], may_lead: Set[str]) -> Passage | None:
    """Of the first results, the first that has a passage and is sure enough. A bare signature comes last."""
    sure = [result for result in results[:LEADING_PLACES] if result.key in may_lead]
    first = min(sure, key=lambda result: bool(_ONLY_CODE.fullmatch(result.hit.passage or "")), default=None)
    return Passage(result=first, markdown=first.hit.passage or "") if first else None
