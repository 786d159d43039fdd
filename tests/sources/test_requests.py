"""What each source sends. Only the pure functions are called."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lsp_search.sources.catalogue import SERVICES
from lsp_search.sources.contract import engine
from lsp_search.sources.phrasing import browser_url, for_web
from tests.sources.asking import ask, query
from tests.support.engines import KEYS

GATEWAY = "https://gw.example.org"


def request(name, asked=None, **settings):
    return engine(name).request(ask(name, asked, **settings))


def sent_query(name, asked):
    sent = request(name, asked)
    return (sent.form or sent.params)["q"]


@pytest.mark.parametrize(
    ("name", "own", "appended"),
    [
        ("duckduckgo", "https://html.duckduckgo.com", "/html/"),
        ("bing", "https://www.bing.com", "/search"),
        ("searxng", "https://searx.example.org", "/search"),
        ("exa", "https://mcp.exa.ai", "/mcp"),
        ("stackexchange", "https://api.stackexchange.com/2.3", "/search/advanced"),
        ("github", "https://api.github.com", "/search/issues"),
        ("mdn", "https://developer.mozilla.org", "/api/v1/search"),
        ("kimi", "https://api.kimi.com/coding/v1", "/search"),
        ("deepseek", "https://api.deepseek.com", "/anthropic/v1/messages"),
        ("google", "https://www.googleapis.com", "/customsearch/v1"),
        ("brave", "https://api.search.brave.com", "/res/v1/web/search"),
    ],
)
def test_the_path_is_appended_once_to_any_form_of_base(name, own, appended):
    assert request(name).url == own + appended
    for base in (GATEWAY, f"{GATEWAY}/team/{name}"):
        for endpoint in (base, f"{base}/", f" {base}{appended}"):
            assert request(name, endpoints={name: endpoint}).url == base + appended


@pytest.mark.parametrize(
    ("name", "endpoint", "url"),
    [
        ("duckduckgo", "https://lite.duckduckgo.com", "https://lite.duckduckgo.com/lite/"),
        ("duckduckgo", f"{GATEWAY}/lite/", f"{GATEWAY}/lite/"),
        ("deepseek", f"{GATEWAY}/anthropic", f"{GATEWAY}/anthropic/v1/messages"),
        ("deepseek", f"{GATEWAY}/v1", f"{GATEWAY}/v1/messages"),
        ("brave", f"{GATEWAY}/res/v1", f"{GATEWAY}/res/v1/web/search"),
        ("searxng", f"{GATEWAY}/research?token=t", f"{GATEWAY}/research/search?token=t"),
    ],
)
def test_a_base_that_holds_part_of_the_path(name, endpoint, url):
    assert request(name, endpoints={name: endpoint}).url == url


def test_exa_uses_mcp_without_a_key_and_rest_with_one():
    free, keyed = request("exa"), request("exa", exa_api_key="k")
    assert free.json["params"] == {
        "name": "web_search_exa",
        "arguments": {"query": query().text, "numResults": 20, "objective": query().text},
    }
    assert free.headers["Accept"] == "application/json, text/event-stream"
    assert (keyed.url, keyed.key_headers) == ("https://api.exa.ai/search", {"x-api-key": "k"})
    assert keyed.json["contents"] == {"highlights": True}
    assert (
        "category:"
        not in request("exa", query("KeyError category:news")).json["params"]["arguments"]["query"]
    )


def test_the_settings_of_paid_sources_are_sent():
    turn = request("deepseek", deepseek_model="next").json
    assert (turn["model"], turn["tools"][0]["type"]) == ("next", "web_search_20250305")
    assert request("kimi", kimi_page_crawling=True).json["enable_page_crawling"] is True
    assert request("google").params["cx"] == "engine-id"
    assert request("brave").params["spellcheck"] == "false"


@pytest.mark.parametrize("name", SERVICES)
def test_a_source_sends_only_its_own_key_and_marks_it_as_one(name):
    keys = {source.key_field: f"{source.name}-secret" for source in SERVICES.values() if source.key_field}
    sent = request(name, **KEYS | keys)
    assert "secret" not in f"{sent.url} {sent.headers} {sent.params} {sent.form} {sent.json}"
    marked = {value.removeprefix("Bearer ") for value in (sent.key_headers | sent.key_params).values()}
    assert marked == ({f"{name}-secret"} if SERVICES[name].key_field else set())


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("css !important not working", "css important not working"),
        ('"color: red !important" !! !!g', '"color: red important" g'),
        ("\\d regex", "d regex"),
        ("tokio select! Vec<T> a != b", "tokio select! Vec<T> a != b"),
        ("css :hover <3 std::vector", 'css ":hover" "<3" "std::vector"'),
        ("git push --force rm -rf", 'git push "--force" rm "-rf"'),
        ('"exact words" site:a.org -django a OR b', '"exact words" site:a.org -django a OR b'),
    ],
)
def test_code_stays_text_and_the_users_operators_stay(typed, sent):
    for name in ("duckduckgo", "bing", "searxng", "google", "brave"):
        assert sent_query(name, query(typed)) == sent


def test_an_error_has_no_operators():
    error = query("unknown option -Werror site:x NOT NULL", is_error=True)
    assert sent_query("duckduckgo", error) == 'unknown option "-Werror" "site:x" "NOT" NULL'


def test_one_site_sources_get_the_form_that_suits_them():
    asked = query(
        "TypeError [i] user:admin site:a.org python httpx", words="TypeError [i] user:admin site:a.org"
    )
    asked = query(asked.text, words=asked.words, libraries=("httpx",))
    assert sent_query("stackexchange", asked) == 'TypeError i "user:admin" python httpx'
    assert sent_query("github", asked) == 'httpx TypeError [i] "user:admin" is:issue'
    assert sent_query("mdn", asked) == "TypeError [i] user:admin"


def test_github_searches_the_tracker_unless_the_user_named_a_repository():
    assert (
        sent_query("github", query("a OR b", tracker="encode/httpx")) == 'a "OR" b repo:encode/httpx is:issue'
    )
    assert sent_query("github", query("repo:a/b leak", tracker="encode/httpx")) == "leak repo:a/b is:issue"


@pytest.mark.parametrize(
    ("name", "most"),
    [("duckduckgo", 499), ("brave", 400), ("stackexchange", 240), ("github", 256), ("mdn", 200)],
)
@pytest.mark.parametrize("text", ["w " * 900, "长" * 1900, '"' + "long phrase " * 150 + '"'], ids=range(3))
def test_length_limits(name, most, text):
    sent = sent_query(name, query(text))
    assert 50 < len(sent) <= most
    assert sent.count('"') % 2 == 0
    assert name != "brave" or len(sent.split()) <= 50


@given(st.text('!?\\:<-"a1 中\t', max_size=30), st.booleans())
@example('1:"!1', False)
def test_no_word_that_is_sent_starts_a_bang(text, is_error):
    for word in for_web(query(text, is_error=is_error), 499).split():
        assert not (word.startswith("!") and word.lstrip("!")[:1].isalnum())
        assert not word.startswith("!!")


def test_the_browser_link_holds_the_query_as_text():
    assert browser_url(query("!g a&b #c")) == "https://duckduckgo.com/?q=g+a%26b+%23c"
