"""Takes the manual's pictures from real runs of both editors: `python -m scripts.editors.screenshots`.

The answers are real ones, from Django's manual. Its archive comes from the guides benchmark's data.
"""

import os
import tempfile
from html import escape
from pathlib import Path

from playwright.sync_api import Browser

from scripts.bench import guides_corpus
from scripts.editors import vsix
from tests.editors.neovim import Neovim, write_init
from tests.editors.scene import SERVER
from tests.editors.vscode import CodeServer, chromium, see
from tests.support.home import isolated_variables

IMAGES = vsix.ROOT / "docs" / "images"
QUERY = "run code after the transaction commits"
BROAD_QUERY = "send an email"  # no one passage answers it, so its results stay in the quick pick
CODE = """\
from django.db import models, transaction


class Order(models.Model):
    paid = models.BooleanField()


@transaction.atomic
def pay(order):
    order.paid = True
    order.save()

"""
FACES = {"bold": "font-weight:bold", "underline": "text-decoration:underline"}


def screen_as_html(nvim: Neovim) -> str:
    """Attach as a user interface, and paint the first whole screen that Neovim draws."""
    columns, rows = nvim.api.options["columns"], nvim.api.options["lines"]
    cells = [[(" ", 0)] * columns for _ in range(rows)]
    styles, events = {0: {}}, []
    nvim.api.ui_attach(columns, rows, True, ext_linegrid=True)
    nvim.api.command(f"mode | redraw! | call rpcnotify({nvim.api.channel_id}, 'drawn')")
    while (message := nvim.api.next_message()).name != "drawn":
        events += [(name, call) for name, *calls in message.args for call in calls]
    nvim.api.ui_detach()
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

    grid = f"display:inline-grid;grid-template-columns:repeat({columns},9px);font:15px/19px monospace"
    return f'<pre style="{grid}">{"".join(paint(*cell) for row in cells for cell in row)}</pre>'


def _neovim(folder: Path, file: Path, settings: dict) -> str:
    init = write_init(folder, {"executable": SERVER, "settings": settings})
    with Neovim(init, file.parent, file.name) as nvim:
        nvim.api.command("set number termguicolors background=dark columns=140 lines=36")
        nvim.run(f"LspSearch {QUERY}")
        nvim.wait_until_searched()
        return screen_as_html(nvim)


def _vscode(browser: Browser, editor: CodeServer, file: Path, settings: dict) -> None:
    def capture(name: str) -> None:
        window.page.mouse.move(0, 400)
        window.page.wait_for_timeout(1500)  # for the progress indicators to fade
        window.page.screenshot(path=IMAGES / name)

    look = {"workbench.colorTheme": "Default Dark Modern", "breadcrumbs.enabled": False}
    editor.configure(settings | {"executable": SERVER}, **look)
    size = {"width": 1260, "height": 684}
    with editor.window(browser, file, "--disable-workspace-trust", viewport=size) as window:
        see(window.status, "django")
        window.run_builtin("View: Toggle Primary Side Bar Visibility")
        window.go_to(12, 1)
        window.search(BROAD_QUERY)
        see(window.rows, "Sending email")
        capture("vscode-results.png")
        window.search(QUERY)
        see(window.document.locator("[data-kind=answer]"), "Insert")
        capture("vscode.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    guides_corpus.install()
    with tempfile.TemporaryDirectory() as temporary, guides_corpus.archives() as (_, served):
        folder = Path(temporary)
        file = folder / "shop" / "models.py"
        file.parent.mkdir()
        file.write_text(CODE)
        (file.parent / "pyproject.toml").write_text('[project]\nname = "shop"\ndependencies = ["django"]\n')
        settings = served | {"pythonEnvironment": str(guides_corpus.PROJECT / ".venv")}
        extension = vsix.build(folder / "lsp-search.vsix")
        cache = {"XDG_CACHE_HOME": str(guides_corpus.HOME / "cache")}
        os.environ.update(isolated_variables(folder) | cache)
        screen = _neovim(folder, file, settings)
        with chromium() as browser:
            page = browser.new_page()
            page.set_content(screen)
            page.locator("pre").screenshot(path=IMAGES / "neovim.png")
            editor = CodeServer(folder, extension)
            editor.environment |= cache
            _vscode(browser, editor, file, settings)


if __name__ == "__main__":
    main()
