"""How long a search waits. These rules read no clock: each gives a time on the event loop's."""

import math
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from lsp_search.common.hits import Outcome

GRACE_SECONDS = 0.15  # with enough results, for sources that answer at about the same time
SHORT_OF_RESULTS_SECONDS = 0.4  # the same with only a few
SLOW_SECONDS = 0.55  # the least time after which an engine counts as slow
MAX_SLOW_SECONDS = 2.5
NO_CONNECTION_SECONDS = 1.5  # for a lookup and a connection

# An `engine` searches the whole web, a `site` one site, and a `local` source this machine.
Role = Literal["local", "engine", "site"]


class WaitPolicy(Struct, frozen=True, kw_only=True):
    """What an edge wants of a search."""

    streams: bool = False  # it shows results as they come, before the reply and after it
    waits_for_local: bool = False  # the reply waits until `timeoutMs` for an index or a download
    # The process ends with the reply. So the reply also waits for paid calls, and for local sources past
    # `timeoutMs` when nothing else answers.
    exits: bool = False


class SourceState(Struct):
    outcome: Outcome
    role: Role
    paid: bool = False
    heard: bool = False  # it has given a first outcome
    done: bool = False

    @property
    def delivered(self) -> bool:
        return self.outcome.status == "ok"

    def slow_at(self, at_most: float = math.inf) -> float:
        timing = self.outcome.timing
        allowed = min(max(SLOW_SECONDS, 1.5 * timing.usual), MAX_SLOW_SECONDS, at_most)
        return math.inf if timing.sent is None else timing.sent + allowed


def local_reply_time(states: Sequence[SourceState], policy: WaitPolicy) -> float:
    """An index that is being built, or a download, holds up only a search that has nothing else."""
    busy = [state for state in states if state.role == "local" and not state.done]
    has_other_hits = any(s.outcome.hits and (s.done or s.role != "local") for s in states)
    can_go_on = has_other_hits and not policy.waits_for_local and all(state.heard for state in busy)
    return -math.inf if can_go_on or not busy else math.inf


def fallback_time(web: Sequence[SourceState], timeout: float) -> float:
    """When every general engine asked so far will have failed or be slow."""
    engines = [state for state in web if state.role == "engine"]
    if any(engine.delivered for engine in engines):
        return math.inf
    return max((engine.slow_at(timeout / 2) for engine in engines if not engine.done), default=-math.inf)


def web_reply_time(web: Sequence[SourceState], limit: int) -> float:
    """When the sources that have not answered have had a fair chance beside those that have."""
    waiting = [state for state in web if not state.done]
    delivered = [state for state in web if state.delivered]
    if not waiting:
        return -math.inf
    if not delivered:
        return math.inf
    has_engine = any(state.role == "engine" for state in delivered)
    found = {hit.url for state in delivered for hit in state.outcome.hits}
    enough = has_engine and len(found) >= limit
    pace = max(state.outcome.timing.took or 0 for state in delivered)
    allowed = pace + (GRACE_SECONDS if enough else SHORT_OF_RESULTS_SECONDS)

    def due(state: SourceState) -> float:
        sent, took = state.outcome.timing.sent, state.outcome.timing.took
        if sent is None:
            return math.inf
        if took is not None:  # it has hits, and its second call will take about as long as its first
            if not enough:
                return sent + took + allowed
            return sent + took + GRACE_SECONDS if 2 * took < allowed else -math.inf
        # One site's hits are no reason to give up on the whole web before it is even slow.
        is_first_engine = state.role == "engine" and not has_engine
        return max(sent + allowed, state.slow_at()) if is_first_engine else sent + allowed

    return max(map(due, waiting))


def no_network_time(web: Sequence[SourceState]) -> float:
    """When it looks as if there is no network, because no source has been reached."""
    timings = [state.outcome.timing for state in web]
    sent = [timing.sent for timing in timings if timing.sent is not None]
    if not sent or any(timing.connected for timing in timings):
        return math.inf
    return min(sent) + NO_CONNECTION_SECONDS
