"""The workspace's names and messages are private whether or not their files are open."""

import pytest
from msgspec.structs import replace

from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.query import workspace
from lsp_search.query.agent import why_private_for_agent
from tests.query.asking import ask, removed, sent
from tests.support.stacks import package, stack

CELERY = (
    '  File "/v/lib/python3.12/site-packages/celery/app/trace.py", line 4, in trace_task\n    raise exc\n'
)


@pytest.fixture
def project(tmp_path):
    def write(files, language="python", *packages):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return replace(stack(language, *packages), root=str(tmp_path))

    return write


def test_a_class_of_the_workspace_is_private_under_a_librarys_frame(project):
    here = project({"jobs/errors.py": "class LicenseBypassError(Exception): ...\n"})
    rewritten = ask(f"{CELERY}LicenseBypassError: the request was not allowed", here, "error")
    assert (rewritten.sent.text, rewritten.error.is_own) == ("celery unhandled exception", True)


@pytest.mark.parametrize(
    ("files", "function", "is_sent"),
    [
        ({"a.py": "send_file(override_limit=1)\n"}, "send_file", True),
        ({"a.py": "def charge(override_limit): ...\n"}, "send_file", False),
        ({"a.py": "def apply_fee(): ...\napply_fee(override_limit=1)\n"}, "apply_fee", False),
        ({}, "apply_fee", False),
    ],
)
def test_a_keyword_is_public_only_if_it_was_asked_of_public_code(project, files, function, is_sent):
    error = f"TypeError: {function}() got an unexpected keyword argument 'override_limit'"
    assert ("override_limit" in sent(error, project(files), "error")) == is_sent


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("where", ["{root}", "/home/runner/work/shop", "C:\\ci"])
def test_what_a_frame_raises_is_the_applications_own(project, tmp_path, where, line_end):
    here = project(
        {"deals/close.py": f"\ufeffdef close(text):{line_end}    raise ValueError(text){line_end}"}
    )
    frame = f'  File "{where.format(root=tmp_path)}/deals/close.py", line 2, in close\n'
    rewritten = ask(f"{frame}ValueError: the offer is confidential until signed", here, "error")
    assert rewritten.sent.text == "python ValueError"
    assert "your own code wrote it" in removed(rewritten)


def test_an_error_of_the_language_on_a_line_that_raises_is_not_own():
    frame = '  File "/srv/a.py", line 2, in f\n    raise ValueError(a / b)\n'
    assert sent(f"{frame}ZeroDivisionError: division by zero", kind="error").endswith("division by zero")


@pytest.mark.parametrize(
    ("file", "statement", "raised"),
    [
        ("/srv/test_a.py", "assert signed, text", "AssertionError"),
        ("/srv/a.py", "raise problem from None", "RuntimeError"),
        ("/v/site-packages/deals/a.py", "raise ValueError(text)", "ValueError"),
    ],
)
def test_an_assertion_a_made_error_and_a_private_packages_error_are_own(file, statement, raised):
    error = f'  File "{file}", line 2, in f\n    {statement}\n{raised}: the offer has expired'
    assert sent(error, stack("python", package("deals", public=False)), "error") == f"python {raised}"


def test_the_users_file_is_never_taken_for_the_source_of_a_library_on_the_same_line(project, tmp_path):
    here = project(
        {"a.ts": "let a: { zorb: kelm; quorp: vant }"}, "typescript", package("vue", ecosystem="npm")
    )
    error = (
        f"{tmp_path}/a.ts:1:1 - error TS2322: Type zorb: kelm; quorp: vant is not in node_modules/vue/a.d.ts"
    )
    assert "kelm" not in sent(error, here, "error")


def test_the_public_cause_of_an_own_error_is_sent():
    frame = '  File "/srv/a.py", line 2, in f\n    {}\n'
    error = (
        f"{frame.format('a / b')}ZeroDivisionError: division by zero\n"
        "The above exception was the direct cause of the following exception:\n"
        f"{frame.format('raise RuntimeError(text)')}RuntimeError: the offer has expired"
    )
    assert sent(error, kind="error") == "python RuntimeError ZeroDivisionError division by zero"


@pytest.mark.parametrize(
    ("name", "source", "error", "expected"),
    [
        (
            "a.go",
            'return fmt.Errorf("cannot read the offer for %s: %w", who, err)',
            "error: cannot read the offer for x: permission denied",
            "permission denied",
        ),
        ("a.ts", "log.error(`the offer ${id} has expired early`)", "ERROR the offer 7 has expired early", ""),
        ("a.py", 'log.error("报价签署前不可公开")', "错误：报价签署前不可公开", ""),
        ("a.py", 'if "no such file" in str(e): ...', "error: no such file", "no such file"),
        (
            "test_a.py",
            'raises(E, "cannot open display")',
            "error: cannot open display",
            "cannot open display",
        ),
    ],
)
def test_a_message_is_known_by_its_string_with_no_frame(project, name, source, error, expected):
    assert ask(error, project({name: source}), "error").sent.words == expected


def test_a_module_of_the_workspace_is_not_the_public_package_of_that_name(project):
    error = "ImportError: cannot import name 'quorp_rate' from 'flask'"
    assert "quorp_rate" not in sent(error, project({"flask/__init__.py": ""}), "error")


def test_a_change_on_disk_is_seen_by_the_next_error(project):
    error = "TypeError: 'Timeout' object is not callable"
    assert "Timeout" in sent(error, project({"a.py": ""}), "error")
    assert "Timeout" not in sent(error, project({"a.py": "class Timeout: ..."}), "error")


@pytest.mark.parametrize("folder", ["node_modules/x", "env/lib", ".cache"])
def test_installed_packages_are_not_the_workspace(project, folder):
    here = project({f"{folder}/a.py": "class Timeout: ...", "env/pyvenv.cfg": ""})
    assert "Timeout" in sent("TypeError: 'Timeout' object is not callable", here, "error")


def test_a_name_in_more_files_than_can_be_parsed_counts_as_defined(project, monkeypatch):
    here = project({"a.py": "from flask import quorp_join\n" * 9})
    error = "ImportError: cannot import name 'quorp_join' from 'flask'"
    assert "quorp_join" in sent(error, here, "error")
    monkeypatch.setattr(workspace, "MAX_PARSED_BYTES", 100)
    assert "quorp_join" not in sent(error, here, "error")


def test_a_workspace_past_the_limits_is_still_read_where_the_frames_point(project, monkeypatch):
    monkeypatch.setattr(workspace, "MAX_FILES", 1)
    here = project({"a.py": "", "z/b.py": "class Timeout: ...\nTimeout()()\n"})
    error = "  File \"z/b.py\", line 2, in <module>\nTypeError: 'Timeout' object is not callable"
    assert "Timeout" not in sent(error, here, "error")


@pytest.mark.parametrize("kind", ["error", "selection", "agent"])
def test_nothing_is_sent_when_private_names_cannot_be_read(kind):
    broken = replace(stack("python"), private_names_error=message("test"))
    rewritten = ask("TypeError: x is not callable", broken, kind)
    assert (rewritten.sent.text, rewritten.sent.libraries) == ("", ())
    assert "could not be read. test" in str(rewritten.unsent)


@pytest.fixture
def shop(project):
    source = (
        "class InvoiceLedger: ...\nclass Warehouse: ...\n"
        "session = retry_budget = 1\ndef get_queryset(): ...\n"
        'raise ValueError("the offer is confidential until signed")'
    )
    private = [package("@pelham/ui", ecosystem="npm", public=False), package("fee-engine", public=False)]
    return project({"quorvex/views.py": source}, "python", package("django"), *private)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("why is InvoiceLedger slow in a session", "why is slow in a session"),
        ("mock Warehouse and retry_budget in pytest", "mock and in pytest"),
        ("fee_engine or @pelham/icons import order", "or import order"),
        ("quorvex.views.index circular import", "circular import"),
        ("override get_queryset for warehouse orders", "override get_queryset for warehouse orders"),
        ("django.db.models.InvoiceLedger bulk_create", "django.db.models bulk_create"),
        ("replace ugettext_lazy in zustand", "replace ugettext_lazy in zustand"),
        ("what raises the offer is confidential until signed", "what raises"),
    ],
)
def test_an_agents_query_loses_the_workspaces_names_and_keeps_its_words(shop, query, expected):
    rewritten = ask(query, shop, "agent")
    assert (rewritten.sent.words, rewritten.local) == (expected, query)


@pytest.mark.parametrize(
    ("path", "may_leave"),
    [
        ("en/5.2/topics/http/views/#get_queryset", True),
        ("warehouse/session-guide", True),
        ("?q=InvoiceLedger", False),
        ("package/%40pelham%2Fui", False),
        ("project/fee-engine/", False),
        ("quorvex", False),
        ("?token=abc", False),
    ],
)
def test_an_agents_address_may_hold_ordinary_words_but_no_names(shop, path, may_leave):
    assert (why_private_for_agent(f"https://example.com/{path}", shop, Settings()) is None) == may_leave
