import threading

import psutil
import pytest

from tests.support import engines
from tests.support.client import PLUGIN, RequestError, position
from tests.support.loopback import Reply
from tests.support.project import APP

ROWS = engines.rows_about("await error")
UPDATE = "lspSearch/update"


def held(reply):
    """A route that answers once the event is set."""
    release = threading.Event()
    return (lambda _: release.wait(60) and reply), release


def statuses(reply):
    return {source["name"]: source["status"] for source in reply["sources"]}


def test_a_question_is_rewritten_with_the_stack_and_answered(start, web, app):
    web.routes["/duckduckgo"] = engines.duckduckgo([("await error", "https://docs.python.org/3/", ""), *ROWS])
    client = start()
    reply = client.command("search", query="await error", uri=client.open(app, APP), maxResults=3)

    assert {"await", "error", "python", "asyncio"} == set(web.requests[0].params["q"].lower().split())
    assert {"name": "teapot", "version": "1.2.3"}.items() <= next(
        item for item in reply["stack"] if item["name"] == "teapot"
    ).items()
    assert [result["credibility"] for result in reply["results"]] == ["high", "medium", "medium"]
    assert reply["sources"][0]["count"] == 11
    assert client.request("workspace/textDocumentContent", {"uri": reply["uri"]}) == {
        "text": reply["markdown"]
    }
    assert client.capabilities["workspace"]["textDocumentContent"] == {"schemes": ["lsp-search"]}


def test_only_a_search_reaches_the_network(start, web, app):
    client = start()
    uri = client.open(app, APP)
    client.hover(uri, 6, 20)
    client.actions(uri, (6, 20))
    assert client.command("rewrite", query="await error", uri=uri)["sentQuery"]
    assert client.command("stack", uri=uri)["stack"]
    assert web.requests == []


def test_offline_the_installed_docs_answer_and_open(start, web, app):
    client = start(offline=True, sources=["installed", "duckduckgo"])
    uri = client.open(app, APP)
    reply = client.command("search", query="steep tea leaves", uri=uri)
    best = reply["results"][0]
    assert (best["symbol"], best["version"], best["credibility"]) == ("teapot.brew", "1.2.3", "high")
    assert statuses(reply) == {"installed": "ok", "duckduckgo": "skipped"}

    page = client.command("fetch", url=best["url"], uri=uri)
    assert all(part in page["markdown"] for part in ("minutes=3", "Steep tea leaves", "1.2.3"))
    assert page["source"]["uri"].endswith("teapot/__init__.py")
    assert web.requests == []


def test_an_unreachable_web_is_one_line_and_a_browser_link(start, web, app):
    client = start(sources=["installed", "duckduckgo", "exa"])
    web.shutdown()
    web.server_close()
    reply = client.command("search", query="steep tea leaves", uri=client.open(app, APP))
    assert reply["results"][0]["symbol"] == "teapot.brew"
    assert reply["markdown"].count("The web was unreachable") == 1
    assert reply["browserUrl"].startswith("https://")


def test_late_results_join_below_those_shown(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    web.routes["/exa"], release = held(
        engines.exa([("await error", "https://docs.python.org/3/late", "await error")])
    )
    client = start(PLUGIN, sources=["duckduckgo", "exa"])
    reply = client.command("search", query="await error", show="document", tag=7)
    assert (statuses(reply)["exa"], reply["done"]) == ("pending", False)

    release.set()
    last = client.wait_for(UPDATE, lambda update: update["done"])
    assert (last["id"], last["uri"], last["tag"]) == (reply["id"], reply["uri"], 7)
    assert last["results"][:-1] == reply["results"]
    assert last["results"][-1]["url"].endswith("/late")
    assert last["markdown"].startswith(reply["markdown"].partition("No answer yet")[0])
    assert [shown["uri"] for shown in client.sent("window/showDocument")] == [reply["uri"]]


def test_installed_results_show_before_the_web_answers(start, web, app):
    web.routes["/duckduckgo"], release = held(engines.duckduckgo(engines.rows_about("steep tea")))
    client = start(PLUGIN, sources=["installed", "duckduckgo"])
    searching = client.start_command("search", query="steep tea", uri=client.open(app, APP))
    first = client.wait_for(UPDATE, lambda update: update["results"])
    assert first["results"][0]["symbol"] == "teapot.brew"
    assert not searching.done()
    release.set()
    assert statuses(searching.result(60))["duckduckgo"] == "ok"


@pytest.mark.parametrize("how", ["request", "progress"])
def test_cancelling_hangs_up_on_the_engine(start, web, how):
    asked, hung_up = threading.Event(), threading.Event()
    web.routes["/duckduckgo"] = lambda request: asked.set() or request.handler.rfile.read(1) or hung_up.set()
    client = start(PLUGIN)
    searching = client.start_command("search", query="await error")
    assert asked.wait(60)
    if how == "request":
        client.notify("$/cancelRequest", {"id": searching.id})
    else:
        client.notify("window/workDoneProgress/cancel", {"token": client.wait_for("$/progress")["token"]})
    with pytest.raises(RequestError) as refusal:
        searching.result(60)
    assert refusal.value.code == -32800
    assert hung_up.wait(30)
    client.wait_for("$/progress", lambda progress: progress["value"]["kind"] == "end")


def test_late_results_can_be_called_off(start, web):
    web.routes |= {"/duckduckgo": engines.duckduckgo(ROWS), "/exa": engines.exa(ROWS, delay=600)}
    client = start(PLUGIN, sources=["duckduckgo", "exa"])
    client.command("cancel", id=client.command("search", query="await error")["id"])
    assert "pending" not in statuses(client.wait_for(UPDATE, lambda update: update["done"])).values()


def test_the_name_under_the_cursor_is_a_query(start, app):
    client = start()
    reply = client.command("rewrite", uri=client.open(app, APP), position=position(7, 19))
    assert {"teapot", "brew"} <= set(reply["sentQuery"].replace(".", " ").split())


def test_a_blocked_site_stays_blocked_in_the_next_window(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(
        [*ROWS[:2], ("await error", "https://www.spam.example/a", "")]
    )
    start().command("rateSite", host="spam.example", rating="block")
    assert {r["site"] for r in start().command("search", query="await error")["results"]} == {
        "docs.example.org"
    }


def test_a_search_that_sent_nothing_is_repeated_from_history_as_itself(start, web):
    client = start()
    assert client.command("search", selection="falcon_margin")["sentQuery"] == ""
    (entry,) = client.command("history")["history"]
    again = client.command("search", **entry["arguments"])
    assert (again["query"], again["sentQuery"]) == ("falcon_margin", "")
    assert [past["query"] for past in client.command("history")["history"]] == ["falcon_margin"]
    assert web.requests == []


def test_an_edited_search_is_named_by_its_edit(start):
    assert start().command("search", query="await", edited="slow download")["query"] == "slow download"


def test_history_is_newest_first_and_clears_with_the_cache(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(ROWS)
    client = start()
    for query in ("await error", "await", "await error"):
        client.command("search", query=query)
    assert [past["query"] for past in client.command("history")["history"]] == ["await error", "await"]
    assert len(web.requests) == 2

    client.command("history", clear=True)
    assert client.command("history")["history"] == []
    client.command("search", query="await")
    assert len(web.requests) == 3


@pytest.mark.parametrize("how", ["killed", "left by its editor"])
def test_no_worker_outlives_the_server(start, web, how):
    web.routes["/page"] = Reply("<p>A page is read in a worker.</p>")
    client = start(allowHosts=["127.0.0.1"])
    client.command("fetch", url=f"{web.url}/page")
    workers = psutil.Process(client.process.pid).children(recursive=True)
    client.process.kill() if how == "killed" else client.process.stdin.close()
    client.process.wait(30)
    assert workers
    assert [p for p in psutil.wait_procs(workers, timeout=5)[1] if p.status() != psutil.STATUS_ZOMBIE] == []
