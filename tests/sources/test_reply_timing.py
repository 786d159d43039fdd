"""The waiting rules, on made-up times. Every request leaves at second 100."""

import math

from pytest import approx

from lsp_search.common.hits import Hit, Outcome, Timing
from lsp_search.sources.reply_timing import SourceState, fallback_time, no_network_time
from lsp_search.sources.reply_timing import web_reply_time as reply_time


def answered(count, took=0.3, *, general=True, done=True, sent=100):
    hits = tuple(Hit(title="", url=f"https://example.org/{n}") for n in range(count))
    timing = Timing(sent=sent, connected=True, took=took)
    outcome = Outcome(source="", status="ok" if count else "empty", hits=hits, timing=timing)
    return SourceState(outcome, "engine" if general else "site", done=done)


def out(*, general=True, sent=100, usual=0, connected=True):
    outcome = Outcome(source="", status="pending", timing=Timing(sent, connected, usual=usual))
    return SourceState(outcome, "engine" if general else "site")


def test_there_is_no_wait_when_all_have_answered():
    assert reply_time([answered(1), answered(0)], 8) == -math.inf


def test_stragglers_get_a_short_grace_with_enough_results_and_a_longer_one_with_few():
    assert reply_time([answered(10), out()], 8) == approx(100.45)
    assert reply_time([answered(2), out()], 8) == approx(100.7)


def test_the_same_pages_from_two_engines_are_not_enough():
    assert reply_time([answered(5), answered(5), out()], 8) == approx(100.7)


def test_with_no_results_the_search_waits():
    assert reply_time([answered(0), out()], 8) == math.inf


def test_a_fallbacks_results_do_not_give_the_slow_engine_more_time():
    assert reply_time([out(), answered(10, sent=100.55)], 8) < 100.85


def test_cached_results_leave_the_others_the_time_that_they_once_took():
    assert reply_time([answered(10, took=0.8, sent=None), out()], 8) == approx(100.95)


def test_one_sites_quick_results_wait_for_an_engine_at_its_usual_speed():
    assert reply_time([answered(10, took=0.1, general=False), out(usual=1)], 8) == approx(101.5)


def test_a_second_call_is_awaited_only_if_it_can_make_it_or_is_needed():
    assert reply_time([answered(10), answered(5, general=False, done=False)], 8) == -math.inf
    assert reply_time([answered(10), answered(5, 0.1, general=False, done=False)], 8) > 100.2
    assert reply_time([answered(5, general=False, done=False)], 8) > 100.6


def test_fallbacks_start_when_every_engine_has_failed_or_is_slow_for_its_kind():
    assert fallback_time([answered(0), out(general=False)], 8) == -math.inf
    assert fallback_time([answered(0), out()], 8) == approx(100.55)
    assert fallback_time([out(), out(usual=1)], 8) == approx(101.5)
    assert fallback_time([out(usual=40)], 8) == approx(102.5)
    assert fallback_time([out(usual=40)], 1) == approx(100.5)
    assert fallback_time([answered(1), out()], 8) == math.inf


def test_the_network_looks_dead_only_while_nobody_is_reached():
    assert no_network_time([out(connected=False)]) == approx(101.5)
    assert no_network_time([out(connected=False), out()]) == math.inf
