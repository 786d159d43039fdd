"""One search: asks every source at once, ranks what comes, and yields the findings as they stand."""

import asyncio
from collections.abc import AsyncGenerator
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.hits import Outcome, asked_on_the_web
from lsp_search.common.lazy import lazy, load
from lsp_search.common.messages import Message, message
from lsp_search.common.progress import silent
from lsp_search.common.settings import Rating, Settings
from lsp_search.common.tasks import Tasks
from lsp_search.query.question import Rewrite
from lsp_search.query.rewrite import rewrite
from lsp_search.ranking.findings import Findings, Stage, with_late
from lsp_search.ranking.ratings import load_ratings
from lsp_search.research import history
from lsp_search.research.arguments import SearchArguments
from lsp_search.research.services import Services
from lsp_search.research.use_case import Command
from lsp_search.research.web_hits import with_answer_text, with_fix_advice
from lsp_search.semantic import model
from lsp_search.sources.base import LocalRequest
from lsp_search.sources.phrasing import browser_url
from lsp_search.sources.scheduler import Job, Scheduler

if TYPE_CHECKING:
    from lsp_search.research import page_reading
    from lsp_search.semantic import download
else:
    page_reading, download = lazy("lsp_search.research.page_reading"), lazy("lsp_search.semantic.download")

# Sources that have not answered by now are not in the cache, so their results will need comparing.
_CACHE_READ_S = 0.03
_FINISHING_S = 0.1
_BLINK_S = 0.012  # a search that is over this soon is shown once


async def find(services: Services, command: Command[SearchArguments]) -> AsyncGenerator[Findings]:
    """One of the findings is the reply. Closing the stream ends the search, except for paid calls."""
    rewritten, (sites, problems) = await asyncio.gather(
        rewritten_question(services, command), site_ratings(command.settings)
    )
    settings = command.settings
    deadline = asyncio.get_running_loop().time() + settings.timeout_ms / 1000
    jobs = await _jobs(services, command, rewritten, deadline)
    scheduler = Scheduler(jobs, command.edge.policy, deadline=deadline, limit=settings.max_results)
    search = _Search(services, command, rewritten, scheduler, sites, problems)
    shown: Findings | None = None
    try:
        while command.edge.policy.streams and await search.has_news_before_reply(shown):
            yield (shown := await search.findings("early"))
        yield (shown := await search.reply())
        while not shown.done:
            await search.news_since(shown)
            if not command.edge.policy.streams:
                # With nobody to show them to, late results still fill the cache.
                shown = replace(shown, outcomes=scheduler.outcomes, done=not scheduler.busy)
            else:
                yield (shown := with_late(shown, await search.findings("late")))
    except asyncio.CancelledError:
        if shown and not shown.done and command.edge.policy.streams:
            scheduler.cancel()
            stage: Stage = "early" if shown.stage == "early" else "late"
            yield replace(shown, outcomes=scheduler.outcomes, stage=stage, done=True)
        raise
    finally:
        await search.close()


async def rewritten_question(services: Services, command: Command[SearchArguments]) -> Rewrite:
    question = command.arguments.question(command.stack, from_agent=command.edge.is_agent)
    return await asyncio.to_thread(
        rewrite, question, command.stack, command.settings, services.guides.has_text
    )


async def site_ratings(settings: Settings) -> tuple[dict[str, Rating], list[Message]]:
    """The saved ratings under those of the settings, and why the saved ones could not be read."""
    try:
        return await asyncio.to_thread(load_ratings) | settings.sites, []
    except Failure as failure:
        return settings.sites, [failure.reason]


async def _jobs(
    services: Services, command: Command[SearchArguments], rewritten: Rewrite, deadline: float
) -> list[Job]:
    settings, fresh = command.settings, command.arguments.fresh
    request = LocalRequest(
        stack=command.stack,
        settings=settings,
        progress=command.edge.progress,
        fresh=fresh,
        rewrite=rewritten,
        limit=settings.max_results,
    )
    jobs = [
        Job(source.name, "local", partial(source.search, request))
        for source in services.local_sources(settings)
    ]
    jobs += await services.web.jobs(rewritten.sent, settings, fresh=fresh, deadline=deadline)
    priority: list[str] = [*settings.sources, *settings.fallbacks]
    return sorted(jobs, key=lambda job: priority.index(job.name))


class _Search:
    def __init__(
        self,
        services: Services,
        command: Command[SearchArguments],
        rewritten: Rewrite,
        scheduler: Scheduler,
        sites: dict[str, Rating],
        problems: list[Message],
    ) -> None:
        self._services, self._command, self._settings = services, command, command.settings
        self._rewrite, self._scheduler, self._sites, self._problems = rewritten, scheduler, sites, problems
        self._has_replied = False
        self._tasks = Tasks()
        self._tasks.start(self._warm_ranker())
        self._preparing = self._tasks.start(self._prepare_model())
        # An agent is not the user, so its searches are not the user's history.
        self._remembering = (
            None
            if command.edge.is_agent
            else services.tasks.start(history.remember(services.cache, rewritten))
        )

    async def has_news_before_reply(self, shown: Findings | None) -> bool:
        scheduler = self._scheduler
        if shown:
            await scheduler.wait(lambda: scheduler.is_reply_due or scheduler.outcomes != shown.outcomes)
        else:
            await scheduler.wait(lambda: scheduler.is_reply_due, _BLINK_S)
        return not scheduler.is_reply_due

    async def news_since(self, findings: Findings) -> None:
        scheduler = self._scheduler
        await scheduler.wait(lambda: not scheduler.busy or scheduler.outcomes != findings.outcomes)

    async def reply(self) -> Findings:
        await self._scheduler.wait(lambda: self._scheduler.is_reply_due)
        await self._preparing
        findings = await self.findings("reply")
        while self._command.edge.policy.exits and self._needs_local_sources(findings):
            await self.news_since(findings)
            findings = await self.findings("reply")
        if self._settings.fetch_content or any(result.hit.content for result in findings.results):
            await load(page_reading)
            findings = await page_reading.with_pages(
                self._services, self._command, findings, self._time_left()
            )
        if self._remembering:
            await asyncio.shield(self._remembering)
        self._has_replied = True
        return findings

    async def findings(self, stage: Stage) -> Findings:
        settings, stack, sent = self._settings, self._command.stack, self._rewrite.sent
        outcomes, done = self._scheduler.outcomes, not self._scheduler.busy
        advised = await with_fix_advice(outcomes, stack)
        ranking = await self._services.ranker.ranked(
            advised, self._rewrite, stack, settings, self._sites, timeout_s=self._time_left()
        )
        splits = [split.note for split in stack.splits if sent.is_error and split.library in sent.libraries]
        return Findings(
            rewrite=self._rewrite,
            stack=stack,
            outcomes=outcomes,
            results=ranking.results[: settings.max_results],
            passage=await with_answer_text(ranking.passage),
            hidden=ranking.hidden,
            notices=[*self._network_notice(outcomes), *stack.problems, *splits, *self._problems],
            browser_url=browser_url(sent) if sent.text else None,
            offline=settings.offline,
            stage=stage,
            done=done and stage != "early",
        )

    async def close(self) -> None:
        outcomes = self._scheduler.outcomes
        self._scheduler.cancel()
        self._tasks.cancel()
        if self._has_replied:
            await self._services.web.note_stragglers(self._rewrite.sent, self._settings, outcomes)

    def _needs_local_sources(self, findings: Findings) -> bool:
        """Is one still indexing or downloading, with no good result from the web or a source before it?"""
        good = {source for result in findings.results if not result.weak for source in result.sources}
        if any(outcome.source in good and not outcome.local for outcome in findings.outcomes):
            return False
        if findings.outcomes != self._scheduler.outcomes:  # one has reported meanwhile
            return True
        for name in (outcome.source for outcome in findings.outcomes if outcome.local):
            if name in self._scheduler.busy or name in good:
                return name in self._scheduler.busy
        return False

    def _time_left(self) -> float:
        """Until `timeoutMs`, but always enough to finish what has arrived."""
        return max(self._scheduler.time_left, _FINISHING_S)

    async def _warm_ranker(self) -> None:
        await asyncio.sleep(_CACHE_READ_S)
        if any(outcome.status == "pending" and not outcome.local for outcome in self._scheduler.outcomes):
            await self._services.ranker.warm_up(self._settings)

    async def _prepare_model(self) -> None:
        """A search waits only for a model that the user named. A download that outlasts it goes on."""
        services, settings, edge = self._services, self._settings, self._command.edge
        is_named = model.is_named(settings)
        uses_network = not settings.offline and not set(settings.sources) <= {services.installed.name}
        if not is_named and (
            edge.policy.exits or not uses_network or not model.name_in(settings) or model.usable(settings)
        ):
            return
        await load(download)
        progress = edge.progress if is_named else silent
        preparing = services.tasks.start(download.prepare(settings, services.http, services.worker, progress))
        if is_named:
            await asyncio.wait([preparing], timeout=None if edge.policy.exits else self._time_left())
            still_out = message("The model is still downloading. These results are ranked without it.")
            if problem := preparing.result() if preparing.done() else still_out:
                self._problems.insert(0, problem)

    def _network_notice(self, outcomes: list[Outcome]) -> list[Message]:
        asked = asked_on_the_web(outcomes)
        reached = any(not outcome.unreachable and outcome.status != "resting" for outcome in asked)
        if not reached and any(outcome.unreachable for outcome in asked):
            return [message("The web was unreachable. Run doctor to see why.")]
        return []
