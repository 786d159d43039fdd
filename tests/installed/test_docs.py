import asyncio
import os
import random

import pytest
from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.progress import silent
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack
from lsp_search.installed import building, jobs
from lsp_search.installed.docs import InstalledDocs
from lsp_search.installed.entry import Entry
from lsp_search.installed.store import selection, shard_store
from lsp_search.installed.store.identity import shard_name
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.writer import MAX_DOC_CHARACTERS, build
from lsp_search.query.question import Rewrite, SafeQuery
from tests.installed.support import install
from tests.support.model import write_model

SETTINGS = Settings(offline=True)
SOURCE = '''
    class Client:
        """Talks to a server."""

        def send(self, request, timeout=5):
            """Send a request, and wait for ``timeout`` seconds. <img src=x>"""
            raise RuntimeError("cannot send a request on a closed client")

        @deprecated("Use send instead.")
        def post(self): ...
'''


@pytest.fixture
async def window(worker):
    """Makes as many windows on one cache as a test needs."""
    opened = []

    def open_window():
        opened.append(InstalledDocs(worker))
        return opened[-1]

    yield open_window
    for docs in opened:
        await docs.close()


@pytest.fixture
def stack(tmp_path):
    return stack_of(install(tmp_path / "site", "web", {"web/__init__.py": SOURCE}))


def stack_of(*packages):
    return Stack(language="python", packages=packages)


def shard_files():
    return sorted((cache_folder() / "installed").glob("*.db"))


async def index(docs, stack, everything=True, progress=silent):
    return await docs.index(stack, SETTINGS, everything=everything, progress=progress)


async def search(docs, stack, text="send a request"):
    return await docs.search(
        Rewrite(shown=text, local=text, sent=SafeQuery(text="", words="")), stack, SETTINGS, 5
    )


async def test_index_search_and_read(window, stack, tmp_path):
    docs, said = window(), []
    before = await search(docs, stack)
    assert (before.status, str(before.detail)) == ("empty", "Not indexed yet: web. Run index to add them.")

    report = await index(docs, stack, progress=lambda what, _: said.append(str(what)))
    assert (report.packages, report.problems, said) == (1, (), ["Indexing web"])
    outcome = await search(docs, stack)
    assert (outcome.status, outcome.detail, outcome.hits[0].symbol) == ("ok", None, "web.Client.send")

    page = await window().read(outcome.hits[0].url, Stack())
    assert page.content.startswith("**web 1.0**\n\n```python\ndef send(request, timeout=5)\n```\n\n")
    assert "wait for `timeout` seconds" in page.content
    assert " <img" not in page.content
    assert (page.source_path, page.source_line) == (
        str(tmp_path / "site/web/__init__.py"),
        4,
    )


async def test_pages_of_a_class_an_error_and_a_deprecated_name(window, stack):
    docs = window()
    members = await docs.read("installed:python/web@1.0/web.Client", stack)  # it is indexed on demand
    assert "- [`send`](installed:python/web@1.0/web.Client.send): Send a request" in members.content
    error = (await search(docs, stack, "cannot send a request on a closed client")).hits[0]
    assert "raise RuntimeError(" in (await docs.read(error.url, stack)).content
    old = await docs.read("installed:python/web@1.0/web.Client.post", stack)
    assert list(map(str, old.notes)) == ["web.Client.post is deprecated in web 1.0."]


async def test_a_long_signature_is_wrapped(window, tmp_path):
    source = "def join(first: dict[str, int], separator: str = ', ', *, keep_the_key_order=True) -> str: ..."
    stack = stack_of(install(tmp_path, "text", {"text/__init__.py": source}))
    assert (await window().read("installed:python/text@1.0/text.join", stack)).content.splitlines()[3:-1] == [
        "def join(",
        "    first: dict[str, int],",
        "    separator: str = ', ',",
        "    *,",
        "    keep_the_key_order=True,",
        ") -> str",
    ]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("installed:nonsense", "not the address"),
        ("installed:python/web@1.0/web.absent", "web.absent is not in the indexed docs of web 1.0"),
        ("installed:python/..%2F*@9/web.Client", "not in the indexed docs"),
    ],
)
async def test_a_wrong_address_names_the_cause(window, stack, url, cause):
    with pytest.raises(Failure) as raised:
        await window().read(url, stack)
    assert cause in str(raised.value.reason)


async def test_a_version_is_indexed_once_and_an_upgrade_is_noticed(window, stack, tmp_path):
    docs = window()
    await index(docs, stack)
    other = stack_of(install(tmp_path / "other", "web", {"web/__init__.py": SOURCE}))
    hit = (await search(window(), other)).hits[0]
    assert (await docs.read(hit.url, other)).source_path.startswith(str(tmp_path / "other"))

    newer = stack_of(
        install(tmp_path / "site", "web", {"web/__init__.py": "def send_request(): ..."}, version="2.0")
    )
    await index(docs, newer)
    assert [(h.symbol, h.version) for h in (await search(docs, newer)).hits] == [("web.send_request", "2.0")]


async def test_an_edit_to_a_working_copy_is_noticed(window, stack, tmp_path, monkeypatch):
    monkeypatch.setattr(shard_store, "RECHECK_SECONDS", -1)
    (tmp_path / "site/web-1.0.dist-info/direct_url.json").write_text("{}")
    docs = window()
    await index(docs, stack)
    (tmp_path / "site/web/__init__.py").write_text("def send_request(): ...")
    await index(docs, stack)
    assert (await search(docs, stack)).hits[0].symbol == "web.send_request"
    assert len(shard_files()) == 1


async def test_transitive_packages_wait_unless_a_direct_one_is_built_on_them(window, tmp_path):
    stack = stack_of(
        install(tmp_path, "app", {"app/__init__.py": "import base\nclass App(base.Base): ..."}),
        install(
            tmp_path, "base", {"base/__init__.py": "class Base:\n    def route(self): ..."}, direct=False
        ),
        install(tmp_path, "tool", {"tool/__init__.py": ""}, development=True),
        install(tmp_path, "far", {"far/__init__.py": ""}, direct=False),
    )
    docs = window()
    assert (await index(docs, stack, everything=False)).packages == 2
    assert str((await search(docs, stack)).detail) == "Not indexed yet: tool, far. Run index to add them."
    assert "[`route`]" in (await docs.read("installed:python/app@1.0/app.App", stack)).content
    assert (await index(docs, stack)).packages == 4


async def test_windows_index_at_once_and_a_cancelled_caller_stops_no_other(window, stack):
    first, second, started = window(), window(), asyncio.Event()
    impatient = asyncio.create_task(index(first, stack, progress=lambda *_: started.set()))
    others = asyncio.gather(index(first, stack), index(second, stack))
    await started.wait()
    impatient.cancel()
    assert [(report.packages, report.problems) for report in await others] == [(1, ()), (1, ())]
    assert len(shard_files()) == 1


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:4096] + bytes(len(b))]
)
async def test_a_damaged_shard_costs_only_a_rebuild(window, stack, damage):
    first = window()
    await index(first, stack)
    await first.close()
    (path,) = shard_files()
    path.write_bytes(damage(path.read_bytes()))
    docs = window()
    assert (await search(docs, stack)).status == "empty"
    await index(docs, stack)
    assert (await search(docs, stack)).status == "ok"


async def test_no_damage_fails_a_search(window, stack):
    await index(first := window(), stack)
    await first.close()
    (path,) = shard_files()
    content, chance = path.read_bytes(), random.Random(1)
    used = [place for place, byte in enumerate(content) if byte]
    for _ in range(300):
        damaged = bytearray(content)
        damaged[chance.choice(used)] = chance.randrange(256)
        path.write_bytes(damaged)
        docs = window()
        for text in ("web.Client.send", "cannot send a request on a closed client"):
            assert (await search(docs, stack, text)).status in ("ok", "empty")
        await docs.close()


async def test_a_cache_that_cannot_be_written_costs_only_a_rebuild(window, stack):
    cache_folder().mkdir(parents=True)
    (cache_folder() / "installed").write_text("a file stands where the folder should be")
    docs = window()
    assert "cannot be saved" in str((await index(docs, stack)).problems[0])
    assert (await search(docs, stack)).status == "ok"


async def test_a_damaged_shard_that_cannot_be_deleted_is_rebuilt_elsewhere(window, stack):
    (cache_folder() / "installed" / shard_name(stack.packages[0])).mkdir(parents=True)
    docs = window()
    await index(docs, stack)
    assert (await search(docs, stack)).status == "ok"


async def test_a_package_that_takes_too_long_is_reported_and_not_tried_again(window, stack, monkeypatch):
    monkeypatch.setattr(building, "PACKAGE_SECONDS", 0)
    docs = window()
    problems = (await index(docs, stack)).problems
    assert list(map(str, problems)) == ["web could not be indexed: it took too long"]
    monkeypatch.setattr(building, "PACKAGE_SECONDS", 60)
    assert (await index(docs, stack)).problems == problems


async def test_the_model_finds_by_meaning_and_its_damaged_vectors_are_made_again(window, tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the semantic extra")
    settings = Settings(offline=True, model=write_model(tmp_path / "model", [("purge", "zap"), ("grow",)]))
    stack = stack_of(install(tmp_path, "farm", {"farm/__init__.py": "def grow(): ...\ndef zap(): ..."}))
    docs, purge = window(), Rewrite(shown="purge", local="purge", sent=SafeQuery(text="", words=""))
    assert (await docs.index(stack, settings, everything=True, progress=silent)).problems == ()
    (vectors,) = (cache_folder() / "installed").glob("*.npz")
    vectors.write_bytes(vectors.read_bytes()[:-30])
    assert (await docs.search(purge, stack, settings, 5)).status == "empty"

    await docs.index(stack, settings, everything=True, progress=silent)
    assert (await docs.search(purge, stack, settings, 5)).hits[0].symbol == "farm.zap"


async def test_a_name_passed_on_from_another_package_has_that_ones_docs(window, tmp_path):
    stack = stack_of(
        install(tmp_path, "api", {"api/__init__.py": "from web import Client as Client"}),
        install(tmp_path, "web", {"web/__init__.py": SOURCE}, direct=False),
    )
    docs = window()
    await index(docs, stack, everything=False)
    hit = (await search(docs, stack, "api.Client")).hits[0]
    assert (hit.symbol, hit.snippet) == ("api.Client", "Talks to a server.")
    assert "[`send`]" in (await docs.read(hit.url, stack)).content


def test_an_entrys_docs_and_a_packages_entries_are_cut_at_their_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_ENTRIES", 2)
    monkeypatch.setattr(jobs, "give_way", lambda: None)
    source = f"'{'word ' * MAX_DOC_CHARACTERS}'\ndef one(): ...\ndef two(): ..."
    jobs.index_package(install(tmp_path, "big", {"big/__init__.py": source}), tmp_path / "release.db")
    shard = Shard(tmp_path / "release.db")
    assert (shard.header.size, len(shard.entry(0).doc)) == (2, MAX_DOC_CHARACTERS)


def test_eviction_takes_the_oldest_with_its_embeddings_and_what_a_kill_left(tmp_path):
    names = ["kept_1.0-a.db", "old_1.0-b.db", "old_1.0-b.model.npz", ".draft-left", "new_1.0-c.db"]
    for age, name in enumerate(names):
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (age, age))
    (tmp_path / ".draft-busy").touch()
    shard_store.evict(tmp_path, keep=["kept_1.0-a.db"], budget=250)
    assert {path.name for path in tmp_path.iterdir()} == {"kept_1.0-a.db", "new_1.0-c.db", ".draft-busy"}


def npm(name, **fields):
    return Package(ecosystem="npm", name=name, version="1.0.0", location=f"/p/node_modules/{name}", **fields)


def test_a_large_node_modules_is_cut_to_what_the_project_asks_for():
    wanted = [npm("@types/node"), npm("@types/react"), npm("react", direct=True)]
    others = [replace(npm("requests", direct=True), ecosystem="python"), *(npm(f"p{n}") for n in range(1500))]
    assert set(selection.select(Stack(language="typescript", packages=(*others, *wanted))).packages) == set(
        wanted
    )
    crowded = selection.select(Stack(packages=tuple(npm(f"p{n}", direct=True) for n in range(410))))
    assert (len(crowded.packages), crowded.left_out) == (selection.MAX_PACKAGES, 10)


async def test_more_packages_than_open_files_are_all_searched(window, monkeypatch):
    monkeypatch.setattr(shard_store, "MAX_OPEN_FILES", 2)
    packages = [npm(f"p{n}", direct=True) for n in range(5)]
    (cache_folder() / "installed").mkdir(parents=True)
    for package in packages:
        entry = Entry(name=f"{package.name}.sendRequest", kind="function")
        (cache_folder() / "installed" / shard_name(package)).write_bytes(build(package, [entry]))
    docs = window()
    for _ in range(2):
        assert len((await search(docs, Stack(packages=tuple(packages)))).hits) == 5
