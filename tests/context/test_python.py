import base64
import hashlib
import os
from pathlib import Path

import pytest

from lsp_search.common.settings import Settings
from tests.context.workspace import distribution, imported, problems, venv, versions

UV_LOCK = """\
version = 1
[[package]]
name = "shop"
version = "0.1.0"
source = { editable = "apps/shop" }
[[package]]
name = "obscure-lib"
version = "1.2"
source = { registry = "https://pypi.org/simple" }
[[package]]
name = "acme-auth"
version = "2.0"
source = { registry = "https://pypi.org.acme.example/simple" }
[[package]]
name = "flask"
version = "3.0.1+acme"
source = { git = "https://git.acme.example/flask" }
[[package]]
name = "celery"
version = "0.1"
source = { editable = "libs/celery" }
"""
POETRY_LOCK = """\
[[package]]
name = "obscure-lib"
version = "1.2"
[[package]]
name = "acme-auth"
version = "2.0"
[package.source]
type = "legacy"
url = "https://pypi.acme.example/simple"
"""
PDM_LOCK = POETRY_LOCK.partition("[package.source]")[0] + 'git = "https://git.acme.example/auth"'
PIPFILE_LOCK = {
    "_meta": {
        "sources": [
            {"name": "pypi", "url": "https://pypi.org/simple"},
            {"name": "acme", "url": "https://a.example"},
        ]
    },
    "default": {"obscure-lib": {"version": "==1.2", "index": "pypi"}},
    "develop": {"acme-auth": {"version": "==2.0", "index": "acme"}},
}


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project]\ndependencies = ["Django[a]==4.2.7; os_name==\'nt\'", "httpx>=1"]'},
        {"pyproject.toml": '[dependency-groups]\ndev = ["django==4.2.7", "httpx", {include-group = "x"}]'},
        {"pyproject.toml": '[tool.poetry.dependencies]\ndjango = "4.2.7"\nhttpx = {version = "^1"}'},
        {"Pipfile": '[packages]\ndjango = "==4.2.7"\n[dev-packages]\nhttpx = "*"'},
        {"requirements.txt": "# web\nDjango == 4.2.7 \\\n  --hash=sha256:1\n\n  httpx~=1.0  # why\n"},
        {"requirements.txt": "Django==4.2.7\r\nhttpx==1.*\r\n".encode("utf-16")},
        {
            "requirements-dev.txt": "-r deps/a.txt\nhttpx",
            "deps/a.txt": "-r ../requirements-dev.txt\ndjango==4.2.7",
        },
        {"setup.cfg": "[options]\ninstall_requires =\n    django==4.2.7\n    httpx\n"},
        {"setup.py": "setup(install_requires=['django[argon2]==4.2.7', \"httpx\"])"},
        {"environment.yml": "dependencies:\n  - conda-forge::django=4.2.7\n  - pip:\n    - httpx>=1\n"},
    ],
)
def test_manifests_give_pinned_versions(workspace, files):
    stack = workspace.write(files).stack("a.py", "")
    assert (versions(stack), problems(stack)) == ({"python": None, "django": "4.2.7", "httpx": None}, [])


@pytest.mark.parametrize(
    "files", [{"poetry.lock": POETRY_LOCK}, {"pdm.lock": PDM_LOCK}, {"Pipfile.lock": PIPFILE_LOCK}]
)
def test_lockfiles_give_versions_and_origins(workspace, files):
    assert workspace.write(files).summary("a.py") == {
        "obscure-lib": ("1.2", True),
        "acme-auth": ("2.0", False),
    }


def test_pdm_with_a_second_index_vouches_for_nothing(workspace):
    workspace.write(
        {"pdm.lock": PDM_LOCK, "pyproject.toml": '[[tool.pdm.source]]\nurl = "https://a.example"'}
    )
    assert workspace.summary("a.py")["obscure-lib"] == ("1.2", False)


def test_a_member_of_a_uv_workspace_uses_its_lockfile(workspace):
    workspace.write({"uv.lock": UV_LOCK, "apps/shop/pyproject.toml": '[project]\nname = "shop"'})
    workspace.write({"other/pyproject.toml": '[project]\nname = "other"'})
    assert workspace.summary("apps/shop/a.py") == {
        "obscure-lib": ("1.2", True),
        "acme-auth": ("2.0", False),
        "flask": ("3.0.1", True),
        "celery": ("0.1", False),
    }
    assert {"shop", "acme-auth", "acme_auth", "celery"} <= workspace.stack("apps/shop/a.py").private_names
    assert workspace.summary("other/a.py") == {}


def test_installed_packages_have_modules_places_and_addresses(workspace):
    headers = "Project-URL: Documentation, https://me:pw@yaml.example/docs\nProject-URL: Bugs, https://github.com/y/z/issues\n"
    workspace.write(
        venv(".venv") | distribution(".venv", "PyYAML", "6.0.1", "yaml/__init__.py", headers=headers)
    )
    stack = workspace.stack("src/a.py", "import yaml")
    package = stack.items[1].package
    assert versions(stack) == {"python": "3.12.4", "pyyaml": "6.0.1"}
    assert (package.name, package.modules, package.public) == ("PyYAML", ("yaml",), True)
    assert (package.docs_url, package.repository_url) == (
        "https://yaml.example/docs",
        "https://github.com/y/z",
    )
    assert Path(package.location).name == "PyYAML-6.0.1.dist-info"


def test_what_is_installed_is_private_unless_it_is_well_known(workspace):
    fork = {
        "headers": "Home-page: https://github.com/acme/flask\n",
        "direct_url": {"url": "x", "vcs_info": {}},
    }
    workspace.write(venv(".venv") | distribution(".venv", "acme-auth", "1.0", "vault.py"))
    workspace.write(distribution(".venv", "flask", "3.0+acme", **fork))
    workspace.write(distribution(".venv", "celery", "0.1", direct_url={"url": "file:///x", "dir_info": {}}))
    assert workspace.summary("a.py") == {
        "acme-auth": ("1.0", False),
        "flask": ("3.0", True),
        "celery": ("0.1", False),
    }
    assert workspace.packages("a.py")["flask"].repository_url is None
    assert workspace.stack("a.py").private_names == {"acme-auth", "vault", "celery"}


def test_a_shared_namespace_is_told_apart(workspace):
    workspace.write(venv(".venv") | distribution(".venv", "protobuf", "5.0", "google/protobuf/__init__.py"))
    workspace.write(distribution(".venv", "google-cloud-storage", "2.0", "google/cloud/storage/__init__.py"))
    assert imported(workspace.stack("a.py", "from google.cloud import storage")) == {"google-cloud-storage"}
    assert imported(workspace.stack("a.py", "import google.protobuf.json_format")) == {"protobuf"}


def test_a_workspace_module_that_shadows_a_public_name_is_private(workspace):
    workspace.write(
        {"pyproject.toml": "", "src/celery/__init__.py": "", "redis/redis.conf": "", "tools/flask.py": ""}
    )
    stack = workspace.stack("tools/a.py", "import celery, redis, flask")
    assert imported(stack) == {"redis"}
    assert {"celery", "flask"} <= stack.private_names


def test_an_upgrade_is_noticed_and_a_stale_lockfile_is_named(workspace):
    workspace.write({"poetry.lock": POETRY_LOCK} | venv(".venv"))
    assert workspace.summary("a.py")["obscure-lib"] == ("1.2", True)
    workspace.write(distribution(".venv", "obscure_lib", "1.3"))
    assert workspace.summary("a.py")["obscure_lib"] == ("1.3", True)
    assert problems(workspace.stack("a.py")) == [
        "obscure_lib 1.3 is installed, but poetry.lock has 1.2. The installed version is used."
    ]


def test_new_and_changed_manifests_are_noticed(workspace):
    assert workspace.summary("app/a.py") == {}
    assert workspace.write({"requirements.txt": "flask==1.0"}).summary("app/a.py") == {"flask": ("1.0", True)}
    assert workspace.write({"requirements.txt": "flask==2.0"}).summary("app/a.py") == {"flask": ("2.0", True)}
    assert workspace.write({"app/Pipfile": ""}).summary("app/a.py") == {}


def test_a_broken_file_is_named_and_the_rest_is_used(workspace):
    stack = workspace.write({"pyproject.toml": "[project", "requirements.txt": "flask==1.0"}).stack(
        "a.py", ""
    )
    assert versions(stack)["flask"] == "1.0"
    assert len(problems(stack)) == 1
    assert "pyproject.toml cannot be read and was skipped" in problems(stack)[0]


def digest(path):
    return base64.urlsafe_b64encode(hashlib.sha256(str(path).encode()).digest()).decode()[:8]


@pytest.mark.parametrize(
    "tool", ["named", "active", "setting", "interpreter", "poetry", "pipenv", "pdm", "uv"]
)
def test_the_environment_is_found(workspace, monkeypatch, tool):
    root, prefix = workspace.root, "../envs/one"
    if tool == "named":
        prefix = "my-venv"
    elif tool in ("active", "uv"):
        monkeypatch.setenv(
            "VIRTUAL_ENV" if tool == "active" else "UV_PROJECT_ENVIRONMENT", str(root / prefix)
        )
    elif tool in ("setting", "interpreter"):
        workspace.settings = Settings(
            python_environment=prefix + ("/bin/python3" if tool == "interpreter" else "")
        )
    elif tool == "poetry":
        monkeypatch.setenv("POETRY_VIRTUALENVS_PATH", str(root / "../envs"))
        prefix = f"../envs/shop-{digest(os.path.normcase(root))}-py3.12"
        workspace.write({"poetry.lock": ""})
    elif tool == "pipenv":
        monkeypatch.setenv("WORKON_HOME", str(root / "../envs"))
        prefix = f"../envs/work-{digest(root / 'Pipfile')}"
        workspace.write({"Pipfile": ""})
    else:
        workspace.write({".pdm-python": str(root / prefix / "bin/python")})
    workspace.write(
        {"pyproject.toml": '[project]\nname = "shop"'} | venv(prefix) | distribution(prefix, "flask", "3.0")
    )
    assert workspace.summary("shop/a.py") == {"flask": ("3.0", True)}


def test_the_project_s_environment_beats_the_active_one(workspace, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", str(workspace.root / "../active"))
    workspace.write(venv("../active") | distribution("../active", "flask", "1.0"))
    workspace.write(venv(".venv") | distribution(".venv", "flask", "2.0", site="Lib/site-packages"))
    (workspace.root / ".venv/lib/python3.12/site-packages/README").unlink()
    (workspace.root / ".venv/lib/python3.12/site-packages").rmdir()
    (workspace.root / ".venv/lib/python3.12").rmdir()
    assert workspace.summary("a.py") == {"flask": ("2.0", True)}


def test_the_standard_library_is_that_of_the_environment(workspace):
    workspace.write(venv(".venv", home=workspace.root / "../base/bin"))
    workspace.write(
        {f"../base/lib/python{name}": "" for name in ("3.11/os.py", "3.12/os.py", "3.12/newmod.py")}
    )
    item = workspace.stack("a.py", "import newmod").items[1]
    assert (item.name, item.version, item.package.standard) == ("newmod", "3.12.4", True)
    assert Path(item.package.location) == workspace.root.parent / "base/lib/python3.12"


def test_a_conda_environment_is_found_by_its_name(workspace, home):
    prefix = home / "miniconda3/envs/lab"
    workspace.write({"environment.yml": "name: lab\n", f"{prefix}/conda-meta/python-3.12.2-h1_0.json": ""})
    workspace.write(
        {f"{prefix}/lib/python3.12/os.py": "", f"{prefix}/conda-meta/python-dateutil-2.9-0.json": ""}
    )
    built = {"url": "file:///home/conda/feedstock_root/build_artifacts/numpy/work", "dir_info": {}}
    workspace.write(distribution(prefix, "numpy", "2.0", direct_url=built))
    packages = workspace.packages("a.py")
    assert (packages["python"].version, packages["python"].location) == (
        "3.12.2",
        str(prefix / "lib/python3.12"),
    )
    assert packages["numpy"].public


def test_a_much_used_package_is_public_unless_it_comes_from_elsewhere(workspace):
    listed = "Tabulate==0.9.0\nGitPython==3.1.0\nacme-ledger\nchannels @ git+https://git.example/channels"
    workspace.write({"requirements.txt": listed})
    assert workspace.summary("a.py") == {
        "Tabulate": ("0.9.0", True),
        "GitPython": ("3.1.0", True),
        "acme-ledger": (None, False),
        "channels": (None, False),
    }
    assert imported(workspace.stack("a.py", "import git")) == {"gitpython"}


def test_a_requirements_folder_marks_a_project_and_constraints_pin_it(workspace):
    workspace.write(
        {
            "site/requirements/base.txt": "-c ../constraints.txt\nDjango>=4",
            "site/constraints.txt": "django==4.2.7\nflask==3.0.0",
        }
    )
    assert workspace.summary("site/shop/views.py") == {"Django": ("4.2.7", True)}


@pytest.mark.parametrize(
    ("python", "numpy"), [("3.9.18", "2.0.2"), ("3.10", "2.2.6"), ("3.13", "2.3.0"), ("", "2.3.0")]
)
@pytest.mark.parametrize(
    ("lockfile", "field"), [("uv.lock", 'resolution-markers = ["{}"]'), ("poetry.lock", 'markers = "{}"')]
)
def test_of_several_locked_versions_the_projects_python_chooses(workspace, lockfile, field, python, numpy):
    forks = {"2.0.2": "< '3.10'", "2.2.6": "== '3.10.*'", "2.3.0": ">= '3.11' and os_name == 'posix'"}
    entry = '[[package]]\nname = "numpy"\nversion = "{}"\n{}\n'
    lock = "".join(entry.format(v, field.format(f"python_full_version {when}")) for v, when in forks.items())
    workspace.write({lockfile: lock, ".python-version": python})
    assert workspace.packages("a.py")["numpy"].version == numpy


def test_without_a_python_our_own_standard_library_stands_in_with_no_version(workspace):
    workspace.settings = Settings(python_environment="missing")
    stack = workspace.write({"pyproject.toml": '[project]\nrequires-python = ">=3.9"'}).stack("a.py", "")
    assert stack.packages[0].version is None
    assert Path(stack.packages[0].location, "shutil.py").is_file()
    assert problems(stack) == ["pythonEnvironment is ignored: missing is not a Python environment."]
