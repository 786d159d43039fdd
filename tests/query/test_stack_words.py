"""Only the words of the stack that bear on the question are added."""

import pytest

from tests.query.asking import ask, sent
from tests.support.stacks import package, stack


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("await error", "python asyncio await error"),
        ("协程 取消", "python asyncio 协程 取消"),
        ("merge on two columns", "python pandas merge on two columns"),
        ("read_csv skips a line", "python pandas read_csv skips a line"),
        ("reverse a string", "python reverse a string"),
        ("python reverse a string", "python reverse a string"),
        ("pandas merge", "pandas merge"),
        ("sort a list -django", "python sort a list -django"),
    ],
)
def test_an_import_is_added_only_where_it_bears(workspace, query, expected):
    assert sent(query, workspace.stack("app.py", "import asyncio\nimport pandas\nimport yaml\n")) == expected


@pytest.mark.parametrize(
    ("name", "source", "query", "expected"),
    [
        ("a.rb", 'require "rails"\n', "has_many through", "ruby rails has_many through"),
        ("a.rb", 'require "rails"\n', "how many digits", "ruby how many digits"),
        ("a.svelte", "<script>let a = 1</script>\n", "derived", "javascript svelte derived"),
        ("a.swift", "import SwiftUI\n", "list refresh", "swift SwiftUI list refresh"),
    ],
)
def test_a_frameworks_own_terms_bring_it_in(workspace, name, source, query, expected):
    assert sent(query, workspace.stack(name, source)) == expected


def test_each_added_word_has_its_evidence(workspace):
    rewritten = ask("await error", workspace.stack("app.py", "import asyncio\n"))
    assert [addition.word for addition in rewritten.added] == ["python", "asyncio"]
    assert str(rewritten.added[1].reason) == "imported in app.py"
    assert (rewritten.sent.words, rewritten.sent.libraries) == ("await error", ("asyncio",))


@pytest.mark.parametrize("query", ["git undo last commit", "docker prune images", "rust borrow checker"])
def test_a_question_that_names_its_subject_is_left_alone(query):
    rewritten = ask(query, stack("python", package("sqlalchemy")))
    assert (rewritten.sent.text, rewritten.own_subject, rewritten.sent.language) == (query, True, None)


def test_an_embedded_language_is_a_subject_only_if_no_library_fits():
    flask = stack("python", package("flask"))
    assert sent("render html template", flask) == "flask render html template"
    assert sent("center a div css", flask) == "center a div css"


def test_a_private_package_is_never_added(workspace):
    assert sent("await error", stack("python", package("trio", public=False))) == "python await error"
    under_cursor = workspace.stack("app.py", "import acme_rpc\nacme_rpc.ca$0ll()\n")
    assert sent("retry", under_cursor) == "python retry"


def test_a_cursor_resting_on_an_import_does_not_colour_another_question(workspace):
    stack = workspace.stack("app.py", "import asy$0ncio\nimport json\n")
    assert sent("best way to reverse a long string", stack) == "python best way to reverse a long string"
    assert sent("examples", stack) == "python asyncio examples"


def test_the_name_under_the_cursor_weighs_most(workspace):
    here = workspace.stack("app.py", "import asyncio\nimport pandas as pd\npd.mer$0ge(a, b)\n")
    assert sent("cancel", here) == "python pandas merge cancel"


def test_an_own_attribute_reached_through_a_library_is_not_added(workspace):
    here = workspace.stack("app.py", "from django.conf import settings\nsettings.ACME_TEN$0ANT\n")
    assert sent("override", here) == "python django override"


def test_a_version_is_added_only_where_it_helps():
    django, pydantic = package("django", "4.2.7"), package("pydantic", "2.9.1")
    assert sent("middleware order", stack("python", django)) == "python django middleware order"
    assert sent("middleware deprecated", stack("python", django)) == "python django 4.2 middleware deprecated"
    assert sent("django url removed", stack("python", django)) == "django url removed 4.2"
    assert sent("optional field", stack("python", pydantic)) == "python pydantic 2 optional field"
    assert sent("optional field in v1", stack("python", pydantic)) == "python pydantic optional field in v1"


def test_raw_adds_nothing_but_still_scrubs():
    assert sent("await error /home/a/b.py", stack("python", package("trio")), raw=True) == "await error"
    assert sent("KeyError: 'x'", stack("python"), "error", raw=True) == "KeyError"


def test_a_file_that_is_not_code_adds_no_language(workspace):
    assert sent("escape a pipe", workspace.stack("notes.md", "# Notes\n")) == "escape a pipe"


def test_a_word_that_was_typed_is_not_added_again(workspace):
    workspace.write({"package.json": '{"dependencies": {"react": "19"}}'})
    assert sent("react run effect once", workspace.stack("a.js", "")) == "javascript react run effect once"
