import asyncio
import os
import time

import pytest
from msgspec.structs import replace

from lsp_search.common.failures import Failure
from lsp_search.common.folders import cache_folder
from lsp_search.common.messages import message
from lsp_search.common.settings import Settings
from lsp_search.context.stack import Package, Stack, StackItem
from lsp_search.guides import building
from lsp_search.guides.source import GuidesSource
from lsp_search.installed.source import InstalledSource
from lsp_search.net.http import Http
from lsp_search.query.question import ParsedError, Rewrite, SafeQuery
from lsp_search.sources.base import LocalContext, LocalRequest
from tests.guides.archives import FILLER, encoded, manual, serve_sdist, serve_tag, tarball
from tests.installed.support import install
from tests.support.loopback import LoopbackServer, Reply

TEA = Package(
    ecosystem="python",
    name="tea",
    version="1.0",
    public=True,
    origin="registry",
    direct=True,
    modules=("tea",),
    repository_url="https://github.com/pot/tea",
)
NPM_TEA = replace(TEA, ecosystem="npm")
CHANGELOG = {"CHANGELOG.md": "# Changes\n\n## 1.0\n\n- Removed `steep_forever`.\n"}


class User:
    """One window."""

    def __init__(self, web, cache, worker):
        self.http = Http()
        self.installed = InstalledSource(worker)
        self.source = GuidesSource(self.http, cache, worker, self.installed)
        self.settings = Settings(endpoints=web.endpoints, model="off")

    def context(self, *packages, imported=True, imports=(), fresh=False, **settings):
        items = [StackItem(name=p.name, kind="library", evidence=message("x"), package=p) for p in packages]
        stack = Stack(packages=packages, items=tuple(items) if imported else (), imports=imports)
        return {"stack": stack, "settings": replace(self.settings, **settings), "fresh": fresh}

    def stream(self, *packages, asking="steeping minutes", error=None, **options):
        rewrite = Rewrite(shown=asking, local=asking, sent=SafeQuery(text="", words=""), error=error)
        return self.source.search(
            LocalRequest(rewrite=rewrite, limit=5, **self.context(*packages, **options))
        )

    async def search(self, *packages, **options):
        return [outcome async for outcome in self.stream(*packages, **options)][-1]

    async def index(self, *packages, **options):
        return await self.source.index(LocalContext(**self.context(*packages, **options)))

    async def read(self, url, *packages, **options):
        return await self.source.read(url, LocalContext(**self.context(*packages, **options)))

    async def close(self):
        await asyncio.gather(self.source.close(), self.installed.close(), self.http.close())


@pytest.fixture
async def window(web, cache, worker):
    users = []
    yield lambda: users.append(User(web, cache, worker)) or users[-1]
    await asyncio.gather(*(user.close() for user in users))


@pytest.fixture
def user(window):
    return window()


def write(folder, files):
    for path, data in encoded(files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return str(folder)


def left_over():
    return [path.name for path in (cache_folder() / "guides").glob("*/*") if path.suffix != ".lock"]


@pytest.mark.parametrize("as_html", [False, True])
async def test_a_search_gets_the_manual_once_and_it_then_answers_offline(web, window, as_html):
    serve_sdist(web, "tea", "1.0", tarball(manual()), as_html=as_html)
    outcomes = [outcome async for outcome in window().stream(TEA)]
    assert [outcome.status for outcome in outcomes] == ["pending", "ok"]
    hit = outcomes[-1].hits[0]
    assert (hit.title, hit.version, hit.path) == ("Brewing › Steeping", "1.0", "docs/brewing.md")

    other = window()
    assert (await other.search(TEA, offline=True)).hits[0] == hit
    page = await other.read(hit.url, offline=True)
    assert page.content.split("\n")[page.anchors["steeping"]] == "## Steeping"
    assert f"({hit.url})" in (await other.read("guides:python/tea@1.0/docs/index.md")).content
    assert [request.path for request in web.requests] == ["/pypi/tea/", "/files/tea-1.0.tar.gz"]
    assert other.source.has_text(TEA, "three minutes")
    assert not other.source.has_text(TEA, "three minute")


async def test_another_version_is_never_shown(web, user):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    serve_tag(web, "pot/tea", "", tarball(manual()))
    await user.search(TEA)
    outcome = await user.search(replace(TEA, version="2.0"))
    assert not outcome.hits
    assert "pot/tea has no tag for this version" in str(outcome.detail)
    checks = await user.source.check(LocalContext(**user.context(replace(TEA, version="2.0"))))
    assert "pot/tea has no tag for this version" in str(checks[-1].detail)
    with pytest.raises(Failure, match="not in a manual of tea 2"):
        await user.read("guides:python/tea@2.0/docs/index.md")


async def test_a_fork_is_not_told_that_the_manual_is_its_own(web, user):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    hit = (await user.search(replace(TEA, origin="elsewhere"))).hits[0]
    assert "your copy is from elsewhere" in str(hit.provenance)


async def test_the_repository_is_next_and_its_tag_form_is_remembered(web, user):
    serve_sdist(web, "tea", "1.0", tarball(CHANGELOG))
    for version in ("1.0", "1.1"):
        serve_tag(web, "pot/tea", version, tarball(manual()))
    hit = (await user.search(TEA)).hits[0]
    page = await user.read(hit.url)
    assert page.online_url == "https://github.com/pot/tea/blob/1.0/docs/brewing.md#steeping"
    assert (await user.search(replace(TEA, version="1.1"))).hits[0].version == "1.1"
    assert [request.path.rpartition("/")[2] for request in web.sent_to("/github")] == ["v1.0", "1.0", "1.1"]


async def test_a_tag_of_another_package_in_the_repository_is_refused(web, user):
    manifest = {"packages/tea/package.json": '{\n  "name": "tea",\n  "version": "0.3"\n}'}
    serve_tag(web, "pot/tea", "v1.0", tarball(manual() | manifest))
    outcome = await user.search(NPM_TEA)
    assert not outcome.hits
    assert "that of version 0.3" in str(outcome.detail)


async def test_type_declarations_stand_for_the_package_that_they_describe(web, user):
    types = replace(
        NPM_TEA, name="@types/tea", describes="tea", repository_url="https://github.com/all/types"
    )
    serve_tag(web, "pot/tea", "v1.0", tarball(manual()))
    assert (await user.search(types, NPM_TEA)).hits
    assert len(web.requests) == 1


async def test_a_changelog_answers_while_there_is_no_manual(web, user):
    serve_sdist(web, "tea", "1.0", tarball(CHANGELOG))
    assert (await user.search(TEA, asking="steep_forever removed")).hits[0].path == "CHANGELOG.md"
    serve_tag(web, "pot/tea", "v1.0", tarball(manual()))
    assert (await user.search(TEA, fresh=True)).hits[0].path == "docs/brewing.md"


async def test_the_installed_readme_answers_when_the_repository_has_no_docs(web, user, tmp_path):
    location = write(tmp_path, {"Readme.md": manual()["docs/brewing.md"]})
    assert (await user.search(replace(NPM_TEA, location=location))).hits[0].path == "Readme.md"


async def test_docs_on_the_disk_need_no_download(web, user, tmp_path):
    location = write(tmp_path, {f"dist/{path}": text for path, text in manual().items()})
    assert (await user.search(replace(NPM_TEA, location=location))).hits[0].path == "dist/docs/brewing.md"
    assert not web.requests


async def test_a_docs_repository_is_not_labelled_as_the_exact_version(web, user):
    site = {path.replace("docs", "src/content"): text for path, text in manual().items()}
    serve_tag(web, "reactjs/react.dev", "", tarball(site))
    react, dom = (replace(NPM_TEA, name=name, version="19.1.0") for name in ("react", "react-dom"))
    hits = (await user.search(react, dom)).hits
    assert hits[0].version == "latest"
    assert "may not be for your version" in str(hits[0].provenance)
    assert len({hit.url for hit in hits}) == len(hits)
    assert len(web.requests) == 1


@pytest.mark.parametrize("release", ["3.12", "3.12.20"])
async def test_pythons_own_docs_are_for_the_minor_version(web, user, release):
    text = 'Steeping\n********\n\ntea.steep(minutes)\n\n   Returns "None" after some *minutes*.\n'
    archive = tarball({"library/tea.txt": text, "contents.txt": "All\n***\n\nText.\n"}, compression="bz2")
    link = f"archives/python-{release}-docs-text.tar.bz2"
    web.routes[f"/python/3.12/{link}"] = Reply(archive)
    web.routes["/python/3.12/download.html"] = Reply(f'<a href="{link}">Download</a>')
    python = replace(TEA, name="python", version="3.12.4", standard=True)
    hit = (await user.search(python, imported=False, asking="python steeping minutes")).hits[0]
    assert (hit.version, hit.path) == ("3.12", "library/tea.txt")
    assert "Returns `None` after" in (await user.read(hit.url)).content


@pytest.mark.parametrize("as_archive", [False, True])
async def test_the_guides_setting_serves_a_private_package_and_follows_edits(web, user, tmp_path, as_archive):
    def publish(text):
        files = {path.removeprefix("docs/"): page for path, page in manual(text).items()}
        if not as_archive:
            return write(tmp_path / "docs", files)
        (tmp_path / "docs.tgz").write_bytes(tarball(files))
        return str(tmp_path / "docs.tgz")

    private = replace(TEA, public=False)
    for text in ("Steep for three minutes.", "Steep for seventeen minutes."):
        outcome = await user.search(private, guides={"Tea": publish(text)}, offline=True)
        assert text in outcome.hits[0].passage
    assert len(left_over()) == 1
    assert not user.source.has_text(TEA, "seventeen")


async def test_a_toolchains_books_and_a_modules_guides_are_read_from_the_disk(web, user, tmp_path):
    chapter = f"<main><h1>Steeping minutes</h1><p>{FILLER}</p></main>"
    books = write(tmp_path / "html", {"book/tea.html": chapter, "std/tea.html": chapter + "<p>More</p>"})
    rust = replace(
        TEA, ecosystem="cargo", name="rust", version="1.90.0", standard=True, manual_location=books
    )
    module = replace(TEA, ecosystem="go", name="tea.test/pot", location=write(tmp_path / "pot", manual()))
    assert {hit.path for hit in (await user.search(rust, imported=False)).hits} == {"book/tea.html"}
    hit = (await user.search(module)).hits[0]
    assert (await user.read(hit.url)).title == "Brewing"
    assert not web.requests


async def test_a_wrong_path_in_the_setting_is_named(user, tmp_path):
    outcome = await user.search(TEA, guides={"tea": str(tmp_path / "nowhere")})
    assert outcome.status == "error"
    assert "No such file" in str(outcome.detail)


@pytest.mark.parametrize(
    ("package", "options"),
    [
        (replace(TEA, public=False), {}),
        (TEA, {"private_words": ("tea",)}),
        (TEA, {"offline": True}),
        (TEA, {"download_guides": False}),
        (replace(TEA, version=None), {}),
    ],
)
async def test_what_is_never_looked_up(web, user, package, options):
    await user.search(package, **options)
    await user.index(package, **options)
    assert not web.requests


async def test_only_what_the_search_is_about_is_downloaded(web, user):
    packages = [
        replace(TEA, name=name, modules=(name,), repository_url=None) for name in ("cup", "pot", "mug")
    ]
    await user.source.prepare(LocalContext(**user.context(*packages)))
    error = ParsedError(headline="It broke", package="mug")
    await user.search(*packages, imported=False, asking="why does pot.pour fail", error=error)
    assert sorted(request.path for request in web.requests) == ["/pypi/mug/", "/pypi/pot/"]


async def test_offline_says_what_index_could_get(user):
    outcome = await user.search(TEA, offline=True)
    assert (outcome.status, outcome.missing) == ("empty", ("tea",))
    assert "offline mode is on" in str(outcome.detail)


def cut_short(request):
    request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\nhalf")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda web: serve_sdist(web, "tea", "1.0", tarball(manual()), digest="0" * 64), "hash"),
        (lambda web: serve_sdist(web, "tea", "1.0", tarball(manual())[:-40]), "damaged"),
        (lambda web: web.routes.update({"/files/tea-1.0.tar.gz": cut_short}), "connection"),
        (lambda web: web.routes.update({"/pypi/tea/": Reply("", 503)}), "HTTP 503"),
    ],
)
async def test_a_failure_is_named_leaves_nothing_and_is_retried_only_by_index(web, window, spoil, said):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    spoil(web)
    first = await window().search(TEA)
    sent = len(web.requests)
    for outcome in (first, await window().search(TEA)):
        assert outcome.status == "error"
        assert said in str(outcome.detail)
    assert (len(web.requests), left_over()) == (sent, [])

    serve_sdist(web, "tea", "1.0", tarball(manual()))
    report = await window().index(TEA)
    assert (report.packages, report.problems) == (1, ())


async def test_githubs_rate_limit_holds_for_every_package(web, user):
    limit = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 600)}
    web.routes["/github/"] = Reply("", 403, limit)
    for name in ("tea", "cup"):
        assert "rate limit" in str((await user.search(replace(NPM_TEA, name=name))).detail)
    assert len(web.requests) == 1


async def test_a_key_does_not_follow_a_redirect(web, user):
    with LoopbackServer() as other:
        other.routes["/"] = Reply(tarball(manual()))
        web.routes["/github/"] = Reply("", 302, {"Location": f"{other.url}/archive"})
        assert (await user.search(NPM_TEA, github_token="sesame")).hits
    assert "sesame" in web.requests[0].text
    assert "sesame" not in other.requests[0].text


@pytest.mark.parametrize("by_variable", [False, True])
async def test_the_indexs_login_goes_to_its_own_host_alone(web, user, monkeypatch, by_variable):
    index = web.url.replace("//", "//me:sesame@") + "/pypi"
    monkeypatch.setenv("PIP_INDEX_URL", index)
    endpoints = web.endpoints | {"pypi": index}
    if by_variable:
        del endpoints["pypi"]
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    with LoopbackServer() as other:
        other.routes["/"] = Reply(tarball(manual()))
        web.routes["/pypi/cup/"] = Reply(f'<a href="{other.url}/cup-1.0.tar.gz">cup</a>')
        report = await user.index(TEA, replace(TEA, name="cup"), endpoints=endpoints)
    assert report.packages == 2
    assert all("authorization" in request.headers for request in web.requests)
    assert "authorization" not in other.requests[0].headers


async def test_a_large_archive_is_left_to_index(web, user, monkeypatch):
    monkeypatch.setattr(building, "SEARCH_BYTES", 2000)
    serve_sdist(web, "tea", "1.0", tarball(manual() | {"logo.png": os.urandom(5000)}))
    outcome = await user.search(TEA)
    assert "Run index" in str(outcome.detail)
    assert (outcome.missing, web.sent_to("/github")) == (("tea",), [])
    await user.index(TEA)
    assert (await user.search(TEA)).hits


async def test_windows_share_a_download_that_outlives_its_search(web, window):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    web.routes["/files/tea-1.0.tar.gz"].delay = 0.3
    stream = window().stream(TEA)
    assert (await anext(stream)).status == "pending"
    await stream.aclose()
    assert all(outcome.hits for outcome in await asyncio.gather(window().search(TEA), window().search(TEA)))
    assert len(web.sent_to("/files")) == 1


async def test_an_interrupted_download_is_resumed_once(web, window):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    web.routes["/files/tea-1.0.tar.gz"].delay = 60
    for count in (1, 2):
        user = window()
        await anext(user.stream(TEA))
        while len(web.sent_to("/files")) < count:
            await asyncio.sleep(0.01)
        await user.close()
    assert "interrupted" in str((await window().search(TEA)).detail)
    assert left_over() == []


async def test_a_damaged_manual_is_built_again(web, user):
    serve_sdist(web, "tea", "1.0", tarball(manual()))
    await user.search(TEA)
    next((cache_folder() / "guides").glob("*/*.manual")).write_bytes(b"rubbish")
    assert (await user.search(TEA)).hits


async def test_stubs_show_the_installed_docs(web, user, tmp_path):
    code = '''
        """Oolong needs rinsing."""
        class Pot:
            """Holds the tea."""
            def pour(self, cups):
                """Fills the cups."""
    '''
    page = "API\n===\n\n.. automodule:: tea\n\n.. autoclass:: Pot\n   :members:\n\nLater\n-----\n\n"
    page += "See :meth:`.Pot.pour`.\n\n"
    serve_sdist(web, "tea", "1.0", tarball({"docs/api.rst": page + FILLER}))
    package = install(tmp_path, "tea", {"tea/__init__.py": code}, public=True)
    assert "Oolong" in (await user.search(package, asking="oolong rinsing")).hits[0].passage
    shown = await user.read("guides:python/tea@1.0/docs/api.rst", package)
    assert "Holds the tea." in shown.content
    assert "Fills the cups." in shown.content
    lines = shown.content.split("\n")
    assert [lines[shown.anchors[name]] for name in ("tea.Pot.pour", "later")] == [
        "#### `Pot.pour`",
        "## Later",
    ]
    assert "api.rst#tea.Pot.pour)" in shown.content
