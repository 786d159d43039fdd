"""The server sends nothing that it should not, and claims nothing that it has not checked."""

from tests.support import engines
from tests.support.client import Client
from tests.support.loopback import Reply
from tests.support.project import APP

ASKS = {"workspace": {"configuration": True}}


def test_nothing_is_sent_until_the_editor_has_given_its_settings(start, web, monkeypatch):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    with monkeypatch.context() as patch:
        refusal = {"error": {"code": -32603, "message": "busy"}}
        patch.setattr(
            Client, "_answer", lambda client, request_id, _: client._send({"id": request_id} | refusal)
        )
        client = start(ASKS)
        assert (client.command("search", query="tea")["results"], web.requests) == ([], [])
        assert "has not sent its settings" in client.wait_for("window/showMessage")["message"]
    assert client.command("search", query="tea")["results"]


def test_an_issue_that_names_its_fix_is_compared_with_the_installed_version(start, web, app):
    metadata = next(app.parent.rglob("METADATA"))
    metadata.write_text(metadata.read_text() + "Project-URL: Source, https://github.com/tea/teapot\n")
    issue = {"html_url": "https://github.com/tea/teapot/issues/1", "title": "brew hangs", "state": "closed"}
    web.routes["/github"] = Reply({"items": [issue | {"body": "Edit: fixed in 1.3.0."}]})
    client = start(sources=["github"])
    reply = client.command("search", query="teapot brew hangs", uri=client.open(app, APP))
    assert reply["results"][0]["advice"] == "Fixed in 1.3.0; you have 1.2.3."
    assert "you have 1.2.3" in reply["markdown"]


def test_an_accepted_answer_to_the_same_question_leads_whole_with_its_credit(start, web):
    question = {"question_id": 1, "title": "How to reverse a list", "link": "https://stackoverflow.com/q/1"}
    body = "<p>Use a slice:</p><pre><code>items[::-1]\n</code></pre>"
    answer = {"question_id": 1, "body": body, "is_accepted": True, "owner": {"display_name": "Ann"}}
    web.routes["/stackexchange"] = Reply(
        {"items": [question | {"accepted_answer_id": 2, "answers": [answer]}]}
    )
    passage = start(sources=["stackexchange"]).command("search", query="how to reverse a list")["passage"]
    assert all(
        part in passage["markdown"] for part in ("Use a slice:", "```\nitems[::-1]\n```", "Ann, CC BY-SA")
    )


def test_an_editor_with_no_plugin_reaches_the_details_by_a_code_action(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    client = start()
    (action,) = client.actions(client.command("search", query="tea")["uri"], (0, 0))
    details = client.request("workspace/executeCommand", {k: action[k] for k in ("command", "arguments")})
    assert "duckduckgo: ok" in details["markdown"]
