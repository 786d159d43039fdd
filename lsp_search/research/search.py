"""One search: ask the installed docs and the web at once, rank what comes, and reply when it is enough."""

import asyncio
import contextlib
from collections.abc import Callable

from msgspec.structs import replace

from lsp_search.common.hits import Outcome, asked_on_the_web
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Rating
from lsp_search.common.tasks import Tasks
from lsp_search.query.question import Rewrite
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Result
from lsp_search.research.services import Command, Services
from lsp_search.semantic import model
from lsp_search.sources.browser import browser_url

# A warm index has nothing to do and says so sooner than this. One that is building is asked at intervals.
_WARM_INDEX_S = 0.05
_ASK_AGAIN_S = 0.5
# Sources that have not answered by now are not in the cache, so their results will need the worker.
_CACHE_READ_S = 0.03
_FINISHING_S = 0.1
_BLINK_S = 0.012  # a search that is over this soon is shown once


class Search:
    def __init__(
        self,
        services: Services,
        command: Command,
        rewrite: Rewrite,
        sites: dict[str, Rating],
        on_update: Callable[[Findings], None] | None,
    ) -> None:
        self._services, self._command, self._settings = services, command, command.settings
        self._rewrite, self._sites, self._on_update = rewrite, sites, on_update
        self._deadline = asyncio.get_running_loop().time() + self._settings.timeout_ms / 1000
        self._tasks = Tasks()
        self._changed = asyncio.Event()
        self._local: list[Outcome] = []
        self._local_asked = asyncio.Event()
        self._shown: Findings | None = None
        self._model_problem: list[Message] = []
        self._web = services.fanout.start(
            rewrite.sent,
            self._settings,
            limit=self._settings.max_results,
            fresh=command.arguments.fresh,
            on_change=self._changed.set,
        )
        self._asking_local = self._tasks.start(self._ask_installed())
        self._asking_local.add_done_callback(lambda _: self._changed.set())

    async def first_findings(self) -> Findings:
        """What there is once waiting longer is not worth it."""
        streaming = self._tasks.start(self._stream())
        self._tasks.start(self._warm_ranker())
        if self._settings.model:
            await self._prepare_model()
        await self._local_asked.wait()
        await self._web.settled(answered_locally=any(outcome.hits for outcome in self._local))
        if self._command.is_last_chance:
            await self._web.paid_finished()
        await self._wait_for_installed()
        streaming.cancel()
        return await self._findings()

    async def follow(self, shown: Findings) -> None:
        """Add late results below those shown, until every source has answered."""
        while self._on_update and not shown.done:
            await self._changed.wait()
            self.show(shown := _with_late(shown, await self._findings()))
        await self._web.finished()  # with nobody to show them to, they still fill the cache

    def time_left(self) -> float:
        """Until `timeoutMs`, but always enough to finish what has arrived."""
        return max(self._deadline - asyncio.get_running_loop().time(), _FINISHING_S)

    def stop(self) -> None:
        """End what is still running. Whoever was shown an unfinished search is told that it is over."""
        self._web.cancel()
        self._tasks.cancel()
        if self._shown and not self._shown.done:
            outcomes = [
                replace(o, status="skipped", detail=message("Cancelled.")) if o.status == "pending" else o
                for o in self._shown.outcomes
            ]
            self.show(replace(self._shown, outcomes=outcomes, done=True))

    def show(self, findings: Findings) -> None:
        if self._on_update:
            self._shown = findings
            self._on_update(findings)

    async def _ask_installed(self) -> None:
        command, installed = self._command, self._services.installed
        if "installed" not in self._settings.sources:
            self._local_asked.set()
            return
        self._local = [Outcome(source="installed", local=True, status="pending")]
        # With no manifest and no imports to say what matters, all of the environment does.
        everything = command.is_last_chance and not any(
            p.direct and not p.standard for p in command.stack.packages
        )
        words_only = replace(self._settings, model=None)  # embedding takes minutes, and is left to `index`
        indexing = self._tasks.start(
            installed.index(command.stack, words_only, everything=everything, progress=command.progress)
        )
        patience, indexed = _WARM_INDEX_S, False
        try:
            while not indexed:
                indexed = bool((await asyncio.wait([indexing], timeout=patience))[0])
                outcome = await installed.search(
                    self._rewrite, command.stack, self._settings, self._settings.max_results
                )
                self._local = [outcome if indexed or outcome.hits else replace(outcome, status="pending")]
                self._local_asked.set()
                self._changed.set()
                patience = _ASK_AGAIN_S
        except Exception:
            self._local = [
                Outcome(source="installed", local=True, status="error", detail=message("See the log."))
            ]
            raise
        finally:
            self._local_asked.set()

    async def _wait_for_installed(self) -> None:
        """An index that is building holds up only a search that has nothing else, or no later chance."""
        has_web = any(outcome.hits for outcome in self._web.outcomes)
        if self._command.is_last_chance or not has_web:
            unhurried = self._command.is_last_chance and not has_web
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(None if unhurried else self._deadline):
                    await asyncio.wait([self._asking_local])

    async def _warm_ranker(self) -> None:
        await asyncio.sleep(_CACHE_READ_S)
        if any(outcome.status == "pending" for outcome in self._web.outcomes):
            await self._services.ranker.warm_up(self._settings)

    async def _prepare_model(self) -> None:
        """A download that outlasts the search goes on, for the next one."""
        preparing = self._services.tasks.start(
            model.prepare(self._settings, self._services.worker, self._command.progress)
        )
        try:
            async with asyncio.timeout_at(None if self._command.is_last_chance else self._deadline):
                folder = await asyncio.shield(preparing)
        except TimeoutError:
            folder = message("The model is still downloading. These results are ranked without it.")
        self._model_problem = [folder] if isinstance(folder, Message) else []

    async def _stream(self) -> None:
        await asyncio.sleep(_BLINK_S)
        while self._on_update:
            await self._changed.wait()
            self.show(replace(await self._findings(), done=False))

    async def _findings(self) -> Findings:
        self._changed.clear()
        settings, stack = self._settings, self._command.stack
        priority: list[str] = [*settings.sources, *settings.fallbacks]
        outcomes = sorted(
            self._local + self._web.outcomes, key=lambda outcome: priority.index(outcome.source)
        )
        done = self._asking_local.done() and self._web.done
        results = await self._services.ranker.rank(
            outcomes, self._rewrite, stack, settings, self._sites, patience=self.time_left()
        )
        sent = self._rewrite.sent
        splits = [split.note for split in stack.splits if sent.is_error and split.library in sent.libraries]
        return Findings(
            rewrite=self._rewrite,
            stack=stack,
            outcomes=outcomes,
            results=results[: settings.max_results],
            notices=[*self._network_notice(outcomes), *self._model_problem, *stack.problems, *splits],
            browser_url=browser_url(sent) if sent.text else None,
            done=done,
        )

    def _network_notice(self, outcomes: list[Outcome]) -> list[Message]:
        if self._settings.offline:
            return [message("Offline: nothing was sent.")]
        asked = asked_on_the_web(outcomes)
        reached = any(not outcome.unreachable and outcome.status != "resting" for outcome in asked)
        if not reached and any(outcome.unreachable for outcome in asked):
            return [message("The web was unreachable. Run doctor to see why.")]
        return []


def _with_late(shown: Findings, now: Findings) -> Findings:
    """What is shown keeps its place. Only its snippet may change, when a source's second call improves it."""
    newcomers = {result.key: result for result in now.results}

    def kept(result: Result) -> Result:
        latest = newcomers.pop(result.key, result)
        is_refined = latest.sources == result.sources
        return replace(result, hit=replace(result.hit, snippet=latest.hit.snippet)) if is_refined else result

    results, late = list(map(kept, shown.results)), list(map(kept, shown.late))
    late += newcomers.values()
    return replace(shown, outcomes=now.outcomes, results=results, late=late, done=now.done)
