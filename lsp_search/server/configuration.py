"""The settings in force: the editor's, over the user's file and variables, followed as they change."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from lsp_search.common import config
from lsp_search.common.folders import config_file

_PATIENCE_S = 5


class LiveConfiguration:
    def __init__(
        self, chosen_file: Path | None, *, offline: bool, on_change: Callable[[config.Configuration], None]
    ) -> None:
        self._files = [config_file(), *([chosen_file.absolute()] if chosen_file else [])]
        self._arguments = {"offline": offline or None}
        self._on_change = on_change
        self._initial: object = None
        self._latest: object = None
        self._asking: asyncio.Task[None] | None = None
        self._answer_due = 0.0
        self._loaded: tuple[object, config.Configuration] | None = None

    def current(self) -> config.Configuration:
        inputs = (self._initial, self._latest, [_stamp(file) for file in self._files])
        if self._loaded is None or self._loaded[0] != inputs:
            self._loaded = (inputs, config.load(*self._files, *self._editor_layers(), self._arguments))
            self._on_change(self._loaded[1])
        return self._loaded[1]

    def secrets(self) -> list[str]:
        """Unlike `current`, this may be called from any thread."""
        return self._loaded[1].settings.secrets() if self._loaded else []

    async def settled(self) -> config.Configuration:
        """The editor may be about to say `offline`, so a command waits for an answer that is on its way."""
        while self._asking and not self._asking.done() and time.monotonic() < self._answer_due:
            await asyncio.wait([self._asking], timeout=self._answer_due - time.monotonic())
        return self.current()

    def initialize(self, options: object) -> None:
        self._initial = _section(options)

    def replace(self, settings: object) -> None:
        if self._asking:
            self._asking.cancel()
        self._latest = _section(settings)
        self.current()

    def ask(self, server: LanguageServer) -> None:
        if self._asking:
            self._asking.cancel()
        self._answer_due = time.monotonic() + _PATIENCE_S
        self._asking = asyncio.create_task(self._ask(server))

    async def _ask(self, server: LanguageServer) -> None:
        params = types.ConfigurationParams(items=[types.ConfigurationItem(section=config.SECTION)])
        with contextlib.suppress(JsonRpcException):
            answers = await server.workspace_configuration_async(params)
            if answers and answers[0] is not None:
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
