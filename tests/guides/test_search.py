import asyncio

import pytest
from msgspec.structs import replace

from lsp_search.common.progress import silent
from lsp_search.common.settings import Settings
from lsp_search.guides import store
from lsp_search.guides.model import GuidePage, Reference, Section
from lsp_search.guides.search import service, vectors
from lsp_search.guides.search.model import Target
from lsp_search.guides.search.ranking import STRONGEST
from lsp_search.guides.search.service import GuideSearch
from lsp_search.query.question import Rewrite, SafeQuery
from lsp_search.semantic.model import usable
from tests.support.model import write_model


def page(path, *sections, **fields):
    """Each section is its heading and one paragraph."""
    markdown = "".join(f"## {heading}\n\n{text}\n\n" for heading, text in sections)
    made = [
        Section(trail=(path, heading), anchor=heading.lower(), line=4 * n, end=4 * n + 4)
        for n, (heading, _) in enumerate(sections)
    ]
    return GuidePage(path=path, title=path, markdown=markdown, sections=tuple(made), **fields)


USAGE = page(
    "usage.md",
    ("Timeouts", "A call waits for ever unless you give it a timeout."),
    ("Retries", "A call that fails is tried again, up to `MAX_TRIES` times."),
    ("Cleaning", "Erase the old logs."),
)


@pytest.fixture
def manual(tmp_path):
    def write(*pages, package="kettle", version="1", is_subject=True):
        path = tmp_path / package / f"{version}.manual"
        store.write(path, pages, b"about")
        return Target(path, package, version, is_subject=is_subject)

    return write


@pytest.fixture
async def guides(worker):
    search = GuideSearch(worker)
    yield search
    await search.close()


@pytest.fixture
def settings(tmp_path):
    pytest.importorskip("onnxruntime", reason="needs the semantic extra")
    return Settings(model=write_model(tmp_path / "model", [("zap", "erase"), ("call",)]))


async def ask(guides, question, *targets, settings=None):
    rewrite = Rewrite(shown=question, local=question, sent=SafeQuery(text="", words=""))
    return await guides.search(targets, rewrite, settings or Settings(model="off"), 10)


def test_a_manual_gives_back_its_pages_and_finds_names_and_phrases(manual):
    opened = store.Manual(manual(page("empty.md"), USAGE).path)
    assert (opened.about, opened.size, opened.page("usage.md"), opened.page("no")) == (
        b"about",
        3,
        USAGE,
        None,
    )
    assert opened.sections_with("MAX_TRIES") == opened.sections_with("call that fails") == [1]
    assert opened.sections_with("fails call") == opened.sections_with("") == []
    assert opened.section_at(1) == (USAGE, USAGE.sections[1])


async def test_a_question_finds_its_section_and_one_about_something_else_nothing(guides, manual):
    target = manual(USAGE)
    best, *_ = await ask(guides, "How do I give it a timeout in kettle?", target)
    assert (best.path, best.line, best.strength > 0.5) == ("usage.md", 0, True)
    assert best.passage == "## Timeouts\n\nA call waits for ever unless you give it a timeout."
    assert await ask(guides, "zebra crossing", target) == await ask(guides, "?", target) == []
    assert await ask(guides, "timeout", manual(package="empty")) == []


async def test_words_that_the_manual_lacks_weaken_a_match(guides, manual):
    target = manual(USAGE)
    [first, *_] = await ask(guides, "kubernetes ingress timeout", target)
    assert first.strength < 0.3


async def test_a_changelog_rises_only_for_a_question_about_a_change(guides, manual):
    notes = page("news.md", ("Timeouts", "The default timeout was removed."), is_changelog=True)
    target = manual(notes, USAGE)
    assert (await ask(guides, "timeout", target))[0].path == "usage.md"
    assert (await ask(guides, "timeout after upgrading", target))[0].path == "news.md"


async def test_the_section_that_others_link_to_wins_and_its_copy_is_left_out(guides, manual):
    copy = page("copy.md", ("Timeouts", "A call waits for ever unless you give it a timeout."))
    same = page("same.md", ("Timeouts", "A call waits for ever unless you give it a timeout."))
    linking = page("index.md", references=(Reference("same.md", "timeouts"),))
    assert [match.path for match in await ask(guides, "timeout", manual(copy, same, linking))] == ["same.md"]


async def test_the_package_that_the_search_is_about_comes_first(guides, manual):
    kettle, teapot, other = (
        manual(USAGE),
        manual(USAGE, package="teapot"),
        manual(USAGE, package="x", is_subject=False),
    )
    assert (await ask(guides, "timeout", other, kettle))[0].target == kettle
    assert (await ask(guides, "timeout with teapot", kettle, teapot))[0].target == teapot
    assert (await ask(guides, "timeout", other))[0].target == other


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        ("Routing in Next.js", "Routing"),
        ("NextJS: images", "images"),
        ("next/link", "next/link"),
        ("next", "next"),
    ],
)
def test_the_packages_name_is_not_searched_for(tmp_path, question, rest):
    assert Target(tmp_path, "next", None).without_name(question) == rest


@pytest.mark.parametrize("kept", [0, 3, 500, -1])
async def test_a_file_that_was_cut_short_is_deleted(guides, manual, kept):
    target = manual(USAGE)
    target.path.write_bytes(target.path.read_bytes()[:kept])
    assert await ask(guides, "timeout", target) == []
    assert not target.path.exists()


async def test_a_search_does_not_wait_for_vectors_and_has_them_made(guides, manual, settings, monkeypatch):
    monkeypatch.setattr(service, "EMBEDDING_DELAY_SECONDS", 0)
    target = manual(page("a.md", ("One", "Call files.")), page("b.md", ("Two", "Erase files.")))
    assert (await ask(guides, "zap files", target, settings=settings))[0].section.anchor == "one"
    while not vectors.is_embedded(target.path, usable(settings)):
        await asyncio.sleep(0.05)
    assert (await ask(guides, "zap files", target, settings=settings))[0].section.anchor == "two"


async def test_damaged_or_outdated_vectors_are_made_again(guides, manual, settings):
    target, model = manual(USAGE), usable(settings)
    assert await guides.embed([target.path], settings, silent) == []
    manual(page("other.md", ("Other", "Text.")))
    assert not vectors.is_embedded(target.path, model)
    next(target.path.parent.glob("*.vectors")).write_bytes(b"damaged")
    assert await guides.embed([target.path], settings, silent) == []
    assert vectors.is_embedded(target.path, model)


def test_embedding_resumes_and_a_new_version_embeds_only_its_new_text(manual, settings, monkeypatch):
    embedded, embed, model = [], vectors.embed, usable(settings)
    monkeypatch.setattr(
        vectors, "embed", lambda folder, texts: embedded.extend(texts) or embed(folder, texts)
    )
    monkeypatch.setattr(vectors, "give_way", lambda: None)
    monkeypatch.setattr(vectors, "SLICE_SECONDS", 0)
    monkeypatch.setattr(vectors, "_BATCH", 2)
    path = manual(USAGE).path
    assert 0 < vectors.embed_some(path, model) < 1 and not vectors.is_embedded(path, model)
    assert vectors.embed_some(path, model) == 1
    assert len(embedded) == len(set(embedded)) == 3
    embedded.clear()
    path.unlink()
    vectors.embed_some(manual(USAGE, page("new.md", ("New", "Text.")), version="2").path, model)
    assert sorted(embedded) == ["new.md: New. Text."]
    assert [file.name[0] for file in path.parent.glob("*.vectors")] == ["2"]


def test_a_file_of_another_format_is_not_read(manual, monkeypatch):
    path = manual(USAGE).path
    monkeypatch.setattr(store, "FORMAT", store.FORMAT + 1)
    with pytest.raises(ValueError, match="another release"):
        store.Manual(path)


async def test_a_name_gives_its_definition_before_the_prose_that_uses_it(guides, manual):
    prose = page("tries.md", ("MAX_TRIES in depth", "Set `MAX_TRIES`. A low `MAX_TRIES` gives up early."))
    settings = page("settings.md", ("MAX_TRIES", "Default: 3."))
    defined = replace(settings.sections[0], kind="definition", names=("MAX_TRIES",))
    best = (await ask(guides, "MAX_TRIES", manual(prose, replace(settings, sections=(defined,)))))[0]
    assert (best.path, best.strength) == ("settings.md", STRONGEST)


async def test_a_model_that_breaks_leaves_the_ranking_by_words(guides, manual, settings, monkeypatch):
    target, model = manual(USAGE), usable(settings)
    await guides.embed([target.path], settings, silent)
    monkeypatch.setattr(service, "usable", lambda _: replace(model, folder="missing"))
    assert await ask(guides, "timeout", target, settings=settings) == await ask(guides, "timeout", target)


async def test_a_question_about_an_add_on_that_the_manual_never_mentions_has_no_sure_match(guides, manual):
    target = manual(USAGE, page("cli.md", ("Commands", "Run `kettle-logs` to read them.")))
    mentioned, unknown = [
        await ask(guides, f"give a call a timeout in {name}", target)
        for name in ("kettle-logs", "kettle-old")
    ]
    assert mentioned[0].section == unknown[0].section
    assert mentioned[0].strength > 2 * unknown[0].strength


async def test_a_long_section_is_listed_once(guides, manual):
    parts = [f"Descale part {n}. " + " ".join(f"word{n}x{m}" for m in range(200)) for n in range(9)]
    markdown = "## Care\n\n" + "\n\n".join(parts)
    section = Section(trail=("Care",), anchor="care", line=0, end=markdown.count("\n") + 1)
    long = GuidePage(path="care.md", title="Care", markdown=markdown, sections=(section,))
    assert [match.path for match in await ask(guides, "descale", manual(long))] == ["care.md"]
