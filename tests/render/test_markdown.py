import io
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsp_search.cli.terminal import Terminal
from lsp_search.common.hits import Hit, Outcome
from lsp_search.common.messages import message
from lsp_search.context.stack import Stack
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.ranking.findings import Findings
from lsp_search.ranking.result import Label, Result
from lsp_search.render import document as d
from lsp_search.render.markdown import Markdown
from lsp_search.render.outline import code_blocks, links
from lsp_search.render.results import results_document, results_panel

PIECES = [
    *(
        "![x](https://evil.example/x.png)",
        "[x](command:run)",
        "<img src=x>",
        "<!--",
        "<a@b.c>",
        "&lt;",
        "[x]: y",
    ),
    *("\x1b[2J", "\x1b]8;;", "\x9b", "\u202e", "```", "~~~", "# ", "1. ", "---", "中文", "word", "__init__"),
    *"\\`*_[]()<>!|&#~ \n\r\t",
]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
URL = "https://example.org/a_(b)"
PARSER = MarkdownIt("js-default", {"html": True})


def findings(title, snippet="", **changes):
    said = message("{names}", names=title)
    hit = Hit(title=title, url=URL, snippet=snippet)
    result = Result(
        key="a", hit=hit, sources=("bing",), score=1, label=Label("high", said), version_note=said
    )
    rewrite = Rewrite(shown=title, local=title, sent=SafeQuery(text=title, words=title), removed=(said,))
    outcome = Outcome(source="bing", status="ok", hits=(hit,), detail=said)
    return Findings(
        **{"rewrite": rewrite, "stack": Stack(), "outcomes": [outcome], "results": [result]} | changes
    )


def tokens(markdown):
    return [inner for token in PARSER.parse(markdown) for inner in (token, *(token.children or ()))]


@given(HOSTILE, HOSTILE)
def test_web_text_adds_no_markup(title, snippet):
    for document in (results_document, results_panel):
        parsed = tokens(Markdown(document(findings(title, snippet)), "en").text)
        assert not {t.type for t in parsed} & {"image", "html_inline", "html_block", "fence", "hr", "em_open"}
        assert {t.attrs["href"] for t in parsed if t.type == "link_open"} == {"https://example.org/a_%28b%29"}


@given(HOSTILE.filter(lambda text: text.isprintable() and text.strip()))
def test_escaped_text_shows_as_it_was(text):
    shown = "".join(t.content for t in tokens(Markdown([d.Paragraph([text])], "en").text) if t.type == "text")
    assert shown == " ".join(text.split())


@given(HOSTILE, HOSTILE)
def test_web_text_cannot_drive_a_terminal(title, snippet):
    written = Terminal(io.StringIO(), "en").text(results_document(findings(title, snippet)))
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", written)


def test_the_table_lines_up_within_80_columns():
    text = Markdown(results_document(findings("很长的标题 a|b " * 20)), "zh-CN").text
    widths = {d.columns(line) for line in text.splitlines() if line.startswith("|")}
    assert widths == {80}


def test_each_result_knows_its_row_and_its_section():
    markdown = Markdown(results_document(findings("Title", "Snippet")), "en")
    lines = markdown.text.split("\n")
    row, section = markdown.results
    assert lines[row.line].startswith("| 1 | Title")
    assert lines[section.line] == "## 1. Title"
    assert "Snippet" in lines[section.line : section.end_line + 1]


def test_late_results_move_nothing_above_the_sources():
    before = findings("Title", "Snippet")
    after = findings("Title", "Snippet", late=findings("Late").results)
    above = Markdown(results_document(before), "en").text.partition("## Sources")[0]
    assert Markdown(results_document(after), "en").text.startswith(above)


def test_a_remark_stands_beside_its_code_and_the_fragment_still_lands():
    content = d.SafeMarkdown("- step\n\n  ```py\n  x\n  ```\n\n## Next", {4: [message("Docs")]}, landing=6)
    markdown = Markdown([d.Heading(1, ["Page"]), content], "en")
    assert "  ```\n\n  > ⚠ Docs\n" in markdown.text
    assert markdown.text.split("\n")[markdown.landing] == "## Next"


@given(st.lists(HOSTILE | HOSTILE.map(lambda text: d.CodeBlock(text + "x", "py")), max_size=4))
def test_the_outline_agrees_with_a_markdown_parser(parts):
    blocks = [p if isinstance(p, d.CodeBlock) else d.Paragraph([p, " ", d.Link(p, URL)]) for p in parts]
    text = Markdown(blocks, "en").text
    fences = [(t.map[0], t.map[1] - 1, t.content[:-1]) for t in tokens(text) if t.type == "fence"]
    assert [(block.line, block.end_line, block.text) for block in code_blocks(text)] == fences
    assert [link.url for link in links(text)] == [
        t.attrs["href"] for t in tokens(text) if t.type == "link_open"
    ]
