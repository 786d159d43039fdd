"""Shows long work in the editor, and stops it when the user cancels."""

import asyncio
import contextlib
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_search.common.escape import one_line
from lsp_search.common.messages import Message
from lsp_search.common.tasks import Tasks
from lsp_search.research.commands import new_id
from lsp_search.server.editor import ANSWER_SECONDS, Editor


class EditorProgress:
    """Wraps the current task. Nothing shows until the work first reports, and the work never waits."""

    def __init__(self, editor: Editor, tasks: Tasks, token: int | str | None = None) -> None:
        self._editor, self._tasks, self._progress = editor, tasks, editor.connection.work_done_progress
        self._token = token
        self._latest: tuple[str, int | None] = ("", None)
        self._beginning: asyncio.Task[None] | None = None
        self._shown = self._over = False

    def __enter__(self) -> Callable[[Message, float | None], None]:
        self._task = asyncio.current_task()
        return self._report

    def __exit__(self, *_: object) -> None:
        self._over = True
        if self._shown:
            self._end()

    def _report(self, what: Message, done: float | None) -> None:
        self._latest = (
            one_line(what.translate(self._editor.locale)),
            None if done is None else int(done * 100),
        )
        if self._over:
            return
        if self._shown:
            assert self._token is not None
            report = types.WorkDoneProgressReport(message=self._latest[0], percentage=self._latest[1])
            self._progress.report(self._token, report)
        elif self._token is not None:
            self._begin(self._token)
        elif not self._beginning and self._editor.shows_progress:
            self._beginning = self._tasks.start(self._create())

    async def _create(self) -> None:
        token = new_id()
        with contextlib.suppress(JsonRpcException, TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await self._progress.create_async(token)
            self._begin(token)
            if self._over:
                self._end()

    def _begin(self, token: int | str) -> None:
        self._token, self._shown = token, True
        text, percentage = self._latest
        begin = types.WorkDoneProgressBegin(
            title="lsp-search", cancellable=True, message=text, percentage=percentage
        )
        self._progress.begin(token, begin)
        # pygls only cancels this future when the user presses the button.
        self._progress.tokens[token].add_done_callback(lambda _: self._task and self._task.cancel())

    def _end(self) -> None:
        assert self._token is not None
        self._progress.end(self._token, types.WorkDoneProgressEnd())
