import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_search.common.links import Links
from lsp_search.common.markdown import defuse, sanitize
from tests.pages.safety import assert_safe, hostile_markdown, tokens

BASE = "https://docs.test/guide/page.md"


@pytest.mark.parametrize(
    "markdown",
    [
        "# Title\n\nSome *stress*, **more**, `code`, snake_case, a[0], 2 * 3 < 7 and vec![1].",
        "- one\n  - two\n\n1. first\n2. second",
        "| a | b |\n|---|---|\n| `x` | [y](https://y.test/) |",
        "```html\n<img src=x>\n\n\n![a](b) [c](command:d)\n```",
        "> quoted\n> ```py\n> if a:\n>     b\n> ```",
        "````md\n```\n<b>\n```\n````",
        "Use `<script>` or <https://a.test/b>.",
    ],
)
def test_safe_markdown_is_left_as_it_is(markdown):
    assert sanitize(markdown, BASE) == markdown


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("![a chart](https://t.test/p.png)", "a chart"),
        ("[![build](b.svg)](/ci)", "[build](https://docs.test/ci)"),
        ('[next](../api.md#x "API")', "[next](https://docs.test/api.md#x)"),
        ("[run](command:x) [open](file:///a) [go](JavaScript:a(1))", "run open go"),
        ("[docs](installed:python/os)", "docs"),
        ("[one][a] and [b]\n\n[a]: /a\n[B]: command:b", "[one](https://docs.test/a) and b"),
        ("[two\nlines](/a) `and\ncode`", "[two lines](https://docs.test/a) `and code`"),
        ("A Vec<T> of <b>bold</b> <kbd>Ctrl</kbd>", "A Vec\\<T> of bold `Ctrl`"),
        ('<a href="/a">link</a><img src="p.png">', "[link](https://docs.test/a)"),
        ("<!-- fill\n```\nin -->\ntext<script>a()</script>", "text"),
        ('<pre lang="go">a &lt; b\n\tc</pre>', "```go\na < b\n\tc\n```"),
        ("text\n\n    if a:\n        <b>", "text\n\n```\nif a:\n    <b>\n```"),
        ("- item\n\n  more\n\n      code", "- item\n\n  more\n\n  ```\n  code\n  ```"),
        ("<Note>\n\n    Indented prose.\n\n</Note>", "Indented prose."),
        ("~~~py title='a'\nx", "```py\nx\n```"),
        ("red \x1b[31m text\u202e", "red [31m text"),
        ("\ufeff# Title\r\n\r\ntext\r\n", "# Title\n\ntext"),
    ],
)
def test_what_is_unsafe_is_rewritten(markdown, expected):
    assert sanitize(markdown, BASE) == expected


def test_installed_docs_may_link_to_each_other():
    assert sanitize("[os](installed:python/os) [a](a.md)", None) == "[os](installed:python/os) a"


def test_code_in_a_list_keeps_its_indentation():
    (fence,) = (
        t for t in tokens(sanitize("1. a\n   ```py\n   if a:\n       b\n   ```", BASE)) if t.type == "fence"
    )
    assert (fence.content, fence.info, fence.level) == ("if a:\n    b\n", "py", 2)


def test_a_bare_address_cannot_swallow_the_start_of_a_code_span():
    assert sanitize("http://a.test/`<b>`", BASE) == "http://a.test/ `<b>`"


@settings(max_examples=max(600, settings.default.max_examples))
@given(hostile_markdown | st.text())
def test_nothing_unsafe_survives(markdown):
    assert_safe(sanitize(markdown, BASE))


@given(hostile_markdown, hostile_markdown)
def test_documents_stay_safe_side_by_side(one, other):
    assert_safe(f"{sanitize(one, BASE)}\n\n## Next\n\n{sanitize(other, BASE)}")


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("#top", "https://docs.test/guide/page.md#top"),
        ("other.html?a=1", "https://docs.test/guide/other.html?a=1"),
        ("./a/../b", "https://docs.test/guide/b"),
        ("..", "https://docs.test/"),
        ("//cdn.test/a b(c)", "https://cdn.test/a%20b%28c%29"),
        (" HTTP://a.test/ ", "http://a.test/"),
        ("https://me:secret@a.test/b@c", "https://a.test/b@c"),
        ("mailto:a@b.test", None),
        ("//[", None),
    ],
)
def test_links_become_absolute(href, url):
    assert Links(BASE + "#here").resolve(href) == url


def test_a_local_document_links_to_any_local_source_and_a_web_page_to_none(monkeypatch):
    monkeypatch.setattr("lsp_search.common.settings.LOCAL_SOURCES", ("guides", "notes"))
    markdown = "[a](guides:python/x#y) [b](notes:z) [c](command:x) [d](file:///x) [e](javascript:x)"
    assert sanitize(markdown, None) == "[a](guides:python/x#y) [b](notes:z) c d e"
    assert sanitize(markdown, BASE) == "a b c d e"


def test_the_last_guard_knows_no_local_source_on_the_web():
    assert defuse("[a](guides:x) [b](https://b.test)") == "[a\\](guides:x) [b](https://b.test)"


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            '=== "Tab"\n\n    Text.\n\n    ```py\n    x\n    ```\nAfter.',
            '=== "Tab"\n\nText.\n\n```py\nx\n```\nAfter.',
        ),
        (
            "!!! warning\n\n    Hot.\n\n    ```\n    x\n    ```\nOn.",
            "> **Warning**\n>\n> Hot.\n>\n> ```\n> x\n> ```\n\nOn.",
        ),
        ("> [!NOTE]\n> Hot.", "> **Note**  \n> Hot."),
        ("<details>\n```py\nx\n```\n</details>", "```py\nx\n```"),
        ("Run:\n     ```\n     a\n       b\n     ```", "Run:\n```\na\n  b\n```"),
        ("Claim.[^1]\n\n[^1]: Source", "Claim.[^1]\n\n\\[^1]: Source"),
    ],
)
def test_code_is_what_the_author_meant_by_it(markdown, expected):
    assert sanitize(markdown, BASE) == expected
