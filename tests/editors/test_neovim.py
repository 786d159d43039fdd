"""The plugin in a real Neovim, against the real server."""

import os
import signal
import threading

import pytest

from tests.editors import other_server
from tests.editors.neovim import Neovim, write_init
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
from tests.support.loopback import Reply


@pytest.fixture
def start(scene, tmp_path):
    def start(*, other_server=False, file=scene.file, settings=None, **options):
        options = {"executable": SERVER, "settings": scene.settings | (settings or {})} | options
        return Neovim(write_init(tmp_path, options, other_server=other_server), scene.project, file)

    return start


def search(nvim, query="read timeout"):
    nvim.run(f"LspSearch {query}")
    nvim.wait_until_searched()
    return nvim.panel()


def test_from_another_servers_diagnostic_to_code_in_the_file(start, scene):
    with start(other_server=True) as nvim:
        nvim.wait_for_server()
        nvim.wait("#vim.diagnostic.get(0) == 1")
        nvim.go_to("download")
        nvim.choose("Search this error")
        nvim.type("gra")
        assert "read operation timed out" in nvim.prompt()  # as `edit_query` asks
        nvim.type("<CR>")
        nvim.see(FIRST_TITLE)
        assert "read operation timed out" in scene.queries()[0]

        nvim.wait_until_searched()
        nvim.go_to(FIRST_TITLE)
        nvim.type("<CR>")
        nvim.see("# Handling a read timeout")
        nvim.type("s")
        assert KEY_POINT in nvim.see("## Key points")

        nvim.type("<BS>")
        nvim.see("## Retrying")
        nvim.type("i")
        nvim.wait("not vim.b.lsp_search_panel")
        assert nvim.api.current.buffer[CALL_LINE : CALL_LINE + 2] == [f"    {x}" for x in CODE.split("\n")]
        assert nvim.notices() == ""


def test_a_diagnostics_query_is_edited_before_anything_is_sent(start, scene):
    with start(other_server=True) as nvim:
        nvim.wait("#vim.diagnostic.get(0) == 1")
        nvim.run(f"{CALL_LINE}")
        nvim.run("LspSearch diagnostic")
        assert "read operation timed out" in nvim.prompt()
        assert scene.web.requests == []
        nvim.type("<C-u>slow download timeout<CR>")
        nvim.see(FIRST_TITLE)
        assert scene.queries() == ["slow download timeout"]


def test_the_name_selection_and_clipboard_each_give_a_query(start, scene):
    scene.lock()
    with start() as nvim:
        nvim.go_to("download")  # after twelve emoji, so that a wrong encoding misses the name
        nvim.run("LspSearch cursor")
        assert "download" in nvim.prompt()

        nvim.type("<Esc>viw:LspSearch<CR>")
        offered = nvim.prompt()
        assert "download" in offered
        assert "banner" not in offered

        nvim.api.funcs.setreg('"', "Traceback (most recent call last):\nKeyError: '/home/ada/secret'")
        nvim.type("<Esc>:LspSearch clipboard<CR>")
        offered = eventually(lambda: "KeyError" in nvim.prompt() and nvim.prompt())
        assert "ada" not in offered


def test_positions_after_emoji_hold_in_utf_16_too(start, scene):
    scene.lock()
    with start(autostart=False) as nvim:
        only = {"general": {"positionEncodings": ["utf-16"]}}
        nvim.lua("vim.lsp.config('lsp_search', { capabilities = ... })", only)
        nvim.go_to("download")
        nvim.run("LspSearch cursor")
        assert "download" in nvim.prompt()
        assert nvim.lua("return vim.lsp.get_clients()[1].offset_encoding") == "utf-16"


def test_hover_shows_results_beside_the_other_servers(start, scene):
    scene.lock()
    with start(other_server=True) as nvim:
        nvim.wait("#vim.lsp.get_clients({ bufnr = 0 }) == 2")
        nvim.go_to("fetchkit")
        nvim.type("K")
        assert other_server.HOVER in nvim.see("2.1.0", nvim.hover)

        nvim.go_to("download")
        nvim.run("LspSearch! hover")
        assert other_server.HOVER in nvim.see("timed out", nvim.hover)
        assert nvim.panel() == ""


def test_k_still_opens_the_help_where_no_other_server_runs(start, scene):
    script = scene.project / "script.vim"
    script.write_text("echo strlen('a')\n")
    with start(file=script) as nvim:
        nvim.wait_for_server()
        nvim.go_to("strlen")
        nvim.type("K")
        assert nvim.wait("vim.bo.buftype == 'help' and vim.api.nvim_get_current_line()").startswith("strlen(")


def test_keys_on_a_result_and_a_page(start, scene):
    with start(window="float") as nvim:
        search(nvim)
        assert nvim.lua("return vim.api.nvim_win_get_config(0).relative") == "editor"
        nvim.go_to("forum.example.net")
        nvim.type("uo")
        assert nvim.wait("opened[1]") == nvim.api.funcs.getreg('"') == "https://forum.example.net/t/1?a=b%26c"

        nvim.type("x")
        assert "forum.example.net" not in nvim.see("sites that you blocked: 1")
        assert FIRST_TITLE not in nvim.api.current.line  # the reader is not sent back to the top
        nvim.type("U")
        nvim.see("forum.example.net")
        nvim.wait_until_searched()
        nvim.go_to("blog.example.org")
        nvim.type("+")
        eventually(lambda: any("blog." in row and "high" in row.lower() for row in nvim.panel().split("\n")))
        nvim.choose("blog.example.org: high")
        nvim.run("LspSearch ratings")
        eventually(lambda: "You rated" not in nvim.panel())
        nvim.wait_until_searched()

        nvim.go_to(FIRST_TITLE)
        nvim.type("<CR>")
        nvim.see("## Retrying")
        nvim.type("c")
        nvim.wait("""vim.fn.getregtype('"') == 'V'""")
        assert nvim.api.funcs.getreg('"') == CODE + "\n"
        nvim.go_to("the page on retries")
        nvim.type("<CR>")
        nvim.see("jitter")
        nvim.type("<BS><BS>")
        nvim.see("blog.example.org")
        assert FIRST_TITLE in nvim.api.current.line
        nvim.type("q")
        nvim.wait("#vim.api.nvim_list_wins() == 1")


def test_installed_docs_answer_offline_and_lead_to_their_source(start, scene):
    with start(settings={"sources": ["installed"], "offline": True}) as nvim:
        assert "fetchkit 2.1.0" in search(nvim, "fetchkit download")
        nvim.go_to("fetchkit.download")
        nvim.type("<CR>")
        nvim.wait("require('lsp_search.panel').page().reply.outline.source")
        nvim.type("gd")
        nvim.wait("vim.api.nvim_get_current_line():find('^def download')")
        library = nvim.api.current.buffer
        nvim.run("LspSearch resume")
        nvim.type("Gi")
        nvim.wait("vim.api.nvim_get_current_line() == 'fetchkit.download(url, timeout=30)'")
        assert nvim.api.current.buffer.name == str(scene.file)
        assert not library.options["modified"]
    assert scene.web.requests == []


def test_the_copy_key_takes_the_example_unless_the_cursor_is_on_the_signature(start):
    with start(settings={"sources": ["installed"], "offline": True}) as nvim:
        search(nvim, "fetchkit.download")
        nvim.type("c")
        assert nvim.wait("""vim.fn.getreg('"'):match(".+")""") == "fetchkit.download(url, timeout=30)\n"
        nvim.go_to("def download")
        nvim.type("c")
        nvim.wait("""vim.fn.getreg('"'):find("^def download")""")


def test_the_step_that_gets_the_guides_ends_in_their_answer(start, scene):
    scene.lock()
    with start(settings={"sources": ["guides"]}) as nvim:
        search(nvim, "fetchkit steep oolong")
        assert "Get the guides of fetchkit" in nvim.api.current.line
        scene.publish_manual()
        nvim.type("<CR>")
        assert "Get the guides" not in nvim.see(MANUAL_TEXT)


def test_a_hover_holds_no_hidden_address(start):
    with start(settings={"sources": ["installed"], "offline": True}) as nvim:
        nvim.go_to("download")
        nvim.run("LspSearch! hover")
        assert nvim.see("timeout=30", nvim.hover).split("\n")[0].endswith("high trust**")
        text = "See [`a[0]`](guides:p/a) and [b](https://b.example/).\n**c** · [Docs](https://c.example/)\n"
        assert nvim.lua("return require('lsp_search.text').without_hidden_addresses(...)", text) == (
            "See `a[0]` and b.\n**c** · Docs <https://c.example/>\n"
        )


def test_late_results_leave_the_reader_in_place(start, scene):
    release = threading.Event()
    scene.hold_back("exa", release)
    with start(settings={"sources": ["duckduckgo", "exa"]}) as nvim:
        nvim.run("LspSearch read timeout")
        assert LATE_TITLE not in nvim.see(FIRST_TITLE)
        nvim.go_to("When a download timed out")
        reading = "return { vim.api.nvim_get_current_line(), vim.fn.winline() }"
        before = nvim.lua(reading)
        release.set()
        nvim.see(LATE_TITLE)
        assert nvim.lua(reading) == before


def test_a_repeated_search_is_not_shown_from_its_first_few_results(start, scene):
    with start(settings={"sources": ["installed", "duckduckgo"]}) as nvim:
        search(nvim, "download timeout")
        nvim.go_to("blog.example.org")
        scene.web.routes["/duckduckgo"].delay = 0.1
        nvim.run("LspSearch history clear")  # and with it the cache, so that the engine is asked again
        nvim.see("cleared", nvim.notices)
        nvim.run("LspSearch rate other.example block")
        eventually(lambda: len(scene.queries()) == 2)
        nvim.wait("not vim.wo.winbar:find('Searching')")
        assert "blog.example.org" in nvim.api.current.line


def test_a_page_near_the_size_limit_opens_and_its_links_work(start, scene):
    paragraph = '<p>Step {0} of the long way round a timeout is told on <a href="/retries">page {0}</a>.</p>'
    steps = "".join(map(paragraph.format, range(15_000)))
    scene.web.routes["/long"] = Reply(f"<title>Long</title><article><h1>Long</h1>{steps}</article>")
    with start() as nvim:
        nvim.run(f"LspSearch read {scene.web.url}/long")
        nvim.wait("vim.b.lsp_search_panel")
        nvim.go_to("page 14999")
        nvim.type("<CR>")
        nvim.wait("vim.fn.search('jitter') > 0")


def test_a_cancelled_search_shows_nothing_more(start, scene):
    release = threading.Event()
    scene.hold_back("duckduckgo", release)
    with start() as nvim:
        nvim.run("LspSearch read timeout")
        eventually(scene.queries)
        nvim.run("LspSearch cancel")
        nvim.wait("next(vim.lsp.get_clients()[1].requests) == nil")
        release.set()
        nvim.run("LspSearch stack")
        nvim.see("fetchkit")
        assert nvim.lua("return require('lsp_search.panel').back()") is False
        assert nvim.notices() == ""


def test_escape_in_the_code_cancels_a_read(start, scene):
    release = threading.Event()
    scene.web.routes["/slow"] = lambda _: release.wait(60) and Reply("<h1>Too late</h1>")
    with start() as nvim:
        nvim.run(f"LspSearch read {scene.web.url}/slow")
        eventually(lambda: scene.web.sent_to("/slow"))
        nvim.type("<Esc>")
        nvim.wait("next(vim.lsp.get_clients()[1].requests) == nil")
        release.set()
        assert nvim.panel() == ""


def test_an_error_stays_scrubbed_through_history_an_edit_and_a_summary(start, scene):
    with start() as nvim:
        nvim.api.funcs.setreg('"', PRIVATE_ERROR)
        nvim.run("LspSearch! clipboard")
        nvim.wait_until_searched()
        nvim.type("a")
        nvim.prompt()
        nvim.type(" again<CR>")
        nvim.see("again`")
        nvim.wait_until_searched()
        nvim.type("S")
        nvim.see("## Sources")
        for sent in scene.queries()[:2]:
            nvim.lua(
                """local sent = ...
                vim.ui.select = function(entries, _, pick)
                  pick(vim.iter(entries):find(function(entry) return entry.sentQuery == sent end))
                end""",
                sent,
            )
            nvim.run("LspSearch history")
            nvim.see(f"Sent `{sent}`")
            nvim.wait_until_searched()
            nvim.type("D")
            assert sent in nvim.see("# Details")
    assert not [name for name in PRIVATE_NAMES for query in scene.queries() if name in query]


def test_a_result_opens_at_the_answer_and_a_miss_offers_the_edit(start, scene):
    with start() as nvim:
        search(nvim, "is it safe to retry an operation, and how many attempts")
        nvim.go_to(FIRST_TITLE)
        nvim.type("<CR>")
        nvim.see("# Handling")
        assert nvim.api.current.line == "## Retrying"
    with start(settings={"sources": ["installed"], "offline": True}) as nvim:
        assert "No good match" in search(nvim, "xyzzy plugh")
        assert "Go online" in nvim.api.current.line
        nvim.type("<Tab><Tab><CR>")
        assert "xyzzy" in nvim.prompt()


@pytest.mark.parametrize(
    ("before", "code", "after"),
    [
        (
            "def f():\n    a = 1\n|\n    b = 2",
            "if a:\n    g()",
            "def f():\n    a = 1\n    if a:\n        g()\n    b = 2",
        ),
        ("def f():\n|", "g()", "def f():\n    g()"),
        ("de|f f():\n    pass", "g()", "def f():\n    g()\n    pass"),
        ("def f():\n    a\n\n|", "g()", "def f():\n    a\n\ng()"),
        ("if a:\n    f(|)", "g(\n    1\n)", "if a:\n    f(g(\n        1\n    ))"),
        ("if a:\n\t|b", "if c:\n    d", "if a:\n\tb\n\tif c:\n\t\td"),
        ("|", "# So:\n>>> f()\n1", "f()"),
        ("|", ">>> for a in b:\n...     f(a)\n1", "for a in b:\n    f(a)"),
    ],
)
def test_code_lands_at_the_cursor_indented_for_its_block(start, before, code, after):
    with start(autostart=False) as nvim:
        nvim.api.current.buffer[:] = before.replace("|", "").split("\n")
        above = before.partition("|")[0].split("\n")
        nvim.api.funcs.cursor(len(above), len(above[-1]) + 1)
        assert nvim.lua("return require('lsp_search.insert').code(...)", code)
        assert "\n".join(nvim.api.current.buffer[:]) == after
        nvim.api.command("set nomodified")


def test_a_setting_applies_at_once(start, scene):
    with start() as nvim:
        assert "## 3. " in search(nvim)
        options = {"executable": SERVER, "settings": scene.settings | {"maxResults": 1, "sites": {}}}
        nvim.lua("require('lsp_search').setup(...)", options)
        nvim.run("LspSearch download timeout")
        assert "## 2. " not in nvim.see("# download timeout")


def test_a_misplaced_option_means_offline(start, scene):
    with start(offline=True) as nvim:
        search(nvim)
        assert "Unknown option offline" in nvim.notices()
    assert scene.web.requests == []


def test_chinese_follows_the_editor(start, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    with start() as nvim:
        assert "可信度" in search(nvim)
        assert "阅读" in nvim.lua("return vim.wo.winbar")
        nvim.run("LspSearch diagnostic")
        nvim.see("这一行没有诊断信息", nvim.notices)


def test_history_health_and_words_that_only_look_like_subcommands(start, scene):
    with start() as nvim:
        assert "# index timeout" in search(nvim, "index timeout")
        nvim.run("LspSearch stack")
        nvim.see("2.1.0")
        nvim.choose("index timeout")
        nvim.run("LspSearch history")
        nvim.see("blog.example.org")
        assert nvim.api.funcs.getcompletion("LspSearch d", "cmdline") == ["diagnostic", "doctor"]

        nvim.run("checkhealth lsp_search")
        report = nvim.see(
            "duckduckgo", lambda: "\n".join(nvim.api.current.buffer[:]).partition("is running")[2]
        )
        assert "ERROR" not in report


def test_a_refused_page_is_explained_once(start):
    with start(settings={"fetchProvider": "off"}) as nvim:
        nvim.go_to("http://")
        nvim.run("LspSearch read")
        assert nvim.see("fetchProvider", nvim.notices).count("\n") == 0


def test_a_document_that_a_script_asked_for_is_shown(start):
    with start() as nvim:
        nvim.wait_for_server()
        params = {"command": "lspSearch.search", "arguments": [{"query": "read timeout"}]}
        nvim.lua("vim.lsp.get_clients()[1]:request('workspace/executeCommand', ..., function() end)", params)
        nvim.see(FIRST_TITLE)


def test_a_crashed_server_restarts(start):
    with start() as nvim:
        nvim.wait_for_server()
        (server,) = nvim.lua("return vim.api.nvim_get_proc_children(vim.fn.getpid())")
        os.kill(server, signal.SIGKILL)
        nvim.wait("vim.lsp.get_clients({ bufnr = 0 })[1] and vim.lsp.get_clients({ bufnr = 0 })[1].id > 1")
        assert FIRST_TITLE in search(nvim)
