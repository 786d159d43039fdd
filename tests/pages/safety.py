"""Reads Markdown as an editor would, and finds what must never be in a document."""

import html
import re

from hypothesis import strategies as st
from markdown_it import MarkdownIt

_RENDERERS = [MarkdownIt("commonmark"), MarkdownIt("commonmark").enable(["table", "strikethrough"])]
for _renderer in _RENDERERS:
    _renderer.validateLink = lambda url: True  # its own filter would hide javascript: and file: links


def tokens(markdown, renderer=_RENDERERS[1]):
    for token in renderer.parse(markdown):
        yield token
        yield from token.children or ()


def assert_safe(markdown):
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]", markdown)
    for renderer in _RENDERERS:
        for token in tokens(markdown, renderer):
            assert token.type not in ("html_block", "html_inline", "image"), markdown
            if token.type == "link_open":
                assert token.attrs["href"].startswith(("http://", "https://")), markdown


def shown(markdown):
    """The text that a reader of the rendered document sees."""
    kinds = ("text", "code_inline", "fence")
    return "".join(token.content for token in tokens(markdown) if token.type in kinds)


MARKDOWN_PIECES = [
    *"`*_[]()<>!\\|:-#&\t\r \n\n\n",
    *(
        "``",
        "```",
        "````",
        "~~~",
        "\n\n",
        "    ",
        "  ",
        "> ",
        "- ",
        "1. ",
        "\n```\n",
        "\n- ",
        "\n> ",
        "\n    ",
    ),
    *("a", "x", "<b>", "</b>", "<img src=x>", "<script>", "</script>", "<!--", "-->", "<pre>", "</pre>"),
    *("![a](http://e.test/i.png)", "![a]", "[a]", "[a]: ", "(command:x)", "](file:///x)", "command:x"),
    *("[a](http://e.test)", "(http://e.test)", "<command:x>", "<a@b.c>", "&lt;", "&#27;", "http://e.test/"),
    *("\n|-|-|\n", "\n-|-\n", "\n---\n", "\x1b[31m", "<code>", "</code>", '<a href="javascript:x">', "</a>"),
    *("`<img src=x>`", "\u2028", "\xa0", "installed:x"),
]
hostile_markdown = st.lists(st.sampled_from(MARKDOWN_PIECES), max_size=25).map("".join)

HTML_PIECES = [
    *map(html.escape, MARKDOWN_PIECES),
    *(
        f"<{end}{tag}>"
        for end in ("", "/")
        for tag in (
            "p",
            "b",
            "i",
            "code",
            "pre",
            "ul",
            "ol",
            "li",
            "blockquote",
            "table",
            "tr",
            "td",
            "h2",
            "a",
        )
    ),
    *("<br>", "<hr>", "<a href='/a'>", "<a href='command:x'>", "<a href='/a)![b](c'>", "<img src=x alt=y>"),
    *(
        "&#27;",
        "&#0;",
        "<pre class='language-a`b'>",
        "<pre data-lang='a&#10;<b>'>",
        "<td rowspan=2>",
        "<math>",
    ),
    "<table><tr><th>a<th>b<tr><td>",
]
hostile_html = st.lists(st.sampled_from(HTML_PIECES), max_size=30).map("".join)
