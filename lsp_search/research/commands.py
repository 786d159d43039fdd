"""Every command by name, for both edges."""

import os
from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lsp_search.research.services import Answer, Command, Services

    UseCase = Callable[[Services, Command], Awaitable[Answer]]

SCHEME = "lsp-search"
# The module and function of each. They load on first use, so no command pays for another's imports.
COMMANDS = {
    "search": ("searching", "search"),
    "rewrite": ("searching", "rewrite"),
    "fetch": ("reading", "fetch"),
    "summarize": ("reading", "summarize"),
    "index": ("upkeep", "index"),
    "doctor": ("upkeep", "doctor"),
    "stack": ("upkeep", "stack"),
    "history": ("upkeep", "history"),
    "rateSite": ("upkeep", "rate_site"),
}


def use_case(name: str) -> "UseCase":
    module, function = COMMANDS[name]
    found: UseCase = getattr(import_module(f"{__package__}.{module}"), function)
    return found


def new_id() -> str:
    return os.urandom(6).hex()


def document_uri(name: str, document_id: str) -> str:
    folder = {"search": "results", "fetch": "pages", "summarize": "summaries"}.get(name, name.lower())
    return f"{SCHEME}:/{folder}/{document_id}.md"
