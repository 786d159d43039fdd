"""An error stays an error when it is pasted, edited or repeated."""

import pytest

from tests.query.asking import ask, occurring, own_cases, sent
from tests.support.stacks import package, stack

ERROR = "KeyError: 'falcon_margin_q3' was not found in the index"


@pytest.mark.parametrize("kind", ["query", "agent"])
@pytest.mark.parametrize(
    "error",
    [
        "KeyError: 'pelham_margin_q3'",
        "why do I get KeyError: 'pelham'",
        "Access denied for user 'pelham'@'db-prod-7'",
        "fatal: repository 'https://github.com/pelham/books.git/' not found",
        "ERROR 1146 (42S02): Table 'pelham.books' doesn't exist",
        'relation "pelham" does not exist',
        "'Pelham' object has no attribute 'books'",
        "error[E0425]: cannot find value `pelham` in this scope",
        "remote: Permission to books/a.git denied to pelham.",
        "pelham.errors.BookMissing: no such shelf",
        "bash: pelham: command not found",
        "No module named pelham",
        "ActiveRecord::RecordInvalid (Validation failed: Pelham has already been taken)",
        "Property 'pelham' does not exist on type 'Books'.",
        "pelhamTotal is not defined",
        "permission denied for table pelham_2026",
        "cannot find symbol class PelhamPlanner",
    ],
)
def test_a_typed_line_that_is_plainly_an_error_is_one(error, kind):
    rewritten = ask(error, kind=kind)
    assert rewritten.error and "pelham" not in repr([rewritten.sent, rewritten.arguments]).lower()


@pytest.mark.parametrize(
    "query",
    [
        "how to catch KeyError in zorbel",
        "rust error handling: anyhow vs thiserror",
        '"connection refused" zorbel compose',
        "zorbel cannot find tests",
        "difference between 'is' and '==' in zorbel",
        "zorbel: custom error page",
        "react.useEffect: zorbel runs twice",
    ],
)
def test_a_question_about_errors_is_the_users_own(query):
    assert ask(query).sent.words == query


@pytest.mark.parametrize(
    "edit",
    [ERROR, "pandas 'falcon_margin_q3' was not found", "fix falcon_margin_q3' was not", f"{ERROR} pandas"],
)
def test_an_edit_that_repeats_the_error_does_not_send_what_was_left_out(edit):
    assert "falcon" not in sent(ERROR, kind="error", edited=edit)


@pytest.mark.parametrize("selection", ["reconcile_ledger", "total = reconcile_ledger(rows)"])
def test_an_edit_that_repeats_a_selection_is_still_a_selection(selection):
    assert "ledger" not in sent(selection, kind="selection", edited=selection)


def test_a_word_that_the_user_adds_in_an_edit_is_theirs():
    assert sent(ERROR, kind="error", edited="KeyError falcon_margin_q3") == "KeyError falcon_margin_q3"


def test_a_scrubbed_query_that_the_user_extends_is_not_taken_for_a_pasted_error():
    edit = "python No module named zorbel in docker"
    assert sent("ModuleNotFoundError: No module named 'pelham'", kind="error", edited=edit) == edit


def test_the_arguments_for_history_send_the_same_query_and_hold_nothing_else():
    asked = [(case["text"], "error", case["must_drop"]) for case in own_cases()] + [
        ("password: sunshine gives 401", "query", ["sunshine"]),
        ("mysql -u root -psunshine hangs", "query", ["sunshine"]),
        ("select_related slow", "query", []),
        ("/home/pelham/a.py", "query", ["pelham"]),
    ]
    for text, kind, private in asked:
        first = ask(text, stack("python", package("django")), kind)
        again = sent(first.arguments["query"], stack("rust"), edited=first.arguments["edited"])
        assert (again, occurring(private, repr(first.arguments))) == (first.sent.text, [])


@pytest.mark.parametrize(
    ("error", "says"),
    [
        ("Error: failed", "Include the line that states the error"),
        ("Error: no luck\n    at sell (/srv/a.js:1:1)", "your own code raised"),
    ],
)
def test_a_query_that_would_find_nothing_is_not_sent(error, says):
    rewritten = ask(error, stack("python"), "error")
    assert rewritten.sent.text == ""
    assert says in str(rewritten.unsent)


@pytest.mark.parametrize(
    ("error", "is_own"),
    [
        ("ValueError: the offer is confidential until signed", True),
        ("Error: trial accounts cannot export reports", True),
        ("ValueError: setting an array element with a sequence", False),
        ("Error: socket hang up", False),
    ],
)
def test_with_no_trace_and_no_project_unusual_wording_is_the_applications(error, is_own):
    assert (error.split()[-1] not in sent(error, kind="error")) == is_own
