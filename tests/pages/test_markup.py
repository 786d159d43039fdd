"""HTML that is all content, as Markdown."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_search.pages.html.fragment import fragment_to_markdown
from tests.pages.safety import assert_safe, hostile_html, hostile_markdown, shown, tokens


def convert(markup):
    return fragment_to_markdown(markup, "https://docs.test/guide/page")


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        ('<h2 id=a>Use <b>it</b><a class="headerlink" href="#a">¶</a></h2>', "## Use it"),
        ("<h3><a href='#b'>Own link</a></h3>", "### Own link"),
        ("<p>A <b> bold </b> and <em>slanted</em>\n word</p>", "A **bold** and *slanted* word"),
        ("<b>注意：</b>文字 <b>a</b><b>b</b>", "注意：文字 **ab**"),
        ("See <a href='../api#x'><code>x</code> here</a>", "See [`x` here](https://docs.test/api#x)"),
        ("<a href='command:x'>run</a> <a href='/i'><img src=i alt=logo></a>", "run"),
        ("Wow!<a href='/a'>a</a>", "Wow\\![a](https://docs.test/a)"),
        ("<a href=/c><h3>Card</h3><p>Text</p></a>", "### [Card](https://docs.test/c)\n\nText"),
        ("one<br>two<br><br>three<br>", "one  \ntwo\n\nthree"),
        ("<code>a`b</code> <code>c</code><code>d</code>", "`` a`b `` `cd`"),
        ("a[0] = 2 * 3 | x_y, a < b, C:\\dir, #1", "a[0] = 2 * 3 | x_y, a < b, C:\\dir, #1"),
        ("*args, __init__, Vec&lt;T&gt;, [a](b)", "\\*args, \\_\\_init\\_\\_, Vec\\<T>, [a\\](b)"),
        ("<p># not</p><p>1. not</p><p>-1 is</p>", "\\# not\n\n1\\. not\n\n-1 is"),
        ("<ul><li>a<ol><li>b<li>c</ol><li><p>d<p>e</ul>", "- a\n  1. b\n  2. c\n- d\n\n  e"),
        ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
        ("<ol start=9><li>a<li>b<pre>c\n d</pre></ol>", "9. a\n10. b\n\n    ```\n    c\n     d\n    ```"),
        ("<blockquote><p>a<p>b<blockquote>c</blockquote></blockquote>", "> a\n>\n> b\n>\n> > c"),
        ("<dt class='sig sig-object'>f(<em>*a</em>)<a class=headerlink>¶</a></dt>", "`f(*a)`"),
        ("<math><mi>x</mi><annotation>x^2</annotation></math>", "`x^2`"),
        ("a<span hidden>b</span><span class=sr-only>c</span><button>Copy</button>", "a"),
        (
            "<table><tr><th>Name<th>Type<tr><td><code>a|b</code><td>c<br>d</table>",
            "| Name | Type |\n| --- | --- |\n| `a\\|b` | c d |",
        ),
        (
            "<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g</table>",
            "| A |  | B |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |",
        ),
        ("<table><tr><td>a<td><pre>b\nc</pre><tr><td>d<td>e</table>", "a\n\n```\nb\nc\n```\n\nd\n\ne"),
    ],
)
def test_elements(markup, markdown):
    assert convert(markup) == markdown


LINES = ("if a:", "", "    b()")


def each(template):
    return "".join(template.format(line=line, n=n) for n, line in enumerate(LINES, 1))


@pytest.mark.parametrize(
    "markup",
    [
        "<pre><code class='language-python'>" + each("{line}\n") + "</code></pre>",
        "<div class='highlight-python3 notranslate'><div class=highlight><pre>"
        + each("<span class=linenos> {n}</span>{line}\n"),
        "<div class='language-python'><table><tr><td class=linenos><pre>1\n2\n3</pre><td class=code><pre>"
        + each("{line}\n"),
        "<pre class='prism-code language-python'><code>" + each("<span class=token-line>{line}<br></span>"),
        "<pre data-language=python><code>" + each("<span class=line>{line}</span>\n"),
        "<pre data-language=python><code>" + each("<span class=line>{line}</span>"),
        "<pre data-lang=python><code>" + each("<div class=ec-line><div class=code>{line}</div></div>"),
        "<pre class='hljs python'><button>Copy</button>" + each("{line}<br>").replace("    ", "&nbsp;" * 4),
        "<pre class='brush: python'>" + each("<span class=line><span class=ln>{n}</span>{line}\n</span>"),
        "<pre class=language-python>" + each("<code>{line}</code>"),
        "<div class='cm-content' data-language=python>" + each("<div class=cm-line>{line}</div>"),
        "<pre class='lang-python'><ol>" + each("<li>{line}</li>"),
        "<table class='highlight-source-python'>"
        + each("<tr><td class=blob-num>{n}<td class=blob-code>{line}</tr>"),
        "<div><code class=language-python>" + each("{line}\n") + "</code></div>",
    ],
)
def test_every_highlighter_gives_the_same_code(markup):
    assert convert(markup) == "```python\nif a:\n\n    b()\n```"


def test_a_fence_in_the_code_does_not_end_it():
    assert convert("<pre>```\n&lt;b&gt;\n```</pre>") == "````\n```\n<b>\n```\n````"


def test_depth_is_no_trouble():
    assert shown(convert("<ul><li><b>" * 1000 + "deep")).strip() == "deep"


@settings(max_examples=max(600, settings.default.max_examples))
@given(hostile_html)
def test_nothing_unsafe_survives(markup):
    assert_safe(convert(markup))


@given(hostile_markdown.filter(lambda text: "\x1b" not in text))
def test_text_stays_text(text):
    assert "".join(shown(convert(f"<p>{html.escape(text)}</p>")).split()) == "".join(text.split())


@given(st.lists(st.text("ab `<>*-\t", min_size=1).map(str.rstrip).filter(str.strip), min_size=1, max_size=5))
def test_code_is_exact_wherever_it_stands(lines):
    code = "\n".join(lines)
    markdown = convert(f"<blockquote><ol><li>Step<pre>{html.escape(code)}</pre></ol></blockquote>")
    assert [token.content for token in tokens(markdown) if token.type == "fence"] == [code + "\n"]
