from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.markdown_reader import MarkdownLink, ParsedMarkdown, inline_text, plain_text
from lsp_search.render.outline import MAX_LINES, outline

README = """\
# The `tool` *guide*

- ```sh
  # not a heading
  ```
- See [the docs](https://example.org/a?b=1&amp;c=2) and
  [more][ref], not ![a picture](p.png).

Usage
-----

    indented()

## Usage

| a | b |
|---|---|
| <https://example.org/c> | 2 |

## Options {#opts}

[ref]: https://example.org/b
"""


def test_headings_have_lines_and_unique_slugs():
    found = [(it.line, it.level, it.title, it.slug) for it in ParsedMarkdown(README).headings]
    assert found == [
        (0, 1, "The tool guide", "the-tool-guide"),
        (8, 2, "Usage", "usage"),
        (13, 2, "Usage", "usage-1"),
        (19, 2, "Options", "opts"),
    ]


def test_code_is_found_at_any_depth():
    found = [(it.line, it.end, it.text, it.language) for it in ParsedMarkdown(README).code_blocks]
    assert found == [(2, 5, "# not a heading", "sh"), (11, 12, "indented()", None)]


def test_top_level_blocks_give_their_own_source():
    document = ParsedMarkdown(README)
    kinds = [block.kind for block in document.blocks]
    assert kinds == ["heading", "list", "heading", "code", "heading", "table", "heading"]
    assert document.source_of(document.blocks[1]).endswith("(p.png).")


def test_links_have_their_lines():
    assert ParsedMarkdown(README).links == [
        MarkdownLink(5, "https://example.org/a?b=1&c=2", "the docs"),
        MarkdownLink(6, "https://example.org/b", "more"),
        MarkdownLink(17, "https://example.org/c", "https://example.org/c"),
    ]


def test_a_file_saved_on_windows_reads_the_same():
    assert ParsedMarkdown("\ufeff" + README.replace("\n", "\r\n")).blocks == ParsedMarkdown(README).blocks


def test_plain_text():
    assert plain_text("# A\n\n> **b** [c](d)\n\n```\ne\n```") == "A\nb c\ne"
    assert plain_text("a\n\n```\ne\n```\n<!-- hidden -->\n", with_code=False) == "a"
    assert (
        inline_text(r"a `Vec<T>` of Vec<T>,<br>\*b\* &amp; snake_case")
        == "a Vec<T> of Vec<T>, *b* & snake_case"
    )
    assert inline_text("use [`f`](x)", keep_ticks=True) == "use `f`"


PIECES = ["\n", "\n\n", "- ", "> ", "```", "# ", "    ", "a", "[", "](x)", "|", "-|-", "<p>", "`", "\r", "*"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_blocks_are_in_order_and_inside_the_document(markdown):
    document = ParsedMarkdown(markdown)
    edges = [edge for block in document.blocks for edge in (block.line, block.end)]
    assert edges == sorted(edges)
    assert all(0 <= block.line < block.end <= len(document.lines) for block in document.walk())
    assert all(0 <= link.line < len(document.lines) for link in document.links)
    assert isinstance(document.text(), str)


def test_a_link_may_hold_brackets_and_a_badge():
    (link,) = ParsedMarkdown("[![build](b.svg) of `a[0]` and b[1][2]](https://example.org)").links
    assert (link.url, link.text) == ("https://example.org", "of a[0] and b[1][2]")


def test_the_outline_of_a_huge_page_ends_before_a_block_that_is_cut():
    code, links = outline("[a](https://example.org)\n\n```\nx\n```\n\n```\n" + "y\n" * MAX_LINES + "```")
    assert ([block.text for block in code], len(links)) == (["x"], 1)
