"""The invariants of docs/architecture.md that can be read off the source."""

import ast
import re
from pathlib import Path

import pytest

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
    "guides": SHARED | TEXT | {"context", "query", "net", "semantic", "sources", "installed"},
    "ranking": SHARED | TEXT | {"context", "query", "semantic"},
    "pages": SHARED | TEXT | {"net", "query", "semantic", "sources"},
    "render": SHARED | PARTS,
    "research": SHARED | PARTS | {"render"},
    "server": SHARED | PARTS | {"render", "research"},
    "cli": SHARED | PARTS | {"render", "research", "server"},
}
ONLY_IMPORTER = {"pygls": {"server"}, "lsprotocol": {"server"}, "httpx": {"net"}, "subprocess": set()}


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


def test_the_settings_page_is_generated_from_the_model():
    assert settings_reference.PAGE.read_text(encoding="utf-8") == settings_reference.page()


def test_the_protocol_page_has_every_command():
    documented = re.findall(r"^\| `lspSearch\.(\w+)`", (ROOT / "docs/protocol.md").read_text("utf-8"), re.M)
    assert set(documented) == {*COMMANDS, "cancel"}


def test_links_between_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
