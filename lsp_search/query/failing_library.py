"""Chooses the library, the language and the issue tracker that go with an error or a selection."""

import re

from lsp_search.common.messages import message
from lsp_search.context.stack import Stack, Weight
from lsp_search.known.technologies import mentioned
from lsp_search.query import lexicon
from lsp_search.query.error_query import ErrorQuery
from lsp_search.query.origin import Library, public_libraries
from lsp_search.query.question import Addition
from lsp_search.query.stack_terms import StackTerms, language_addition, terms_for

_MAX_LIBRARIES = 2


def terms_for_error(found: ErrorQuery, stack: Stack) -> tuple[StackTerms, str | None]:
    """What to add to the query, and `owner/repo` of the tracker to search."""
    words = " ".join(found.words)
    libraries = (found.libraries or _suggested(found, stack))[:_MAX_LIBRARIES]
    named = " ".join([words, *(library.name for library in libraries)])
    is_tools = any(tech.kind == "tool" and stack.language not in tech.languages for tech in mentioned(named))
    language = found.language or (None if is_tools else stack.language)
    reason = message("the library that failed") if found.error else message("the library that it is from")
    added = [Addition(library.name, reason) for library in libraries]
    if not libraries and not is_tools:
        added = language_addition(language, stack)
    said = {*re.findall(r"[\w+#-]+", words.lower()), *words.lower().split()}
    new = tuple(addition for addition in added if addition.word not in said)
    tracker = next((library.tracker for library in libraries if library.tracker), None)
    return StackTerms(new, language, tuple(library.name for library in libraries)), tracker


def _suggested(found: ErrorQuery, stack: Stack) -> list[Library]:
    """With no frame to go by: the library under the cursor, or an imported one that the names suggest."""
    names = found.words
    if found.error:  # its prose is the language's, and suggests nothing
        names = [
            word for word in names[1:] if not word.islower() and not word.endswith(("Error", "Exception"))
        ]
    public = {library.name: library for library in public_libraries(stack)}
    suggested = [public[name] for name in terms_for(" ".join(names), stack).libraries if name in public]
    imported = [item.package for item in stack.items if item.weight >= Weight.IMPORTED and item.package]
    is_unexplained = names == [stack.cursor_name] and lexicon.owner_of(names[0]) != lexicon.STANDARD
    # A name that no import explains came by a wildcard.
    return suggested or [each for each in public.values() if is_unexplained and each.package in imported][:1]
