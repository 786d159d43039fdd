"""How long a search waits. These rules read no clock: each gives a time on the monotonic one."""

import math
from collections.abc import Sequence

from msgspec import Struct

from lsp_search.common.hits import Outcome

GRACE_SECONDS = 0.15  # with enough results, for sources that answer at about the same time
SHORT_OF_RESULTS_SECONDS = 0.4  # the same with only a few
SLOW_SECONDS = 0.55  # the least time after which an engine counts as slow
MAX_SLOW_SECONDS = 2.5
NO_CONNECTION_SECONDS = 1.5  # for a lookup and a connection


class Timing(Struct):
    sent: float | None = None  # None until the request is ready to leave, and for a cached answer
    connected: bool = False
    took: float | None = None  # seconds to its hits; for cached ones, what they took back then
    usual: float = 0  # seconds that it has been taking
    done: bool = False


class Runner(Struct):
    outcome: Outcome
    timing: Timing
    general: bool

    @property
    def delivered(self) -> bool:
        return self.outcome.status == "ok"

    def slow_at(self, at_most: float = math.inf) -> float:
        allowed = min(max(SLOW_SECONDS, 1.5 * self.timing.usual), MAX_SLOW_SECONDS, at_most)
        return math.inf if self.timing.sent is None else self.timing.sent + allowed


def fallback_time(runners: Sequence[Runner], timeout: float) -> float:
    """When every general engine asked so far will have failed or be slow."""
    engines = [runner for runner in runners if runner.general]
    if any(engine.delivered for engine in engines):
        return math.inf
    return max(
        (engine.slow_at(timeout / 2) for engine in engines if not engine.timing.done), default=-math.inf
    )


def reply_time(runners: Sequence[Runner], limit: int) -> float:
    """When the sources still out have had a fair chance beside those that have delivered."""
    out = [runner for runner in runners if not runner.timing.done]
    delivered = [runner for runner in runners if runner.delivered]
    if not out:
        return -math.inf
    if not delivered:
        return math.inf
    engines = [runner for runner in delivered if runner.general]
    found = {hit.url for runner in delivered for hit in runner.outcome.hits}
    enough = bool(engines) and len(found) >= limit
    pace = max(runner.timing.took or 0 for runner in delivered)
    allowed = pace + (GRACE_SECONDS if enough else SHORT_OF_RESULTS_SECONDS)

    def due(runner: Runner) -> float:
        sent, took = runner.timing.sent, runner.timing.took
        if sent is None:
            return math.inf
        if took is not None:  # it has hits, and its second call will take about as long as its first
            if not enough:
                return sent + took + allowed
            return sent + took + GRACE_SECONDS if 2 * took < allowed else -math.inf
        # One site's hits are no reason to give up on the whole web before it is even slow.
        return max(sent + allowed, runner.slow_at()) if runner.general and not engines else sent + allowed

    return max(map(due, out))


def no_network_time(runners: Sequence[Runner]) -> float:
    """When it looks as if there is no network, because no source has been reached."""
    sent = [runner.timing.sent for runner in runners if runner.timing.sent is not None]
    if not sent or any(runner.timing.connected for runner in runners):
        return math.inf
    return min(sent) + NO_CONNECTION_SECONDS
