"""Small things that every reader asks of a tree-sitter node."""

import re
from textwrap import dedent

from tree_sitter import Node

from lsp_search.common.escape import one_line

MAX_SIGNATURE_CHARACTERS = 600

_COMMENT = re.compile(r"/\*.*?\*/|(?<=\s)//[^\n]*", re.DOTALL)
_PADDING = re.compile(r"(?<=[(<]) |,? (?=\))|, (?=>)|(?<== )\| ")
_STAR = re.compile(r"^[ \t]*\* ?", re.MULTILINE)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def first_word(node: Node) -> str:
    """The text of its first child: a keyword or modifier."""
    return text_of(node.child(0)) if node.child_count else ""


def named_child(node: Node, index: int = 0) -> Node | None:
    return node.named_child(index) if index < node.named_child_count else None


def signature_of(node: Node, body: Node | None = None) -> str:
    """The declaration on one line, up to its body."""
    length = min((body.start_byte if body else node.end_byte) - node.start_byte, 8 * MAX_SIGNATURE_CHARACTERS)
    text = (node.text or b"")[:length].decode(errors="replace")
    if "\n" in text:
        text = _PADDING.sub("", " ".join(_COMMENT.sub("", text).split()))
    return one_line(text.rstrip(" ;,="), MAX_SIGNATURE_CHARACTERS)


def block_comment_text(comment: str) -> str:
    """What a `/** … */` comment says, without its stars."""
    first, _, rest = comment[2:-2].lstrip("*!").rstrip("*").partition("\n")
    rest = _STAR.sub("", rest) if rest.lstrip().startswith("*") else rest
    return f"{first.strip()}\n{dedent(rest)}".strip("\n").rstrip()
