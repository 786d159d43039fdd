from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lsp_search.markup.convert import to_markdown
from lsp_search.markup.rst import MAX_DEPTH
from lsp_search.markup.summary import summary

MARKUPS = ["docstring", "rst", "markdown", "jsdoc", "rustdoc", "godoc"]

# Each is a doc and its Markdown, with a line of tildes between them.
CASES = {
    "docstring/numpydoc": """
        Brew a ``Pot``, as :meth:`~tea.Pot.fill` would.

        .. deprecated:: 2.0
           Use :func:`steep`.

        Parameters
        ----------
        leaves, water : float, optional
            In grams.
        **options
            Passed on.

        Returns
        -------
        Pot
            A full one.

        See Also
        --------
        steep : The new way.

        Examples
        --------
        >>> brew(2)  # doctest: +SKIP
        <Pot>
        ~~~~~~~~
        Brew a `Pot`, as `fill` would.

        > **Deprecated since version 2.0**: Use `steep`.

        ## Parameters

        - `leaves, water` (float, optional): In grams.
        - `**options`: Passed on.

        ## Returns

        - `Pot`: A full one.

        ## See Also

        - `steep`: The new way.

        ## Examples

        ```python
        >>> brew(2)
        <Pot>
        ```
    """,
    "docstring/Google style": """
        Brew.

        Args:
            leaves (int): How many,
                at most ten.
            *rest: Ignored.

        Raises:
            ValueError: If cold.

        Example:
            pot = brew(2)
        ~~~~~~~~
        Brew.

        ## Args

        - `leaves` (int): How many, at most ten.
        - `*rest`: Ignored.

        ## Raises

        - `ValueError`: If cold.

        ## Example

        ```python
        pot = brew(2)
        ```
    """,
    "docstring/field list": """
        Brew.
        :param leaves: How many.
        :type leaves: int
        :param float heat: How hot.
        :raises ValueError: If cold.
        :return: The pot.
        ~~~~~~~~
        Brew.

        ## Parameters

        - `leaves` (int): How many.
        - `heat` (float): How hot.

        ## Raises

        - `ValueError`: If cold.

        ## Returns

        The pot.
    """,
    "docstring/literal block, and plain text that only looks like markup": """
        Takes *args, a[0] and <b>. For example::

            if hot:
                pour()
        ~~~~~~~~
        Takes \\*args, a\\[0\\] and \\<b>. For example:

        ```python
        if hot:
            pour()
        ```
    """,
    "docstring/references that only the project's site can follow": """
        !!! abstract "Usage Documentation"
            [Pots](../concepts/pots.md)

        Like :class:`_brew.Pot` and [a kettle][kettle-objects], but see :ref:`cold_brew`.
        ~~~~~~~~
        Like `Pot` and a kettle, but see cold brew.
    """,
    "docstring/Markdown": """
        See [the guide](https://tea.test/guide) and [`Pot`][tea.Pot].

        * **size** - in litres, and
        never zero.

        !!! warning
            It is hot.

        ```py
        brew()
        ```
        ~~~~~~~~
        See [the guide](https://tea.test/guide) and `Pot`.

        - **size** - in litres, and never zero.

        > **Warning**: It is hot.

        ```py
        brew()
        ```
    """,
    "docstring/aligned columns": """
        Flags:

        G   green tea
        B   black tea
        ~~~~~~~~
        Flags:

        ```text
        G   green tea
        B   black tea
        ```
    """,
    "rst/tables": """
        =====  =======
        Tea    Heat
        =====  =======
        ``|``  80, or
               less
        =====  =======

        +-------+----+
        | Tea   | C  |
        +=======+====+
        | black | 95 |
        +-------+----+

        .. list-table::
           :header-rows: 1

           * - Tea
             - C
           * - white
             - 70
        ~~~~~~~~
        | Tea | Heat |
        | --- | --- |
        | `\\|` | 80, or less |

        | Tea | C |
        | --- | --- |
        | black | 95 |

        | Tea | C |
        | --- | --- |
        | white | 70 |
    """,
    "rst/links and directives": """
        Read the manual_, `this <https://tea.test/a>`_ and :pep:`8`.

        .. _manual: https://tea.test/manual
        .. image:: https://tea.test/badge.svg
        .. include:: /etc/passwd
        .. code-block:: shell
           :linenos:

           brew --hot
        ~~~~~~~~
        Read the [manual](https://tea.test/manual), [this](https://tea.test/a) and PEP 8.

        ```shell
        brew --hot
        ```
    """,
    "jsdoc/tags": """
        Brews a {@link Pot} as a Promise<Pot>.
        @see {@link https://tea.test/brew The guide}
        @param {{ g: number }} [leaves] - How many.
        @returns {Pot} The pot.
        @deprecated Use `steep`.
        @example
        brew({ g: 2 });
        ~~~~~~~~
        > **Deprecated**: Use `steep`.

        Brews a `Pot` as a Promise\\<Pot>.

        ## Parameters

        - `[leaves]` (`{ g: number }`): How many.

        ## Returns

        `Pot`: The pot.

        ## Examples

        ```js
        brew({ g: 2 });
        ```

        ## See also

        - [The guide](https://tea.test/brew)
    """,
    "jsdoc/a decorator in a fence is no tag": """
        ```ts
        @hot class Pot {}
        ```
        ~~~~~~~~
        ```ts
        @hot class Pot {}
        ```
    """,
    "rustdoc/hidden lines and links to items": """
        Gives a [`Vec`]`<T>` of [cups](crate::Cup), as [the book] says of `a[i]`.

        # Examples

        ```no_run
        # use tea::brew;
        #[derive(Debug)]
        struct Pot;
        #
        ```

        ```toml
        # a comment
        ```

        [the book]: https://tea.test/book
        [`Vec`]: struct@std::vec::Vec
        ~~~~~~~~
        Gives a `Vec<T>` of cups, as [the book](https://tea.test/book) says of `a[i]`.

        ## Examples

        ```rust
        #[derive(Debug)]
        struct Pot;
        ```

        ```toml
        # a comment
        ```
    """,
    "godoc/blocks": """
        Brew fills a [*Pot] as in [RFC 2324],
        with *any* tea.

        # Steps

          - boil the
            water
          - wait

        Then:

        \tpot := Brew()

        Deprecated: use [tea.Steep].

        [RFC 2324]: https://tea.test/rfc
        ~~~~~~~~
        Brew fills a `*Pot` as in [RFC 2324](https://tea.test/rfc), with \\*any\\* tea.

        ## Steps

        - boil the water
        - wait

        Then:

        ```go
        pot := Brew()
        ```

        > **Deprecated**: use `tea.Steep`.
    """,
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES)
def test_docs_become_markdown(case, newline):
    doc, expected = dedent(CASES[case]).strip().split("\n~~~~~~~~\n")
    assert to_markdown(doc.replace("\n", newline), case.partition("/")[0]) == expected


def test_text_nested_past_the_limit_is_shown_as_it_is():
    assert "```text" in to_markdown("- " * (MAX_DEPTH + 2000) + "tea", "rst")


@pytest.mark.parametrize(
    ("doc", "markup", "expected"),
    [
        ("Fill a :class:`~Pot`\nwith ``tea``.\n\nMore.", "docstring", "Fill a Pot with tea."),
        ('!!! abstract "Usage"\n    Pots\n\nFill a :class:`_brew.Pot`.', "docstring", "Fill a Pot."),
        ("Like :meth:`~tea.Pot.fill`.", "docstring", "Like fill."),
        ("fill(pot, /) -> None\n\nFill it.", "docstring", "Fill it."),
        ("Fill a[0].\n:param pot: Which.", "docstring", "Fill a[0]."),
        ("Tea\n===\n\n.. image:: a.svg\n\nBrews **tea**.", "rst", "Brews tea."),
        ("# Tea\n\n[![CI](a.svg)](b)\n\nA <b>fast</b> [pot](https://tea.test).", "markdown", "A fast pot."),
        ("Fills a {@link Pot}.\n@param pot", "jsdoc", "Fills a Pot."),
        ("@name fill\n@summary Fills it.", "jsdoc", "Fills it."),
        ("```\nfill();\n\nrest();\n```\nFills a [`Pot`].", "rustdoc", "Fills a Pot."),
        ("Fill fills a [Pot].", "godoc", "Fill fills a Pot."),
    ],
)
def test_the_summary_is_the_first_prose_as_plain_text(doc, markup, expected):
    assert summary(doc, markup) == expected


PIECES = st.sampled_from(
    [
        *"\n \t`*_[](){}<>|#:-=+@\\a", "\n\n", "\n    ", "```", "::", ".. ", ".. note::", ".. list-table::",
        "* - ", ">>> ", "Args:", "Returns\n---\n", ":param a:", ":type:", "== ==\n", "+-+\n", "@param ",
        "@example", "{@link ", "<img src=x>", "![a](http://a.test)", "[a](command:x)", "`a <javascript:x>`_",
        "[a]: file:///x", "!!! note", "\x1b", "1. ",
    ]
)  # fmt: skip


@given(st.lists(PIECES, max_size=30).map("".join), st.sampled_from(MARKUPS))
def test_any_doc_gives_safe_markdown_and_a_summary_of_one_line(doc, markup):
    markdown = to_markdown(doc, markup)
    tokens = [t for block in MarkdownIt().parse(markdown) for t in (block, *(block.children or ()))]
    assert not [token for token in tokens if token.type in ("html_block", "html_inline", "image")]
    assert all(token.attrs["href"].startswith("http") for token in tokens if token.type == "link_open")
    assert "\x1b" not in markdown
    assert "\n" not in summary(doc, markup)
