import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from lsp_search.cli.terminal import Terminal
from lsp_search.common.hits import Outcome
from lsp_search.common.messages import message
from lsp_search.ranking.result import Passage
from lsp_search.render import document as d
from lsp_search.render.markdown import Markdown
from lsp_search.render.outline import outline
from lsp_search.render.results import results_document, results_panel
from tests.render.support import URL, findings, result, said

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
PARSER = MarkdownIt("js-default", {"html": True})


def hostile(title, snippet):
    found = result(title, snippet, reason=title, advice=said(title))
    outcome = Outcome(source="bing", status="error", detail=said(title), missing=(title,))
    return findings(found, query=title, removed=(said(title),), outcomes=[outcome])


def tokens(markdown):
    return [inner for token in PARSER.parse(markdown) for inner in (token, *(token.children or ()))]


@given(HOSTILE, HOSTILE)
def test_web_text_adds_no_markup(title, snippet):
    for document in (results_document, results_panel):
        written = Markdown(document(hostile(title, snippet)), "en")
        parsed = tokens(f"{written.text}\n{written.details}")
        assert not {t.type for t in parsed} & {"image", "html_inline", "html_block", "fence", "hr", "em_open"}
        assert {t.attrs["href"] for t in parsed if t.type == "link_open"} == {"https://example.org/a_%28b%29"}


@given(HOSTILE.filter(lambda text: text.isprintable() and text.strip()))
def test_escaped_text_shows_as_it_was(text):
    shown = "".join(t.content for t in tokens(Markdown([d.Paragraph([text])], "en").text) if t.type == "text")
    assert shown == " ".join(text.split())


@given(HOSTILE, HOSTILE)
def test_web_text_cannot_drive_a_terminal(title, snippet):
    found = hostile(title, snippet)
    found = replace(found, passage=Passage(result=found.results[0], markdown=snippet))
    written = Terminal(io.StringIO(), "en", details=True).text(results_document(found))
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", written)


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
    code, links = outline(text)
    assert [(block.line, block.end_line, block.text) for block in code] == fences
    assert [link.url for link in links] == [t.attrs["href"] for t in tokens(text) if t.type == "link_open"]


@pytest.mark.parametrize(
    ("parts", "signatures"),
    [
        (["## `brew()`", "`brew(tea)", "`abrew(tea)", "For example:", "`brew('green')"], [True, True, False]),
        (["## tea.Pot", "`@final\nclass Pot", "## Examples", "`Pot()"], [True, False]),
        (["## pour", "`def pour()", "## brew", "`def brew()", "So:", "`brew()"], [False, True, False]),
        (["## Brewing", "`brew('green')", "Or:", "`brew('black')"], [False, False]),
        (["## brew", "`def brew()"], [False]),
    ],
)
def test_a_signature_is_marked_when_it_has_an_example(parts, signatures):
    text = "\n\n".join(f"```\n{part[1:]}\n```" if part[0] == "`" else part for part in parts)
    assert [block.is_signature for block in outline(text)[0]] == signatures
