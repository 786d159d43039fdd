import asyncio
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

import lsp_search
from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack, StackItem
from lsp_search.installed import building, health, jobs
from lsp_search.installed.entry import Entry
from lsp_search.installed.job_queue import JobQueue, MemoryBudget
from lsp_search.installed.source import InstalledSource
from lsp_search.installed.store import content, eviction, record, selection, shard_store, updating
from lsp_search.installed.store.shard import Shard
from lsp_search.installed.store.writer import MAX_DOC_CHARACTERS
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.sources.base import LocalContext, LocalRequest
from tests.ecosystems.support import lay_out
from tests.installed.support import install, shards_of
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
        opened.append(InstalledSource(worker))
        return opened[-1]

    yield open_window
    for docs in opened:
        await docs.close()


@pytest.fixture
def stack(tmp_path):
    return stack_of(install(tmp_path / "site", "web", {"web/__init__.py": SOURCE}))


def stack_of(*packages):
    return Stack(language="python", packages=packages)


def importing(package, *others):
    item = StackItem(name=package.name, kind="library", evidence=message("under the cursor"), package=package)
    return replace(stack_of(package, *others), items=(item,), imports=(package.name,))


def shard_files():
    return sorted((cache_folder() / "installed").glob("*.db"))


def at(stack, settings=SETTINGS, **fields):
    return LocalContext(stack=stack, settings=settings, **fields)


async def index(docs, stack, **fields):
    return await docs.index(at(stack, **fields))


def stream(docs, stack, text="send a request", settings=SETTINGS, **fields):
    rewrite = Rewrite(shown=text, local=text, sent=SafeQuery(text="", words=""))
    return docs.search(LocalRequest(stack=stack, settings=settings, rewrite=rewrite, limit=5, **fields))


async def search(*arguments, **fields):
    return [outcome async for outcome in stream(*arguments, **fields)][-1]


async def symbols(*arguments):
    return [hit.symbol for hit in (await search(*arguments)).hits]


async def indexed(docs, stack):
    """As the doctor tells it."""
    return int(str((await docs.check(at(stack)))[0].detail).split()[-1])


async def test_index_search_and_read(window, stack, tmp_path):
    docs, said = window(), []
    report = await index(docs, stack, progress=lambda what, _: said.append(str(what)))
    assert (report.packages, report.problems, said) == (1, (), ["Indexing web"])
    outcome = await search(docs, stack)
    assert (outcome.status, outcome.detail, outcome.hits[0].symbol) == ("ok", None, "web.Client.send")

    page = await window().read(outcome.hits[0].url, at(Stack()))
    assert page.content.startswith("**web 1.0**\n\n```python\ndef send(request, timeout=5)\n```\n\n")
    assert "wait for `timeout` seconds" in page.content
    assert " <img" not in page.content
    assert (page.source_path, page.source_line) == (
        str(tmp_path / "site/web/__init__.py"),
        4,
    )


async def test_pages_of_a_class_an_error_and_a_deprecated_name(window, stack):
    docs = window()
    members = await docs.read("installed:python/web@1.0/web.Client", at(stack))  # it is indexed on demand
    assert "- [`send`](installed:python/web@1.0/web.Client.send): Send a request" in members.content
    error = (await search(docs, stack, "cannot send a request on a closed client")).hits[0]
    assert "raise RuntimeError(" in (await docs.read(error.url, at(stack))).content
    old = await docs.read("installed:python/web@1.0/web.Client.post", at(stack))
    assert list(map(str, old.notes)) == ["web.Client.post is deprecated in web 1.0."]


async def test_a_long_signature_is_wrapped(window, tmp_path):
    source = "def join(first: dict[str, int], separator: str = ', ', *, keep_the_key_order=True) -> str: ..."
    stack = stack_of(install(tmp_path, "text", {"text/__init__.py": source}))
    assert (await window().read("installed:python/text@1.0/text.join", at(stack))).content.splitlines()[
        3:-1
    ] == [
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
        await window().read(url, at(stack))
    assert cause in str(raised.value.reason)


async def test_a_version_is_indexed_once_and_an_upgrade_is_noticed(window, stack, tmp_path):
    docs = window()
    await index(docs, stack)
    other = stack_of(install(tmp_path / "other", "web", {"web/__init__.py": SOURCE}))
    hit = (await search(window(), other)).hits[0]
    assert (await docs.read(hit.url, at(other))).source_path.startswith(str(tmp_path / "other"))

    newer = stack_of(
        install(tmp_path / "site", "web", {"web/__init__.py": "def send_request(): ..."}, version="2.0")
    )
    await index(docs, newer)
    assert [(h.symbol, h.version) for h in (await search(docs, newer)).hits] == [("web.send_request", "2.0")]


async def test_a_cold_search_says_so_and_answers_when_the_package_is_ready(window, stack):
    outcomes = [outcome async for outcome in stream(window(), stack)]
    assert [outcome.status for outcome in outcomes] == ["pending", "ok"]
    assert "installed" in str(outcomes[-1].hits[0].provenance)


async def test_the_same_files_share_a_shard_and_other_code_under_one_version_does_not(window, tmp_path):
    docs = window()
    for project, name in [("a", "send_alpha"), ("b", "send_gamma"), ("c", "send_alpha")]:
        stack = stack_of(install(tmp_path / project, "web", {"web/__init__.py": f"def {name}(): ..."}))
        assert await symbols(docs, stack, "send") == [f"web.{name}"]
    assert len(shard_files()) == 2


async def test_an_index_made_during_an_install_is_reported_and_does_not_last(window, stack, tmp_path):
    shutil.rmtree(tmp_path / "site/web")
    docs = window()
    assert "empty or lack files: web" in str((await index(docs, stack)).problems[0])
    assert [check.ok for check in await docs.check(at(stack))] == [True, False, None]

    install(tmp_path / "site", "web", {"web/__init__.py": SOURCE})
    assert (await symbols(later := window(), stack))[0] == "web.Client.send"
    assert [check.ok for check in await later.check(at(stack))] == [True]


@pytest.mark.parametrize("mishap", [lambda site: (site / "web/late.py").write_text("x = 1"), shutil.rmtree])
def test_a_package_that_changes_or_vanishes_while_it_is_read_is_not_saved(
    stack, tmp_path, monkeypatch, mishap
):
    def read(_package):
        yield Entry(name="web", kind="module")
        mishap(tmp_path / "site")

    monkeypatch.setattr(updating, "_read", read)
    (folder := tmp_path / "index").mkdir()
    with pytest.raises(record.PackageChanged):
        updating.update(stack.packages[0], folder, "patch", ())
    assert list(folder.iterdir()) == []


def test_a_package_that_changed_once_is_read_again(stack, tmp_path, monkeypatch):
    def read(_package):
        if not (tmp_path / "linked.py").exists():
            (tmp_path / "linked.py").hardlink_to(tmp_path / "site/web/__init__.py")
        yield Entry(name="web", kind="module")

    monkeypatch.setattr(updating, "_read", read)
    monkeypatch.setattr(jobs, "give_way", lambda: None)
    jobs.index_package(stack.packages[0], tmp_path, "patch", ())
    assert len(list(tmp_path.glob("*.db"))) == 1


async def test_opening_a_file_notices_a_patch_deep_in_a_large_package(window, tmp_path):
    files = {f"web/m{n}.py": "" for n in range(content.SAMPLED_FILES)} | {
        "web/__init__.py": "",
        "web/deep/x.py": "",
    }
    stack = importing(install(tmp_path, "web", files))
    await index(window(), stack)
    (tmp_path / "web/deep/x.py").write_text("def send_request(): ...")
    await (docs := window()).prepare(at(stack))
    assert await symbols(docs, stack) == ["web.deep.x.send_request"]


async def test_fresh_builds_a_new_file_and_replaces_none_that_another_window_has_open(window, stack):
    await search(reader := window(), stack)
    before = shard_files()
    await index(window(), stack)
    assert shard_files() == before
    await index(window(), stack, fresh=True)
    assert len(shard_files()) == 1
    assert shard_files() != before
    assert (await symbols(reader, stack, "web.Client"))[0] == "web.Client"


def test_only_a_change_to_the_code_that_indexes_renames_the_files(stack, tmp_path, monkeypatch):
    copy = shutil.copytree(
        Path(lsp_search.__file__).parent, tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc", "*.txt")
    )
    monkeypatch.setattr(lsp_search, "__file__", str(copy / "__init__.py"))
    monkeypatch.setattr(record, "_code_version", record._code_version.__wrapped__)
    names = []
    for path in [
        "__init__.py",
        "installed/search/weights.py",
        "installed/readers/go/reader.py",
        "installed/readers/python/reader.py",
    ]:
        (copy / path).write_text("changed")
        names.append(record.record_name(stack.packages[0]))
    assert names[0] == names[1] == names[2] != names[3]
    assert all(list(copy.glob(pattern.format(ecosystem="go"))) for pattern in record.INDEXING_CODE)


def test_what_the_readers_import_counts_as_code_that_indexes():
    root = Path(lsp_search.__file__).parent
    listed = {path for pattern in record.INDEXING_CODE for path in root.glob(pattern.format(ecosystem="*"))}
    sources = "".join(path.read_text(encoding="utf-8") for path in root.glob("installed/readers/**/*.py"))
    imported = {
        name for name in re.findall(r"^from lsp_search\.(\S+)", sources, re.M) if "readers" not in name
    }
    unlisted = {name for name in imported if root / f"{name.replace('.', '/')}.py" not in listed}
    assert unlisted <= {"common.escape", "context.stack", "markup.kinds"}


@pytest.fixture
def editable(tmp_path, monkeypatch):
    monkeypatch.setattr(shard_store, "EDITABLE_RECHECK_SECONDS", -1)
    lay_out(
        tmp_path / "src/shop",
        {
            "__init__.py": "from shop.cart import Cart\nfrom shop.api import refund",
            "api.py": "from shop.money import refund",
            "cart.py": "class Cart:\n    def add_item(self): ...\n    def drop_item(self): ...",
            "money.py": "def refund(): ...",
            "stock.py": "def count_item(): ...",
        },
    )
    return stack_of(install(tmp_path / "site", "shop", {"shop.pth": str(tmp_path / "src")}, editable=True))


async def test_a_saved_file_of_an_editable_package_is_read_alone(window, editable, tmp_path):
    await index(docs := window(), editable)
    (base,) = shard_files()
    for method in ("move_item", "wrap_item"):
        (tmp_path / "src/shop/cart.py").write_text(
            f"class Cart:\n    def add_item(self): ...\n    def {method}(self): ..."
        )
        found = await symbols(docs, editable, "item")
        assert sorted(found) == ["shop.Cart.add_item", f"shop.Cart.{method}", "shop.stock.count_item"]
    (patch,) = base.parent.glob("*.patch")
    assert (shard_files(), Shard(patch).header.size) == ([base], 4)
    assert "wrap_item" in (await docs.read("installed:python/shop@1.0/shop.Cart", at(editable))).content


async def test_an_edit_whose_names_depend_on_other_files_reads_the_package_again(window, editable, tmp_path):
    await index(docs := window(), editable)
    (tmp_path / "src/shop/money.py").write_text("def refund():\n    'Pay back.'")
    assert await symbols(docs, editable, "pay back") == ["shop.refund"]
    (tmp_path / "src/shop/stock.py").unlink()
    assert "shop.stock.count_item" not in await symbols(docs, editable, "item")
    assert len(shard_files()) == 1


async def test_opening_a_file_indexes_its_imports_and_a_search_what_it_needs(window, tmp_path):
    web = install(tmp_path, "web", {"web/__init__.py": SOURCE})
    others = [
        install(tmp_path, name, {f"{name}/__init__.py": f"def {function}(): ..."}, direct=name == "declared")
        for name, function in [("declared", "parse"), ("named", "retry"), ("far", "frobnicate")]
    ]
    docs, stack = window(), importing(web, *others)
    await docs.prepare(at(stack))
    assert await indexed(docs, stack) == 1
    assert (await symbols(docs, stack, "retry in named"))[0] == "named.retry"
    assert await indexed(docs, stack) == 3
    assert await symbols(docs, stack, "frobnicate") == ["far.frobnicate"]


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
    assert (
        str((await search(docs, stack, "route")).detail)
        == "Not indexed yet: tool, far. Run index to add them."
    )
    assert "[`route`]" in (await docs.read("installed:python/app@1.0/app.App", at(stack))).content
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
    assert [outcome.status async for outcome in stream(docs, stack)] == ["pending", "ok"]


async def test_no_damage_fails_a_search(window, stack):
    await index(first := window(), stack)
    await first.close()
    (path,) = shard_files()
    whole, chance = path.read_bytes(), random.Random(1)
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.choice(used)] = chance.randrange(256)
        path.write_bytes(damaged)
        docs = window()
        for text in ("web.Client.send", "cannot send a request on a closed client"):
            assert (await anext(stream(docs, stack, text))).status in ("ok", "empty", "pending")
        await docs.close()


async def test_a_cache_that_cannot_be_written_costs_only_a_rebuild(window, stack):
    cache_folder().mkdir(parents=True)
    (cache_folder() / "installed").write_text("a file stands where the folder should be")
    docs = window()
    assert "cannot be saved" in str((await index(docs, stack)).problems[0])
    assert (await search(docs, stack)).status == "ok"


async def test_a_damaged_shard_that_cannot_be_deleted_is_rebuilt(window, stack):
    await index(first := window(), stack)
    await first.close()
    (path,) = shard_files()
    path.unlink()
    path.mkdir()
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
    docs = window()
    assert (await docs.index(at(stack, settings))).problems == ()
    (vectors,) = (cache_folder() / "installed").glob("*.npz")
    vectors.write_bytes(vectors.read_bytes()[:-30])
    assert (await search(docs, stack, "purge", settings)).status == "empty"

    await docs.index(at(stack, settings))
    assert (await search(docs, stack, "purge", settings)).hits[0].symbol == "farm.zap"


async def test_a_name_passed_on_from_another_package_has_that_ones_docs(window, tmp_path):
    stack = stack_of(
        install(tmp_path, "api", {"api/__init__.py": "from web import Client as Client"}),
        install(tmp_path, "web", {"web/__init__.py": SOURCE}, direct=False),
    )
    docs = window()
    hit = (await search(docs, stack, "api.Client")).hits[0]
    assert (hit.symbol, hit.snippet) == ("api.Client", "Talks to a server.")
    assert "[`send`]" in (await docs.read(hit.url, at(stack))).content


def test_an_entrys_docs_are_cut_at_their_limit(tmp_path):
    entry = Entry(name="big", kind="module", doc="word " * MAX_DOC_CHARACTERS)
    (shard,) = shards_of({npm("big"): [entry]}, tmp_path)
    assert len(shard.entry(0).doc) == MAX_DOC_CHARACTERS


def test_what_a_limit_cut_is_named(tmp_path):
    shards = shards_of({npm("big"): [Entry(name="big", kind="module", is_cut=True)]}, tmp_path)
    left = selection.PackageSelection([], [], [], [npm("last")])
    assert [str(cut).rpartition(": ")[2] for cut in health._cuts(left, shards)] == ["big.", "last."]


async def test_packages_are_read_side_by_side_only_while_their_memory_fits():
    budget, running, seen = MemoryBudget(200), [], []

    async def read(megabytes):
        async with budget.reserve(megabytes):
            running.append(megabytes)
            await asyncio.sleep(0)
            seen.append(list(running))
            running.remove(megabytes)

    await asyncio.gather(*map(read, [120, 70, 500, 40]))
    assert seen == [[120, 70], [70], [500], [40]]


async def test_background_jobs_run_side_by_side_once_a_search_waits_for_them(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    queue, both_running = JobQueue(), asyncio.Barrier(2)

    async def work(_):
        await both_running.wait()

    background = [queue.submit(name, work, 1, alone=True) for name in "ab"]
    await asyncio.sleep(0)
    assert both_running.n_waiting == 1
    assert [queue.submit(name, work, 0) for name in "ab"] == background
    await asyncio.gather(*background)
    await queue.close()


def test_eviction_takes_the_oldest_with_its_embeddings_and_what_a_kill_left(tmp_path):
    names = ["kept_1.0-a.db", "old_1.0-b.db", "old_1.0-b.model.npz", ".draft-left", "new_1.0-c.db"]
    for age, name in enumerate(names):
        (tmp_path / name).write_bytes(bytes(100))
        os.utime(tmp_path / name, (age, age))
    (tmp_path / ".draft-busy").touch()
    eviction.evict(tmp_path, keep=["kept_1.0-a.db"], budget=250)
    assert {path.name for path in tmp_path.iterdir()} == {"kept_1.0-a.db", "new_1.0-c.db", ".draft-busy"}


def npm(name, **fields):
    return Package(ecosystem="npm", name=name, version="1.0.0", location=f"/p/node_modules/{name}", **fields)


def test_a_large_node_modules_is_cut_to_what_the_project_asks_for():
    wanted = [npm("@types/node"), npm("@types/react", describes="react"), npm("react", direct=True)]
    others = [replace(npm("requests", direct=True), ecosystem="python"), *(npm(f"p{n}") for n in range(1500))]
    assert set(selection.select(Stack(language="typescript", packages=(*others, *wanted))).packages) == set(
        wanted
    )
    crowded = selection.select(Stack(packages=tuple(npm(f"p{n}", direct=True) for n in range(410))))
    assert (len(crowded.packages), len(crowded.left_out)) == (selection.MAX_PACKAGES, 10)


async def test_more_packages_than_open_files_are_all_searched(window, tmp_path, monkeypatch):
    monkeypatch.setattr(shard_store, "MAX_OPEN_FILES", 2)
    packages = [install(tmp_path, f"p{n}", {f"p{n}.py": "def send_request(): ..."}) for n in range(5)]
    docs = window()
    for _ in range(2):
        assert len((await search(docs, stack_of(*packages))).hits) == 5


def test_a_large_tree_of_helpers_stays_out_when_some_of_them_are_inherited_from(monkeypatch):
    monkeypatch.setattr(selection, "MAX_TRANSITIVE", 2)
    helpers = tuple(Package(ecosystem="npm", name=name, location=name) for name in "abc")
    chosen = selection.select(Stack(language="typescript", packages=helpers), {"a"})
    assert [package.name for package in chosen.packages] == ["a"]
