from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.markdown import sanitize
from lsp_search.common.markdown_reader import ParsedMarkdown
from lsp_search.passages.cutting import PASSAGE_CHARACTERS, cut_passage, excerpt
from lsp_search.passages.page import best_passages
from lsp_search.semantic.model import Model
from tests.support.model import write_model

FILLER = "".join(
    f"Paragraph {n} goes on about nothing much, at some length, as manuals do.\n\n" for n in range(80)
)
PAGE = """# Kettle

A library for boiling water.

## Timeouts

A call waits for ever unless you give it a timeout:

```python
# Not a heading
kettle.boil(timeout=5)
```

### Defaults

There are none.

## Retries

Failed calls are tried again.
"""


def test_the_section_that_answers_comes_whole_with_its_code_and_subsections():
    [best] = best_passages(PAGE, "how do I set a timeout?")
    assert (best.trail, best.excerpt.line) == (("Kettle", "Timeouts"), 4)
    assert best.excerpt.markdown == PAGE[PAGE.index("## Timeouts") : PAGE.index("\n\n## Retries")]
    assert best.excerpt.snippet.startswith("A call waits for ever")


def test_a_question_about_something_else_finds_nothing():
    assert best_passages(PAGE, "zebra crossing") == best_passages(PAGE, "") == best_passages("", "x") == []


def test_a_long_section_opens_near_the_answer():
    page = f"# Notes\n\n{FILLER}Descale it with vinegar.\n\n{FILLER}"
    [best] = best_passages(page, "descale")
    assert "Descale it" in best.excerpt.markdown[:1500]
    assert page.split("\n")[best.excerpt.line] == best.excerpt.markdown.split("\n")[0]


def test_a_row_deep_in_a_table_keeps_the_header():
    rows = "".join(f"| `--flag{n}` | Does the thing that has number {n} |\n" for n in range(200))
    [best] = best_passages(
        f"# Options\n\n| Name | Use |\n|---|---|\n{rows}| `--port` | Where to listen |\n", "port"
    )
    assert best.excerpt.markdown.startswith("| Name | Use |\n|---|---|\n| `--flag")
    assert best.excerpt.markdown.endswith("Where to listen |")


def test_a_definition_starts_a_section():
    page = "# API\n\n`boil()`\n\nHeats it.\n\n`pour()`\n\nFills a cup.\n"
    assert best_passages(page, "fill cup", starts=[2, 6])[0].trail == ("API", "pour()")


def test_the_model_decides_between_equal_matches_and_a_broken_one_does_no_harm(tmp_path):
    page = "# One\n\nfiles sort\n\n# Two\n\nfiles erase\n"
    model = Model(write_model(tmp_path, [("zap", "erase"), ("sort",)]), "")
    assert best_passages(page, "zap files", model)[0].trail == ("Two",)
    assert best_passages(page, "zap files", Model("missing", "")) == best_passages(page, "zap files")


def test_a_passage_does_not_end_on_the_lead_in_of_code_that_is_left_out():
    passage = cut_passage(f"{FILLER[:900]}\n\nLike this:\n\n```\n" + "x = 1\n" * 900 + "```\n")
    assert passage == FILLER[:900].strip()


def test_code_that_is_too_long_is_cut_and_closed():
    passage = cut_passage("Run:\n\n```sh\n" + "echo hello\n" * 900 + "```\n")
    assert passage.startswith("Run:\n\n```sh\necho hello\n") and passage.endswith("hello\n…\n```")


PIECES = [
    "# tea\n",
    "## pot\n",
    "\n",
    "tea pot ",
    "```\n",
    "- tea\n",
    "|a|b|\n|-|-|\n",
    "> ",
    "\r\n",
    "x " * 700,
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_passages_never_overlap_and_keep_to_their_size(page):
    found = sorted(each.excerpt for each in best_passages(page, "tea pot", limit=5))
    assert all(one.end <= other.line for one, other in pairwise(found))
    assert all(each.end <= len(ParsedMarkdown(page).lines) for each in found)
    assert all(len(each.markdown) < 2 * PASSAGE_CHARACTERS for each in found)


def test_a_repeated_word_is_a_phrase_too():
    page = "# One\n\nMany cups hold tea, many mugs milk.\n\n# Two\n\nCups hold tea many to many, mugs milk.\n"
    assert best_passages(page, "many to many")[0].trail == ("Two",)


CODE_PIECES = [
    "```\n",
    "````\n",
    "~~~\n",
    " ```\n",
    "- ",
    "> ",
    "  ",
    "    ",
    "\n",
    "<b>\n",
    "tea\n",
    "|a|\n",
]


@given(
    st.lists(st.sampled_from(CODE_PIECES), max_size=30).map("".join), st.integers(0, 20), st.integers(1, 40)
)
def test_a_passage_never_turns_code_into_markup(page, focus, limit):
    lines = sanitize(page, None).split("\n")
    cut = excerpt(lines, range(len(lines)), range(focus, focus + 1), ["tea"], limit)
    assert not any(block.kind == "html" for block in ParsedMarkdown(cut.markdown).walk())


def test_the_snippet_is_prose_even_beside_nested_code():
    lines = ["- Boil it:", "", "  ```", "  descale(kettle)", "  ```", "", "  > Then *descale* it."]
    assert excerpt(lines, range(7), range(7), ["descal", "kettl"]).snippet == "Then descale it."


def test_a_passage_is_never_just_a_heading_and_a_lead_in():
    passage = cut_passage(
        "# Tea\n\n" + "Boil it. " * 15 + "Like this:\n\n```\n" + "x = 1\n" * 200 + "```", 400
    )
    assert passage.endswith("x = 1\n…\n```")
