"""Drives real VS Code, as code-server in Chromium, with the built extension installed."""

import contextlib
import json
import os
import re
import signal
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import quote

import psutil
from playwright.sync_api import Error, sync_playwright

from scripts.editors.manifest import PATHS
from tests.editors.scene import OTHER_SERVER, TIMEOUT_S, eventually
from tests.support.home import isolated_environment
from tests.support.needs import ROOT, program

QUIET_EDITOR = {
    "workbench.startupEditor": "none",
    "workbench.tips.enabled": False,
    "workbench.quickOpen.closeOnFocusLost": False,  # a busy view takes the focus late
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "extensions.ignoreRecommendations": True,
    "security.workspace.trust.startupPrompt": "never",
    "security.workspace.trust.banner": "never",
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "json.schemaDownload.enable": False,
}
OTHER_EXTENSION = """
const { LanguageClient } = require(%s);
const [command, ...args] = %s;
exports.activate = () =>
  new LanguageClient("other", { command, args }, { documentSelector: [{ language: "python" }] }).start();
"""


def other_extension(folder):
    """An extension that runs the second language server."""
    library = ROOT / "editors/vscode/node_modules/vscode-languageclient/lib/node/main.js"
    manifest = {"name": "other", "publisher": "tests", "version": "1.0.0", "engines": {"vscode": "^1.91.0"}}
    manifest |= {"main": "main.js", "activationEvents": ["onLanguage:python"]}
    code = OTHER_EXTENSION % (json.dumps(str(library)), json.dumps(OTHER_SERVER))
    with zipfile.ZipFile(folder / "other.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(manifest))
        archive.writestr("extension/main.js", code)
    return folder / "other.vsix"


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program("chromium"), args=[only_loopback])


class CodeServer:
    """The editor's installation and its user settings, in a folder of their own."""

    def __init__(self, folder, *extensions):
        self.folder = folder
        self.data = folder / "data"
        launcher = Path(program("code-server"))
        self._command = [launcher, "--config", folder / "config.yaml", "--user-data-dir", self.data]
        self._command += ["--extensions-dir", folder / "extensions", "--disable-telemetry"]
        # VSCODE_CLI keeps it from taking a login shell's PATH.
        self.environment = isolated_environment(folder) | {"EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
        self.environment["PATH"] = f"{launcher.parent}{os.pathsep}{os.environ['PATH']}"  # for its own node
        self.install(*extensions)

    def install(self, *extensions):
        options = [word for extension in extensions for word in ("--install-extension", extension)]
        subprocess.run(
            [
                *self._command,
                *options,
            ],
            env=self.environment,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def add_language(self, locale):
        """An empty language pack: all that the editor needs to accept `--locale`."""
        strings = self.data / "strings.json"
        strings.write_text('{"contents": {}}')
        unnamed = [{"extensionIdentifier": {"id": ""}}]
        pack = {"hash": "0", "extensions": unnamed, "translations": {"vscode": str(strings)}}
        (self.data / "languagepacks.json").write_text(json.dumps({locale: pack}))

    def configure(self, settings, **editor):
        """Replace the user's settings. `settings` are ours, without their prefix."""
        ours = {f"lspSearch.{name}": value for name, value in settings.items()}
        machine = {f"lspSearch.{name}": settings[name] for name in PATHS & set(settings)}
        for scope, values in (("Machine", machine), ("User", QUIET_EDITOR | editor | ours)):
            (self.data / scope).mkdir(parents=True, exist_ok=True)
            (self.data / scope / "settings.json").write_text(json.dumps(values))

    @contextlib.contextmanager
    def window(self, browser, file, *options, **page_options):
        """A window with this file open, and its folder as the workspace."""
        log = self.folder / "code-server.log"
        serve = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-update-check", *options]
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self._command, *serve],
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        context = browser.new_context(
            **{"viewport": {"width": 1400, "height": 850}} | page_options,
            permissions=["clipboard-read", "clipboard-write"],
        )
        try:
            address = eventually(lambda: re.search(r"http://(127\.0\.0\.1:\d+)", log.read_text()))[1]
            page = context.new_page()
            page.set_default_timeout(TIMEOUT_S * 1000)
            opening = json.dumps([["openFile", f"vscode-remote://{address}{quote(file.as_posix())}"]])
            page.goto(f"http://{address}/?folder={quote(str(file.parent))}&payload={quote(opening)}")
            page.locator(".view-line").first.wait_for()
            yield Window(page, process.pid)
        except Exception:
            for page in context.pages:
                page.screenshot(path=self.folder / "failure.png")
            raise
        finally:
            context.close()
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def see(locator, text):
    locator.filter(has_text=text).first.wait_for()


class Window:
    def __init__(self, page, process):
        self.page = page
        self._process = process
        self.press = page.keyboard.press
        self.input = page.locator(".quick-input-box input")
        self.title = page.locator(".quick-input-title")
        self.rows = page.locator(".quick-input-list .monaco-list-row")
        self.status = page.locator(".statusbar-item")
        self.notices = page.locator(".notification-list-item")
        self.hover = page.locator(".monaco-hover:visible")
        self.code = page.locator(".editor-instance .view-lines").first
        self.view = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.document = self.view.locator("main")

    def until(self, act, locator):
        """Repeat an action until something appears. A busy editor loses keys that come too early."""

        def attempt():
            with contextlib.suppress(Error):
                act()
                locator.first.wait_for(timeout=3000)
                return True

        eventually(attempt)

    def _quick_open(self, text, row):
        def type_it():
            self.page.locator(".part.titlebar").click(position={"x": 300, "y": 3}, timeout=3000)
            self.press("F1")
            self.input.fill(text, timeout=3000)

        wanted = self.rows.filter(has=self.page.locator(".label-name").filter(has_text=row))
        self.until(type_it, wanted)
        wanted.first.click(position={"x": 60, "y": 8})

    def run(self, command):
        """Run one of our commands from the palette."""
        self.run_builtin(f"LSP Search: {command}")

    def run_builtin(self, command):
        self._quick_open(f">{command}", re.compile(f"^{re.escape(command)}$"))

    def go_to(self, line, column):
        self._quick_open(f":{line}:{column}", str(line))
        see(self.status, f"Ln {line}, Col ")

    def answer(self, title, text=None):
        """Fill in and accept the input box with this title. Gives what it offered."""
        see(self.title, re.compile(f"^{title}$"))
        offered = self.input.input_value()
        if text is not None:
            self.input.fill(text)
        self.input.press("Enter")
        return offered

    def set(self, name, value):
        """Change a number or a text on the settings page, and wait until it is saved."""
        self.run_builtin("Preferences: Open User Settings")
        self.page.locator(".settings-editor .suggest-input-container").click()
        self.page.keyboard.insert_text(f"@id:lspSearch.{name}")
        see(self.page.locator(".settings-count-widget"), re.compile("^1 Setting"))
        setting = self.page.locator(f'.setting-item-contents[data-key="lspSearch.{name}"]')
        setting.locator("input").fill(str(value))
        setting.and_(self.page.locator(".is-configured")).wait_for()
        self.until(lambda: self.press("Escape"), self.page.locator("body:not(:has(.settings-editor))"))

    def search(self, query):
        self.run("Search…")
        self.answer("Search", query)

    def button(self, name, within=None):
        return (within or self.view).get_by_role("button", name=name).first

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def titles(self):
        """Of the quick pick's rows, in the order on screen."""
        return self.rows.evaluate_all(
            """(rows) => rows.sort((a, b) => a.dataset.index - b.dataset.index)
                .map((row) => row.querySelector(".label-name").textContent)"""
        )

    def server_process(self, verb="serve"):
        """The id of the server that this very editor started."""
        for child in psutil.Process(self._process).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if " ".join(child.cmdline()).endswith(f"lsp-search {verb}"):
                    return child.pid
        return None
