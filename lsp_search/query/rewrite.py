"""Turns what the user asked into what may be sent."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lsp_search.common.escape import one_line
from lsp_search.common.lazy import lazy
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query.outgoing import plain, why_private
from lsp_search.query.question import Question, Rewrite, SafeQuery
from lsp_search.query.removals import Removals
from lsp_search.query.secrets import MASK, mask_secrets
from lsp_search.query.stack_terms import StackTerms, is_follow_up, terms_for
from lsp_search.query.typed import scrub_typed

if TYPE_CHECKING:
    from lsp_search.query import error_query, failing_library
else:  # a typed query does not pay for compiling the patterns that read logs
    error_query, failing_library = (
        lazy("lsp_search.query.error_query"),
        lazy("lsp_search.query.failing_library"),
    )

# A traceback, a stack or a compiler's line. One-line input boxes turn its line ends into spaces.
_PASTED_ERROR = re.compile(
    r'Traceback \(most recent call last\):\s+\S|File "[^"]+", line \d|\x1b\[|goroutine \d+ \[|\.rb:\d+:in '
    r"|\sat [\w$.<>/\[\] ]{1,200}\([^()]{1,300}:\d+(?::\d+)?\)|\sat [\w.`<>]{1,200}\([^()]{0,200}\) in "
    r"|\.\w{1,6}(?::\d+:\d+:?|:\d+:|\(\d+,\d+\):) (?:- )?(?:fatal )?(?:error|warning)\b"
    r"|\s--> \S+:\d|panicked at \S+:\d"
)
_LOST_LINE_END = re.compile(
    r' (?= +(?:File "|at |--> ))| (?=[\w.]+(?:Error|Exception): |Caused by: |Traceback \()'
)


def rewrite(question: Question, stack: Stack, settings: Settings) -> Rewrite:
    removals = Removals()
    if question.kind == "query" and not _is_pasted_error(question.text):
        result = _typed(question.text, Stack() if question.raw else stack, settings, removals)
    else:
        result = _strict(question, stack, settings, removals)
    if question.edited is not None and one_line(question.edited) != result.sent.text:
        removals = Removals()
        result = _edited(result, question.edited, settings, removals)
    return replace(result, removed=removals.messages())


def _is_pasted_error(text: str) -> bool:
    is_log = "\n" in text.strip() and re.search(r"(?i)error|exception|fatal|panic|failed|错误", text)
    return bool(is_log or _PASTED_ERROR.search(text))


def _typed(text: str, stack: Stack, settings: Settings, removals: Removals) -> Rewrite:
    shown = one_line(text)
    if MASK in (masked := mask_secrets(plain(shown), settings)):
        shown = masked
    words = scrub_typed(text, settings, removals)
    stack_terms = terms_for(words, stack) if words else StackTerms()
    local = one_line(shown.replace(MASK, " "))
    # The installed docs may be asked about a name that could not be sent.
    if (
        stack.cursor_name
        and is_follow_up(local)
        and not stack_terms.own_subject
        and stack.cursor_name not in local
    ):
        local = f"{local} {stack.cursor_name}"
    return _assembled(shown, local, words, stack_terms, settings)


def _strict(question: Question, stack: Stack, settings: Settings, removals: Removals) -> Rewrite:
    text = question.text
    if question.kind == "query" and "\n" not in text:
        text = _LOST_LINE_END.sub("\n", text)
    found = error_query.extract(text, stack, settings, removals, is_error=question.kind != "selection")
    # What would be an operator in a typed query is only text here.
    words = " ".join(word.lower() if word in ("AND", "OR", "NOT") else word for word in found.words)
    words = scrub_typed(words if found.is_error else re.sub(r"(?<!\S)-+", "", words), settings, removals)
    stack_terms, tracker = failing_library.terms_for_error(found, stack)
    if question.raw:
        stack_terms = stack_terms._replace(added=())
    result = _assembled(found.shown, words or found.shown, words, stack_terms, settings)
    if not found.is_error or _is_private(tracker or "", settings):
        tracker = None
    return replace(result, sent=replace(result.sent, is_error=found.is_error, tracker=tracker))


def _edited(original: Rewrite, text: str, settings: Settings, removals: Removals) -> Rewrite:
    """Exactly the user's words go. A library that they took out is not sent in any other field either."""
    words = scrub_typed(text, settings, removals)
    libraries = tuple(name for name in original.sent.libraries if name in words.lower())
    sent = SafeQuery(
        text=words,
        words=words,
        is_error=original.sent.is_error,
        language=original.sent.language,
        libraries=libraries,
        tracker=original.sent.tracker if libraries == original.sent.libraries else None,
    )
    return Rewrite(shown=original.shown, local=words or original.local, sent=sent)


def _assembled(shown: str, local: str, words: str, stack_terms: StackTerms, settings: Settings) -> Rewrite:
    if not words:
        return Rewrite(shown=shown, local=local, sent=SafeQuery(text="", words=""))
    added = tuple(addition for addition in stack_terms.added if not _is_private(addition.word, settings))
    # A stack reads best before the question, and a lone version after the library that the question names.
    stack_words = [addition.word for addition in added]
    is_version = (
        bool(added) and stack_words[-1][0].isdigit() and set(stack_words).isdisjoint(stack_terms.libraries)
    )
    sent = SafeQuery(
        text=" ".join([*stack_words[:-1], words, stack_words[-1]] if is_version else [*stack_words, words]),
        words=words,
        language=None if _is_private(stack_terms.language or "", settings) else stack_terms.language,
        libraries=tuple(name for name in stack_terms.libraries if not _is_private(name, settings)),
    )
    return Rewrite(shown=shown, local=local, sent=sent, added=added, own_subject=stack_terms.own_subject)


def _is_private(word: str, settings: Settings) -> bool:
    return why_private(word, settings) is not None
