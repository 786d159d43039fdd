"""The settings in force: the editor's, over the user's file and variables, followed as they change."""

import asyncio
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_search.common import config
from lsp_search.common.folders import config_file
from lsp_search.common.messages import Message, message
from lsp_search.server.editor import ANSWER_SECONDS, Editor


class LiveConfiguration:
    def __init__(self, chosen_file: Path | None, *, offline: bool) -> None:
        self._files = [config_file(), *([chosen_file.absolute()] if chosen_file else [])]
        self._arguments = {"offline": offline or None}
        self._initial: object = None
        self._latest: object = None
        self._asking: asyncio.Task[None] | None = None
        self._answer_due = 0.0
        self._unanswered: Message | None = None
        self._loaded: tuple[object, config.Configuration] | None = None

    def connect(self, editor: Editor, options: object) -> None:
        self._editor, self._initial = editor, _section(options)

    def current(self) -> config.Configuration:
        inputs = (self._initial, self._latest, self._unanswered, [_stamp(file) for file in self._files])
        if self._loaded is None or self._loaded[0] != inputs:
            reported = self._loaded[1].problems if self._loaded else ()
            loaded = config.load(*self._files, *self._editor_layers(), self._unanswered, self._arguments)
            self._loaded = (inputs, loaded)
            if loaded.problems and loaded.problems != reported:
                self._editor.tell(types.MessageType.Warning, *loaded.problems)
        return self._loaded[1]

    def secrets(self) -> list[str]:
        """Unlike `current`, this may be called from any thread."""
        return self._loaded[1].settings.secrets() if self._loaded else []

    async def settled(self, *, retry: bool = False) -> config.Configuration:
        """The editor may be about to say `offline`, so nothing is sent until it has answered."""
        if retry and self._asking and self._asking.done() and self._unanswered:
            self.ask()
        now = asyncio.get_running_loop().time
        while self._asking and not self._asking.done():
            if now() >= self._answer_due:
                self._unanswered = message("The editor has not sent its settings.")
                break
            await asyncio.wait([self._asking], timeout=self._answer_due - now())
        return self.current()

    def replace(self, settings: object) -> None:
        if self._asking:
            self._asking.cancel()
        self._latest, self._unanswered = _section(settings), None
        self.current()

    def ask(self) -> None:
        if self._asking:
            self._asking.cancel()
        if self._editor.answers_configuration:
            self._answer_due = asyncio.get_running_loop().time() + ANSWER_SECONDS
            self._asking = asyncio.create_task(self._ask())

    async def _ask(self) -> None:
        params = types.ConfigurationParams(items=[types.ConfigurationItem(section=config.SECTION)])
        try:
            answers = await self._editor.connection.workspace_configuration_async(params)
        except JsonRpcException:
            self._unanswered = message("The editor has not sent its settings.")
        else:
            self._unanswered = None
            if isinstance(answers, list) and answers and answers[0] is not None:
                self._latest = answers[0]
        self.current()

    def _editor_layers(self) -> list[object]:
        """The editor is one layer: it may take back its own `offline`."""
        if isinstance(self._initial, dict) and isinstance(self._latest, dict):
            return [
                self._initial | {name: value for name, value in self._latest.items() if value is not None}
            ]
        return [self._initial, self._latest]


def _section(settings: Any) -> object:
    return settings.get(config.SECTION, settings) if isinstance(settings, dict) else settings


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
