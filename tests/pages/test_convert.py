"""Types of reply, encodings and limits."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.failures import Failure
from lsp_search.pages.anchors import line_of
from lsp_search.pages.convert import MAX_LINES, from_reply
from lsp_search.pages.html.parse import MAX_ATTRIBUTES, MAX_ELEMENTS
from tests.pages.hard_pages import HARD_PAGES
from tests.pages.safety import assert_safe, hostile_html, hostile_markdown

URL = "https://site.test/docs/file"
CHINESE = "连接池会保持连接打开，下一次请求就不必重新握手，因此延迟明显降低。"


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (f"<p>{CHINESE}".encode("gbk"), "text/html; charset=gb2312", CHINESE),
        (f"<meta charset=gbk><p>{CHINESE}".encode("gbk"), "text/html", CHINESE),
        (f"<p>{CHINESE * 3}".encode("gbk"), "text/html", CHINESE * 3),
        ("<p>接続①".encode("cp932"), "TEXT/HTML; Charset=Shift_JIS", "接続①"),
        ("<p>“café”".encode("cp1252"), "text/html; charset=iso-8859-1", "“café”"),
        (codecs.BOM_UTF8 + "<p>café".encode(), "text/html; charset=gbk", "café"),
        ("<html><p>café".encode("utf-16"), "", "café"),
    ],
)
def test_encodings(body, content_type, text):
    assert from_reply(body, content_type, URL).content == text


@pytest.mark.parametrize(
    ("body", "content_type", "name", "content"),
    [
        ("a  <b>\r\n  c\r\n", "text/plain", "", "```text\na  <b>\n  c\n```"),
        ('{"a": "![b](c)"}', "application/problem+json", "", '```json\n{"a": "![b](c)"}\n```'),
        ("def f():\n\tpass", "text/plain", ".py", "```python\ndef f():\n\tpass\n```"),
        ("# A\n\n[b](c) ![d](e)", "text/plain", ".MD", "# A\n\n[b](https://site.test/docs/c) d"),
    ],
)
def test_text_passes_through(body, content_type, name, content):
    assert from_reply(body.encode(), content_type, URL + name).content == content


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markdown_has_a_title_and_anchors(newline):
    lines = ["---", "title: 'Pools: a guide'", "---", "## Use `it` [now](a)!", "```sh", "# no", "```"]
    lines += ["## Use it now", "## 安装 {#setup}"]
    page = from_reply(newline.join(lines).encode("utf-8-sig"), "text/markdown", URL)
    assert page.title == "Pools: a guide"
    assert page.anchors == {"use-it-now": 0, "use-it-now-1": 4, "setup": 5}
    assert line_of("user-content-Use_it%20now", page.anchors) == 0
    assert line_of("missing", page.anchors) is None


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        (b"%PDF-1.7", "application/octet-stream", "PDF"),
        (b"<svg/>", "image/svg+xml", "image"),
        (b"PK", "application/zip", "binary file"),
        (b"\x7fELF" + bytes(20), "", "binary file"),
        (b" \n", "text/plain", "no text"),
        (b"<!-- -->", "text/markdown", "no text"),
    ],
)
def test_what_is_not_a_page_is_named(body, content_type, cause):
    with pytest.raises(Failure, match=cause):
        from_reply(body, content_type, URL)


def hard(name):
    content_type, build = HARD_PAGES[name]
    return from_reply(build().encode(), content_type, URL)


@pytest.mark.parametrize("name", ["nested 10,000 deep", "2 MB of nesting", "thousands of unclosed styles"])
def test_nesting_past_the_limit_is_refused(name):
    with pytest.raises(Failure, match="nested too deeply"):
        hard(name)


def test_a_tag_with_too_many_attributes_is_refused():
    with pytest.raises(Failure, match="too complex"):
        hard("a tag with 150,000 attributes")


@pytest.mark.parametrize(
    "markup",
    [
        f"<div{''.join(f' a{n}' for n in range(MAX_ATTRIBUTES))}>",
        f"<div data-state='{'a b ' * 50_000}'>",
        f"<script>{'i<n && ' * 50_000}</script>",
    ],
    ids=["attributes at the limit", "a long value", "a long script"],
)
def test_what_only_looks_hard_is_read(markup):
    assert from_reply(f"{markup}<p>Text.".encode(), "text/html", URL).content == "Text."


def test_xhtml_may_close_any_element_at_once():
    body = b"<html><head><title/><script src='a.js'/></head><body><p>Text.</p></body></html>"
    assert from_reply(body, "application/xhtml+xml", URL).content == "Text."


def test_front_matter_may_be_toml():
    page = from_reply(b'+++\ntitle = "Pools"\n+++\nText.', "text/markdown", URL)
    assert (page.title, page.content) == ("Pools", "Text.")


def test_nesting_within_the_limit_is_read():
    assert hard("nested 4,000 deep").content.startswith("The client keeps")


def test_a_table_of_fifty_thousand_cells_is_read():
    page = hard("a table of 50,000 cells")
    assert (page.content.count("cell"), page.truncated) == (50_000, False)


def test_a_page_with_too_many_elements_is_cut():
    page = hard("2 MB of bare tags")
    assert (page.content.count("x"), page.truncated) == (MAX_ELEMENTS, True)


def test_markdown_with_too_many_lines_is_cut():
    page = from_reply(b"x\n" * (MAX_LINES + 1), "text/markdown", URL)
    assert (page.content.count("x"), page.truncated) == (MAX_LINES, True)


@given(
    (hostile_html | hostile_markdown).map(str.encode) | st.binary(),
    st.sampled_from(
        ["text/html", "text/markdown", "text/plain", "application/json", "", "text/x; charset=x"]
    ),
)
def test_any_reply_is_safe_or_refused(body, content_type):
    try:
        page = from_reply(body, content_type, URL)
    except Failure:
        return
    assert_safe(page.content)
    assert page.title.isprintable()
