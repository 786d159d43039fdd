"""The built .vsix in real VS Code, against the real server."""

import json
import os
import re
import shutil
import signal
import sys
import threading

import psutil
import pytest
from playwright.sync_api import expect

from scripts.editors import vsix
from tests.editors import other_server
from tests.editors.launcher import booby_trap, toolbox, write_wheel
from tests.editors.scene import (
    CALL_LINE,
    CODE,
    FIRST_TITLE,
    KEY_POINT,
    LATE_TITLE,
    MANUAL_TEXT,
    PRIVATE_ERROR,
    PRIVATE_NAMES,
    SERVER,
    eventually,
)
from tests.editors.vscode import CodeServer, chromium, other_extension, see
from tests.support.loopback import Reply
from tests.support.needs import program

pytestmark = pytest.mark.timeout(900)
NAME_COLUMN = 55  # inside `download`, in UTF-16 after twelve emoji


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    for name in ("npm", "code-server", "chromium"):
        program(name)
    return vsix.build(tmp_path_factory.mktemp("vsix") / "lsp-search.vsix")


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def editor(extension, scene, tmp_path):
    installed = CodeServer(tmp_path / "editor", extension)
    installed.configure(scene.settings | {"executable": SERVER})
    return installed


def result(window, text):
    return window.document.locator("section").filter(has_text=text)


def test_from_another_servers_diagnostic_to_code_in_the_file(editor, browser, scene, tmp_path):
    scene.lock()
    editor.install(other_extension(tmp_path))
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.page.locator(".squiggly-error").wait_for(state="attached")
        window.go_to(CALL_LINE, NAME_COLUMN)
        action = window.page.locator(".action-widget .focused").filter(has_text="Search this error")
        window.until(lambda: window.press("Control+."), action)
        window.press("Enter")
        assert "read operation timed out" in window.answer("Search")  # as `editQuery` asks
        see(window.rows.filter(has_text=FIRST_TITLE), "127.0.0.1")
        assert "read operation timed out" in scene.queries()[0]
        expect(window.rows.locator(".codicon-bug")).to_have_count(0)

        window.rows.filter(has_text=FIRST_TITLE).click(position={"x": 80, "y": 10})
        see(window.document.locator("h1"), "Handling a read timeout")
        window.button("Summarise").click()
        see(window.document.locator("li"), KEY_POINT)
        window.view.locator("body").press("Backspace")
        see(window.document.locator("h2"), "Retrying")
        window.button("Copy", window.document).click()
        eventually(lambda: window.clipboard() == CODE)
        window.button("Copy", window.document).press("i")
        see(window.code, "attempt")

        window.go_to(1, 10)
        window.until(lambda: window.run_builtin("Show or Focus Hover"), window.hover.filter(has_text="2.1.0"))
        see(window.hover, re.compile(f"{other_server.HOVER}.*fetchkit", re.DOTALL))

        window.go_to(CALL_LINE, NAME_COLUMN)
        window.run("Search Problem at Cursor")
        assert "read operation timed out" in window.answer("Search", "slow download timeout")
        see(window.title, "slow download timeout")
        eventually(lambda: scene.queries()[-1] == "slow download timeout")

        window.go_to(CALL_LINE, NAME_COLUMN)
        window.run("Search in a Hover")
        assert "download" in window.answer("Search")
        see(window.hover, "timed out")

        window.set("maxResults", 1)
        window.search("read timeout")
        see(window.rows, "timed out")
        window.button("Show all results", window.page).click()
        see(window.document.locator("section"), "timed out")
        expect(window.document.locator("section")).to_have_count(1)


def test_results_settings_and_keys_in_an_untrusted_workspace(editor, browser, scene):
    (scene.project / ".vscode").mkdir()
    elsewhere = {"duckduckgo": f"{scene.web.url}/elsewhere"}
    wishes = {"endpoints": elsewhere, "executable": "/missing", "fetchProvider": "off", "maxResults": 9}
    (scene.project / ".vscode" / "settings.json").write_text(
        json.dumps({f"lspSearch.{name}": value for name, value in wishes.items()})
    )
    editor.configure(scene.settings | {"executable": SERVER, "sources": ["duckduckgo", "exa", "brave"]})
    release = threading.Event()
    scene.hold_back("exa", release)

    with editor.window(browser, scene.file) as window:
        see(window.status, "Restricted Mode")
        see(window.status, "fetchkit 2.1.0")
        window.search("read timeout")
        see(window.rows, FIRST_TITLE)
        window.input.press("ArrowDown")
        window.button("Copy link", window.rows.and_(window.page.locator(".focused"))).click()
        eventually(lambda: window.clipboard().startswith("http"))
        before = window.titles()
        release.set()
        see(window.rows, LATE_TITLE)
        assert window.titles() == [*before, LATE_TITLE]
        see(window.rows.and_(window.page.locator(".focused")), before[1])

        window.button("Show all results", window.page).click()
        see(
            result(window, "forum.example.net"), "[run](command:workbench.action.closeAllEditors) <img src=x>"
        )
        expect(window.document.locator("img, [href]")).to_have_count(0)
        window.button("Copy link", result(window, "forum.example.net")).click()
        eventually(lambda: window.clipboard() == "https://forum.example.net/t/1?a=b%26c")
        window.button("Block site", result(window, "forum.example.net")).click()
        result(window, "forum.example.net").wait_for(state="detached")
        see(window.document, "sites that you blocked: 1")
        window.button("Undo", window.notices).click()
        window.button("Block site", result(window, "forum.example.net")).click()
        window.button("sites that you blocked").click()
        window.rows.filter(has_text=re.compile("forum.example.net.*blocked")).click()
        result(window, "forum.example.net").wait_for()
        window.button("Read", result(window, FIRST_TITLE)).click()
        window.document.get_by_role("link", name="the page on retries").click()
        see(window.document, "jitter")
        assert scene.web.sent_to("/elsewhere") == []

        window.run("Set a Key…")
        window.rows.filter(has_text="braveApiKey").click()
        window.answer("braveApiKey", "brave-secret-0004")
        window.run("Set a Key…")
        see(window.rows, re.compile("braveApiKey.*stored"))
        window.search("read timeout")
        see(window.rows, FIRST_TITLE)
        window.input.fill("a stalled download")
        window.rows.filter(has_text="Search again").click()
        see(window.title, "a stalled download")
        request, *_ = eventually(lambda: scene.web.sent_to("/brave"))
        assert request.headers["x-subscription-token"] == "brave-secret-0004"
        see(window.rows, re.compile("No answer from .*brave"))
        assert "brave" in window.titles()[0]


def test_an_answer_leads_and_its_code_lands_in_the_users_file(editor, browser, scene):
    editor.configure(scene.settings | {"executable": SERVER, "sources": ["installed"], "offline": True})
    example = "fetchkit.download(url, timeout=30)"
    scene.file.write_text("import fetchkit\n\ndef main():\n    a = 1\n\n    print()\n")
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.go_to(5, 1)
        window.search("fetchkit.download")
        answer = window.document.locator("[data-kind=answer]")
        see(answer, example)
        see(answer.locator("[data-tone=good]"), "high trust")
        window.press("c")  # the answer has taken the focus
        eventually(lambda: window.clipboard() == example, patience=20)  # and not the signature
        window.press("D")
        see(window.document, "installed: ok")
        window.button("Back").click()

        answer.locator("h2").first.click()
        window.button("Go to source").click()
        see(window.code, "Small")
        window.button("Insert", window.document.locator("figure").last).click()
        see(window.code, "a = 1")
        see(window.code, "download")
        window.code.click()  # only a text editor can go to a line, and the panel may have kept the focus
        window.go_to(6, 11)
        window.button("Insert", window.document.locator("figure").last).click()
        see(window.code, "print(fetchkit")
        window.run_builtin("File: Save All Files")
        eventually(lambda: scene.file.read_text().endswith(f"a = 1\n    {example}\n    print({example})\n"))

        window.search("xyzzy plugh")
        see(window.rows, "Ask in other words")
        assert window.titles()[0] == "No good match"


def test_the_step_that_gets_the_guides_ends_in_their_answer(editor, browser, scene):
    scene.lock()
    editor.configure(scene.settings | {"executable": SERVER, "sources": ["guides"]})
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.search("fetchkit steep oolong")
        step = window.rows.filter(has_text="Get the guides of fetchkit")
        step.wait_for()
        scene.publish_manual()
        step.click()
        see(window.document.locator("section"), MANUAL_TEXT)


def test_history_a_dead_link_and_escape_lead_back_to_a_scrubbed_search(editor, browser, scene):
    release = threading.Event()
    scene.web.routes["/guide"] = Reply("Gone", status=404)
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.page.evaluate("(text) => navigator.clipboard.writeText(text)", PRIVATE_ERROR)
        window.run("Search Error in Clipboard")
        sent = window.answer("Search")
        see(window.rows, FIRST_TITLE)
        window.run("Show History")
        see(window.title, "Search again")
        window.input.press("Enter")
        window.rows.filter(has_text=FIRST_TITLE).click(position={"x": 80, "y": 10})
        see(window.notices, "404")
        see(window.rows.and_(window.page.locator(".focused")), FIRST_TITLE)
        assert window.title.text_content() == sent

        scene.web.routes["/guide"] = lambda _: release.wait(60) and Reply("<h1>Too late</h1>")
        asked = len(scene.web.sent_to("/guide"))
        window.input.press("Enter")
        eventually(lambda: len(scene.web.sent_to("/guide")) > asked)
        window.title.wait_for(state="hidden")
        window.code.click()
        window.press("Escape")
        window.rows.filter(has_text=FIRST_TITLE).wait_for(timeout=10_000)
        release.set()
    assert not [name for name in PRIVATE_NAMES for query in scene.queries() if name in query]


def test_a_traceback_from_the_clipboard_goes_through_the_editors_proxy(editor, browser, scene):
    endpoints = {"duckduckgo": "http://engine.test/duckduckgo"}  # only the proxy knows this host
    settings = scene.settings | {"executable": SERVER, "endpoints": endpoints}
    editor.configure(settings, **{"http.proxy": scene.web.url})
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        traceback = (
            f'Traceback (most recent call last):\n  File "/home/ada/app.py", line 7\n{other_server.MESSAGE}'
        )
        window.page.evaluate("(text) => navigator.clipboard.writeText(text)", traceback)
        window.run("Search Error in Clipboard")
        assert "read operation timed out" in window.answer("Search")
        see(window.rows, FIRST_TITLE)
    (request,) = scene.web.sent_to("/duckduckgo")
    assert request.target.startswith("http://engine.test/")
    assert "/home/ada" not in request.text


def test_the_editors_agent_is_offered_the_server_under_the_users_settings(editor, browser, scene):
    pytest.importorskip("mcp")
    settings = {"executable": SERVER, "offline": True, "privateWords": ["falcon"]}
    editor.configure(settings, **{"chat.disableAIFeatures": False})
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.run_builtin("MCP: List Servers")
        window.rows.filter(has_text="LSP Search").first.click()
        window.rows.filter(has_text="Start Server").click()
        process = psutil.Process(eventually(lambda: window.server_process("mcp")))
        assert process.cwd() == str(scene.project)
        assert process.environ()["LSP_SEARCH_offline"] == "true"
        assert process.environ()["LSP_SEARCH_privateWords"] == '["falcon"]'
        see(window.page.locator(".output-view .view-lines"), "Discovered")


def test_chinese_follows_the_editor(editor, browser, scene):
    editor.add_language("zh-cn")
    with editor.window(browser, scene.file, "--locale", "zh-cn", "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        window.run("搜索…")
        window.answer("搜索", "read timeout")
        see(window.rows, FIRST_TITLE)
        window.button("在代码旁显示全部结果", window.page).click()
        see(window.document.locator("strong"), "可信度")
        window.button("在浏览器中打开", window.document).wait_for()


def test_the_server_is_installed_restarted_and_upgraded(editor, browser, scene, tmp_path):
    (carried,) = editor.folder.glob("extensions/lsp-search*/dist/*.whl")
    shutil.move(write_wheel(tmp_path, SERVER), carried)
    editor.configure(scene.settings)
    sprung = booby_trap(scene.project)
    names = ("node", "env", "bash", "sh", "dirname", "readlink", "uname")
    tools = toolbox(
        tmp_path / "tools", **{n: shutil.which(n, path=editor.environment["PATH"]) for n in names}
    )
    path = os.pathsep.join(map(str, [scene.project / ".venv" / "bin", tools]))
    editor.environment |= {"PATH": path, "PYTHONPATH": str(scene.project), "PIP_NO_INDEX": "1"}

    def environments():
        return list(editor.data.glob("User/globalStorage/lsp-search*/server-*"))

    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        window.button("Install", window.notices).click()
        see(window.notices, "https://astral.sh/uv/install")

        toolbox(tools, python3=sys.executable)
        window.run("Install Server")
        see(window.status, "fetchkit 2.1.0")
        (first,) = environments()

        crashed = window.server_process()
        os.kill(crashed, signal.SIGKILL)
        eventually(lambda: window.server_process() not in (crashed, None))
        window.search("read timeout")
        see(window.rows, FIRST_TITLE)

    carried.with_name("wheel.json").write_text(json.dumps({"name": carried.name, "digest": "next"}))
    with editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit 2.1.0")
        (second,) = environments()
        assert second != first
    assert not sprung.exists()
