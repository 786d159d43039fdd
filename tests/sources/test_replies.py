"""Each source on constructed replies: results, no results, a refusal and a changed layout."""

import json
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.net.exchange import Response
from lsp_search.sources.catalogue import SERVICES
from lsp_search.sources.contract import Refusal, engine
from lsp_search.sources.parsing import iso_date, prose
from tests.sources.asking import ROWS, TOPIC, ask, query
from tests.support import engines
from tests.support.loopback import Reply

AWKWARD = [
    (f"{TOPIC} <T> & 中文", "https://developer.mozilla.org/a%20b/%2541", 'if a < b && c: print("x")'),
    ("Script", "javascript:alert(1)", "not a page"),
    ("Escape\x1b[31m\u2028on  two lines", "https://developer.mozilla.org/c", ""),
    ("The same page", "https://developer.mozilla.org/c", ""),
]
LAYOUTS = [
    *engines.BUILDERS.items(),
    ("duckduckgo", engines.duckduckgo_lite),
    ("searxng", engines.searxng_html),
    ("exa", engines.exa_rest),
    ("exa", lambda rows: engines.exa(rows, sse=False)),
]


@pytest.mark.parametrize(("name", "build"), LAYOUTS)
async def test_results_and_no_results(searcher, web, name, build):
    web.routes[f"/{name}"] = build(AWKWARD)
    outcome = await searcher.one(name)
    assert outcome.status == "ok"
    assert [(hit.title, hit.url, hit.snippet) for hit in outcome.hits] == [
        AWKWARD[0],
        ("Escape[31m on two lines", AWKWARD[2][1], ""),
    ]
    web.routes[f"/{name}"] = build([])
    assert (await searcher.one(name, fresh=True)).status == "empty"


@pytest.mark.parametrize("name", SERVICES)
async def test_a_changed_layout_and_a_refusal_are_not_empty_results(searcher, web, name):
    renamed = [{"heading": "A", "href": "https://example.org/"}]
    lists = ("results", "items", "documents", "search_results", "content")
    for reply, status in [
        (Reply("<main><section>no-results b_no captcha</section></main>"), "unrecognised"),
        (Reply({"data": renamed}), "unrecognised"),
        (Reply(dict.fromkeys(lists, renamed) | {"web": {"results": renamed}}), "unrecognised"),
        (Reply("Bad gateway", 502), "error"),
        (Reply("Too Many Requests", 429), "blocked"),
    ]:
        web.routes[f"/{name}"] = reply
        assert (await searcher.one(name)).status == status


def model_turn(*blocks):
    return Reply({"type": "message", "content": list(blocks)})


@pytest.mark.parametrize(
    ("name", "reply", "said"),
    [
        ("kimi", Reply("", 401), "Coding key is needed"),
        ("kimi", Reply("", 403), "plan may lack"),
        ("deepseek", Reply({"error": {"message": "no"}}, 401), "deepseekApiKey"),
        ("deepseek", Reply({"error": "Insufficient Balance"}, 402), "no balance"),
        ("deepseek", model_turn({"type": "text", "text": "See https://example.org/"}), "without searching"),
        (
            "deepseek",
            model_turn({"type": "web_search_tool_result", "content": {"error_code": "busy"}}),
            "busy",
        ),
        ("google", Reply("", 410), "announced its end"),
        ("google", Reply({"error": {"message": "API key not valid."}}, 400), "googleApiKey"),
        ("google", Reply({"error": {"message": "Daily Limit Exceeded"}}, 403), "rate limit"),
        ("brave", Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "braveApiKey"),
        ("exa", engines.exa_tool("web_search_exa error (500): down", is_error=True), "(500): down"),
        (
            "exa",
            Reply({"jsonrpc": "2.0", "error": {"code": -32602, "message": "No such tool"}}),
            "No such tool",
        ),
        ("github", Reply({"message": "Bad credentials"}, 401), "githubToken"),
        ("mdn", Reply("", 406), "firewall"),
        ("searxng", Reply('<main id="main_index"></main>'), "limiter"),
    ],
)
async def test_a_refusal_names_its_cause(searcher, web, name, reply, said):
    web.routes[f"/{name}"] = reply
    outcome = await searcher.one(name)
    assert outcome.status in ("error", "blocked")
    assert said in str(outcome.detail)


async def test_searxng_without_json_is_read_as_html(searcher, web):
    web.routes["/"] = lambda sent: Reply("", 403) if "format" in sent.params else engines.searxng_html(ROWS)
    assert len((await searcher.one("searxng")).hits) == 10


async def test_github_looks_everywhere_when_the_tracker_is_gone(searcher, web):
    web.routes["/"] = lambda sent: Reply({}, 422) if "repo:" in sent.params["q"] else engines.github(ROWS)
    outcome = await searcher.one("github", asked=query(tracker="gone/away"))
    assert (outcome.status, outcome.hits[0].state) == ("ok", "open")


async def test_stack_exchange_prefers_the_accepted_answer_and_credits_it(searcher, web):
    answers = [
        {"question_id": 1, "score": 90, "body": "<p>Popular</p>"},
        {"question_id": 1, "score": 2, "is_accepted": True, "body": "<p>Use</p><pre>a &lt; b</pre>"}
        | {"owner": {"display_name": "Ren&#233;"}, "content_license": "CC BY-SA 4.0"},
        {"question_id": 2, "score": 1, "body": "Worse"},
        {"question_id": 2, "score": 7, "body": "Better"},
    ]
    web.routes = {"/": engines.stackexchange(ROWS[:2]), "/stackexchange/questions": Reply({"items": answers})}
    hits = (await searcher.one("stackexchange")).hits
    assert [hit.snippet for hit in hits] == ["Use a < b — René, CC BY-SA 4.0", "Better"]
    assert web.requests[1].path == "/stackexchange/questions/1;2/answers"


async def test_kimi_gives_dates_and_pages_and_is_cut_to_the_limit(searcher, web):
    found = [
        {"url": url, "title": "", "date": "2026/3/7", "content": f"# {TOPIC}\n\ntext"} for _, url, _ in ROWS
    ]
    web.routes["/kimi"] = Reply({"search_results": [{"title": "No address"}, *found]})
    hits = (await searcher.one("kimi", limit=3)).hits
    assert [hit.title for hit in hits] == [url for _, url, _ in ROWS[:3]]
    assert (hits[0].published_at, hits[0].content) == ("2026-03-07", f"# {TOPIC}\n\ntext")


async def test_exa_finds_its_reply_among_events_and_its_records_among_rules(searcher, web):
    text = (
        "Title: N/A\nURL: https://a.example.org/\nPublished Date: 2026-01-02T03:04:05.000Z\n"
        f"Text: {TOPIC}\n\n---\n\nTitle: not a record\ud83d\n\n---\n\nTitle: B\nURL: https://b.example.org/"
    )
    reply = json.dumps({"result": {"content": [{"type": "text", "text": text}]}}, indent=0)
    data = "".join(f"data:{line}\r\n" for line in reply.split("\n"))
    web.routes["/exa"] = Reply(f': ping\r\n\r\ndata: {{"method": "notifications/progress"}}\r\n\r\n{data}')
    first, second = (await searcher.one("exa")).hits
    assert (first.title, first.published_at) == (first.url, "2026-01-02T03:04:05.000Z")
    assert (first.snippet, second.title) == (f"{TOPIC} Title: not a record", "B")


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2025年12月31日", "2025-12-31"),
        ("Mar 3, 2024", "2024-03-03"),
        ("2026-01-02 03:04", "2026-01-02T03:04"),
    ]
    + [(text, None) for text in ("", "N/A", "3 days ago", "01/02/2024", "2026-13-01")],
)
def test_dates(text, date):
    assert iso_date(text) == date


def test_a_snippet_loses_the_issue_template_and_keeps_code():
    body = "<!-- Fill in -->\n### Bug\n- [x] I searched\n![shot](a.png) See [docs](https://a.b/): `f[i](x)`"
    assert prose(body).split() == ["Bug", "See", "docs:", "f[i](x)"]


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from(["\ud83d", "//[", 10**400]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["error", "text"]), inner),
    max_leaves=3,
)
EXTRA_FIELDS = st.sampled_from(
    ["backoff", "error", "error_id", "score", "creation_date", "date", "reactions"]
)


def damaged(value, data):
    """The same reply with one value or stretch of text replaced."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        if isinstance(value, dict):
            name = data.draw(st.sampled_from(list(value)) | EXTRA_FIELDS)
            return value | {name: damaged(value.get(name), data)}
        return [damaged(value[0], data), *value[1:]]
    if isinstance(value, str) and data.draw(st.integers(0, 3)):
        at = data.draw(st.integers(0, len(value)))
        return (
            value[:at] + data.draw(st.text('<>"[]%:/&\n\x00a')) + value[at + data.draw(st.integers(0, 20)) :]
        )
    return data.draw(VALUES)


@pytest.mark.parametrize(("name", "build"), LAYOUTS)
@given(
    data=st.data(),
    status=st.sampled_from([200, 200, 200, 400, 403, 429]),
    header=st.text("019.,-e² ", max_size=5),
)
def test_a_damaged_reply_gives_sound_hits_or_a_refusal(name, build, data, status, header):
    reply = build(ROWS[:2])
    body = damaged((reply(SimpleNamespace(path="")) if callable(reply) else reply).body, data)
    raw = body.encode(errors="ignore") if isinstance(body, str) else json.dumps(body).encode()
    headers = dict.fromkeys(("retry-after", "x-ratelimit-reset", "x-ratelimit-remaining"), header)
    try:
        batch = engine(name).parse(Response(status, headers, raw, ""), ask(name))
    except Refusal as refusal:
        assert msgspec.msgpack.encode(refusal.reason)
        return
    assert msgspec.msgpack.encode((batch.hits, batch.detail))
    for hit in batch.hits:
        assert hit.url.lower().startswith(("http://", "https://"))
        assert hit.title
        assert not set(hit.title + hit.snippet + hit.url) & set("\n\r\x00\x1b")


@pytest.mark.parametrize(
    ("name", "body"),
    [("kimi", {"search_results": None}), ("google", {"searchInformation": {"totalResults": "0"}})],
)
async def test_other_ways_to_say_no_matches(searcher, web, name, body):
    web.routes[f"/{name}"] = Reply(body)
    assert (await searcher.one(name)).status == "empty"
