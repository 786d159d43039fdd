"""When a search replies, on a clock that jumps to the next timer."""

import asyncio
import selectors
from functools import partial

import pytest

from lsp_search.common.hits import Hit, Outcome, Timing
from lsp_search.sources.reply_timing import WaitPolicy
from lsp_search.sources.scheduler import Job, Scheduler

TIMEOUT = 8
NEVER = 10_000
EDITOR, AGENT, SHELL = (
    WaitPolicy(),
    WaitPolicy(waits_for_local=True),
    WaitPolicy(waits_for_local=True, exits=True),
)


class _Clock(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "it would wait for ever"
        self.now += timeout
        return super().select(0)


def fake_loop():
    loop = asyncio.SelectorEventLoop(clock := _Clock())
    loop.time = lambda: clock.now
    return loop


def source(name, role, seconds, count=10, *, at_once=0, connects=True, **traits):
    """It has `at_once` hits from the start, and `count` after that many seconds."""

    def outcome(found, status, **timing):
        hits = tuple(Hit(title="", url=f"https://{name}.example/{n}") for n in range(found))
        status = "ok" if hits else status
        return Outcome(source=name, status=status, hits=hits, local=role == "local", timing=Timing(**timing))

    async def outcomes():
        sent = asyncio.get_running_loop().time()
        yield outcome(at_once, "pending", sent=sent, connected=connects)
        await asyncio.sleep(seconds)
        yield outcome(count, "empty", sent=sent, connected=True, took=seconds)

    return Job(name, role, outcomes, **traits)


engine, local = partial(source, role="engine"), partial(source, role="local")


def search(policy, *jobs):
    """The time of the reply, and each source's status then and at the end."""

    async def run():
        scheduler = Scheduler(jobs, policy, deadline=TIMEOUT, limit=8)
        await scheduler.wait(lambda: scheduler.is_reply_due)
        replied, then = asyncio.get_running_loop().time(), scheduler.outcomes
        await scheduler.wait(lambda: not scheduler.busy)
        return round(replied, 3), *(" ".join(o.status for o in found) for found in (then, scheduler.outcomes))

    with asyncio.Runner(loop_factory=fake_loop) as runner:
        return runner.run(run())


def test_it_replies_when_all_have_answered():
    assert search(EDITOR, engine("a", seconds=0.2), engine("b", seconds=0.3)) == (0.3, "ok ok", "ok ok")


def test_a_hung_engine_gets_a_short_grace_and_times_out_later():
    assert search(EDITOR, engine("a", seconds=0.3), engine("b", seconds=NEVER)) == (
        0.45,
        "ok pending",
        "ok timeout",
    )


def test_with_nothing_it_replies_at_the_deadline():
    assert search(EDITOR, engine("a", seconds=NEVER)) == (TIMEOUT, "timeout", "timeout")


def test_fallbacks_start_one_at_a_time_and_only_while_needed():
    spare = partial(engine, seconds=0.1, is_fallback=True)
    found = search(EDITOR, engine("a", seconds=2), spare("b", count=0), spare("c"), spare("d"))
    assert found == (0.75, "pending empty ok skipped", "ok empty ok skipped")


@pytest.mark.parametrize("other", [engine("a", seconds=0.3), local("a", seconds=0.3)])
def test_in_an_editor_other_results_never_wait_for_a_download(other):
    assert search(EDITOR, other, local("b", seconds=20)) == (0.3, "ok pending", "ok ok")


def test_an_editor_waits_for_an_index_that_is_all_it_has():
    assert search(EDITOR, local("a", seconds=3, at_once=2))[0] == 3
    assert search(EDITOR, local("a", seconds=30)) == (TIMEOUT, "pending", "ok")


@pytest.mark.parametrize("policy", [AGENT, SHELL])
def test_with_one_reply_a_download_is_awaited_within_the_timeout(policy):
    assert search(policy, engine("a", seconds=0.3), local("b", seconds=3))[:2] == (3, "ok ok")
    assert search(policy, engine("a", seconds=0.3), local("b", seconds=30))[:2] == (TIMEOUT, "ok pending")


def test_only_a_process_that_exits_waits_for_a_paid_call():
    jobs = engine("a", seconds=0.3), engine("b", seconds=40, paid=True)
    assert search(SHELL, *jobs) == (40, "ok ok", "ok ok")
    assert search(AGENT, *jobs) == (0.45, "ok pending", "ok ok")


def test_a_dead_network_is_given_up_on_only_with_local_hits():
    dead = engine("a", seconds=NEVER, connects=False)
    assert search(EDITOR, dead, local("b", seconds=0.01))[0] == 1.5
    assert search(EDITOR, dead, local("b", seconds=0.01, count=0))[0] == TIMEOUT
