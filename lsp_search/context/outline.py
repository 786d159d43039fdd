"""A buffer's imports and definitions, kept up to date by parsing and querying only what an edit changed.

After a small edit, the top-level statements that it touched are parsed by themselves. That is quicker than
tree-sitter's own reuse, which walks the whole file, and an open bracket or quote cannot swallow what follows
and make its names forgotten. Larger edits, and edits in a very long statement, use that reuse.
"""

from bisect import bisect_left, bisect_right
from itertools import count
from typing import NamedTuple

from tree_sitter import Node, Tree

from lsp_search.context.edits import edit_at, edit_between
from lsp_search.context.fact_index import FactIndex
from lsp_search.context.languages import Language
from lsp_search.context.syntax import facts_between, parse

_PIECE_BYTES = 6000
_NEIGHBOURS = 50  # top-level nodes looked at for the edge of a piece
_MARGIN_BYTES = 80
_NOT_CODE = ("comment", "string", "heredoc", "jsx_text")


class _State(NamedTuple):
    source: bytes
    tree: Tree  # it may have been told of edits that it has not parsed
    facts: FactIndex


class _Piece(NamedTuple):
    start: int
    end: int
    origin: int  # where its text would begin in the buffer
    text: bytes
    tree: Tree


class BufferOutline:
    def __init__(self, language: Language, source: bytes) -> None:
        """This and `update` raise TimeoutError if the text takes too long."""
        self.language = language
        tree = parse(language, source)
        facts = FactIndex().replaced(0, len(source), 0, facts_between(language, tree, source, 0, len(source)))
        # Edits are measured from the settled state. A half-typed line leaves it behind the current one.
        self._settled = self._current = _State(source, tree, facts)
        self._piece: _Piece | None = None

    @property
    def source(self) -> bytes:
        return self._current.source

    @property
    def facts(self) -> FactIndex:
        return self._current.facts

    def update(self, source: bytes) -> None:
        edit, old = edit_between(self._settled.source, source), self._settled.tree.copy()
        old.edit(*edit)
        start, end, self._piece = edit.start_byte, edit.new_end_byte, None
        if old.root_node.has_error or max(edit.old_end_byte, end) - start > _PIECE_BYTES:
            self._take_tree(source, old, parse(self.language, source, old), start, end)
        elif statements := _statements(source, old.root_node, start, end):
            self._take_piece(source, old, *statements, is_whole=True)
        elif (tree := self._attempt(source, old, start)) and not tree.root_node.has_error:
            self._take_tree(source, old, tree, start, end)
        else:
            self._take_piece(source, old, *_lines(source, start, end), is_whole=False)

    def token_at(self, offset: int) -> str | None:
        """None in a comment or a string. Empty for a keyword, which is no node of its own."""
        root, piece, text = self._current.tree.root_node, self._piece, self.source
        if not (piece and piece.start <= offset < piece.end):
            statement = root.first_child_for_byte(offset)
            is_stale = statement is None or statement.has_changes
            span = _statements(self.source, root, offset, offset) if is_stale else None
            piece = self._parse_piece(self.source, *span) if span else None
        if piece:
            root, offset, text = piece.tree.root_node, offset - piece.origin, piece.text
        node = root.named_descendant_for_byte_range(offset, offset + 1)
        if node is None or any(kind in node.type for kind in _NOT_CODE):
            return None
        return "" if node.named_child_count else text[node.start_byte : node.end_byte].decode(errors="ignore")

    def _take_tree(self, source: bytes, old: Tree, tree: Tree, start: int, end: int) -> None:
        changed = old.changed_ranges(tree)
        # A name's neighbours decide what it is, and tree-sitter does not report a change of neighbours.
        start = max(0, min([start, *(part.start_byte for part in changed)]) - _MARGIN_BYTES)
        end = max([end, *(part.end_byte for part in changed)]) + _MARGIN_BYTES
        found = facts_between(self.language, tree, source, start, end)
        facts = self._settled.facts.replaced(start, end, len(source) - len(self._settled.source), found)
        self._settled = self._current = _State(source, tree, facts)

    def _take_piece(self, source: bytes, old: Tree, start: int, end: int, *, is_whole: bool) -> None:
        self._piece = piece = self._parse_piece(source, start, end)
        inside = facts_between(self.language, piece.tree, piece.text, 0, len(piece.text))
        found = [(low + piece.origin, high + piece.origin, fact) for low, high, fact in inside]
        is_sound = is_whole and not piece.tree.root_node.has_error
        shift = len(source) - len(self._settled.source)
        # What only borders on the piece is not part of it.
        facts = self._settled.facts.replaced(start + 1, end - 1, shift, found, keep_names=not is_sound)
        self._current = _State(source, old, facts)
        if is_sound:
            # The piece's statements may now be split otherwise, so from here on it is only parsed as one.
            old.edit(*edit_at(source, source, start, end, end))
            self._settled = self._current

    def _parse_piece(self, source: bytes, start: int, end: int) -> _Piece:
        prologue = self.language.prologue.encode() if start else b""
        text = prologue + source[start:end]
        return _Piece(start, end, start - len(prologue), text, parse(self.language, text))

    def _attempt(self, source: bytes, old: Tree, offset: int) -> Tree | None:
        """None if it takes far more steps than reusing the rest of the tree does: then something is open."""
        siblings, node = 0, old.root_node.descendant_for_byte_range(offset, offset)
        while node is not None and siblings < len(source):
            siblings, node = siblings + node.child_count, node.parent
        steps, allowed = count(), 100 + siblings // 4 + len(source) // 4000
        try:
            return parse(self.language, source, old, lambda: next(steps) > allowed)
        except TimeoutError:
            return None


def _lines(source: bytes, start: int, end: int) -> tuple[int, int]:
    line_end = source.find(b"\n", end)
    return source.rfind(b"\n", 0, start) + 1, len(source) if line_end < 0 else line_end


def _statements(source: bytes, root: Node, start: int, end: int) -> tuple[int, int] | None:
    """All between the nearest top-level nodes that these lines leave untouched, unless that is too long."""
    start, end = _lines(source, start, end)
    # By index: among nodes that an edit has emptied, `next_sibling` can go round in circles.
    places = range(root.child_count)
    first = bisect_left(places, start, key=lambda at: root.child(at).end_byte)
    beyond = bisect_right(places, end, key=lambda at: root.child(at).start_byte)
    earlier = map(root.child, reversed(places[:first][-_NEIGHBOURS:]))
    later = map(root.child, places[beyond:][:_NEIGHBOURS])
    low = next((node.end_byte for node in earlier if node.is_named), 0)
    high = next(
        (node.start_byte for node in later if node.is_named and node.end_byte > node.start_byte), len(source)
    )
    return (low, high) if high - low <= _PIECE_BYTES else None
