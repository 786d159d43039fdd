"""Times each feature from the key press to its text on screen, in real Neovim and real VS Code.

Both clocks run inside the editor, which leaves out the driver's delay. Engines and pages are on loopback and
answer at once. "First" is a feature's first use after the server has started and idled, with the installed
docs indexed by an earlier run. "Warm" is the median of later uses, each with a query or page not seen before.
"""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scripts.bench.report import figure
from scripts.editors import vsix
from tests.editors.neovim import PLUGIN, Neovim, write_init
from tests.editors.scene import PAGE, SERVER, Scene, eventually
from tests.editors.vscode import CodeServer, Window, chromium, see
from tests.support import engines
from tests.support.home import isolated_variables
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import program

IDLE_S = 3
START_UPS = 31
QUESTIONS = [
    "copy a directory tree recursively",
    "parse command line arguments",
    "read a csv file into dictionaries",
    "run a command and capture its output",
    "format a date as iso 8601",
    "create a temporary directory",
    "compute a sha256 digest of a file",
    "group consecutive equal items",
]
PAGE_SIZES = {"15 kB": 20, "150 kB": 200}  # in copies of the test page's text
PAGE_COMMANDS = {"read": ("Read a Page…", "Read"), "summarize": ("Summarise a URL or Question…", "Summarise")}
WEB_HOST, INSTALLED = "docs.example.org", "high trust"

NEOVIM_CLOCK = """
local keys, text = ...
_G.elapsed = nil
local started, namespace = vim.uv.hrtime(), vim.api.nvim_create_namespace("clock")
vim.api.nvim_set_decoration_provider(namespace, { on_win = function(_, _, buf, top, bottom)
  local shown = table.concat(vim.api.nvim_buf_get_lines(buf, top, bottom + 1, false))
  _G.seen = _G.seen or vim.bo[buf].buftype == "nofile" and shown:find(text, 1, true)
end, on_end = function()
  _G.elapsed = _G.elapsed or _G.seen and (vim.uv.hrtime() - started) / 1e6 or nil
end })
_G.seen = nil
vim.api.nvim_input(keys)
"""
BROWSER_START = (
    "addEventListener('keydown', () => (window.pressed = Date.now()), { capture: true, once: true })"
)
BROWSER_STOP = """(root, [selector, texts]) => {
  window.shown = undefined;
  cancelAnimationFrame(window.watching);
  const has = (element) => texts.every((text) => element.textContent.includes(text));
  const check = () => [...root.querySelectorAll(selector)].some(has)
    ? (window.shown = Date.now()) : (window.watching = requestAnimationFrame(check));
  check();
}"""


def _serve(scene: Scene, web_delay: float = 0) -> None:
    def engine(request):
        return engines.duckduckgo(engines.rows_about(request.params["q"], host=WEB_HOST), delay=web_delay)

    def page(request):
        """`/page/<copies>/<name>`, with the name in its heading."""
        *_, copies, name = request.path.split("/")
        body = re.search("</h1>(.*)</article>", PAGE, re.DOTALL)[1]
        parts = "".join(body.replace("timeout", f"timeout {n}") for n in range(int(copies)))
        return Reply(PAGE.replace(body, parts).replace("Handling a read timeout", f"Page {name}"))

    scene.web.routes |= {"/duckduckgo": engine, "/page": page}


def _report(editor: str, feature: str, measure: Callable[[int], float], at_most: float | None = None) -> None:
    first, *warm = (measure(run) for run in range(len(QUESTIONS)))
    figure(f"{editor}: {feature}, first", first, "ms", at_most=at_most)
    figure(f"{editor}: {feature}, warm", statistics.median(warm), "ms", at_most=at_most)


def _features(editor: "NeovimClock | VSCodeClock", scene: Scene) -> None:
    name, pages = editor.name, f"{scene.web.url}/page"
    time.sleep(IDLE_S)
    _serve(scene, web_delay=0.3)
    _report(name, "installed results, web still out", lambda n: editor.search(QUESTIONS[n], INSTALLED), 100)
    _serve(scene)
    _report(name, "web results", lambda n: editor.search(f"frobnicate {name} widget {n}", WEB_HOST))

    def page(command: str, copies: int, run: int) -> float:
        label = f"{name[0]}-{command}-{copies}-{run}"
        return editor.open(command, f"{pages}/{copies}/{label}", f"Page {label}")

    for size, copies in PAGE_SIZES.items():
        for command in PAGE_COMMANDS:
            _report(name, f"{command} a {size} page", partial(page, command, copies))
    _report(name, "hover on an import", lambda _: editor.hover("2.1.0"))


class NeovimClock:
    name = "Neovim"

    def __init__(self, nvim: Neovim) -> None:
        self._nvim = nvim
        nvim.api.ui_attach(150, 40, True, ext_linegrid=True)  # so that it really draws

    def _time(self, keys: str, text: str) -> float:
        self._nvim.lua("require('lsp_search.panel').close() vim.cmd('fclose! | redraw')")
        self._nvim.lua(NEOVIM_CLOCK, keys, text)
        time.sleep(0.5)  # asking would disturb it
        return self._nvim.wait("elapsed")

    def search(self, query: str, text: str) -> float:
        elapsed = self._time(f":LspSearch {query}<CR>", text)
        self._nvim.wait_until_searched()
        return elapsed

    def open(self, command: str, url: str, text: str) -> float:
        return self._time(f":LspSearch {command} {url}<CR>", text)

    def hover(self, text: str) -> float:
        return self._time("gg0wK", text)


class VSCodeClock:
    name = "VS Code"

    def __init__(self, window: Window) -> None:
        self._window = window

    def _time(self, key: str, *places: tuple) -> float:
        """Each place is a frame, a selector and the texts to wait for. The first to show them counts."""
        page = self._window.page
        page.wait_for_timeout(300)
        bodies = [frame.locator("body") for frame, *_ in places]
        for body, (_, selector, *texts) in zip(bodies, places, strict=True):
            body.evaluate(BROWSER_STOP, [selector, texts])
        page.evaluate(BROWSER_START)
        page.keyboard.press(key)
        time.sleep(0.5)  # asking would disturb it
        shown = eventually(lambda: [at for body in bodies if (at := body.evaluate("() => window.shown"))])
        return min(shown) - page.evaluate("window.pressed")

    def _fill(self, command: str, title: str, text: str) -> None:
        self._window.run(command)
        see(self._window.title, title)
        self._window.input.fill(text)

    def search(self, query: str, text: str) -> float:
        self._fill("Search…", "Search", query)
        in_list = (self._window.page, ".quick-input-list .monaco-list-row", text)
        elapsed = self._time("Enter", in_list, (self._window.view, "main", query, text))
        self._window.page.wait_for_timeout(500)
        return elapsed

    def prompt(self) -> float:
        """The floor: a key that makes the extension open an empty quick pick, with no server involved."""
        self._window.press("Escape")
        self._window.title.wait_for(state="hidden")
        self._window.code.click()
        return self._time("F9", (self._window.page, ".quick-input-widget:not([style*=none])", "Search"))

    def open(self, command: str, url: str, text: str) -> float:
        self._fill(*PAGE_COMMANDS[command], url)
        return self._time("Enter", (self._window.view, "h1", text))

    def hover(self, text: str) -> float:
        self._window.code.click(position={"x": 90, "y": 8})
        self._window.page.mouse.move(0, 400)
        self._window.press("Escape")
        self._window.page.locator(".monaco-hover:visible").wait_for(state="hidden")
        return self._time("F8", (self._window.page, ".monaco-hover:not(.hidden)", text))


def _neovim_start_up(folder: Path) -> None:
    """What `--startuptime` charges to the plugin."""
    log, samples = folder / "startup.log", []
    options = ["--clean", "--headless", "--cmd", f"set rtp^={PLUGIN}", "--startuptime", log]
    for _ in range(START_UPS):
        log.unlink(missing_ok=True)
        subprocess.run([program("nvim"), *options, "+q"], check=True)
        samples.append(float(re.search(r"(\S+) +\S+: sourcing .*lsp_search.lua", log.read_text())[1]))
    figure("Neovim: added to start-up", statistics.median(samples), "ms", at_most=2)


def _neovim(folder: Path, scene: Scene, settings: dict) -> None:
    init = write_init(folder, {"executable": SERVER, "settings": settings, "autostart": False})
    with Neovim(init, scene.project, scene.file) as nvim:
        nvim.run("LspSearch index")
        nvim.wait("notices[1]")
    with Neovim(init, scene.project, scene.file) as nvim:
        cold = NeovimClock(nvim).search("sort a list by a key", INSTALLED)
        figure("Neovim: installed results, with the server yet to start", cold, "ms")
    with Neovim(init, scene.project, scene.file) as nvim:
        enable = "local t = vim.uv.hrtime() require('lsp_search.server').enable() return vim.uv.hrtime() - t"
        figure("Neovim: loading vim.lsp and spawning, after the first screen", nvim.lua(enable) / 1e6, "ms")
        nvim.wait_for_server()
        _features(NeovimClock(nvim), scene)


def _vscode(editor: CodeServer, scene: Scene, settings: dict) -> None:
    editor.configure(settings | {"executable": SERVER})
    keys = [
        {"key": "f8", "command": "editor.action.showHover"},
        {"key": "f9", "command": "lsp-search.search"},
    ]
    (editor.data / "User" / "keybindings.json").write_text(json.dumps(keys))
    with chromium() as browser, editor.window(browser, scene.file, "--disable-workspace-trust") as window:
        see(window.status, "fetchkit")
        window.run("Clear History")  # and with it what Neovim's run left in the cache
        window.run("Show Detected Stack")  # the view is opened once, and then stays
        see(window.document, "fetchkit")
        clock = VSCodeClock(window)
        _report(clock.name, "an empty quick pick (the editor's own delay)", lambda _: clock.prompt())
        _features(clock, scene)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary, LoopbackServer() as web:
        folder = Path(temporary)
        extension = vsix.build(folder / "lsp-search.vsix")
        os.environ.update(isolated_variables(folder))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        scene = Scene(folder, web)
        settings = scene.settings | {"sources": ["installed", "duckduckgo"]}
        _neovim_start_up(folder)
        _neovim(folder, scene, settings)
        _vscode(CodeServer(folder, extension), scene, settings)


if __name__ == "__main__":
    main()
