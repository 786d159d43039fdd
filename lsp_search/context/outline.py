"""A buffer's imports and definitions, kept up to date by parsing and querying only what an edit changed."""

import time
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cache
from importlib import import_module
from itertools import chain
from pathlib import Path

import tree_sitter

from lsp_search.context.edits import Edit, edit_between
from lsp_search.context.facts import MAX_IMPORT_BYTES, Definition, Fact, Import, distinct, facts_of
from lsp_search.context.languages import Language

MAX_PARSE_SECONDS = 5.0  # of processor time; recovery from errors can be very slow
MAX_SYNTAX_DEPTH = 250
_VALUE_BYTES = 120  # of a definition's value, only the name that it begins with matters
_READ_BYTES = 4096
_MARGIN_BYTES = 80
_QUERIES = Path(__file__).with_name("queries")
_NOT_CODE = ("comment", "string", "heredoc", "jsx_text")

Found = tuple[int, int, Fact]


class Outline:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.source = b""
        self.imports: tuple[Import, ...] = ()  # in the order of the text
        self.names: frozenset[str] = frozenset()
        self.tree: tree_sitter.Tree | None = None
        # Three lists in step, ordered by start, so that an edit shifts plain numbers.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._facts: list[Fact] = []
        self._counts = Counter[str]()

    def update(self, source: bytes) -> None:
        """Raises TimeoutError, and keeps what it knew, if the text takes too long."""
        if self.tree is not None and source == self.source:
            return
        old, self.tree = self.tree, None
        deadline = time.thread_time() + MAX_PARSE_SECONDS
        if old is None:
            edit = Edit(0, len(self.source), len(source), (0, 0), (0, 0), (0, 0))
        else:
            edit = edit_between(self.source, source)
            old.edit(*edit)
        tree = self._parse(source, old, deadline)
        changed = old.changed_ranges(tree) if old else []
        start = min([edit.start_byte, *(part.start_byte for part in changed)])
        end = max([edit.new_end_byte, *(part.end_byte for part in changed)])
        # A name's neighbours decide what it is, and tree-sitter does not report a change of neighbours.
        start, end = max(0, start - _MARGIN_BYTES), min(len(source), end + _MARGIN_BYTES)
        found = self._query(tree, source, start, end, deadline)
        self._replace(start, end, len(source) - len(self.source), found)
        self.source, self.tree = source, tree

    def imports_at(self, offset: int) -> list[Import]:
        """Those whose text holds this place, the narrowest first."""
        first, last = bisect_left(self._starts, offset - MAX_IMPORT_BYTES), bisect_right(self._starts, offset)
        around = [
            (self._ends[at] - self._starts[at], at, fact)
            for at in range(first, last)
            if self._ends[at] >= offset
            and isinstance(fact := self._facts[at], Import)
            and not fact.is_mention
        ]
        return [fact for _, _, fact in sorted(around)]

    def value_of(self, name: str, offset: int, *, is_field: bool) -> tuple[str, int] | None:
        """What a name was last given before this place, and where. A field may also be given it later."""
        if name not in self._counts:
            return None
        before = bisect_left(self._starts, offset)
        for at in chain(reversed(range(before)), range(before, len(self._facts)) if is_field else ()):
            fact = self._facts[at]
            if (
                fact[0] == name
                and isinstance(fact, Definition)
                and not self._starts[at] < offset < self._ends[at]
            ):
                if fact.value:
                    return fact.value, self._starts[at]
                if not is_field:
                    break
        return None

    def is_code(self, offset: int) -> bool:
        node = self.tree.root_node.named_descendant_for_byte_range(offset, offset + 1) if self.tree else None
        return node is not None and not any(kind in node.type for kind in _NOT_CODE)

    def _parse(self, source: bytes, old: tree_sitter.Tree | None, deadline: float) -> tree_sitter.Tree:
        # The parser holds the GIL. Each call back into Python lets the event loop have a turn.
        def read(offset: int, _: tree_sitter.Point) -> bytes:
            if time.thread_time() > deadline:
                return b""
            return source[offset : offset + _READ_BYTES]

        parser = tree_sitter.Parser(_grammar(self.language))
        tree = parser.parse(read, old) if old else parser.parse(read)
        if time.thread_time() > deadline:
            raise TimeoutError
        deadline = float("inf")  # the tree goes on reading its text through `read`
        return tree

    def _query(
        self, tree: tree_sitter.Tree, source: bytes, start: int, end: int, deadline: float
    ) -> list[Found]:
        cursor = tree_sitter.QueryCursor(_query(self.language))
        cursor.set_max_start_depth(MAX_SYNTAX_DEPTH)
        cursor.set_byte_range(max(0, start - 1), end + 1)
        found: list[Found] = []
        for _, captures in cursor.matches(
            tree.root_node, progress_callback=lambda _: time.thread_time() > deadline
        ):
            first, last, texts = len(source), 0, {}
            for name, nodes in captures.items():
                low, high = nodes[0].byte_range
                first, last = min(first, low), max(last, high)
                limit = _VALUE_BYTES if name == "value" else MAX_IMPORT_BYTES
                texts[name] = source[low : min(high, low + limit)].decode(errors="ignore")
            if first <= end and last >= start:
                found += [(first, last, fact) for fact in facts_of(texts, self.language)]
        if time.thread_time() > deadline:
            raise TimeoutError
        return found

    def _replace(self, start: int, end: int, shift: int, found: list[Found]) -> None:
        """Put in what was found between two places of the new text, for all that touched that stretch."""
        starts, ends, facts = self._starts, self._ends, self._facts
        last = bisect_right(starts, end - shift)
        first = next((at for at, fact_end in enumerate(ends) if fact_end >= start), last)
        first = min(first, last, bisect_left(starts, min((low for low, _, _ in found), default=end + 1)))
        kept = [(starts[at], ends[at], facts[at]) for at in range(first, last) if ends[at] < start]
        fresh = sorted(kept + found, key=lambda entry: entry[0])
        removed, added = facts[first:last], [fact for _, _, fact in fresh]
        starts[first:] = [low for low, _, _ in fresh] + [low + shift for low in starts[last:]]
        ends[first:] = [high for _, high, _ in fresh] + [high + shift for high in ends[last:]]
        facts[first:last] = added
        self._summarise(removed, added)

    def _summarise(self, removed: list[Fact], added: list[Fact]) -> None:
        if [f for f in removed if isinstance(f, Import)] != [f for f in added if isinstance(f, Import)]:
            self.imports = distinct(fact for fact in self._facts if isinstance(fact, Import))
        before = [fact.name for fact in removed if isinstance(fact, Definition)]
        after = [fact.name for fact in added if isinstance(fact, Definition)]
        if before != after:
            self._counts.update(after)
            self._counts.subtract(before)
            for name in before:
                if not self._counts[name]:
                    del self._counts[name]
            self.names = frozenset(self._counts)


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    module, _, function = (language.grammar or "").partition(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def _query(language: Language) -> tree_sitter.Query:
    texts = ((_QUERIES / f"{name}.scm").read_text(encoding="utf-8") for name in language.queries)
    return tree_sitter.Query(_grammar(language), "\n".join(texts))
