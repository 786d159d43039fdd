"""Turns the sources' lists into one: merge, fold copies, score, label."""

import asyncio
import hashlib
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from lsp_search.common.cache import Cache
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.settings import Rating, Settings
from lsp_search.common.worker import Worker
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite
from lsp_search.ranking import scoring
from lsp_search.ranking.copies import fold
from lsp_search.ranking.credibility import Judge, installed_label
from lsp_search.ranking.fit import OTHER_LANGUAGE, Fit
from lsp_search.ranking.merging import Candidate, merge
from lsp_search.ranking.result import Result
from lsp_search.ranking.similarity import Similarity, compare, load
from lsp_search.ranking.versions import version_in_title, versioned

log = logging.getLogger(__name__)

MAX_TEXT = 1000  # characters of a title and snippet that are compared with the query
WORKER_SECONDS = 20


class Ranker:
    def __init__(self, worker: Worker, cache: Cache) -> None:
        self._worker = worker
        self._cache = cache

    async def warm_up(self, settings: Settings | None = None) -> None:
        """Load scikit-learn in the worker, and the model if the settings name one that is here."""
        with _surviving_the_worker():
            await self._worker.run(load, _model(settings or Settings())[0], timeout=WORKER_SECONDS)

    async def rank(
        self,
        outcomes: Sequence[Outcome],
        rewrite: Rewrite,
        stack: Stack,
        settings: Settings,
        sites: Mapping[str, Rating],
        *,
        patience: float | None = None,
    ) -> list[Result]:
        """Every result, best first. `outcomes` come in the order of the sources, which breaks ties.

        If the worker is still loading or busy after `patience` seconds, texts are not compared.
        """
        local = [hit for outcome in outcomes if outcome.source == "installed" for hit in outcome.hits]
        web = [outcome for outcome in outcomes if outcome.source != "installed" and outcome.hits]
        if not web:
            return _local_results(local, [])
        try:
            async with asyncio.timeout(patience):
                likeness = await self._likeness(web, rewrite, stack, settings)
        except TimeoutError:
            likeness = {}
        return await asyncio.to_thread(_order, web, local, likeness, rewrite, stack, sites)

    async def _likeness(
        self, web: Sequence[Outcome], rewrite: Rewrite, stack: Stack, settings: Settings
    ) -> dict[str, Similarity]:
        """By text. What was computed for a query is kept, so that repeating it needs no worker."""
        query = rewrite.sent.words or rewrite.local
        context = (
            "" if rewrite.own_subject else " ".join(sorted(i.name for i in stack.items if i.weight > 0.5))
        )
        model, weights = _model(settings)
        digests = {text: _digest(text) for outcome in web for text in map(_text, outcome.hits)}
        key = [text.encode(errors="replace") for text in (query, context, weights)]
        kept = await self._cache.get("similarity", key, dict[bytes, Similarity])
        if kept and all(digest in kept.value for digest in digests.values()):
            return {text: kept.value[digest] for text, digest in digests.items()}
        scores: list[Similarity] = []
        with _surviving_the_worker():
            scores = await self._worker.run(
                compare, query, context, list(digests), model, timeout=WORKER_SECONDS
            )
        if scores and (not model or scores[0].in_meaning is not None):
            await self._cache.put("similarity", key, dict(zip(digests.values(), scores, strict=True)))
        return dict(zip(digests, scores, strict=False))


@contextmanager
def _surviving_the_worker() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the engines' order is worth more than a failed search
        log.warning("Ranking without text similarity: %r", error)


def _model(settings: Settings) -> tuple[str | None, str]:
    """Its folder and the fingerprint of its weights."""
    if not settings.model:
        return None, ""
    from lsp_search.semantic.model import available, fingerprint

    folder = available(settings)
    return folder, fingerprint(folder) if folder else ""


def _text(hit: Hit) -> str:
    return f"{hit.title[:MAX_TEXT]}. {hit.snippet[:MAX_TEXT]}"[:MAX_TEXT].encode(errors="replace").decode()


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def _order(
    web: Sequence[Outcome],
    local: Sequence[Hit],
    likeness: Mapping[str, Similarity],
    rewrite: Rewrite,
    stack: Stack,
    sites: Mapping[str, Rating],
) -> list[Result]:
    judge, fit = Judge(stack, sites), Fit(rewrite, stack)
    candidates = [c for c in merge(web, rewrite.shown) if judge.rating(c.page) != "block"]
    candidates = fold(candidates, lambda candidate: judge.may_be_copy(candidate.page))
    if any(not c.off_topic for c in candidates) or any((hit.strength or 0) > scoring.WEAK for hit in local):
        candidates = [candidate for candidate in candidates if not candidate.off_topic]
    results, good = [], []
    for candidate in candidates:
        alike = [likeness.get(_text(seen.hit), Similarity()) for seen in candidate.sightings]
        suits = fit.factor(candidate.hit, candidate.page)
        places = candidate.places()
        relevance = max(scoring.relevance(places, each) for each in alike)
        result = _web_result(candidate, relevance * suits, judge)
        results.append(result)
        if suits > OTHER_LANGUAGE and result.label.credibility != "low" and not candidate.off_topic:
            good.append(result.score)
    return sorted(_local_results(local, good) + results, key=lambda result: -result.score)


def _web_result(candidate: Candidate, score: float, judge: Judge) -> Result:
    hit, page = candidate.hit, candidate.page
    label = judge.label(hit, page)
    link = versioned(hit.url, judge.owners)
    version, note = (
        (link.version, link.note) if link else version_in_title(hit.title, judge.owners) or (None, None)
    )
    score *= scoring.reliance(hit, label, judge.rating(page))
    score *= scoring.OWN_DOCS if judge.owners.of(page) else 1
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
    )


def _local_results(hits: Sequence[Hit], good_web_scores: Sequence[float]) -> list[Result]:
    return [
        Result(
            key=hit.url,
            hit=hit,
            sources=("installed",),
            score=score,
            label=installed_label(),
            version=hit.version,
        )
        for hit, score in zip(hits, scoring.local_scores(hits, good_web_scores), strict=True)
    ]
