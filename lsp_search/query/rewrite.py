"""Turns what the user asked into what may be sent."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lsp_search.common.escape import one_line
from lsp_search.common.lazy import lazy
from lsp_search.common.messages import Message, message
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query import lexicon
from lsp_search.query.outgoing import plain, why_private
from lsp_search.query.package_source import InManual
from lsp_search.query.pasted import has_error_marks, is_pasted_error, with_line_ends
from lsp_search.query.question import Question, Rewrite, SafeQuery
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import MASK, mask_secrets
from lsp_search.query.spans import PrivateSpan
from lsp_search.query.stack_terms import StackTerms, is_follow_up, terms_for
from lsp_search.query.typed import repeatable, scrub_typed

if TYPE_CHECKING:
    from lsp_search.query import agent, error_query, failing_library
else:  # a typed query does not pay for compiling the patterns that read logs
    agent, error_query = lazy("lsp_search.query.agent"), lazy("lsp_search.query.error_query")
    failing_library = lazy("lsp_search.query.failing_library")

_NOTHING = SafeQuery(text="", words="")
_COPIED_WORDS = 3  # so many in a row, with their punctuation, were pasted and not typed


def rewrite(
    question: Question, stack: Stack, settings: Settings, in_manual: InManual | None = None
) -> Rewrite:
    removals = Removals()
    if question.kind in ("query", "agent") and is_pasted_error(plain(question.text)):
        question = replace(question, text=with_line_ends(question.text), kind="error")
    if question.kind in ("query", "agent"):
        result = _typed(question, stack, settings, removals)
    else:
        result = _from_public_parts(question, stack, settings, removals, in_manual)
    if question.edited is not None and one_line(question.edited) != result.sent.text:
        removals = Removals()
        result = _edited(result, question, question.edited, stack, settings, removals)
    unsent = _why_unsent(result, question, stack)
    if unsent:
        result = replace(result, sent=_NOTHING, added=())
    arguments = _arguments(result.sent, settings)
    return replace(result, removed=removals.messages(), unsent=unsent, arguments=arguments)


def _arguments(sent: SafeQuery, settings: Settings) -> dict[str, str]:
    """`edited` is what is sent. `query` is its title, and must not be scrubbed again as an error."""
    title = repeatable(sent.words, settings)
    while is_pasted_error(title):
        title = title.rpartition(" ")[0]
    edited = repeatable(sent.text, settings)
    # A query that still starts like an error would lose more words the second time. The mask is never sent.
    return {"query": title or MASK, "edited": f"{MASK} {edited}" if has_error_marks(edited) else edited}


def _typed(question: Question, stack: Stack, settings: Settings, removals: Removals) -> Rewrite:
    shown = one_line(question.text)
    if MASK in (masked := mask_secrets(plain(shown), settings)):
        shown = masked
    words = _scrubbed(question.text, question, stack, settings, removals)
    if question.raw:
        stack = Stack()
    terms = terms_for(words, stack) if words else StackTerms()
    local = one_line(shown.replace(MASK, " "))
    # The installed docs may be asked about a name that could not be sent.
    if stack.cursor_name and is_follow_up(local) and not terms.own_subject and stack.cursor_name not in local:
        local = f"{local} {stack.cursor_name}"
    return _assembled(shown, local, words, terms, settings)


def _scrubbed(text: str, question: Question, stack: Stack, settings: Settings, removals: Removals) -> str:
    if question.kind != "agent":
        return scrub_typed(text, settings, removals)
    text = plain(scrub_typed(text, settings, removals))
    return scrub_typed(text, settings, removals, agent.find_workspace_names(text, stack))


def _from_public_parts(
    question: Question, stack: Stack, settings: Settings, removals: Removals, in_manual: InManual | None
) -> Rewrite:
    is_error = question.kind == "error"
    found = error_query.extract(question.text, stack, settings, removals, in_manual, is_error=is_error)
    # What would be an operator in a typed query is only text here.
    words = " ".join(word.lower() if word in ("AND", "OR", "NOT") else word for word in found.words)
    words = scrub_typed(words if found.error else re.sub(r"(?<!\S)-+", "", words), settings, removals)
    if found.error and set(words.lower().split()) <= lexicon.group("function") | lexicon.group("vague"):
        words = ""
    terms, tracker = failing_library.terms_for_error(found, stack)
    if question.raw:
        terms = terms._replace(added=())
    result = _assembled(found.shown, words or found.shown, words, terms, settings)
    if not found.error or why_private(tracker or "", settings):
        tracker = None
    sent = replace(result.sent, is_error=bool(found.error), tracker=tracker)
    return replace(result, error=found.error, sent=sent)


def _edited(
    original: Rewrite, question: Question, text: str, stack: Stack, settings: Settings, removals: Removals
) -> Rewrite:
    """Exactly the user's words go. A library that they took out is not sent in any other field either."""
    if has_error_marks(plain(text)):
        pasted = Question(text=with_line_ends(text), kind="error", raw=True)
        words = _from_public_parts(pasted, stack, settings, removals, None).sent.words
    elif question.kind in ("error", "selection"):
        text = one_line(plain(text))
        words = scrub_typed(text, settings, removals, _copied(text, question.text, original.sent.text))
    else:
        words = _scrubbed(text, question, stack, settings, removals)
    libraries = tuple(name for name in original.sent.libraries if name in words.lower())
    tracker = original.sent.tracker if libraries == original.sent.libraries else None
    sent = replace(original.sent, text=words, words=words, libraries=libraries, tracker=tracker)
    shown, local = words or original.shown, words or original.local
    return Rewrite(shown=shown, local=local, sent=sent, error=original.error)


def _copied(edit: str, source: str, sent: str) -> list[PrivateSpan]:
    """If the edit repeats a stretch of its source, the source's words that had been left out."""
    source, words, allowed = (
        " ".join(plain(source).split()),
        edit.split(),
        set(re.findall(r"\w+", sent.lower())),
    )
    size = min(_COPIED_WORDS, len(source.split(" ", _COPIED_WORDS)))
    stretches = (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
    if not any(
        not allowed.issuperset(re.findall(r"\w+", each.lower())) and each in source for each in stretches
    ):
        return []
    left_out = (
        word
        for word in re.finditer(r"\S+", edit)
        if not allowed.issuperset(re.findall(r"\w+", word[0].lower()))
    )
    return [PrivateSpan(*word.span(), "value") for word in left_out if word[0].strip("'\"`.,:;()") in source]


def _assembled(shown: str, local: str, words: str, terms: StackTerms, settings: Settings) -> Rewrite:
    if not words:
        return Rewrite(shown=shown, local=local, sent=_NOTHING)
    added = tuple(addition for addition in terms.added if not why_private(addition.word, settings))
    # A stack reads best before the question, and a lone version after the library that the question names.
    stack_words = [addition.word for addition in added]
    is_version = bool(added) and stack_words[-1][0].isdigit() and set(stack_words).isdisjoint(terms.libraries)
    sent = SafeQuery(
        text=" ".join([*stack_words[:-1], words, stack_words[-1]] if is_version else [*stack_words, words]),
        words=words,
        language=None if why_private(terms.language or "", settings) else terms.language,
        libraries=tuple(name for name in terms.libraries if not why_private(name, settings)),
    )
    return Rewrite(shown=shown, local=local, sent=sent, added=added, own_subject=terms.own_subject)


def _why_unsent(result: Rewrite, question: Question, stack: Stack) -> Message | None:
    if question.kind != "query" and stack.private_names_error:
        return message(
            "Nothing was sent, because the project's private names could not be read. {cause}",
            cause=stack.private_names_error,
        )
    if result.sent.text:
        return None
    if result.error and result.error.is_own and question.edited is None:
        return message(
            "Nothing was sent: your own code raised this error, so its message is private. "
            "Edit the query to describe the problem in your own words."
        )
    if result.error and question.edited is None:
        return message(
            "Nothing was sent: no error type, code or public wording was found in this text. "
            "Include the line that states the error, or edit the query."
        )
    return message(
        "Nothing was sent: every word is private, or not known to be public. Edit the query to add some."
    )
