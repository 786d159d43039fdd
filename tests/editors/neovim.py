"""Drives a real headless Neovim that has the plugin, by typing into it."""

import contextlib
import json

import pynvim

from tests.editors.scene import OTHER_SERVER, eventually
from tests.support.needs import ROOT, program

PLUGIN = ROOT / "editors" / "nvim"

# Only the ways out of the editor are replaced: notifications, the browser and the system's clipboard.
INIT = """
local given = vim.json.decode([==[%s]==])
vim.opt.runtimepath:prepend(given.plugin)
vim.o.swapfile, vim.o.more, vim.o.columns, vim.o.lines = false, false, 150, 40
vim.g.lsp_search = given.options
vim.g.loaded_clipboard_provider, vim.g.loaded_python3_provider = 0, 0
_G.notices, _G.opened = {}, {}
vim.notify = function(text) table.insert(notices, text) end
vim.ui.open = function(url) table.insert(opened, url) end
if given.other then
  vim.lsp.config("other", { cmd = given.other, filetypes = { "python" } })
  vim.lsp.enable("other")
end
"""


def write_init(folder, options, *, plugin=PLUGIN, other_server=False):
    given = {"plugin": str(plugin), "options": options} | ({"other": OTHER_SERVER} if other_server else {})
    init = folder / "init.lua"
    init.write_text(INIT % json.dumps(given), encoding="utf-8")
    return init


class Neovim:
    def __init__(self, init, folder, *files):
        arguments = ["--embed", "--headless", "-i", "NONE", "-u", init, *files]
        with contextlib.chdir(folder):
            self.api = pynvim.attach("child", argv=[program("nvim"), *map(str, arguments)])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(EOFError, OSError):
            self.type("<Esc><C-\\><C-n>")  # keys get past a prompt, where a request would hang
            self.api.quit()
        self.api.close()

    def lua(self, code, *arguments):
        if self.api.api.get_mode() == {"mode": "r", "blocking": True}:
            self.type("<CR>")
            raise AssertionError(f"Neovim asks for Enter after:\n{self.api.command_output('messages')}")
        return self.api.exec_lua(code, *arguments)

    def type(self, keys):
        self.api.input(keys)

    def run(self, command):
        self.type(f":{command.replace('<', '<lt>')}<CR>")

    def wait(self, expression):
        return eventually(lambda: self.lua(f"return {expression}"))

    def wait_for_server(self):
        self.wait("#vim.lsp.get_clients({ name = 'lsp_search', bufnr = 0 }) == 1")

    def prompt(self):
        """What is offered for editing, once a prompt is open."""
        self.wait("vim.fn.getcmdtype() == '@'")
        return self.api.funcs.getcmdline()

    def choose(self, text):
        """Answer the next vim.ui.select with the first item that has this text."""
        self.lua(
            """local wanted = ...
            vim.ui.select = function(items, options, on_choice)
              for index, item in ipairs(items) do
                if (options.format_item or tostring)(item):find(wanted, 1, true) then
                  return on_choice(item, index)
                end
              end
            end""",
            text,
        )

    def _text_of_windows(self, condition):
        return self.lua(f"""
            return vim.iter(vim.api.nvim_list_wins()):map(function(win)
              local buf = vim.api.nvim_win_get_buf(win)
              return {condition} and table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, true), "\\n") or nil
            end):join("\\n")""")

    def panel(self):
        return self._text_of_windows("vim.b[buf].lsp_search_panel")

    def hover(self):
        return self._text_of_windows("vim.w[win]['textDocument/hover']")

    def notices(self):
        return "\n".join(self.lua("return notices"))

    def see(self, text, where=None):
        """Wait until the panel, or another of the methods above, has this text. Gives all of its text."""
        where = where or self.panel
        try:
            eventually(lambda: text in where())
        except AssertionError:
            raise AssertionError(f"{text!r} is not in:\n{where()}\nNotices: {self.notices()}") from None
        return where()

    def wait_until_searched(self):
        self.wait("vim.b.lsp_search_panel and not require('lsp_search.panel').page().searching")

    def go_to(self, text):
        """Put the cursor on the first occurrence of the text in the current window."""
        self.api.funcs.cursor(1, 1)
        assert self.api.funcs.search(f"\\V{text}", "c"), f"{text!r} is not in the window"
