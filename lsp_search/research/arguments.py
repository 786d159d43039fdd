"""The JSON object that each command takes."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from lsp_search.common.config import unknown_source
from lsp_search.common.failures import UsageError
from lsp_search.common.messages import Locale, message
from lsp_search.common.settings import SOURCE_NAMES, MaxResults, Rating, Settings, TopN
from lsp_search.context.stack import Stack
from lsp_search.query import lexicon
from lsp_search.query.question import Question

MAX_QUERY_CHARACTERS = 2000
MAX_TEXT_CHARACTERS = 20 * 1024 * 1024
_LIMITS = dict.fromkeys(("query", "edited"), MAX_QUERY_CHARACTERS) | dict.fromkeys(
    ("selection", "error", "code"), MAX_TEXT_CHARACTERS
)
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
    """What every command accepts."""

    uri: str | None = None
    position: Position | None = None
    show: Literal["document", "hover", "none"] = "document"
    tag: str | int | None = None
    sources: tuple[str, ...] | None = None
    fresh: bool = False

    def over(self, settings: Settings, locale: Locale) -> Settings:
        """The settings with this command's own choices on top."""
        changes: dict[str, Any] = {name: getattr(self, name, None) for name in ("max_results", "top_n")}
        if self.sources is not None:
            changes |= {"sources": tuple(dict.fromkeys(self.sources)), "sources_listed": True}
        given = {name: value for name, value in changes.items() if value is not None}
        return msgspec.structs.replace(settings, locale=locale, **given)

    @property
    def text(self) -> str:
        """What was asked. Where the place has no language, this may name one."""
        return ""


class SearchArguments(Arguments, kw_only=True):
    query: str | None = None
    selection: str | None = None
    error: str | None = None
    diagnostic: Diagnostic | None = None
    edited: str | None = None
    max_results: MaxResults | None = None
    raw: bool = False

    @property
    def text(self) -> str:
        return self.query or self.selection or self.error or ""

    def question(self, stack: Stack, *, from_agent: bool) -> Question:
        error = self.diagnostic.as_error() if self.diagnostic else self.error
        texts: dict[Literal["query", "selection", "error"], str | None]
        texts = {"query": self.query, "selection": self.selection, "error": error}
        given = [(kind, text) for kind, text in texts.items() if text is not None]
        if not given and (name := _name_at_cursor(stack)):
            given = [("selection", name)]
        if not given and stack.cursor_problem:
            raise UsageError(stack.cursor_problem)
        if not given and self.position:
            raise UsageError(message("No query was given, and no dependency's name is under the cursor."))
        if len(given) != 1:
            raise UsageError(message("Give exactly one of query, selection and error."))
        kind, text = given[0]
        required(kind, text)
        origin: Any = "agent" if from_agent and kind == "query" else kind
        return Question(text=text, kind=origin, raw=self.raw, edited=self.edited)


class SummarizeArguments(SearchArguments, kw_only=True):
    url: str | None = None
    top_n: TopN | None = None


class FetchArguments(Arguments, kw_only=True):
    url: str = ""
    query: str | None = None  # it only chooses the section to open at, and never leaves the machine


class CheckArguments(Arguments, kw_only=True):
    code: str = ""
    language: str | None = None

    @property
    def text(self) -> str:
        return self.language or ""


class DoctorArguments(Arguments, kw_only=True):
    paid: bool = False


class HistoryArguments(Arguments, kw_only=True):
    clear: bool = False


class RateSiteArguments(Arguments, kw_only=True):
    host: str | None = None
    rating: Literal[Rating, "none"] | None = None


class EarlierSearchArguments(Arguments, kw_only=True):
    id: str = ""


A = TypeVar("A", bound=Arguments)
T = TypeVar("T")


def converted(given: object, shape: type[T]) -> T:
    """A null is the same as no value."""
    if isinstance(given, dict):
        given = {name: value for name, value in given.items() if value is not None}
    try:
        return msgspec.convert({} if given in (None, []) else given, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise UsageError(message("Wrong argument: {cause}.", cause=str(error).replace("$.", ""))) from None


def parse_arguments(given: object, shape: type[A]) -> A:
    arguments = converted(given, shape)
    for source in arguments.sources or ():
        if source not in SOURCE_NAMES:
            raise UsageError(unknown_source(source))
    if arguments.sources == ():
        required("sources", "")
    for name, limit in _LIMITS.items():
        if len(getattr(arguments, name, None) or "") > limit:
            too_long = message(
                "The {argument} is longer than {limit} characters.", argument=name, limit=f"{limit:,}"
            )
            raise UsageError(too_long)
    return arguments


def required(name: str, text: str) -> str:
    if not text.strip():
        raise UsageError(message("The {argument} is empty.", argument=name))
    return text.strip()


def _name_at_cursor(stack: Stack) -> str | None:
    """A member keeps a receiver that is the language's own: `parse` alone would not mean `JSON.parse`."""
    if stack.subject:
        return stack.subject.name
    receiver = stack.cursor_receiver
    is_standard = (
        receiver and receiver not in stack.private_names and lexicon.owner_of(receiver) == lexicon.STANDARD
    )
    return f"{receiver}.{stack.cursor_name}" if is_standard and stack.cursor_name else stack.cursor_name
