"""Finding the project's Python, and the packages that it can import."""

import base64
import hashlib
import os

import pytest

from lsp_search.context.ecosystems.python.package_index import configured_index
from lsp_search.ranking.versions import for_installed_version
from tests.context.workspace import Workspace, distribution, problems, venv, versions

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the layouts are those of Unix")
PROJECT = {"pyproject.toml": '[project]\nname = "Tea_Shop"\ndependencies = ["httpx"]'}


def python(prefix, minor):
    return {f"{prefix}/lib/python{minor}/os.py": "", f"{prefix}/bin/python3": ""}


def standard(stack):
    return next(package for package in stack.packages if package.standard)


@pytest.fixture
def user(home):
    return Workspace(home)


@pytest.fixture
def system(workspace, user, monkeypatch):
    monkeypatch.setenv("PATH", f"{user.root}/.pyenv/shims{os.pathsep}{user.root}/usr/bin")
    return user.write(python("usr", "3.12"))


def test_with_no_python_the_stack_says_so_and_no_version_is_claimed(workspace, system):
    stack = workspace.write({".python-version": "3.13.1"}).stack("a.py", "import itertools")
    assert (standard(stack).version, bool(standard(stack).location)) == (None, True)
    assert "No Python 3.13.1 was found" in str(stack.problems[0])
    assert "pythonEnvironment" in str(stack.problems[0])
    assert for_installed_version("https://docs.python.org/3/library/os.html", stack) is None


@pytest.mark.parametrize(
    "prefix",
    [
        ".pyenv/versions/3.13.1",
        "data/uv/python/cpython-3.13.1-linux-x86_64-gnu",
        ".asdf/installs/python/3.13.1",
    ],
)
@pytest.mark.parametrize("pin", ["3.13.1", "# ours\n3.13\n"])
def test_the_pinned_python_is_found_where_its_manager_keeps_it(workspace, system, prefix, pin):
    system.write(python(prefix, "3.13") | python(".pyenv/versions/3.1.3", "3.1"))
    stack = workspace.write({".python-version": pin}).stack("a.py")
    assert (standard(stack).version, stack.problems) == ("3.13.1", ())
    assert standard(stack).location == str(system.root / prefix / "lib/python3.13")


def test_the_shell_s_python_has_its_own_packages_and_the_user_s(workspace, system):
    system.write(
        distribution("usr/local", "httpx", "0.27.0", "httpx/a.py", site="lib/python3.12/dist-packages")
    )
    system.write(distribution(".local", "rich", "13.1", "rich/a.py"))
    stack = workspace.stack("a.py", "import httpx, rich")
    assert versions(stack) == {"python": "3.12", "httpx": "0.27.0", "rich": "13.1"}


def test_pyenv_s_global_version_stands_behind_its_shims(workspace, system):
    system.write(python(".pyenv/versions/3.10.9", "3.10") | {".pyenv/version": "3.10\n"})
    assert standard(workspace.stack("a.py")).version == "3.10.9"


def test_a_python_that_is_too_old_for_the_project_is_not_its_own(workspace, system):
    stack = workspace.write({"pyproject.toml": '[project]\nrequires-python = "<4,>=3.13"'}).stack("a.py")
    assert (standard(stack).version, versions(stack)["python"]) == (None, "3.13")


def test_a_shared_python_s_other_version_does_not_overrule_the_project(workspace, system):
    system.write(distribution(".local", "httpx", "0.20.0", "httpx/a.py"))
    httpx = workspace.write({"requirements.txt": "httpx==0.27.0"}).packages("a.py")["httpx"]
    assert (httpx.version, httpx.location) == ("0.27.0", None)


def test_a_shared_python_s_packages_count_when_the_project_or_the_question_uses_them(workspace, system):
    needs = {
        "flask": "Requires-Dist: Werkzeug>=3\nRequires-Dist: numpy; extra == 'x'\n",
        "rich": "Requires-Dist: mdurl\n",
    }
    for name in ("flask", "werkzeug", "rich", "mdurl", "numpy", "vault"):
        system.write(distribution(".local", name, "2.0", f"{name}/a.py", headers=needs.get(name, "")))
    stack = workspace.write({"requirements.txt": "flask"}).stack("a.py", "import rich")
    assert {package.name for package in stack.packages} == {"python", "flask", "werkzeug", "rich", "mdurl"}
    stack = workspace.session.stack("a.py", None, None, workspace.settings, 'File "site-packages/vault/a.py"')
    assert "vault" in {package.name for package in stack.packages} & stack.private_names


def test_folders_that_pth_files_add_are_read(workspace):
    workspace.write(venv(".venv") | distribution("layers", "httpx", "0.27.2", "httpx/a.py", site="base"))
    lines = "\ufeff# shared\r\nimport os\r\n../../../../layers/base\r\n"
    workspace.write({".venv/lib/python3.12/site-packages/shared.pth": lines})
    assert versions(workspace.stack("a.py", "import httpx"))["httpx"] == "0.27.2"


@pytest.mark.parametrize(
    ("settings", "prefix"),
    [
        ({}, "data/hatch/env/virtual/tea-shop/{digest}/tea-shop"),
        ({"config/hatch/config.toml": '[dirs.env]\nvirtual = "~/kept"'}, "kept/tea-shop/{digest}/tea-shop"),
        ({"config/pypoetry/config.toml": '[virtualenvs]\npath = "~/kept"'}, "kept/tea-shop-{digest}-py3.12"),
        ({"config/pypoetry/config.toml": 'cache-dir = "~/c"'}, "c/virtualenvs/tea-shop-{digest}-py3.12"),
    ],
)
def test_hatch_and_poetry_keep_environments_where_they_are_set_to(workspace, user, settings, prefix):
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(workspace.root)).digest()).decode()[:8]
    prefix = prefix.format(digest=digest)
    user.write(settings | venv(prefix) | distribution(prefix, "httpx", "0.27.2", "httpx/a.py"))
    assert workspace.write(PROJECT).summary("a.py") == {"httpx": ("0.27.2", True)}


def test_only_an_editable_install_is_editable(workspace):
    folder = '{"url": "file:///b", "dir_info": {%s}}'
    workspace.write(
        venv(".venv")
        | distribution(".venv", "mine", "1", direct_url=folder % '"editable": true')
        | distribution(".venv", "copied", "1", direct_url=folder % "")
        | distribution(".venv", "numpy", "2", direct_url=folder % "")
        | {".venv/lib/python3.12/site-packages/numpy-2.dist-info/INSTALLER": "conda\n"}
    )
    found = {p.name: (p.editable, p.public) for p in workspace.stack("a.py").packages[1:]}
    assert found == {"mine": (True, False), "copied": (False, False), "numpy": (False, True)}


PYLOCK = """\
lock-version = "1.0"
[[packages]]
name = "obscure"
version = "1.2"
wheels = [{url = "https://files.pythonhosted.org/o.whl"}]
[[packages]]
name = "vault"
version = "3.0"
index = "https://pypi.acme.test/simple"
"""
PIXI_LOCK = """\
version: 6
environments:
  default:
    channels:
    - url: https://conda.anaconda.org/conda-forge/
    packages:
      linux-64:
      - conda: https://conda.anaconda.org/conda-forge/linux-64/python-3.12.7-hc5_0_cpython.conda
      - conda: https://conda.anaconda.org/conda-forge/linux-64/zlib-1.3-hb9_2.conda
      - conda: https://conda.anaconda.org/conda-forge/noarch/obscure-1.2-pyhd8_0.conda
      - pypi: https://pypi.acme.test/vault.whl
  old:
    packages:
      linux-64:
      - conda: https://conda.anaconda.org/conda-forge/noarch/obscure-0.9-pyhd8_0.conda
packages:
- pypi: https://pypi.acme.test/vault.whl
  name: vault
  version: '3.0'
  requires_dist:
  - obscure
"""


@pytest.mark.parametrize(
    ("name", "text"), [("pylock.toml", PYLOCK), ("pylock.dev.toml", PYLOCK), ("pixi.lock", PIXI_LOCK)]
)
def test_pylock_and_pixi_lock_give_versions_and_origins(workspace, name, text):
    assert workspace.write({name: text}).summary("a.py") == {
        "obscure": ("1.2", True),
        "vault": ("3.0", False),
    }
    assert problems(workspace.stack("a.py")) == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("config/pip/pip.conf", "\ufeff[global]\r\nindex-url = https://me:p%40ss@i.test/simple/\r\n"),
        ("config/uv/uv.toml", '[[index]]\nurl = "https://me:p%40ss@i.test/simple"\ndefault = true'),
    ],
)
def test_the_user_s_index_is_given_apart_from_its_credentials(workspace, user, file, text):
    user.write({file: text})
    index = configured_index()
    assert (index.url, base64.b64decode(index.authorization[6:])) == ("https://i.test/simple", b"me:p@ss")
    assert index.authorization not in repr(index)


def test_a_project_cannot_choose_the_index(workspace, user, monkeypatch):
    user.write({"config/pip/pip.conf": "[global]\nindex-url = https://mine.test"})
    workspace.write(
        {"uv.toml": 'index-url = "https://x.test"', "pip.conf": "[global]\nindex-url=https://x.test"}
    )
    monkeypatch.chdir(workspace.root)
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    assert configured_index().url == "https://mine.test"
