"""Helix, with the manual's configuration and no plugin, typed into through tmux."""

import contextlib
import json
import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest

from tests.editors.scene import FIRST_TITLE, SERVER, eventually
from tests.support.needs import ROOT, program


class Helix:
    def __init__(self):
        self._tmux = [program("tmux"), "-u", "-f", os.devnull, "-L", f"lsp-search-{uuid.uuid4().hex}"]

    def tmux(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, text=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def type(self, *keys):
        self.tmux("send-keys", *keys)

    def see(self, text, **patience):
        eventually(lambda: text in self.screen(), pause=0.1, **patience)

    def until(self, keys, text):
        """Repeat keys until a text appears. Helix drops a request made before the server is ready."""

        def attempt():
            self.type("Escape")
            with contextlib.suppress(AssertionError):
                self.see("NOR", patience=1)
                self.type(*keys)
                self.see(text, patience=3)
                return True

        eventually(attempt)


@pytest.fixture
def helix(scene, home, monkeypatch):
    manual = (ROOT / "docs" / "helix.md").read_text(encoding="utf-8")
    languages = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    (home / "config" / "helix").mkdir(parents=True)
    (home / "config" / "helix" / "languages.toml").write_text(re.sub('"(pylsp|marksman)", ', "", languages))
    (home / "config" / "lsp-search").mkdir()
    (home / "config" / "lsp-search" / "config.toml").write_text(
        "".join(
            f"{name} = {json.dumps(value, separators=(',', '='))}\n" for name, value in scene.settings.items()
        )
    )
    hx, editor = program("hx"), Helix()
    monkeypatch.setenv("PATH", f"{Path(SERVER).parent}{os.pathsep}{os.environ['PATH']}")
    editor.tmux("new", "-d", "-x", "120", "-y", "40", "-c", scene.project, hx, scene.file)
    editor.see("import fetchkit")
    yield editor
    editor.tmux("kill-server")


def test_hover_search_and_read_through_real_files(helix):
    helix.until([*"ggwl", "Space", "k"], "fetchkit 2.1.0")
    helix.until([':lsp-workspace-command lspSearch.search {"query":"read timeout"}', "Enter"], FIRST_TITLE)
    helix.until(["/explained", "Enter", "l", "Space", "a"], "Read this page")
    helix.type("Enter")
    helix.see("# Handling a read timeout")
