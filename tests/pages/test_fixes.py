import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.fixes import fix_note, fixes_in
from lsp_search.common.page import Fix


def versions(*comments, **issue):
    return [fix.version for fix in fixes_in(comments, **{"state": "closed"} | issue)]


@pytest.mark.parametrize(
    "comment",
    [
        "Fixed in 2.3.1.",
        "Thanks! This should be fixed in **v2.3.1**, please upgrade.",
        "Fixed by #12 in version 2.3.1",
        "Resolved as of [`2.3.1`](https://example.org/releases/9.9.9).",
        ":tada: This issue has been resolved in version 2.3.1 :tada:",
        "This PR is included in version 2.3.1",
        "The fix for #29 is in v2.3.1.",
        "I had 2.2.0. 2.3.1 fixes this.",
        "v2.3.1 has been released with a fix",
        "Broken since 2.2.0, and fixed in the latest release (2.3.1).",
        "Fixed in 2.3.1, reopen if you need to.",
        "Version 2.3.1 is on the registry now, which fixes the import error.",
        "It has been released in 2.3.1",
        "Released as pool@2.3.1",
        "已在 2.3.1 版本中修复",
    ],
)
def test_the_release_with_the_fix_is_read(comment):
    assert versions(comment) == ["2.3.1"]


@pytest.mark.parametrize(
    "comment",
    [
        "Still broken in 2.3.1.",
        "I am on 2.3.1 and see it too.",
        "This is not fixed in 2.3.1.",
        "It wasn't fixed in 2.3.1",
        "Was this fixed in 2.3.1?",
        "Supposedly fixed in 2.3.1, but it happens here.",
        "Fixed in 2.3.1 but I still get it.",
        "> Fixed in 2.3.1\n\nNo.",
        "```\nresolved in 2.3.1\n```",
        "Please check if this is fixed in 2.3.1.",
        "This option is available since 2.3.1.",
        "The regression landed in 2.3.1.",
        "Resolved in 2.5s",
        "Fixed in 2.x",
        "The option is available in 2.3.1.",
    ],
)
def test_other_talk_of_versions_is_no_fix(comment):
    assert versions(comment) == []


def test_only_an_issue_that_was_closed_as_done_has_a_fix():
    assert versions("Fixed in 2.3.1", state_reason="not_planned", milestone="2.3.1") == []
    assert versions("Fixed in 2.3.1", state="open") == []


def test_the_first_comment_counts_and_then_the_milestone():
    assert versions("Hello", "Fixed in 2.3.2", "Fixed in 2.3.1", milestone="3.0") == ["2.3.2"]
    assert versions("Hello", milestone="v3.0") == ["3.0"]
    assert versions("Hello", milestone="Backlog") == []


@pytest.mark.parametrize(
    ("comment", "installed", "note"),
    [
        ("Fixed in 2.3.1", "2.2.0", "Fixed in 2.3.1; you have 2.2.0."),
        ("Fixed in 2.3.1", "2.10", "Fixed in 2.3.1; you have 2.10, which has the fix."),
        ("Fixed in 2.3", "2.3.0", "Fixed in 2.3; you have 2.3.0, which has the fix."),
        ("Fixed in 2.3.0", "2.3.0rc1", "Fixed in 2.3.0; you have 2.3.0rc1."),
        ("Fixed in 2.3.0-beta.10", "2.3.0-beta.9", "Fixed in 2.3.0-beta.10; you have 2.3.0-beta.9."),
        ("Fixed in 4.2.3 and 5.0.1", "5.0.0", "Fixed in 5.0.1; you have 5.0.0."),
        ("Fixed in 4.2.3 and 5.0.1", "4.2.5", "Fixed in 4.2.3; you have 4.2.5, which has the fix."),
        ("Fixed in Pool.js 2.3.1", None, "Fixed in 2.3.1."),
        ("Fixed in Node 20.1.0", "2.2.0", "None"),
        ("Fixed in @acme/plugin@2.3.1", "2.2.0", "None"),
    ],
)
def test_the_fix_is_compared_with_what_is_installed(comment, installed, note):
    assert str(fix_note(fixes_in([comment], state="closed"), "pool", installed)) == note


@given(st.text("fixed in v12.-rcb,?@\n ", max_size=40), st.text(max_size=12))
def test_any_text_and_version_can_be_read(text, installed):
    fixes = (*fixes_in([f"Fixed in {text}"], state="closed", milestone=text), Fix("1.0"))
    assert str(fix_note(fixes, "pool", installed)).startswith("Fixed in ")
