"""The stack at a place in the editor."""

import asyncio
from pathlib import Path
from typing import Any

from lsp_search.common.settings import Settings
from lsp_search.context.session import Session
from lsp_search.context.stack import Stack, Subject
from lsp_search.server.buffers import Buffers, Place, is_our_document, key_of, path_of

# Editors hold back the language's own hover until ours is in, so a cold project's first one is given up on.
_SUBJECT_TIMEOUT_S = 0.5


class EditorWorkspace:
    def __init__(self, initialize: dict[str, Any], position_encoding: str) -> None:
        self._session = Session()
        self.buffers = Buffers(initialize, position_encoding, self._session)

    async def stack_at(
        self, uri: str | None, place: Place | None, settings: Settings, question: str
    ) -> Stack:
        key, path = None, None
        if not uri or is_our_document(uri):
            place = None
        elif self.buffers.get(uri):
            self._session.touch(key := key_of(uri))
        else:
            path = path_of(uri)
        if not (key or path) and (root := self._root()):
            stack = await asyncio.to_thread(self._session.stack, None, None, None, settings)
            if stack.items:
                return stack
            path = root
        return await asyncio.to_thread(self._session.stack, key, path, place, settings, question)

    async def stack_of_buffer(self, uri: str, settings: Settings) -> Stack:
        """Unlike `stack_at`, this does not count as a use of the buffer."""
        return await asyncio.to_thread(self._session.stack, key_of(uri), None, None, settings)

    async def subject_at(self, uri: str, place: Place, settings: Settings) -> Subject | None:
        self._session.touch(key_of(uri))
        try:
            async with asyncio.timeout(_SUBJECT_TIMEOUT_S):
                return await asyncio.to_thread(self._session.subject_at, key_of(uri), place, settings)
        except TimeoutError:
            return None

    def _root(self) -> Path | None:
        uris = [*(folder.uri for folder in self.buffers.folders.values()), self.buffers.root_uri]
        return path_of(uris[0]) if uris[0] else None
