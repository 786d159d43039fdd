"""Plain titles for the headings and items of converted pages."""

import re

from lsp_search.common.markdown_reader import inline_text

_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.){1,300}+)\]\([^()\s]*\)")
_SIMPLE = re.compile(r"(?:[^\\`*_\[<&~]++|(?<=[^\W_])_(?=[^\W_])|`[^`]+`(?!`))*+")


def title_of(markdown: str) -> str:
    """Most have no markup but links and code spans, and a changelog has too many to parse each."""
    markdown = _LINK.sub(r"\1", markdown[:2000]) if "](" in markdown else markdown[:2000]
    is_simple = _SIMPLE.fullmatch(markdown)
    return " ".join(markdown.replace("`", "").split()) if is_simple else inline_text(markdown)
