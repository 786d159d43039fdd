"""Hovers and code actions."""

import pytest

from tests.support import engines
from tests.support.client import position
from tests.support.project import APP

SPAN = {"start": position(8, 4), "end": position(8, 9)}


def commands(actions):
    return [(a["command"].removeprefix("lspSearch."), a["arguments"][0]) for a in actions]


def opened(client, path, text):
    """Once the stack is known, nothing is left that a busy machine could make a hover give up on."""
    uri = client.open(path, text)
    client.command("stack", uri=uri)
    return uri


def test_only_an_import_hovers(start, app):
    client = start()
    uri = opened(client, app, APP)
    assert "teapot 1.2.3" in client.hover(uri, 2, 9)
    assert "https://teapot.example.org/docs/" in client.hover(uri, 2, 9)
    assert [client.hover(uri, *place) for place in ((7, 19), (8, 6), (99, 0))] == [None] * 3


def test_actions_are_offered_only_where_there_is_something_to_do(start, app):
    client = start()
    uri = opened(client, app, APP)
    assert client.actions(uri, (8, 6)) == client.actions(uri, (8, 6), (8, 7)) == []
    assert commands(client.actions(uri, (2, 9)))[0][1]["selection"] == "teapot"
    assert commands(client.actions(uri, (7, 19)))[0][1]["selection"] == "teapot.brew"
    assert (
        commands(client.actions(uri, (7, 4), (8, 9)))[0][1]["selection"]
        == 'await teapot.brew("green")\n    total'
    )
    assert [(name, given["url"]) for name, given in commands(client.actions(uri, (6, 20)))] == [
        ("fetch", "https://example.org/guide"),
        ("summarize", "https://example.org/guide"),
    ]


def test_a_diagnostic_is_searched_by_its_compilers_code(start, app):
    literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
    client = start({"textDocument": {"codeAction": literals}})
    uri = client.open(app, APP)
    diagnostics = [
        {"range": SPAN, "message": "Type 'string' is not assignable", "code": 2322, "source": "ts"}
    ]
    [action] = client.actions(uri, (8, 4), diagnostics=diagnostics)
    assert action["kind"] == "quickfix"
    assert commands([action["command"]])[0][1]["error"] == "TS2322: Type 'string' is not assignable"
    assert client.actions(uri, (8, 4), diagnostics=diagnostics, only=["source.fixAll"]) == []


def test_results_in_a_file_can_be_read_and_rated_without_a_plugin(start, web):
    web.routes["/duckduckgo"] = engines.duckduckgo(engines.rows_about("tea"))
    client = start()
    reply = client.command("search", query="tea", show="document")
    assert reply["uri"].startswith("file:")
    line = next(n for n, text in enumerate(reply["markdown"].split("\n")) if text.startswith("## 2."))
    offered = commands(client.actions(reply["uri"], (line, 0)))
    assert [name for name, _ in offered] == ["fetch", "summarize", "rateSite", "rateSite"]
    assert offered[0][1]["url"] == reply["results"][1]["url"]


def test_an_open_results_file_does_not_become_the_stack(start, app):
    client = start()
    client.open(app, APP)
    reply = client.command("stack", show="document")
    uri = client.open(reply["uri"], reply["markdown"], "markdown")
    assert client.command("stack")["stack"] == client.command("stack", uri=uri)["stack"] == reply["stack"]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 30), ("utf-16", 18)])
def test_positions_after_emoji_and_a_form_feed(start, app, encoding, column):
    client = start({"general": {"positionEncodings": [encoding]}})
    uri = client.open(app, 'a = "\x0c\u2028"\n"😋😋😋😋😋😋";   x\n')
    client.edit(uri, (1, column), (1, column + 1), "import teapot")
    client.command("stack", uri=uri)
    assert "1.2.3" in client.hover(uri, 1, column + 8)
    assert commands(client.actions(uri, (1, column), (1, column + 6)))[0][1]["selection"] == "import"


def test_a_windows_drive_may_be_spelled_either_way(start):
    client = start()
    client.open("file:///c%3A/My%20App/%E4%B8%AD.py", "import asyncio\n")
    client.open("file:///c%3A/Other/main.rs", "fn main() {}\n", "rust")
    names = {item["name"] for item in client.command("stack", uri="file:///C:/My App/中.py")["stack"]}
    assert {"python", "asyncio"} <= names


def test_notebook_cells_share_their_imports(start, app):
    client = start({"notebookDocument": {"synchronization": {}}})
    cells = [
        {"uri": f"vscode-notebook-cell:/n.ipynb#{n}", "languageId": "python", "version": 1, "text": text}
        for n, text in enumerate(["import teapot\n", "teapot.brew('x')\n"])
    ]
    notebook = {"uri": app.with_name("n.ipynb").as_uri(), "notebookType": "jupyter-notebook", "version": 1}
    notebook["cells"] = [{"kind": 2, "document": cell["uri"]} for cell in cells]
    client.notify("notebookDocument/didOpen", {"notebookDocument": notebook, "cellTextDocuments": cells})
    stack = client.command("stack", uri=cells[1]["uri"])["stack"]
    assert ("teapot", "1.2.3") in [(item["name"], item["version"]) for item in stack]
