"""Plain titles for the headings and items of converted pages."""

import re

from lsp_search.common.markdown_reader import inline_text

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_SIMPLE = re.compile(r"(?:[^\\`*_\[<&~]|`[^`]+`(?!`))*+")


def title_of(markdown: str) -> str:
    """Most have no markup but code spans, and need no parser."""
    markdown = _LINK_TARGET.sub("]()", markdown)[:1000]
    return (
        " ".join(markdown.replace("`", "").split()) if _SIMPLE.fullmatch(markdown) else inline_text(markdown)
    )
