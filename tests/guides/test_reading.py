import json
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsp_search.guides.reading.layout import find_layout
from tests.guides.archives import FILLER, encoded, pages_of

BASE = "guides:python/tea@1.0/"
EXAMPLE = "import tea\n\n# --8<-- [start:pour]\ndef pour():\n    return 1\n# --8<-- [end:pour]\n"
NEIGHBOURS = {
    "examples/pot.py": EXAMPLE,
    "mkdocs.yml": "site_name: Tea",
    "other.rst": """
        .. _hot-water:

        Water
        =====

        .. module:: tea

        .. class:: Kettle

           It boils.

        .. glossary::

           Index
              A list.
    """,
    "cups.md": "# Cups\n\n## Big ones\n\nText.",
    "_lid.mdx": "Keep the lid on.",
}

# Each is a page's source and its Markdown, with a line of tildes between them.
CASES = {
    "references.rst": f"""
        Tea |version|
        =============

        See :ref:`hot-water`, :class:`~tea.Kettle`, :doc:`cups <cups>`, :class:`dict` and a site__.

        __ https://tea.test/
        ~~~~~~~~
        # Tea 1.0

        See [Water]({BASE}other.rst#hot-water), [`Kettle`]({BASE}other.rst#tea.Kettle), \
[cups]({BASE}cups.md), `dict` and a [site](https://tea.test/).
    """,
    "definitions.rst": """
        Tea
        ===

        .. setting:: HEAT

        ``HEAT``
        --------

        In degrees.

        .. function:: brew(leaves, \\
                           water)
           :noindex:

           Brews.

           .. note:: Slowly.
        ~~~~~~~~
        # Tea

        ## `HEAT`

        In degrees.

        ### `brew(leaves, water)`

        Brews.

        > **Note**: Slowly.
    """,
    "includes.rst": """
        Tea
        ===

        .. literalinclude:: /examples/pot.py
           :pyobject: pour

        .. include:: ../../../../etc/passwd

        .. include:: includes.rst

        The end.
        ~~~~~~~~
        # Tea

        ```python
        def pour():
            return 1
        ```

        The end.
    """,
    "mkdocs.md": f"""
        # Tea {{ #tea }}

        !!! warning "Hot"
            See [cups](cups.md#big-ones) and [`Kettle`][tea.Kettle].

        * An item.

            === ":material-cup: Python"

                ```py
                --8<-- "examples/pot.py:pour"
                ```

        /// tip

        {{* examples/pot.py ln[1] hl[1] *}}

        ///

        Indented code stays:

            <div>
            {{% include "cups.md" %}}
        ~~~~~~~~
        # Tea

        > **Hot**: See [cups]({BASE}cups.md#big-ones) and [`Kettle`]({BASE}other.rst#tea.Kettle).

        * An item.

          **Python**

          ```py
          def pour():
              return 1
          ```

        > **Tip**
        >
        > ```python
        > import tea
        > ```

        Indented code stays:

        ```
        <div>
        {{% include "cups.md" %}}
        ```
    """,
    "myst.md": f"""
        (start)=
        # Tea

        ```{{note}}
        Use a {{class}}`tea.Kettle`.
        ```

        :::{{versionadded}} 2.0
        Lids.
        :::

        ```{{eval-rst}}
        See :ref:`start`.
        ```
        ~~~~~~~~
        # Tea

        > **Note**: Use a [`tea.Kettle`]({BASE}other.rst#tea.Kettle).

        > **Added in version 2.0**: Lids.

        See [Tea]({BASE}myst.md#start).
    """,
    "vitepress.md": f"""
        # Tea

        ::: tip Careful
        See [cups](/cups.html).
        :::

        ::: code-group
        ```js [tea.js]
        brew(1) // [!code --]
        brew(2) // [!code ++]
        ```
        :::
        ~~~~~~~~
        # Tea

        > **Careful**: See [cups]({BASE}cups.md).

        `tea.js`

        ```diff
        -brew(1)
        +brew(2)
        ```
    """,
    "components.mdx": """
        ---
        title: "Tea"
        ---

        import { Tabs } from '@theme'

        <Tabs items={[
          'a > b',
        ]}>
            <Pitfall>
                It is `<Hot>`. {/* a remark */}
            </Pitfall>
        </Tabs>

        <Picture src="a.png" />

        ## Use {/*usage*/}

        Pour.
        ~~~~~~~~
        # Tea

        > **Pitfall**: It is `<Hot>`.

        ## Use

        Pour.
    """,
    "scripts.mdx": f"""
        import Lid from './_lid.mdx'

        export const title = "Tea";

        export async function Kettle() {{
          boil()

          return null
        }}

        <Lid />

        &nbsp;

        <Example>
          {{
            <img className="round" />
          }}
        </Example>

        <ApiTable
          rows={{[["hot", "95"]]}}
        />

        ```html
        <!-- [!code classes:hot] -->
        <p class="hot"></p>
        ```

        ```ts twoslash
        declare function pour(): void
        // ---cut---
        pour()
        ```

        ```py file=./examples/pot.py
        ```

        <h2 id="use"><a href="#use">Using it</a></h2>

        See [above](#use).
        ~~~~~~~~
        # Tea

        Keep the lid on.

        ```jsx
        <ApiTable
          rows={{[["hot", "95"]]}}
        />
        ```

        ```html
        <p class="hot"></p>
        ```

        ```ts
        pour()
        ```

        ```py
        import tea

        def pour():
            return 1
        ```

        ## Using it

        See [above]({BASE}scripts.mdx#use).
    """,
    "macros.md": """
        # Tea

        {%- from 'tabs.html' import tabs %}

        {{ tabs({
            package: "tea"
        }) }}

        {% raw %}Kept{% endraw %} as it is.

        {{ cups }}

        @include _lid.mdx
        ~~~~~~~~
        # Tea

        {% raw %}Kept{% endraw %} as it is.

        Keep the lid on.
    """,
    "table.md": """
        # Tea

        <table>
            <tr><th>Kind</th><th>Heat</th></tr>
            <tr>
                <td><code>green</code></td>
                <td>Eighty, or
                    less</td>
            </tr>
        </table>

        !!!include(_lid.mdx)!!!
        ~~~~~~~~
        # Tea

        | Kind | Heat |
        | --- | --- |
        | `green` | Eighty, or less |

        Keep the lid on.
    """,
    "hugo.md": f"""
        ---
        title: Tea
        ---

        # {{{{ $frontmatter.title }}}}

        [[toc]]

        {{{{< tab name="Green" >}}}}
        {{{{% note %}}}}
        See [cups]({{{{< relref "cups#big-ones" >}}}}).
        {{{{% /note %}}}}
        {{{{< /tab >}}}}
        ~~~~~~~~
        # Tea

        **Green**

        > **Note**: See [cups]({BASE}cups.md#big-ones).
    """,
    "fields.rst": f"""
        Tea
        ===

        .. |New| replace:: :raw-html:`<b>new</b>`

        .. function:: steep(time)

           |New| Takes `a kettle <tea.Kettle>` and a :class:`pandas.Index`.

           :param time: In minutes.

        .. include:: cups.md
        ~~~~~~~~
        # Tea

        ## `steep(time)`

        New Takes [`a kettle`]({BASE}other.rst#tea.Kettle) and a `pandas.Index`.

        **Parameters**

        - `time`: In minutes.

        [cups.md]({BASE}cups.md)
    """,
    "python.txt": """
        "tea" --- Brewing
        *****************

        class tea.Pot(size)

           Holds "water". For example:

              pot = Pot("big")

           fill()

              Fills it.
        ~~~~~~~~
        # `tea` — Brewing

        ## `tea.Pot(size)`

        Holds `water`. For example:

        ```python
        pot = Pot("big")
        ```

        ### `fill()`

        Fills it.
    """,
}


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("name", CASES)
def test_sources_become_markdown(name, start, newline):
    source, expected = dedent(CASES[name]).strip().split("\n~~~~~~~~\n")
    neighbours = {} if name.endswith(".txt") else NEIGHBOURS
    page = pages_of(neighbours | {name: (start + source.replace("\n", newline)).encode()})[name]
    assert [line.rstrip() for line in page.markdown.split("\n")] == expected.split("\n")


def test_headings_are_found_in_both_forms_and_never_in_code():
    source = (
        "Tea\n===\n\n- ```sh\n  # a\n  ```\n\n````md\n```\n# b\n````\n\n    # c\n\n<pre>\n# d\n</pre>\n\n"
    )
    source += "Pots\n----\nText.\n### Lids ###\n\n- An item\n---\n\n#hashtag"
    sections = pages_of({"a.md": source})["a.md"].sections
    assert [section.trail for section in sections] == [("Tea",), ("Tea", "Pots"), ("Tea", "Pots", "Lids")]


@pytest.mark.parametrize("written", ["{#lids}", "\\{#lids}", "[#lids]", "{/* #lids */}"])
def test_a_heading_may_name_its_fragment(written):
    section = pages_of({"a.mdx": f"# Tea\n\n## Pots {written}\n\nText."})["a.mdx"].sections[1]
    assert (section.trail[-1], section.anchor) == ("Pots", "lids")


def test_a_readme_without_a_title_has_the_packages_name():
    assert pages_of({"README.md": "Brews.\n\n## Use\n\nPour."}, folder=None)["README.md"].title == "tea"


def test_a_notebook_shows_its_text_code_and_output():
    cells = [
        {"cell_type": "markdown", "source": ["# Tea\n", "Brew it."]},
        {"cell_type": "code", "source": "brew()", "outputs": [{"text": ["done\n"]}]},
    ]
    pages = pages_of({"tea.ipynb": json.dumps({"cells": cells}), "broken.ipynb": "{"})
    assert [page.markdown for page in pages.values()] == [
        "# Tea\n\nBrew it.\n\n```python\nbrew()\n```\n\n```text\ndone\n```"
    ]


@pytest.mark.parametrize("link", ["/guide/tea-cups/", "../tea-cups", "/v2/mugs.html", "/v2/Tea_Cups.html"])
def test_a_link_finds_its_page_however_the_site_serves_it(link):
    served = "---\npermalink: /v2/mugs.html\n---\n" if "mugs" in link else ""
    pages = pages_of(
        {"guide/a.md": f"# A\n\n[cups]({link})", "guide/01-tea-cups.md": f"{served}# Cups\n\nText."}
    )
    assert f"[cups]({BASE}guide/01-tea-cups.md)" in pages["guide/a.md"].markdown


def test_a_gallerys_examples_are_pages_and_a_sites_templates_are_not():
    example = '"""\nTea\n===\n\nBrew it.\n"""\n\nboil()\n\n# %%\n# Pouring\n# -------\n# Slowly.\npour()\n'
    files = {"doc/conf.py": "sphinx_gallery_conf = {}", "doc/index.rst": FILLER, "doc/a.rst": "{{ name }}"}
    pages = pages_of(files | {"examples/tea.py": example, "examples/tool.py": "run()"}, folder=None)
    assert list(pages) == ["doc/index.rst", "examples/tea.py"]
    assert pages["examples/tea.py"].markdown == (
        "# Tea\n\nBrew it.\n\n```python\nboil()\n```\n\n## Pouring\n\nSlowly.\n\n```python\npour()\n```"
    )


def test_a_book_in_html_is_read():
    chapter = (
        f"<title>Pots - The Book</title><main><h2>Pots</h2><p>{FILLER} <a href='b.html'>More</a></p></main>"
    )
    page = pages_of({"book/a.html": chapter, "book/b.html": chapter.replace("Pots", "Cups")})["book/a.html"]
    assert page.title == "Pots"
    assert f"[More]({BASE}book/b.html)" in page.markdown


def test_settings_options_and_methods_are_sections_of_their_own():
    source = """
        Tea
        ===

        .. confval:: heat

           In degrees.

        .. option:: -q, --quiet

           Hush.

        .. class:: Pot

           .. method:: fill(water)

              Fills.

           .. automethod:: empty
    """
    page = pages_of({"a.rst": source})["a.rst"]
    assert [(s.trail[1:], s.anchor, s.names) for s in page.sections if s.kind == "definition"] == [
        (("heat",), "confval-heat", ("heat",)),
        (("-q",), "cmdoption-q", ("-q", "--quiet")),
        (("Pot", "Pot.fill"), "Pot.fill", ("Pot.fill",)),
    ]
    assert [stub.name for stub in page.stubs] == ["Pot.empty"]


def test_functions_with_the_same_parameters_and_one_description_share_a_section():
    source = f"""
        Tea
        ===

        .. function:: pour(cup)
        .. function:: apour(cup)

        Pours. {FILLER}

        .. function:: stir(cup)
        .. function:: boil(water)

           Boils.
    """
    page = pages_of({"a.rst": source})["a.rst"]
    assert [s.names for s in page.sections[1:]] == [("pour", "apour"), ("boil",)]
    assert "apour(cup)" in page.markdown


def test_each_item_of_a_changelog_has_its_release():
    files = {
        "CHANGES.rst": "Version 2.1\n-----------\n\n- Added lids, e.g. red. More.\n- Fixed spouts.\n\n"
        "Version 2.0\n-----------\n\nDropped Python 3.8\n~~~~~~~~~~~~~~~~~~\n\nIt is old.",
        "docs/changes.rst": "Changes\n=======\n\n.. include:: ../CHANGES.rst",
        "docs/upgrading.md": "# Upgrading from 1.4 to 2.0\n\n- One.\n- Two.",
    }
    pages = pages_of(files, folder="docs")
    assert [(s.trail[-1], s.kind, s.release) for s in pages["CHANGES.rst"].sections[1:]] == [
        ("Added lids, e.g. red", "change", "2.1"),
        ("Fixed spouts.", "change", "2.1"),
        ("Version 2.0", "section", "2.0"),
        ("Dropped Python 3.8", "section", "2.0"),
    ]
    assert f"({BASE}CHANGES.rst)" in pages["docs/changes.rst"].markdown
    assert [section.release for section in pages["docs/upgrading.md"].sections] == ["2.0"]
    assert [path for path, page in pages.items() if page.is_changelog] == ["CHANGES.rst"]


@pytest.mark.parametrize("name", ["CHANGELOG", "CHANGELOG.md"])
@pytest.mark.parametrize("line", ["v{} - May 2", "= {} (20200502) =", "**{}**"])
def test_a_changelog_needs_no_headings(name, line):
    text = f"{line.format('2.1')}\n\n* Added lids.\n\n{line.format('2.0')}\n* Fixed spouts.\n"
    sections = pages_of({name: text}, folder=None)[name].sections
    assert [(s.trail[-1], s.release) for s in sections if s.kind == "change"] == [
        ("Added lids.", "2.1"),
        ("Fixed spouts.", "2.0"),
    ]


@pytest.mark.parametrize(
    ("kept", "left", "options"),
    [
        ("README.md api.md", "CONTRIBUTING.md tools/README.md", {}),
        ("README.md", "subprojects/cup-2.0/docs/a.md packages/cup/docs/a.md", {}),
        ("apps/website/src/content/a.md", "", {}),
        ("packages/tea/README.md", "README.md", {}),
        ("docs/en/a.md", "docs/ptBR/a.md docs/kr/a.md", {}),
        ("docs/a.md", "docs/zh-CN/b.md docs/a.cn.md", {}),
        ("docs/a.md docs/react/a.md", "docs/vue/a.md", {"name": "@pot/react-tea"}),
        ("docs/react/a.md docs/vue/a.md", "", {}),
        ("docs/a.md CHANGELOG.md", "tests/docs/a.md docs/_build/a.md docs/words.txt", {}),
        ("Doc/a.txt Doc/b.txt", "Doc/requirements.txt", {}),
        ("docs/en/a.md", "docs/fr/a.md docs/zh/a.md", {}),
        ("docs/en/a.md docs/zh/a.md", "docs/fr/a.md", {"language": "zh-CN"}),
        ("docs/a.md docs/id/cards.md", "docs/ja/a.md docs/a.fr.md", {}),
        (
            "packages/tea/docs/a.md packages/tea/CHANGELOG.md",
            "packages/cup/docs/a.md packages/cup/CHANGELOG.md",
            {},
        ),
        ("docs/1.x/a.md", "docs/2.x/a.md docs/versioned_docs/a.md", {}),
    ],
)
def test_which_files_are_the_manual(kept, left, options):
    files = encoded(dict.fromkeys(f"{kept} {left}".split(), FILLER))
    assert list(find_layout(files, **{"name": "tea", "version": "1.0"} | options).paths) == kept.split()


def test_a_manifest_tells_which_folder_is_the_packages():
    files = {"tea-python/docs/a.md": FILLER, "cup/docs/b.md": FILLER}
    files["tea-python/pyproject.toml"] = 'name = "tea"'
    assert find_layout(encoded(files), "tea").pages == ("tea-python/docs/a.md",)


def test_a_readme_is_a_page_unless_it_is_small_beside_the_docs():
    for docs, readmes in ((FILLER * 2, ("README.md",)), (FILLER * 20, ())):
        assert find_layout(encoded({"README.md": FILLER, "docs/a.md": docs}), "tea").readmes == readmes


PIECES = st.sampled_from(
    [
        *"\n \t`*_[](){}<>|#:-=!\\a\ufdd0\ufdd11", "\n\n", "\n    ", "```", "``", "::", "\n.. ",
        "\n===\n", "\n# ",
        ".. note:: ", ".. class:: a", ".. _a:", ".. include:: cups.md", ".. glossary::", ".. automodule:: a",
        ".. list-table::\n\n   * - ", "| a |\n|-|\n", "== ==\n", ":ref:`a`", ":a:`", "{a}`", "```{note}",
        "::: a", "!!! a", "[a](cups.md)",
        "<A>", "</A>", "<table><tr><td>", "</tr></table>", "{{< a >}}", "<h2>a</h2>",
        "{#a}", "<img src=x>", "![a](http://a.test)", "[a](command:x)",
        "[a](no.md)", "`a <javascript:x>`_", "[a]: file:///x", "\x1b", "\n- ", "> ", "## 1.0", "|a|", "---\n",
    ]
)  # fmt: skip


@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from(["a.rst", "a.md", "a.mdx", "CHANGES.md"]))
def test_any_source_gives_safe_markdown_and_sections_inside_it(source, name):
    if not (page := pages_of({name: source.encode(), "cups.md": "# Cups\n\nText."}).get(name)):
        return
    parser = MarkdownIt().enable("table")
    tokens = [token for block in parser.parse(page.markdown) for token in (block, *(block.children or ()))]
    assert not [token for token in tokens if token.type in ("html_block", "html_inline", "image")]
    assert all(t.attrs["href"].startswith(("http", BASE)) for t in tokens if t.type == "link_open")
    assert not any(unwanted in page.markdown for unwanted in ("\x1b", "\ufdd0", "](https://guide.invalid"))
    bounds = [line for section in page.sections for line in (section.line, section.end)]
    assert page.markdown.startswith("# ")
    assert bounds == sorted(bounds)
    assert bounds[-1] <= page.markdown.count("\n") + 1


def test_includes_cannot_multiply_without_limit():
    files = {f"{n}.rst": f".. include:: {n + 1}.rst\n\n" * 40 for n in range(5)} | {"5.rst": FILLER}
    assert sum(len(page.markdown) for page in pages_of(files).values()) < 15_000_000
