"""What the user asked, and what may be sent for it."""

from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message


class Question(Struct, frozen=True, kw_only=True):
    text: str
    kind: Literal["query", "selection", "error", "agent"] = "query"  # `agent`: a query that a program wrote
    raw: bool = False  # add no stack
    edited: str | None = None  # the user's own edit of the query that would be sent


class SafeQuery(Struct, frozen=True, kw_only=True):
    """All that a source may see. Only this package builds one, and a test holds that."""

    text: str  # the whole query; empty when nothing may be sent
    words: str  # the same without the added stack words
    is_error: bool = False
    language: str | None = None  # only when the stack bears on the question
    libraries: tuple[str, ...] = ()  # public ones that bear on the question, most likely first
    tracker: str | None = None  # `owner/repo` on GitHub of the public library that failed


class Addition(Struct, frozen=True):
    word: str
    reason: Message


class ParsedError(Struct, frozen=True, kw_only=True):
    """An error as the sources on this machine see it. Only secrets are masked, and none of it leaves."""

    headline: str  # the line that states the cause, with its type or code, and its continuation lines
    package: str | None = None  # the dependency that the message is about, as `Package.name`
    involved: tuple[str, ...] = ()  # that one, those in the trace, and those that the failing files import
    is_own: bool = False  # the application raised it
    code: str | None = None  # `E0382`, `TS2307`, `fields.E304`
    fixed_wording: tuple[str, ...] = ()  # the runs of the message that were not filled in
    missing: str | None = None  # the module, name, keyword, setting or option that was asked for in vain
    owner: str | None = None  # the module, class or function that it was asked of
    statement: str | None = None  # the user's own line, or the command, that failed
    links: tuple[str, ...] = ()  # addresses of docs in the message
    files: tuple[str, ...] = ()  # the frames' files, innermost first


class Rewrite(Struct, frozen=True, kw_only=True):
    shown: str  # what was asked, fit to show and keep: one line, secrets masked
    local: str  # what the installed docs are asked; it never leaves the machine
    sent: SafeQuery
    added: tuple[Addition, ...] = ()
    removed: tuple[Message, ...] = ()  # each names what was left out and why; secrets are masked
    own_subject: bool = False  # the question names its subject, so the stack must not colour its ranking
    error: ParsedError | None = None
    unsent: Message | None = None  # why `sent` is empty, and what the user can do about it
    # For `search`, to send the same query again. They hold nothing that was removed.
    arguments: dict[str, str] = {}


# What the doctor asks each source: every one of them has results for it.
DOCTOR_QUERY = SafeQuery(text="javascript array sort", words="javascript array sort")
