"""Every command by name, and the one way in which the edges run one."""

import os
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from inspect import isawaitable
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from lsp_search.common.lazy import lazy, load
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.research import arguments as a
from lsp_search.research.use_case import Answer, Command, Edge

if TYPE_CHECKING:
    from lsp_search.research.services import Services

SCHEME = "lsp-search"


class UseCase(NamedTuple):
    """Its function takes the Services and a Command, and returns an Answer or yields several."""

    arguments: type[a.Arguments]
    module: ModuleType
    function: str


_searches, _pages, _checks, _maintenance = (
    lazy(f"{__package__}.{name}_commands") for name in ("search", "page", "code", "maintenance")
)
COMMANDS = {
    "search": UseCase(a.SearchArguments, _searches, "search"),
    "rewrite": UseCase(a.SearchArguments, _searches, "rewrite"),
    "fetch": UseCase(a.FetchArguments, _pages, "fetch"),
    "summarize": UseCase(a.SummarizeArguments, _pages, "summarize"),
    "check": UseCase(a.CheckArguments, _checks, "check"),
    "index": UseCase(a.Arguments, _maintenance, "index"),
    "doctor": UseCase(a.DoctorArguments, _maintenance, "doctor"),
    "stack": UseCase(a.Arguments, _maintenance, "stack"),
    "history": UseCase(a.HistoryArguments, _maintenance, "history"),
    "rateSite": UseCase(a.RateSiteArguments, _maintenance, "rate_site"),
    "ratings": UseCase(a.Arguments, _maintenance, "ratings"),
}


def arguments_of(name: str, given: object) -> a.Arguments:
    return a.parse_arguments(given, COMMANDS[name].arguments)


async def answers(
    services: "Services",
    name: str,
    arguments: a.Arguments,
    edge: Edge,
    find_stack: Callable[[Settings, str], Awaitable[Stack]],
) -> AsyncGenerator[Answer]:
    """One of them is the reply. Only a search has others, and only for an edge that streams."""
    use_case = COMMANDS[name]
    settings = arguments.over(edge.configuration.settings, edge.locale)
    await load(use_case.module)
    command = Command(arguments, edge, settings, await find_stack(settings, arguments.text))
    running: Any = getattr(use_case.module, use_case.function)(services, command)
    if isawaitable(running):
        yield await running
        return
    async with aclosing(running):
        async for answer in running:
            yield answer


def new_id() -> str:
    return os.urandom(6).hex()


def document_uri(name: str, document_id: str) -> str:
    folder = {"search": "results", "fetch": "pages", "summarize": "summaries"}.get(name, name.lower())
    return f"{SCHEME}:/{folder}/{document_id}.md"
