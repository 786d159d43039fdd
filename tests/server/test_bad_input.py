"""Wrong arguments and settings are named, and the server carries on."""

import pytest

from lsp_search.common.folders import config_file, make_private
from tests.support import engines
from tests.support.client import RequestError

WRONG = [
    ("search", {"query": " "}, "query is empty"),
    ("search", {}, "exactly one of"),
    ("search", {"query": "a", "error": "b"}, "exactly one of"),
    ("search", {"query": 7}, "Expected `str | null`, got `int` - at `query`"),
    ("search", {"query": "a" * 2001}, "2,000 characters"),
    ("search", {"query": "a", "maxResults": 51}, "maxResults"),
    ("search", {"query": "a", "max_results": 5}, "max_results"),
    ("search", {"query": "a", "sources": ["altavista"]}, "altavista"),
    ("search", {"query": "a", "show": "tab"}, "show"),
    ("fetch", {}, "url is empty"),
    ("rateSite", {"host": "a.example", "rating": "great"}, "rating"),
    ("surf", {}, "lspSearch.surf"),
]


def test_a_wrong_argument_is_named(start):
    client = start()
    for name, arguments, cause in WRONG:
        with pytest.raises(RequestError) as refusal:
            client.command(name, **arguments)
        assert refusal.value.code == -32602
        assert cause in str(refusal.value)
        assert cause in client.sent("window/showMessage")[-1]["message"]
    assert client.command("rewrite", query="still here", error=None)["sentQuery"] == "still here"


def test_a_request_that_cannot_be_decoded_is_answered(start):
    client = start()
    with pytest.raises(RequestError) as refusal:
        client.start("textDocument/hover", {"position": "here"}).result(30)
    assert refusal.value.code == -32602
    assert client.command("history")["history"] == []


def test_a_message_cannot_carry_a_command_link(start):
    client = start()
    with pytest.raises(RequestError):
        client.command("search", query="a", sources=["[x](command:run)"])
    assert "](" not in client.wait_for("window/showMessage")["message"]


def test_an_unreadable_privacy_setting_holds_everything_back_until_it_is_fixed(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    client = start(privateWords=7)
    assert client.command("search", query="tea")["results"] == []
    assert "privateWords" in client.wait_for("window/showMessage")["message"]
    assert web.requests == []
    client.configure({"privateWords": [], "maxResults": 2})
    assert len(client.command("search", query="tea")["results"]) == 2


def test_the_config_file_applies_without_a_restart_and_the_editor_cannot_loosen_it(start, web):
    client = start(offline=False)
    assert client.command("rewrite", query="falcon tea")["sentQuery"] == "falcon tea"
    make_private(config_file().parent)
    config_file().write_text('offline = true\nprivateWords = ["falcon"]\n')
    assert client.command("search", query="falcon tea")["sentQuery"] == "tea"
    assert web.requests == []


def test_messages_and_documents_follow_the_editors_language(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    client = start(initialize={"locale": "zh-cn"})
    assert "可信度" in client.command("search", query="tea")["markdown"]
    with pytest.raises(RequestError, match="为空"):
        client.command("search", query="")
    client.configure({"locale": "en"})
    assert "medium trust" in client.command("search", query="tea")["markdown"]
