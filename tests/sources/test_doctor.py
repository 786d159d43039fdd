import pytest

from lsp_search.net.http import Http
from lsp_search.query.question import DOCTOR_QUERY
from lsp_search.sources.caller import Caller
from lsp_search.sources.catalogue import SERVICES
from lsp_search.sources.doctor import check_sources
from tests.net.fakes import FakeResolver
from tests.support import engines
from tests.support.loopback import Reply

ROWS = engines.rows_about(DOCTOR_QUERY.text)
PAID = ("kimi", "deepseek", "google", "brave")


@pytest.fixture
async def doctor(cache, searcher):
    http = Http(FakeResolver())

    async def check(*sources, paid=False, fresh=False, **settings):
        chosen = searcher.settings(*sources, **settings)
        checks = await check_sources(Caller(http, cache), chosen, paid=paid, fresh=fresh)
        assert "secret" not in str(checks)
        return {check.name: (check.ok, str(check.detail)) for check in checks}

    yield check
    await http.close()


async def test_every_source_is_really_asked_each_time(doctor, web):
    engines.serve(web, ROWS)
    for _ in range(2):
        checks = await doctor("installed", *SERVICES, paid=True)
        assert {name: ok for name, (ok, _) in checks.items()} == dict.fromkeys(SERVICES, True)
    assert len(web.sent_to("/deepseek")) == 2
    assert "Key: ****" in checks["kimi"][1]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply("<main>New look</main>"), "format has changed"),
        (engines.duckduckgo_blocked(), "Blocked; the connection is fine"),
        (engines.duckduckgo([]), "refusing silently"),
        (engines.duckduckgo(engines.rows_about("pasta")), "something else"),
        (Reply("", 404), "Check endpoints"),
        (Reply("", 302, {"Location": "https://login.example.org/"}), "sign in"),
    ],
)
async def test_it_says_what_is_wrong(doctor, web, reply, said):
    web.routes["/"] = reply
    ok, detail = (await doctor("duckduckgo"))["duckduckgo"]
    assert ok is False
    assert said in detail


async def test_a_broken_hop_is_named(doctor):
    endpoints = {"mdn": "https://mdn.example.org", "kimi": "https://kimi.example.org"}
    assert all(said.startswith("DNS") for _, said in (await doctor(*endpoints, endpoints=endpoints)).values())
    checks = await doctor("mdn", proxy="http://me:secret@proxy.example.org:3128")
    assert "through the proxy proxy.example.org:3128" in checks["mdn"][1]


async def test_a_resting_source_is_left_alone(doctor, web):
    web.routes["/"] = engines.duckduckgo_blocked()
    await doctor("duckduckgo")
    assert "doctor --fresh" in (await doctor("duckduckgo"))["duckduckgo"][1]
    assert len(web.requests) == 1
    web.routes["/"] = engines.duckduckgo(ROWS)
    assert (await doctor("duckduckgo", fresh=True))["duckduckgo"][0] is True


async def test_a_paid_source_gets_its_key_and_no_query_unless_asked_for(doctor, web):
    web.routes["/"] = Reply({"error": {"message": "A query is required"}}, 400)
    assert all(ok and "--paid" in said for ok, said in (await doctor(*PAID)).values())
    assert not any("sort" in request.text for request in web.requests)
    web.routes = {
        "/": Reply("", 401),
        "/brave": Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422),
    }
    assert [ok for ok, _ in (await doctor(*PAID)).values()] == [False] * 4


async def test_offline_and_unconfigured_sources_are_not_checked(doctor, web):
    checks = await doctor("exa", "brave", offline=True, brave_api_key=None)
    assert ([ok for ok, _ in checks.values()], web.requests) == ([None, None], [])
    assert "braveApiKey" in checks["brave"][1]


async def test_a_fallback_that_no_search_would_use_is_not_asked(doctor, web):
    assert (await doctor("installed", fallbacks=("bing",)), web.requests) == ({}, [])
