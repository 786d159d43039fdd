"""An error is understood before it becomes a query: its cause, its library, and what was missing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsp_search.common.settings import Settings
from lsp_search.query.log_records import unwrapped
from lsp_search.query.question import Question
from lsp_search.query.rewrite import rewrite
from tests.query.asking import ask, sent
from tests.support.stacks import package, stack

TRACEBACK = (
    'Traceback (most recent call last):\n  File "/srv/pelham/a.py", line 3, in run\n    1 / n\n'
    "ZeroDivisionError: division by zero"
)
SOURCE = """
class Kettle:
    def brew_leaves(self, steep_time):
        raise ValueError(f"Cannot decant {leaves} for customer orders; call `rinse_spout` first")
# The keyword boil_twice was removed.
"""


@pytest.fixture
def teapot(tmp_path):
    (tmp_path / "site-packages/teapot").mkdir(parents=True)
    (tmp_path / "site-packages/teapot/core.py").write_text(SOURCE)
    location = str(tmp_path / "site-packages/teapot-1.dist-info")
    return stack("python", package("celery"), package("teapot", modules=("teapot",), location=location))


@pytest.mark.parametrize(
    "log",
    [
        "\n".join(
            f"pelham\tRun tests\t2025-03-04T10:00:01.1234567Z {line}" for line in TRACEBACK.split("\n")
        ),
        "\n".join(f"2025-03-04T10:00:01.1Z stderr F {line}" for line in TRACEBACK.split("\n")),
        "\r\n".join(json.dumps({"log": f"{line}\n", "stream": "stderr"}) for line in TRACEBACK.split("\n")),
        json.dumps({"level": "ERROR", "message": "job stopped", "tenant": "pelham", "exc_info": TRACEBACK}),
        "\ufeff" + json.dumps({"severity": "ERROR", "textPayload": TRACEBACK}, indent=2),
        json.dumps([{"severity": "INFO", "textPayload": "started"}, {"textPayload": TRACEBACK}], indent=2),
        json.dumps({"message": "stopped", "exc_info": TRACEBACK})[:-2],
        json.dumps({"log": json.dumps({"level": 50, "msg": "stopped", "err": {"stack": TRACEBACK}})}),
        f"level=error user=pelham msg={json.dumps(TRACEBACK.replace(chr(34), ''))}",
    ],
)
def test_an_error_is_found_inside_a_wrapped_log(log):
    assert ask(log, kind="error").sent.words == "ZeroDivisionError division by zero"


KEYS = st.sampled_from(["log", "msg", "err", "stack", "level", "code", "x"])


@given(st.recursive(st.none() | st.integers() | st.text(), lambda v: st.lists(v) | st.dictionaries(KEYS, v)))
def test_the_data_fields_of_any_record_are_left_behind(value):
    record = {"level": "error", "message": "stopped", "err": value, "tenant": "pelham"}
    text = unwrapped(json.dumps(record))
    assert text.startswith("[ERROR] stopped") and "pelham" not in text


@pytest.mark.parametrize("where", ["{site}", "/opt/ci/site-packages"])
def test_wording_that_the_librarys_source_has_is_kept_and_what_was_filled_in_is_not(teapot, tmp_path, where):
    site = where.format(site=tmp_path / "site-packages")
    error = (
        f'  File "{site}/teapot/core.py", line 4, in brew_leaves\n    raise ValueError(\n'
        "ValueError: Cannot decant pelham for customer orders; call `rinse_spout` first"
    )
    rewritten = ask(error, teapot, "error")
    assert rewritten.sent.text == "teapot ValueError Cannot decant for customer orders call rinse_spout first"
    assert rewritten.error.fixed_wording == (
        "Cannot decant",
        "for customer orders; call `rinse_spout` first",
    )


@pytest.mark.parametrize(
    ("error", "missing", "owner"),
    [
        ("ImportError: cannot import name 'zorb_lid' from 'teapot.core'", "zorb_lid", "teapot.core"),
        ("ModuleNotFoundError: No module named 'teapot.zorb'", "teapot.zorb", None),
        ("AttributeError: module 'teapot' has no attribute 'zorb_lid'", "zorb_lid", "teapot"),
        ("AttributeError: 'Kettle' object has no attribute 'boil_twice'", "boil_twice", "Kettle"),
        (
            "TypeError: brew_leaves() got an unexpected keyword argument 'boil_twice'",
            "boil_twice",
            "brew_leaves",
        ),
    ],
)
def test_the_library_that_lacks_a_name_is_blamed_and_the_name_is_kept(teapot, error, missing, owner):
    frames = '  File "/v/site-packages/celery/app.py", line 1, in f\n  File "/srv/a.py", line 1, in g\n'
    rewritten = ask(frames + error, teapot, "error")
    assert (rewritten.error.missing, rewritten.error.owner) == (missing, owner)
    assert (rewritten.error.package, rewritten.sent.libraries) == ("teapot", ("teapot",))
    assert missing in rewritten.sent.text


@pytest.mark.parametrize("is_documented", [True, False])
def test_an_attribute_needs_the_source_or_the_manual_since_it_may_be_the_users_data(teapot, is_documented):
    question = Question(text="AttributeError: 'Kettle' object has no attribute 'net_weight'", kind="error")
    rewritten = rewrite(question, teapot, Settings(), lambda _, text: is_documented and text == "net_weight")
    assert ("net_weight" in rewritten.sent.text) == is_documented


def test_a_class_is_not_credited_to_another_library_with_one_of_that_name():
    assert "sqlalchemy" not in sent("zorbpay.error.InvalidRequestError: no such plan", kind="error")


def test_the_sources_on_this_machine_get_the_code_the_link_and_the_statement_but_no_secret():
    error = ask(
        '  File "/srv/a.py", line 3, in run\n    connect(password="sunshine")\n'
        "SystemCheckError: (fields.E304) Pelham clashes. See https://docs.example.org/checks/#e304.",
        kind="error",
    ).error
    assert (error.code, error.links) == ("fields.E304", ("https://docs.example.org/checks/#e304",))
    assert (error.files, error.statement) == (("/srv/a.py",), "connect(password=•••)")
    assert "Pelham clashes" in error.headline


@pytest.mark.parametrize("word", ["anchor", "bridge", "archive", "pipeline", "policy", "mirror", "transfer"])
@pytest.mark.parametrize(
    "error",
    [
        "ActiveRecord::RecordInvalid: Validation failed: {0} has already been taken",
        "remote: Permission to a/b.git denied to {1}.",
        "EntityAlreadyExists: Role with name {1} already exists.",
        "error: failed to select a version for `{1}`.",
        "error: Your local changes to {1} would be overwritten",
        "error: pathspec '{1}' did not match any files",
        "ModuleNotFoundError: No module named '{1}'",
        "MongoServerError: not authorized on {1} to execute command",
        "Error: in prepare, cannot modify {1} because it is a view",
        "error: {1} is not a valid reference",
        "TypeError: {1} is not iterable",
        "Error: spawn {1} ENOENT",
        "ValidationError: {0} validation failed: {1}: Path `{1}` is required.",
        "ERROR:  function {1}(integer) does not exist\nLINE 1: select {1}(1)",
        "a.c:2:34: error: ‘struct {1}’ has no member named ‘{1}’",
        "a.ts(2,7): error TS2741: Property '{1}' is missing in type 'Zorb'.",
        "TypeError: {1}() missing 1 required positional argument: '{1}'",
    ],
)
def test_an_ordinary_word_in_a_names_place_is_not_sent(error, word):
    assert word not in sent(error.format(word.title(), word), kind="error").lower()


@pytest.mark.parametrize("word", ["customer", "channel", "device", "kernel"])
@pytest.mark.parametrize("error", ["error: ambiguous column name: {}", "ERROR: No path between {} and 7"])
def test_a_word_that_errors_use_is_a_name_when_it_stands_alone(error, word):
    assert word not in sent(error.format(word), kind="error")


@pytest.mark.parametrize(
    "line",
    [
        "2027-01-04 10:00:01 ERROR refund rejected because the customer is on the fraud list",
        "[ERROR] cannot approve the merger before the board has voted",
        "ERROR credit score too low for the premium plan",
    ],
)
def test_a_log_line_in_everyday_english_is_the_applications_own(line):
    rewritten = ask(line, kind="error")
    assert (rewritten.sent.text, rewritten.error.is_own) == ("", True)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("relation payroll does not exist", "relation does not exist"),
        ("permission denied for table payroll", "permission denied for table"),
        ("could not resolve host falcon", "could not resolve host"),
        ("undefined reference to settle_trade", "undefined reference to"),
        ("django relation does not exist after migrate", None),
        ("unknown column in field list", None),
        ("cannot find module react", None),
        ("why is my table falcon not found", None),
    ],
)
def test_a_typed_error_with_no_punctuation_loses_its_name(typed, expected):
    assert sent(typed) == (expected or typed)


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("エラー: 森下商事のファイルにアクセスできません", "エラー のファイルにアクセスできません"),
        ("오류: 이가은 님은 데이터베이스에 연결할 수 없습니다", "오류 데이터베이스에 연결할 수 없습니다"),
    ],
)
def test_japanese_and_korean_keep_the_tools_words_and_lose_names(error, expected):
    assert sent(error, kind="error") == expected
