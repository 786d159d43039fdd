"""Takes the manual's pictures from real runs of both editors: `python -m scripts.editors.screenshots`.

The search is offline, so every result is a real one, from the packages installed beside this interpreter.
"""

import os
import sys
import tempfile
from html import escape
from pathlib import Path

from playwright.sync_api import Browser

from scripts.editors import vsix
from tests.editors.neovim import Neovim, write_init
from tests.editors.scene import SERVER
from tests.editors.vscode import CodeServer, chromium, see
from tests.support.home import isolated_variables

IMAGES = vsix.ROOT / "docs" / "images"
QUERY = "set a timeout for a request"
SETTINGS = {"offline": True, "sources": ["installed"], "pythonEnvironment": sys.prefix}
CODE = """\
import asyncio

import httpx


async def prices(names: list[str]):
    async with httpx.AsyncClient() as client:
        replies = await asyncio.gather(
            *(client.get(f"/{n}") for n in names)
        )
    return [reply.json() for reply in replies]
"""
COLUMNS, ROWS = 140, 36
FACES = {"bold": "font-weight:bold", "underline": "text-decoration:underline"}


def _screen_as_html(nvim: Neovim) -> str:
    """Attach as a user interface, and paint the first whole screen that Neovim draws."""
    cells = [[(" ", 0)] * COLUMNS for _ in range(ROWS)]
    styles, events = {0: {}}, []
    nvim.api.ui_attach(COLUMNS, ROWS, True, ext_linegrid=True)
    nvim.api.command(f"mode | redraw! | call rpcnotify({nvim.api.channel_id}, 'drawn')")
    while (message := nvim.api.next_message()).name != "drawn":
        events += [(name, call) for name, *calls in message.args for call in calls]
    for name, call in events:
        if name == "default_colors_set":
            styles[0] = {"foreground": call[0], "background": call[1]}
        elif name == "hl_attr_define":
            styles[call[0]] = call[1]
        elif name == "grid_line":
            _, row, column, runs, *_ = call
            style = 0
            for text, *rest in runs:
                style, repeat = (rest[0] if rest else style), (rest[1] if len(rest) > 1 else 1)
                cells[row][column : column + repeat] = [(text, style)] * repeat
                column += repeat

    def paint(text: str, number: int) -> str:
        style = styles[0] | styles[number]
        ink, paper = (style["foreground"], style["background"])[:: -1 if style.get("reverse") else 1]
        css = [f"color:#{ink:06x}", f"background:#{paper:06x}"]
        css += [rule for name, rule in FACES.items() if style.get(name)]
        return f'<span style="{";".join(css)}">{escape(text)}</span>'

    grid = f"display:inline-grid;grid-template-columns:repeat({COLUMNS},9px);font:15px/19px monospace"
    return f'<pre style="{grid}">{"".join(paint(*cell) for row in cells for cell in row)}</pre>'


def _neovim(folder: Path, file: Path) -> str:
    with Neovim(
        write_init(folder, {"executable": SERVER, "settings": SETTINGS}), file.parent, file.name
    ) as nvim:
        nvim.api.command(f"set number termguicolors background=dark columns={COLUMNS} lines={ROWS}")
        nvim.run("LspSearch index")
        nvim.wait("notices[1]")
        nvim.go_to("AsyncClient")
        nvim.run(f"LspSearch {QUERY}")
        nvim.wait_until_searched()
        return _screen_as_html(nvim)


def _vscode(browser: Browser, editor: CodeServer, file: Path) -> None:
    look = {"workbench.colorTheme": "Default Dark Modern", "breadcrumbs.enabled": False}
    editor.configure(SETTINGS | {"executable": SERVER}, **look)
    size = {"width": 1260, "height": 684}
    with editor.window(browser, file, "--disable-workspace-trust", viewport=size) as window:
        see(window.status, "httpx")
        window.run_builtin("View: Toggle Primary Side Bar Visibility")
        window.run("Index Installed Docs")
        see(window.notices, "")
        window.run_builtin("Notifications: Clear All Notifications")
        window.go_to(7, 24)
        window.search(QUERY)
        see(window.rows, "httpx")
        window.page.mouse.move(0, 400)
        window.page.wait_for_timeout(1500)  # for the progress indicators to fade
        window.page.screenshot(path=IMAGES / "vscode-results.png")
        window.rows.filter(has_text="httpx").first.click(position={"x": 80, "y": 10})
        see(window.document, "Insert")
        window.page.mouse.move(0, 400)
        window.page.wait_for_timeout(1500)
        window.page.screenshot(path=IMAGES / "vscode.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        file = folder / "shop" / "prices.py"
        file.parent.mkdir()
        file.write_text(CODE)
        (file.parent / "pyproject.toml").write_text('[project]\nname = "shop"\ndependencies = ["httpx"]\n')
        extension = vsix.build(folder / "lsp-search.vsix")
        os.environ.update(isolated_variables(folder))
        screen = _neovim(folder, file)
        with chromium() as browser:
            page = browser.new_page()
            page.set_content(screen)
            page.locator("pre").screenshot(path=IMAGES / "neovim.png")
            _vscode(browser, CodeServer(folder, extension), file)


if __name__ == "__main__":
    main()
