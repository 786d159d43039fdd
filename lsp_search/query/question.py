"""What the user asked, and what may be sent for it."""

from typing import Literal

from msgspec import Struct

from lsp_search.common.messages import Message


class Question(Struct, frozen=True, kw_only=True):
    text: str
    kind: Literal["query", "selection", "error"] = "query"
    raw: bool = False  # add no stack
    edited: str | None = None  # the user's own edit of the query that would be sent; it counts as typed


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


class Rewrite(Struct, frozen=True, kw_only=True):
    shown: str  # what was asked, fit to show and keep: one line, secrets masked
    local: str  # what the installed docs are asked; it never leaves the machine
    sent: SafeQuery
    added: tuple[Addition, ...] = ()
    removed: tuple[Message, ...] = ()  # each names what was left out and why; secrets are masked
    own_subject: bool = False  # the question names its subject, so the stack must not colour its ranking


# What the doctor asks each source: every one of them has results for it.
DOCTOR_QUERY = SafeQuery(text="javascript array sort", words="javascript array sort")
