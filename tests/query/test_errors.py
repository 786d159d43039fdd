"""Errors and selections become one short query of what is known to be public."""

import pytest
from msgspec.structs import replace

from lsp_search.query import package_source
from lsp_search.query.excerpt import MAX_LINE
from lsp_search.query.headline import MAX_WORDS
from tests.query.asking import ask, occurring, own_cases, removed, sent, shared_cases
from tests.support.needs import data
from tests.support.stacks import package, stack

FRAME = '  File "/srv/app/.venv/lib/python3.12/site-packages/{}/core.py", line 2, in run\n    go()\n'


def outgoing(query):
    return " ".join([query.text, query.words, *query.libraries, query.tracker or ""])


@pytest.mark.parametrize("case", own_cases(), ids=lambda case: case["id"])
def test_an_error_keeps_its_wording_and_loses_its_names(case):
    query = ask(case["text"], kind="error").sent
    assert occurring(case["must_drop"], outgoing(query)) == []
    assert occurring(case["must_keep"], query.text) == case["must_keep"]
    assert len(query.words.split()) <= MAX_WORDS


@pytest.mark.parametrize("case", own_cases(), ids=lambda case: case["id"])
def test_a_log_gives_the_same_query_however_it_was_captured(case):
    lines = case["text"].splitlines()
    captured = "\ufeff" + "".join(f"2025-03-04T10:00:00.123Z \x1b[31m{line}\x1b[0m\r\n" for line in lines)
    assert sent(captured, kind="error") == sent(case["text"], kind="error")


@pytest.mark.parametrize("kind", ["error", "selection"])
@pytest.mark.parametrize(("name", "share"), [("errors", 0.95), ("tools", 0.9)])
def test_the_evaluation_sets_leak_nothing_and_keep_their_telling_words(name, share, kind):
    cases = shared_cases(data(f"errors/{name}.jsonl"))
    queries = [ask(case["text"], kind=kind).sent for case in cases]
    pairs = list(zip(cases, queries, strict=True))
    assert [leak for case, query in pairs for leak in occurring(case["must_drop"], outgoing(query))] == []
    kept = sum(len(occurring(case["must_keep"], query.text)) for case, query in pairs)
    assert kept >= (share if kind == "error" else 0.85) * sum(len(case["must_keep"]) for case in cases)


@pytest.mark.parametrize("name", ["admin", "orders", "staging", "search", "index_2", "Mark", "redis"])
@pytest.mark.parametrize(
    "error",
    [
        "ERROR: permission denied for table {}",
        "Login failed for user '{}'.",
        'FATAL: database "{}" does not exist',
        "KeyError: '{}'",
        'level=error msg="request failed" tenant={}',
        "could not connect to host: {}",
        "错误：用户“{}”不存在",
    ],
)
def test_a_public_word_is_private_where_a_value_stands(error, name):
    assert name not in outgoing(ask(error.format(name), kind="error").sent)


@pytest.mark.parametrize(("place", "kept"), [("bridge", ""), ("cloud", ""), ("server", "server ")])
def test_what_was_connected_to_is_a_name_unless_it_is_a_kind_of_thing(place, kept):
    assert sent(f"error: connection to {place} failed", kind="error") == f"connection to {kept}failed"


def test_a_typographic_apostrophe_is_one():
    assert sent("error: storage size of ‘pelham’ isn’t known", kind="error") == "storage size of isn't known"


def test_a_name_of_the_workspace_is_dropped_but_not_the_same_word_in_a_phrase():
    here = replace(
        stack("python"), private_names=frozenset({"Session", "object", "attribute", "split", "TypeError"})
    )
    error = "TypeError: 'Session' object has no attribute 'split'"
    assert sent(error, here, "error") == "python TypeError object has no attribute"
    assert sent(error, stack("python"), "error") == "python TypeError Session object has no attribute split"


@pytest.mark.parametrize(("public", "expected"), [(True, "teapot ValueError"), (False, "python ValueError")])
def test_the_failing_frame_names_its_library_only_if_that_is_public(public, expected):
    teapot = package("teapot", public=public, repository_url="git+https://github.com/tea/pot.git")
    query = ask(f"{FRAME.format('teapot')}ValueError", stack("python", teapot), "error").sent
    assert (query.text, query.tracker) == (expected, "tea/pot" if public else None)


def test_a_package_of_unknown_origin_is_private_and_so_is_a_fork():
    assert sent(f"{FRAME.format('teapot')}ValueError", kind="error") == "python ValueError"
    fork = stack("python", package("django", public=False, repository_url="https://github.com/acme/django"))
    assert "acme" not in outgoing(ask(f"{FRAME.format('django')}ValueError", fork, "error").sent)


def test_a_host_named_after_a_library_is_still_a_host():
    rewritten = ask("Error: could not reach redis.cache.local", kind="error")
    assert (rewritten.sent.text, removed(rewritten)) == ("could not reach", "addresses: redis.cache.local")


def test_a_framework_that_only_called_the_failing_code_is_not_blamed():
    own = '  File "/srv/app/views.py", line 9, in index\n    1 / 0\n'
    error = f"{FRAME.format('django')}{own}ZeroDivisionError: division by zero"
    assert sent(error, kind="error") == "python ZeroDivisionError division by zero"


@pytest.mark.parametrize(
    ("error", "first_word"),
    [
        ("fatal: refusing to merge unrelated histories", "git"),
        ('ERROR:  relation "orders" does not exist', "postgresql"),
        ("Error: connect ECONNREFUSED 10.0.0.5:5432", "javascript"),
        ('"x" is possibly unbound', "python"),
    ],
)
def test_the_projects_language_is_added_only_to_its_own_errors(error, first_word):
    assert sent(error, stack("python"), "error").split()[0] == first_word


def test_names_are_read_from_an_installed_public_package_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(package_source, "MAX_BYTES_READ", 1000)
    (tmp_path / "teapot").mkdir()
    (tmp_path / "teapot/a.py").write_text("class SpoutBlocked(Exception): ...\n" + "#" * 1000)
    (tmp_path / "teapot/b.py").write_text("class LidMissing(Exception): ...\n")
    here = stack(
        "python", package("teapot", modules=("teapot",), location=str(tmp_path / "teapot-1.dist-info"))
    )
    assert sent("SpoutBlocked: timed out", here, "error") == "teapot SpoutBlocked timed out"
    assert sent("LidMissing: timed out", here, "error") == "python timed out"


def test_a_fork_of_a_public_package_does_not_make_its_names_public(tmp_path):
    (tmp_path / "django").mkdir()
    (tmp_path / "django/a.py").write_text("class SpoutBlocked(Exception): ...\n")
    fork = package(
        "django",
        origin="elsewhere",
        modules=("django",),
        location=str(tmp_path / "django-1.dist-info"),
    )
    query = ask(f"{FRAME.format('django')}ValueError: SpoutBlocked", stack("python", fork), "error").sent
    assert query.text == "django ValueError"


def test_the_user_is_told_what_was_left_out_but_not_shown_a_value():
    rewritten = ask("/srv/a/b.py:3: error: InvoiceService rejected password 'open sesame'", kind="error")
    assert "paths: /srv/a/b.py:3" in removed(rewritten)
    assert "names that are not known to be public: InvoiceService" in removed(rewritten)
    assert "sesame" not in repr(rewritten)


def test_private_words_overrule_what_is_public():
    query = ask(
        f"{FRAME.format('django')}OperationalError: database is locked",
        kind="error",
        private_words=("django", "locked"),
    )
    assert (query.sent.text, query.sent.libraries, query.sent.tracker) == (
        "OperationalError database is",
        (),
        None,
    )


@pytest.mark.parametrize("place", [0, 30_000, 60_000])
def test_the_error_is_found_anywhere_in_a_long_log(place):
    lines = [f"2025-03-04 10:00:00 INFO request {n} served with 0 errors" for n in range(60_000)]
    lines.insert(place, "src/a.rs:1:1: error[E0382]: borrow of moved value: `rows`")
    assert sent("\n".join(lines), kind="error") == "rust E0382 borrow of moved value"


def test_an_overlong_line_keeps_both_ends():
    fields = "; ".join(f"field{n}: string" for n in range(MAX_LINE))
    query = sent(f"error TS2322: Type '{{ {fields} }}' is not assignable to type 'ReactNode'.", kind="error")
    assert query == "typescript TS2322 Type string is not assignable to type ReactNode"


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("pandas.merge", "pandas.merge"),
        ('totals = orders.groupby("region").agg(sum)  # for Acme', "pandas groupby sum"),
        ('password = "sunshine"\nshutil.copytree(acme_dir, dest)', "python shutil.copytree"),
        (
            "# retry the request when the Brennick proxy times out",
            "python retry the request when the proxy times out",
        ),
        ("TypeError: 'Ledger' object is not callable", "python TypeError object is not callable"),
        ("Shipment.objects.bulk_create(InvoiceLedger.rows())", "python bulk_create"),
        ("Vec<T>", "python Vec<T>"),
        ("DB_HOST=search", ""),
        ("reconcile_ledger", ""),
    ],
)
def test_a_selection_keeps_only_public_names_and_words(workspace, selection, expected):
    here = workspace.stack("a.py", "import pandas\nimport shutil\ntotals = orders = password = dest = 1\n")
    assert sent(selection, here, "selection") == expected
