"""The one JSON object that every command takes."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from lsp_search.common.config import unknown_source
from lsp_search.common.failures import UsageError
from lsp_search.common.messages import Locale, message
from lsp_search.common.settings import SOURCE_NAMES, MaxResults, Rating, Settings, TopN
from lsp_search.context.stack import Stack
from lsp_search.query.question import Question

MAX_QUERY_CHARACTERS = 2000
MAX_TEXT_CHARACTERS = 20 * 1024 * 1024
Count = Annotated[int, Meta(ge=0)]


class Position(Struct):
    line: Count
    character: Count


class Diagnostic(Struct):
    message: str
    code: str | int | None = None
    source: str | None = None

    def as_error(self) -> str:
        """Spelled as its compiler prints it, which is how people quote it on the web."""
        code = str(self.code or "")
        if code.isdigit():
            is_typescript = (self.source or "").lower().startswith(("ts", "typescript", "vtsls", "deno"))
            code = f"TS{code}" if is_typescript else ""
        return f"{code}: {self.message}" if code and code not in self.message else self.message


class Arguments(Struct, kw_only=True, rename="camel", forbid_unknown_fields=True):
    uri: str | None = None
    position: Position | None = None
    show: Literal["document", "hover", "none"] = "document"
    tag: str | int | None = None
    query: str | None = None
    selection: str | None = None
    error: str | None = None
    diagnostic: Diagnostic | None = None
    edited: str | None = None
    max_results: MaxResults | None = None
    sources: tuple[str, ...] | None = None
    raw: bool = False
    fresh: bool = False
    url: str | None = None
    top_n: TopN | None = None
    clear: bool = False
    paid: bool = False
    host: str | None = None
    rating: Rating | None = None
    id: str | None = None

    def over(self, settings: Settings, locale: Locale) -> Settings:
        """The settings with this command's own choices on top."""
        changes: dict[str, Any] = {"max_results": self.max_results, "top_n": self.top_n, "locale": locale}
        if self.sources is not None:
            changes |= {"sources": tuple(dict.fromkeys(self.sources)), "sources_listed": True}
        return msgspec.structs.replace(settings, **{k: v for k, v in changes.items() if v is not None})

    def question(self, stack: Stack) -> Question:
        error = self.diagnostic.as_error() if self.diagnostic else self.error
        texts: dict[Literal["query", "selection", "error"], str | None]
        texts = {"query": self.query, "selection": self.selection, "error": error}
        given = [(kind, text) for kind, text in texts.items() if text is not None]
        if not given and (name := stack.subject.name if stack.subject else stack.cursor_name):
            given = [("selection", name)]
        if not given and self.position:
            raise UsageError(message("No query was given, and no dependency's name is under the cursor."))
        if len(given) != 1:
            raise UsageError(message("Give exactly one of query, selection and error."))
        kind, text = given[0]
        if not text.strip():
            raise UsageError(message("The {argument} is empty.", argument=kind))
        return Question(text=text, kind=kind, raw=self.raw, edited=self.edited)


def parse_arguments(given: object) -> Arguments:
    if isinstance(given, dict):
        given = {name: value for name, value in given.items() if value is not None}
    try:
        arguments = msgspec.convert({} if given in (None, []) else given, Arguments)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UsageError(message("Wrong argument: {cause}.", cause=str(error).replace("$.", ""))) from None
    for source in arguments.sources or ():
        if source not in SOURCE_NAMES:
            raise UsageError(unknown_source(source))
    if arguments.sources == ():
        raise UsageError(message("The {argument} is empty.", argument="sources"))
    limits = dict.fromkeys(("query", "edited"), MAX_QUERY_CHARACTERS)
    for name, limit in (limits | dict.fromkeys(("selection", "error"), MAX_TEXT_CHARACTERS)).items():
        if len(getattr(arguments, name) or "") > limit:
            raise UsageError(
                message(
                    "The {argument} is longer than {limit} characters.", argument=name, limit=f"{limit:,}"
                )
            )
    return arguments
