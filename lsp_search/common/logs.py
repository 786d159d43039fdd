"""Logs go to standard error, where editors collect them, and hold no key."""

import logging
from collections.abc import Callable

from lsp_search.common.escape import printable


class _Masking(logging.Formatter):
    def __init__(self, secrets: Callable[[], list[str]]) -> None:
        super().__init__("lsp-search: %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets():
            text = text.replace(secret, "***")
        return printable(text)


def start_logging(secrets: Callable[[], list[str]]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Masking(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs whole messages: buffers and settings
