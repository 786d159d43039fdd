import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from lsp_search.common.messages import message
from lsp_search.context.stack import Package, Stack, StackItem, Subject
from lsp_search.installed.entry import Entry
from lsp_search.installed.names import parse_url, release_of, url_of
from lsp_search.installed.search.ranking import find
from lsp_search.installed.search.snippets import RankedEntry, to_hit
from lsp_search.installed.search.vectors import Similarities
from lsp_search.query.question import ParsedError, Rewrite, SafeQuery
from lsp_search.ranking.local import WEAK
from tests.installed.support import shards_of

TABLES = Package(ecosystem="python", name="tables", version="3.1", modules=("tables",))
FRAMES = Package(ecosystem="python", name="frames", version="1.0", modules=("frames",))
BULK_DOC = """Insert each of the instances into the database.

batch_size : int
    How many go in one statement.
update_conflicts : bool
    Update the rows that would conflict, which is known as an upsert.
"""


def function(name, doc, **fields):
    return Entry(name=name, kind="function", doc=doc, markup="docstring", path=name, **fields)


ENTRIES = {
    TABLES: [
        Entry(name="tables", kind="module"),
        Entry(name="tables.Table", kind="class", aliases=("tables.core.Table",)),
        Entry(name="tables.Sheet", kind="class", bases=("tables.Table",)),
        function("tables.Table.merge", "Merge two tables on a key."),
        function("tables.Table.merge_ordered", "Merge, merge and merge again, in order.", uses=500),
        function("tables.Table.dropna", "Drop missing values."),
        function("tables.Table.bulk_create", BULK_DOC),
        function("tables.Table.upsert_one", "Upsert a row."),
        function("tables.sort_rows", "Sort the rows of a table."),
        function("tables.read_csv", "读取逗号分隔的文件。"),
        function("tables.pick", "Choose columns.", deprecated=True),
        function("tables.choose", "Choose columns."),
        function("tables.commit", "Commit the last transaction."),
        *(function(f"tables.{owner}.wait", "Wait until the lock is free.") for owner in "ABCDEF"),
        function("tables.acquire", "Wait for the lock and take it.\n\n# Cancellation safety\nIt is safe."),
        Entry(name="tables.acquire › Cancellation safety", kind="section", doc="It is safe."),
        Entry(
            name="tables.Table.merge", kind="error", doc="cannot merge on … with a duplicate key axis", line=7
        ),
        Entry(name="tables › Changelog › 2.0 choose columns", kind="section", doc="Choose columns."),
        Entry(name="tables › Changelog › 3.0", kind="section", doc="The xlwt engine was withdrawn."),
    ],
    FRAMES: [
        function("frames.sort_rows", "Sort the rows of a table."),
        function("frames.open", "Start a frame."),
        function("frames.split", "Split a frame.", uses=50),
        Entry(name="frames.RowSet.split", kind="method", doc="Halve the rows."),
        function("frames.Frames", "All frames, the frames of frames."),
        function("frames.Pool", "Holds database connections."),
        function("frames.testing.pool", "Holds database connections.", uses=9),
        Entry(
            name="frames.Policy.copy",
            kind="error",
            doc="… object has no attribute … in this policy",
            path="../frames/policy.py",
        ),
    ],
    Package(ecosystem="python", name="python", standard=True): [
        function("builtins.open", "Open a file and keep it open.", uses=900),
        Entry(name="builtins.str.split", kind="method", doc="Cut the text."),
    ],
    Package(ecosystem="python", name="djangorestframework"): [
        Entry(name="rest_framework.Serializer", kind="class"),
        function("rest_framework.sort_rows", "Sort rows."),
    ],
}


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    return shards_of(ENTRIES, tmp_path_factory.mktemp("shards"))


def search(shards, text, stack=None, similar=None, limit=5, error=None):
    rewrite = Rewrite(shown=text, local=text, sent=SafeQuery(text=text, words=text), error=error)
    return find(rewrite, stack or Stack(language="python", imports=("tables",)), shards, limit, similar or {})


@pytest.mark.parametrize(
    ("question", "symbol"),
    [
        ("How do I join tables by a key?", "tables.Table.merge"),
        ("remove null values", "tables.Table.dropna"),
        ("choose columns", "tables.choose"),
        ("如何用 dropna 处理数据", "tables.Table.dropna"),
        ("如何删除缺失值", "tables.Table.dropna"),
        ("怎么读取文件", "tables.read_csv"),
        ("sort rows in frames", "frames.sort_rows"),
    ],
)
def test_a_question_finds_its_answer_first(shards, question, symbol):
    assert search(shards, question, Stack(language="python"))[0].symbol == symbol


@pytest.mark.parametrize(
    "name", ["tables.Table.merge", "tables.core.Table.merge", "Table.merge", "merge", "t.merge()"]
)
def test_a_name_finds_itself_first(shards, name):
    hit = search(shards, name)[0]
    assert (hit.symbol, hit.package, hit.version) == ("tables.Table.merge", "tables", "3.1")
    assert hit.strength >= 0.7


@pytest.mark.parametrize(
    ("text", "receiver", "symbol"),
    [
        ("split", None, "frames.split"),
        ("title.split", None, "builtins.str.split"),
        ("rs.split()", None, "frames.RowSet.split"),
        ("split", "title", "builtins.str.split"),
        ("split", "", "builtins.str.split"),
    ],
)
def test_a_member_of_a_variable_is_a_method_of_the_likeliest_type(shards, text, receiver, symbol):
    stack = Stack(imports=("frames",), cursor_name="split", cursor_receiver=receiver)
    assert search(shards, text, stack)[0].symbol == symbol


@pytest.mark.parametrize(("sent", "symbol"), [("python wait", "tables.F.wait"), ("choose", "tables.choose")])
def test_a_name_from_code_is_looked_up_whole_unless_the_query_was_edited(shards, sent, symbol):
    rewrite = Rewrite(shown="tables.F.wait", local=sent, sent=SafeQuery(text=sent, words=sent))
    assert find(rewrite, Stack(language="python"), shards, 5, {})[0].symbol == symbol


def test_the_parts_of_an_unknown_name_are_a_weak_match(shards):
    assert all(hit.strength < 0.2 for hit in search(shards, "missing_values"))


def test_an_inherited_name_is_shown_as_it_was_asked(shards):
    hits = search(shards, "tables.Sheet.merge")
    assert hits[0].symbol == "tables.Sheet.merge"
    assert "tables.Table.merge" not in [hit.symbol for hit in hits]


@pytest.mark.parametrize("module", ["tables", "frames"])
def test_the_imported_package_wins(shards, module):
    assert search(shards, "sort the rows", Stack(imports=(module,)))[0].symbol == f"{module}.sort_rows"


def test_the_imported_name_beats_a_namesake(shards):
    assert search(shards, "open")[0].symbol == "builtins.open"
    stack = Stack(imports=("frames",), imported_names=(("open", "frames.open"), ("fr", "frames")))
    assert search(shards, "open", stack)[0].symbol == "frames.open"
    assert search(shards, "fr.sort_rows", stack)[0].strength == 1


@pytest.mark.parametrize(
    ("question", "symbol"),
    [
        ("frames open", "frames.open"),
        ("frames v1.0: keep database connections open", "frames.Pool"),
        ("drf serializer", "rest_framework.Serializer"),
        ("sort rows with Django REST framework", "rest_framework.sort_rows"),
    ],
)
def test_a_named_library_answers_with_its_public_api(shards, question, symbol):
    assert search(shards, question, Stack(packages=(replace(FRAMES, direct=True),)))[0].symbol == symbol


@pytest.mark.parametrize("question", ["sort rows", "start a table", "database connections"])
def test_naming_a_library_keeps_the_order_of_its_entries(shards, question):
    def own(text):
        return [
            hit.symbol
            for hit in search(shards, text, Stack(imports=("frames",)), limit=20)
            if hit.package == "frames"
        ]

    assert own(f"frames {question}")[: len(own(question))] == own(question) != []


@pytest.mark.parametrize(
    ("fields", "is_found"),
    [
        ({}, True),
        ({"files": ("C:\\env\\frames\\policy.py",), "missing": "execute"}, True),
        ({"files": ("/app/main.py",)}, False),
        ({"package": "tables"}, False),
        ({"missing": "execute"}, False),
        ({"is_own": True}, False),
    ],
)
def test_code_that_raises_the_like_is_a_result_only_if_the_error_may_come_from_it(shards, fields, is_found):
    error = ParsedError(headline="'Engine' object has no attribute 'execute' in this policy", **fields)
    assert (
        "frames.Policy.copy" in [hit.symbol for hit in search(shards, "scrubbed", error=error)]
    ) == is_found


def test_the_application_s_own_error_has_only_weak_matches(shards):
    hits = search(shards, "remove null values", error=ParsedError(headline="", is_own=True))
    assert 0 < max(hit.strength for hit in hits) < WEAK


def test_the_name_under_the_cursor_counts_only_if_it_bears_on_the_question(shards):
    item = StackItem(
        name="tables", kind="library", evidence=message("under the cursor"), weight=1, package=TABLES
    )
    stack = Stack(items=(item,), subject=Subject(name="tables.Model.objects.bulk_create", item=item))
    assert search(shards, "upsert")[0].symbol == "tables.Table.upsert_one"
    hit = search(shards, "upsert", stack)[0]
    assert hit.symbol == "tables.Table.bulk_create"
    assert "update_conflicts" in hit.snippet
    assert "batch_size" not in hit.snippet
    assert search(shards, "drop missing values", stack)[0].symbol == "tables.Table.dropna"


def test_a_snippet_is_never_code():
    doc = "Opens it.\n\n```python\nfirst()\n\nretry = timeout\n```\n\nGive a timeout."
    hit = to_hit(RankedEntry(TABLES, function("tables.go", doc), 1), {"timeout", "retri"}, with_passage=False)
    assert hit.snippet == "Opens it. … Give a timeout."


def test_an_error_finds_where_it_is_raised(shards):
    hit = search(shards, "ValueError: cannot merge on 'user_id' with a duplicate key axis")[0]
    assert (hit.symbol, parse_url(hit.url).line) == ("tables.Table.merge", 7)
    assert 0.4 < hit.strength < 0.5
    assert all(parse_url(hit.url).line is None for hit in search(shards, "merge on a duplicate axis"))


def test_an_error_that_nothing_here_raises_gives_only_weak_hits(shards):
    hits = search(shards, "ImportError: cannot import name 'join' from 'tables.Table'")
    assert (hits[0].symbol, hits[0].strength) == ("tables.Table", 0.3)


def test_a_section_whose_heading_is_asked_for_beats_the_docs_that_hold_it(shards):
    assert search(shards, "acquire cancellation safety")[0].title == "tables.acquire › Cancellation safety"


def test_a_changelog_section_is_found(shards):
    hit = search(shards, "xlwt engine")[0]
    assert (hit.title, hit.symbol) == ("tables › Changelog › 3.0", None)


def test_one_doc_on_many_classes_does_not_fill_the_list(shards):
    assert "tables.acquire" in [hit.symbol for hit in search(shards, "wait for the lock", limit=3)]


def test_strength_tells_an_answer_from_a_chance_match(shards):
    assert search(shards, "drop missing values")[0].strength > 0.6
    assert all(hit.strength < 0.4 for hit in search(shards, "git undo last commit"))
    assert search(shards, "weather in Berlin") == []


def test_the_model_finds_what_shares_no_word(shards):
    place = shards[0].named("tables.Table.dropna")[0]
    similar = {shards[0].path: Similarities(bytes(200 * (n == place) for n in range(place + 1)), [place])}
    assert search(shards, "purge gaps", similar=similar)[0].symbol == "tables.Table.dropna"


@given(st.text() | st.text("ab._:/ ()'\"*\ud800删除", max_size=30))
def test_any_question_can_be_asked(shards, text):
    strengths = [hit.strength for hit in search(shards, text)]
    assert strengths == sorted(strengths, reverse=True)


def test_a_scoped_package_needs_no_percent_encoding():
    address = parse_url("installed:npm/@cafe/tea@1.2/@cafe/tea/green.brew")
    assert address == (("npm", "@cafe/tea", "1.2"), "@cafe/tea/green.brew", None)


@given(st.text(min_size=1), st.text(min_size=1), st.sampled_from(["function", "section"]))
def test_an_address_leads_back_to_its_entry(package_name, name, kind):
    package = Package(ecosystem="npm", name=package_name, version="1.0+a/b")
    address = parse_url(url_of(package, Entry(name=name, kind=kind, line=3)))
    assert address == (release_of(package), name, 3 if kind == "section" else None)
