"""Turns what the user asked into what may be sent."""

from lsp_search.common.escape import one_line
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Stack
from lsp_search.query.question import Question, Rewrite, SafeQuery
from lsp_search.query.secrets import MASK, mask_secrets


def rewrite(question: Question, stack: Stack, settings: Settings) -> Rewrite:
    shown = one_line(mask_secrets(question.text[-2000:], settings))
    typed = shown if question.kind == "query" else ""
    words = " ".join(word for word in typed.split() if MASK not in word and "/" not in word)
    return Rewrite(shown=shown, local=shown, sent=SafeQuery(text=words, words=words))
