"""Any package's docs as Markdown that is safe to show."""

from collections.abc import Callable
from functools import partial

from lsp_search.common.markdown import sanitize
from lsp_search.markup.godoc import godoc_to_markdown
from lsp_search.markup.jsdoc import jsdoc_to_markdown
from lsp_search.markup.kinds import Markup
from lsp_search.markup.rst import rst_to_markdown
from lsp_search.markup.rustdoc import rustdoc_to_markdown

_CONVERTERS: dict[Markup, Callable[[str], str]] = {
    "docstring": partial(rst_to_markdown, is_docstring=True),
    "rst": partial(rst_to_markdown, is_docstring=False),
    "markdown": str,
    "jsdoc": jsdoc_to_markdown,
    "rustdoc": rustdoc_to_markdown,
    "godoc": godoc_to_markdown,
}


def to_markdown(doc: str, markup: Markup) -> str:
    return sanitize(_CONVERTERS[markup](doc), None).strip("\n")
