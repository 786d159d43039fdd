"""The limits on a project's files and on its installed packages."""

import json

import pytest

from lsp_search.context import disk
from lsp_search.context.buffer import MAX_PARSED_CHARACTERS
from lsp_search.context.ecosystems.python.requirements import MAX_INCLUDED_FILES
from lsp_search.installed.checks.check import MAX_CODE_CHARACTERS
from lsp_search.installed.document import MAX_MEMBERS
from lsp_search.installed.readers import files
from lsp_search.installed.readers.guides import MAX_SECTIONS
from lsp_search.installed.readers.python import distribution
from lsp_search.installed.readers.symbols import MAX_DEPTH
from lsp_search.installed.store.writer import MAX_DOC_CHARACTERS
from lsp_search.research.page_commands import MAX_CHECKED_BLOCKS
from tests.ecosystems.support import lay_out
from tests.limits.projects import npm_project
from tests.support.client import RequestError
from tests.support.loopback import Reply

TEAPOT = "installed:python/teapot@1.2.3/teapot"


def stack_of(server, uri):
    """The versions by name, and the problems."""
    reply = server.command("stack", uri=uri)
    return {item["name"]: item["version"] for item in reply["stack"]}, " ".join(reply["problems"])


def teapot_source(app):
    return next(app.parent.rglob("teapot/__init__.py"))


def test_the_largest_buffer_is_read_to_its_end_and_of_a_larger_one_the_start(server, app):
    text = "total = add(1, 2)  # a line of an ordinary length\n" * (MAX_PARSED_CHARACTERS // 51)
    text = text.ljust(MAX_PARSED_CHARACTERS - 15) + "\nimport asyncio"
    versions, problems = stack_of(server, server.open(app, text))
    assert ("asyncio" in versions, problems) == (True, "")
    versions, problems = stack_of(server, server.open(app, "import asyncio\n" + text * 5))
    assert ("asyncio" in versions, "Only its beginning" in problems) == (True, True)


def test_a_file_larger_than_memory_gives_a_stack(cli, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(4 * 2**30)
    assert cli("stack", "--file", tmp_path / "huge.txt").returncode == 0


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "x = " + "[" * 10_000 + "]" * 10_000),
        ("typescript", f"import {'$' * 19_000} from 'a';\n" * 50),
        ("go", "/* " * 10_000),
    ],
    ids=["nesting", "long imports", "unclosed comments"],
)
def test_an_awkward_buffer_still_gives_its_language(server, tmp_path, language, text):
    assert language in stack_of(server, server.open(tmp_path / "a", text, language))[0]


def test_a_large_lockfile_is_read_and_one_past_the_limit_is_named(server, tmp_path):
    uri = npm_project(tmp_path, {}).as_uri()
    locked = {"version": "2.0.0", "integrity": "a" * 900}
    packages = {f"node_modules/p{n}": locked for n in range(disk.MAX_FILE_BYTES // 1000)}
    lock = json.dumps({"lockfileVersion": 3, "packages": packages}).ljust(disk.MAX_FILE_BYTES)
    lay_out(tmp_path, {"package.json": '{"dependencies": {"p60000": "2"}}'})
    (tmp_path / "package-lock.json").write_text(lock)
    assert stack_of(server, uri)[0]["p60000"] == "2.0.0"
    (tmp_path / "package-lock.json").write_text(lock + " ")
    assert "larger than 64 MB" in stack_of(server, uri)[1]
    (tmp_path / "package-lock.json").unlink()


def test_a_chain_of_requirement_files_is_followed_to_the_limit(server, tmp_path):
    chain = {f"{n}.txt": f"-r {n + 1}.txt\n-r 1.txt\n" for n in range(1, 2 * MAX_INCLUDED_FILES)}
    chain[f"{MAX_INCLUDED_FILES - 1}.txt"] += "near==1.0"
    chain[f"{MAX_INCLUDED_FILES}.txt"] += "far==1.0"
    lay_out(tmp_path, chain | {"requirements.txt": "-r 1.txt", "a.py": "import near, far"})
    versions, _ = stack_of(server, (tmp_path / "a.py").as_uri())
    assert (versions["near"], versions.get("far")) == ("1.0", None)


def test_poms_and_properties_that_name_each_other_come_to_an_end(server, tmp_path):
    doubling = "".join(f"<p{n}>${{p{n + 1}}}${{p{n + 1}}}</p{n}>" for n in range(60))
    pom = f"""<project><artifactId>a</artifactId><properties>{doubling}</properties>
        <parent><artifactId>a</artifactId><relativePath>pom.xml</relativePath></parent>
        <dependencies><dependency><groupId>g</groupId><artifactId>kettle</artifactId>
        <version>${{p0}}</version></dependency></dependencies></project>"""
    lay_out(tmp_path, {"pom.xml": pom, "A.java": ""})
    assert any("kettle" in name for name in stack_of(server, (tmp_path / "A.java").as_uri())[0])


def test_the_largest_python_module_is_indexed_and_its_page_is_cut(server, app):
    functions = "".join(f'def brew{n}():\n    """Steep the leaves."""\n' for n in range(20_000))
    source = f'"""{"word " * MAX_DOC_CHARACTERS}"""\n{functions}#'
    teapot_source(app).write_text(source.ljust(distribution.MAX_FILE_BYTES))
    assert "Steep" in server.command("fetch", url=f"{TEAPOT}.brew19999", uri=app.as_uri())["content"]
    page = server.command("fetch", url=TEAPOT, uri=app.as_uri())["content"]
    assert (page.count("word"), page.count("Steep")) == (MAX_DOC_CHARACTERS // 5, MAX_MEMBERS)


def test_a_package_at_every_limit_is_indexed(server, tmp_path):
    declared = "".join(f"/** Boils. */\nexport function boil{n}(): void;\n" for n in range(10_000))
    nested = "export namespace a {\n" * (25 * MAX_DEPTH) + "}\n" * (25 * MAX_DEPTH)
    package = {
        "index.d.ts": f"export * from './large';\nexport * from './huge';\nexport * from './0';\n{nested}",
        "large.d.ts": declared.encode().ljust(files.MAX_FILE_BYTES, b"\n"),
        "huge.d.ts": declared.replace("boil", "pour").encode().ljust(files.MAX_FILE_BYTES + 1, b"\n"),
        "README.md": "".join(f"## Part {n}\n\nOn part {n}.\n\n" for n in range(25 * MAX_SECTIONS)),
        **{f"{n}.d.ts": f"export * from './{n + 1}';\n" * 2 for n in range(25 * MAX_DEPTH)},
    }
    report = server.command("index", uri=npm_project(tmp_path, package).as_uri())
    assert ["too large to index whole" in problem for problem in report["problems"]] == [True]
    assert 10_000 + MAX_SECTIONS <= report["entries"] <= 10_000 + MAX_SECTIONS + 2 * MAX_DEPTH


def test_code_is_checked_up_to_the_limits_and_slow_code_is_given_up(server, web, app):
    def remarks(name, *blocks):
        page = "".join(f"```python\n{block}\n```\n\n" for block in blocks)
        web.routes[f"/{name}"] = Reply(page.encode(), headers={"Content-Type": "text/markdown"})
        reply = server.command("fetch", url=f"{web.url}/{name}", uri=app.as_uri())
        return reply["markdown"].count("teapot.pour") - reply["content"].count("teapot.pour")

    server.command("index", uri=app.as_uri())
    wrong = "import teapot\nteapot.pour()\n#"
    assert remarks("many", *[wrong] * (MAX_CHECKED_BLOCKS + 1)) == MAX_CHECKED_BLOCKS
    assert remarks("long", *(wrong.ljust(MAX_CODE_CHARACTERS + extra, "a") for extra in (0, 1))) == 1
    with pytest.raises(RequestError, match="too slow to parse"):
        slow = wrong + "\na = " + "\\\n" * (MAX_CODE_CHARACTERS // 2 - 50) + "1"
        server.command("check", code=slow, uri=app.as_uri())
