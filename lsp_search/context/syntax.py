"""Runs tree-sitter: parses a text, and finds the facts in its tree.

Parser and query hold the GIL. Each of their calls back into Python lets the event loop have a turn.
"""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import tree_sitter
from tree_sitter import Tree

from lsp_search.common.lazy import lazy
from lsp_search.context.fact_index import Placed
from lsp_search.context.facts import MAX_IMPORT_BYTES, facts_of
from lsp_search.context.languages import Language

MAX_PARSE_SECONDS = 5.0  # of processor time; recovery from errors can be very slow
MAX_SYNTAX_DEPTH = 250
_VALUE_BYTES = 120  # of a definition's value, only the name that it begins with matters
_READ_BYTES = 4096
_WINDOW_BYTES = 32_768
_QUERIES = Path(__file__).with_name("queries")


def parse(
    language: Language, source: bytes, old: Tree | None = None, is_enough: Callable[[], bool] | None = None
) -> Tree:
    """Raises TimeoutError when it has had enough, which is asked every hundred steps."""
    parser, stop = tree_sitter.Parser(_grammar(language)), is_enough or deadline(MAX_PARSE_SECONDS)

    def read(offset: int, _: tree_sitter.Point) -> bytes:
        return source[offset : offset + _READ_BYTES]

    try:
        if old is None:
            return parser.parse(read, progress_callback=lambda *_: stop())
        return parser.parse(read, old, progress_callback=lambda *_: stop())
    except ValueError as error:  # how a parse that was called off ends
        raise TimeoutError from error


def facts_between(language: Language, tree: Tree, source: bytes, start: int, end: int) -> list[Placed]:
    """Those that touch this stretch. It is queried in windows, so that few nodes are alive at once."""
    cursor, is_late = tree_sitter.QueryCursor(_query(language)), deadline(MAX_PARSE_SECONDS)
    cursor.set_max_start_depth(MAX_SYNTAX_DEPTH)
    found: list[Placed] = []
    for low in range(start, end + 1, _WINDOW_BYTES):
        high = min(low + _WINDOW_BYTES - 1, end)
        cursor.set_byte_range(max(0, low - 1), high + 1)
        for _, captures in cursor.matches(tree.root_node, progress_callback=lambda _: is_late()):
            first, last, texts = _captured(captures, source)
            if low <= max(first, start) <= high and last >= start:
                found += [(first, last, fact) for fact in facts_of(texts, language)]
        if is_late():
            raise TimeoutError
    return found


def _captured(captures: dict[str, list[tree_sitter.Node]], source: bytes) -> tuple[int, int, dict[str, str]]:
    """A match's first and last byte, and the text of each capture."""
    first, last, texts = len(source), 0, {}
    for name, nodes in captures.items():
        low, high = nodes[0].byte_range
        high = min(high, low + (_VALUE_BYTES if name == "value" else MAX_IMPORT_BYTES))
        first, last = min(first, low), max(last, high)
        texts[name] = source[low:high].decode(errors="ignore")
    return first, last, texts


def deadline(seconds: float) -> Callable[[], bool]:
    """Tells whether this thread has used that much processor time."""
    end = time.thread_time() + seconds
    return lambda: time.thread_time() > end


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, _, function = (language.grammar or "").partition(":")
    return tree_sitter.Language(getattr(lazy(module), function)())


@cache
def _query(language: Language) -> tree_sitter.Query:
    texts = ((_QUERIES / f"{name}.scm").read_text(encoding="utf-8") for name in language.queries)
    return tree_sitter.Query(_grammar(language), "\n".join(texts))
