"""Every format, saved in odd ways and damaged."""

import json
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_search.context.origins import repository_address
from tests.context import test_cargo_and_go as native
from tests.context import test_interpreters as interpreters
from tests.context import test_npm as npm
from tests.context import test_other_ecosystems as other
from tests.context import test_python as python
from tests.context.workspace import problems

PROJECTS = {
    "uv": (
        "apps/shop/a.py",
        {"uv.lock": python.UV_LOCK, "apps/shop/pyproject.toml": '[project]\nname = "shop"'},
    ),
    "poetry": ("a.py", {"poetry.lock": python.POETRY_LOCK, "requirements.txt": "flask==1.0 \\\n --hash=a\n"}),
    "pipenv": ("a.py", {"Pipfile.lock": python.PIPFILE_LOCK, "environment.yml": "dependencies:\n  - a=1\n"}),
    **{name: ("apps/web/a.ts", npm.WORKSPACE | {name: lock}) for name, lock in npm.LOCKFILES.items()},
    "pylock": ("a.py", {"pylock.toml": interpreters.PYLOCK}),
    "pixi": ("a.py", {"pixi.lock": interpreters.PIXI_LOCK, "pixi.toml": "[dependencies]\nobscure = '*'"}),
    "cargo": ("api/a.rs", native.CARGO),
    "go": ("a.go", {"go.mod": native.GO_MOD}),
    "maven": ("api/A.java", other.MAVEN),
    "gradle": ("app/A.kt", other.GRADLE),
    "dotnet": ("Api/A.cs", other.DOTNET),
    "bundler": ("a.rb", other.BUNDLER),
    "composer": ("a.php", other.COMPOSER),
}
JUNK = st.sampled_from(
    ["", "\n", "\0", '"', "1", "[]", "{}", "null", "@", ":", "/", "=", "<", " ", "\n  ", "é"]
)


def texts(files):
    return {name: dedent(c) if isinstance(c, str) else json.dumps(c, indent=1) for name, c in files.items()}


@pytest.mark.parametrize("project", PROJECTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_the_same(workspace, project, encoding):
    source, files = PROJECTS[project]
    clean = workspace.write(files).stack(source, "")
    saved = {
        name: f"{text}\n\n".replace("\n", " \r\n").encode(encoding) for name, text in texts(files).items()
    }
    assert workspace.write(saved).stack(source) == clean
    assert len(clean.packages) > 1


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (source, name)
        for source, files in PROJECTS.values()
        for name in files
        if "gradle" not in name and name != "Gemfile"
    ],
)
def test_a_merge_conflict_is_named(workspace, source, name):
    files = next(files for key, files in PROJECTS.values() if key == source and name in files)
    workspace.write(files | {name: f"<<<<<<< HEAD\n{texts(files)[name]}\n=======\n>>>>>>> theirs\n"})
    if name != "apps/admin/package.json":
        assert any(name.rpartition("/")[2] in problem for problem in problems(workspace.stack(source, "")))
    assert workspace.stack(source, "").packages[0].standard


@pytest.mark.parametrize("project", PROJECTS)
@settings(max_examples=max(30, settings().max_examples // 10))
@given(data=st.data())
def test_damage_never_costs_the_stack(workspace, project, data):
    source, files = PROJECTS[project]
    name, text = data.draw(st.sampled_from(list(texts(files).items())))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(JUNK) + text[at + data.draw(st.integers(0, 30)) :]
    stack = workspace.write(files | {name: text.encode()}).stack(source, "")
    assert stack.items[0].kind == "language"
    assert all(isinstance(package.name, str) for package in stack.packages)
    assert "lsp-search failed" not in str(workspace.stack(source, "").private_names_error)


@pytest.mark.parametrize(
    ("spelt", "address"),
    [
        ("a/b", "https://github.com/a/b"),
        ("gitlab:a/b", "https://gitlab.com/a/b"),
        ("git@github.com:a/b.git", "https://github.com/a/b"),
        ("git+https://token@github.com/a/b.git#main", "https://github.com/a/b"),
        ("https://github.com/a/b/tree/main/c", "https://github.com/a/b"),
        ("javascript:alert(1)", None),
    ],
)
def test_repository_addresses(spelt, address):
    assert repository_address(spelt) == address
