"""The invariants of docs/architecture.md that can be read off the source."""

import ast
import re
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from lsp_search.common.settings import LOCAL_SOURCES
from lsp_search.research.commands import COMMANDS
from scripts import settings_reference

ROOT = Path(__file__).parents[1]
SHARED = {"common", "known"}
TEXT = {"markup", "passages"}
PARTS = TEXT | {"context", "query", "net", "semantic", "sources", "installed", "ranking", "pages", "guides"}
MAY_IMPORT = {
    "common": set(),
    "known": {"common"},
    "context": SHARED,
    "net": SHARED,
    "semantic": SHARED | {"net"},
    "query": SHARED | {"context"},
    "markup": SHARED,
    "passages": SHARED | {"semantic"},
    "sources": SHARED | {"net", "context", "query"},
    "installed": SHARED | TEXT | {"context", "query", "semantic", "sources"},
    "guides": SHARED | TEXT | {"context", "query", "net", "semantic", "sources", "installed", "pages"},
    "ranking": SHARED | TEXT | {"context", "query", "semantic"},
    "pages": SHARED | TEXT | {"net", "query", "semantic", "sources"},
    "render": SHARED | PARTS,
    "research": SHARED | PARTS | {"render"},
    "server": SHARED | PARTS | {"render", "research"},
    "mcp": SHARED | PARTS | {"render", "research"},
    "cli": SHARED | PARTS | {"render", "research", "server", "mcp"},
}
ONLY_IMPORTER = {
    "pygls": {"server"},
    "lsprotocol": {"server"},
    "mcp": {"mcp"},
    "httpx": {"net"},
    "subprocess": set(),
}


def nodes(package):
    for path in (ROOT / "lsp_search" / package).rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imports(package):
    for node in nodes(package):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")


def test_every_package_has_its_place():
    assert {path.parent.name for path in ROOT.glob("lsp_search/*/__init__.py")} == MAY_IMPORT.keys()


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(package):
    ours = {name[1] for name in imports(package) if name[0] == "lsp_search" and len(name) > 1}
    assert ours - {package} <= MAY_IMPORT[package]
    assert {
        name[0] for name in imports(package) if package not in ONLY_IMPORTER.get(name[0], {package})
    } == set()


@pytest.mark.parametrize("package", sorted(MAY_IMPORT.keys() - {"query"}))
def test_only_the_scrubber_builds_what_is_sent(package):
    calls = [node.func for node in nodes(package) if isinstance(node, ast.Call)]
    assert "SafeQuery" not in {getattr(call, "id", None) or getattr(call, "attr", None) for call in calls}


def modules():
    for path in (ROOT / "lsp_search").rglob("*.py"):
        yield (
            ".".join(path.relative_to(ROOT).with_suffix("").parts),
            ast.parse(path.read_text(encoding="utf-8")),
        )


def test_no_files_import_each_other_in_a_circle():
    graph = {}
    for name, tree in modules():
        found = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        graph[name] = {node.module for node in found} | {
            f"{n.module}.{alias.name}" for n in found for alias in n.names
        }
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)  # a circle raises CycleError


def test_no_two_classes_share_a_name():
    names = Counter(
        n.name.lstrip("_") for _, tree in modules() for n in ast.walk(tree) if isinstance(n, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_function_imports():
    functions = [
        (name, node)
        for name, tree in modules()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    importing = [
        name
        for name, node in functions
        if any(isinstance(n, ast.Import | ast.ImportFrom) for n in ast.walk(node))
    ]
    assert importing == []


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    wanted = [*project["dependencies"], *extras["semantic"], *extras["mcp"]]
    declared = {re.split(r"[^\w-]", line)[0].lower() for line in wanted} | {"lsprotocol"}  # pygls pins it
    used = {name[0] for package in MAY_IMPORT for name in imports(package)} - {
        "lsp_search",
        *sys.stdlib_module_names,
    }
    providers = packages_distributions()
    assert [
        n
        for n in used
        if n in providers and declared.isdisjoint(p.lower().replace("_", "-") for p in providers[n])
    ] == []


@pytest.mark.parametrize("source", LOCAL_SOURCES)
def test_a_local_source_is_named_only_by_itself_and_the_settings(source):
    def names_it(node):
        return isinstance(node, ast.Constant) and node.value in (source, f"{source}:")

    naming = {name for name, tree in modules() if any(map(names_it, ast.walk(tree)))}
    own = (f"lsp_search.{source}.", "lsp_search.common.settings", "lsp_search.common.config")
    assert [name for name in naming if not name.startswith(own)] == []


def test_the_settings_page_is_generated_from_the_model():
    assert settings_reference.PAGE.read_text(encoding="utf-8") == settings_reference.page()


def test_the_protocol_page_has_every_command():
    documented = re.findall(r"^\| `lspSearch\.(\w+)`", (ROOT / "docs/protocol.md").read_text("utf-8"), re.M)
    assert set(documented) == {*COMMANDS, "cancel", "details"}


def test_links_between_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
