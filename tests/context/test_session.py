import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lsp_search.common.settings import Settings
from lsp_search.context import buffer, disk, session, syntax
from lsp_search.context.ecosystems.npm import lockfiles
from lsp_search.context.stack import Stack
from tests.context.workspace import distribution, imported, problems, venv, versions


def weights(stack):
    return {item.name: item.weight for item in stack.items}


def test_the_current_buffer_counts_most_then_recent_ones_then_the_manifest(workspace):
    workspace.write({"requirements.txt": "celery\n"})
    workspace.open("old.py", "import numpy")
    workspace.open("new.py", "import flask")
    stack = workspace.stack("a.py", "import os.path")
    assert weights(stack) == {"python": 1, "os": 0.8, "flask": 0.5, "numpy": 0.5, "celery": 0.2}
    assert stack.imports == ("os.path",)
    assert [str(item.evidence) for item in stack.items[1:3]] == ["imported in a.py", "imported in new.py"]


@pytest.mark.parametrize(
    ("source", "files"),
    [
        (
            "a.py",
            {"pyproject.toml": '[project]\ndependencies = ["app"]\n[dependency-groups]\nx = ["dev", "app"]'},
        ),
        ("a.py", {"requirements.txt": "app", "requirements-test.txt": "-r requirements.txt\ndev"}),
        ("a.js", {"package.json": {"dependencies": {"app": "1"}, "devDependencies": {"dev": "1"}}}),
        ("a.rs", {"Cargo.toml": 'package.name = "x"\ndependencies.app = "1"\ndev-dependencies.dev = "1"'}),
        ("A.java", {"build.gradle": "api 'x:app:1'\ntestImplementation 'x:dev:1'"}),
        ("a.rb", {"Gemfile": "group :test do\n  gem 'dev'\nend\ngem 'app'"}),
    ],
)
def test_what_is_only_for_development_counts_least(workspace, source, files):
    stack = workspace.write(files).stack(source, "")
    found = [(item.name, item.weight, item.package.development) for item in stack.items[1:]]
    assert found == [("app", 0.2, False), ("dev", 0.1, True)]


def test_only_the_window_counts(workspace):
    workspace.settings = Settings(context_window=2)
    workspace.open("1.py", "import numpy\nfirst = 1")
    workspace.open("2.py", "import flask")
    stack = workspace.stack("a.py", "")
    assert set(weights(stack)) == {"python", "flask"}
    assert "first" not in stack.private_names
    workspace.session.touch("1.py")
    assert set(weights(workspace.stack("a.py"))) == {"python", "numpy"}
    workspace.session.close("1.py")
    assert set(weights(workspace.stack("a.py"))) == {"python", "flask"}


def test_other_apps_and_languages_give_only_their_private_names(workspace):
    workspace.write({"admin/package.json": {}, "web/package.json": {"dependencies": {"next": "15.1.0"}}})
    workspace.open("tool.py", "import django\nclass Payroll: ...")
    workspace.open("admin/a.tsx", "import {redirect} from 'react-router'\nconst Auditor = 1")
    workspace.open("web/b.js", "import 'zod'")
    stack = workspace.stack("web/a.tsx", "import {redirect} from 'next/navigation'")
    assert versions(stack) == {"typescript": None, "next": "15.1.0", "zod": None}
    assert {"Payroll", "Auditor"} <= stack.private_names
    assert stack.root == str(workspace.root / "web")


def test_an_edit_changes_the_stack(workspace):
    workspace.stack("a.py", "import numpy\nold = 1\n")
    workspace.session.change("a.py", lambda: "import flask\nnew = 1\n")
    stack = workspace.stack("a.py")
    assert (imported(stack), stack.private_names) == ({"flask"}, {"new"})


def test_without_a_place_the_last_buffer_answers(workspace):
    assert workspace.session.stack(None, None, None, Settings()) == Stack()
    workspace.session.open("untitled:1", None, "python", "import asyncio")
    assert imported(workspace.session.stack(None, None, None, Settings())) == {"asyncio"}


def test_a_notebook_is_one_buffer(workspace):
    workspace.settings = Settings(context_window=1)
    for key, text in {"1": "!pip install x\nimport pandas as pd", "2": "pd.merge"}.items():
        workspace.session.open(key, workspace.root / "a.ipynb", "python", text)
    assert imported(workspace.session.stack("2", None, None, workspace.settings)) == {"pandas"}
    assert workspace.session.subject_at("2", (0, 4), workspace.settings).name == "pandas.merge"


def test_a_folder_has_the_language_of_its_manifest_or_files(workspace):
    workspace.write(
        {"a/go.mod": "module a", "a/deep/x.py": "", "b/x.rb": "", "b/y.lua": "", "b/lib/z.lua": ""}
    )
    workspace.write(
        {"c/package.json": {}, "c/pyproject.toml": "", "c/src/a.ts": "", "c/src/b.tsx": "", "c/x.py": ""}
    )
    assert [workspace.stack(name).language for name in ("a/deep", "b", "c")] == ["go", "lua", "typescript"]


def test_prose_belongs_to_the_project_and_other_code_does_not(workspace):
    workspace.write({"pyproject.toml": '[project]\nname = "acme-pay"\ndependencies = ["django==4.2"]'})
    readme, script = workspace.stack("README.md", ""), workspace.stack("run.sh", "")
    assert versions(readme) == {"markdown": None, "python": None, "django": "4.2"}
    assert versions(script) == {"shellscript": None}
    assert "acme-pay" in readme.private_names & script.private_names


def test_a_public_dependency_s_own_file_defines_nothing_private(workspace):
    workspace.write({"requirements.txt": "flask", **venv(".venv")})
    workspace.write(distribution(".venv", "Flask", "3.0.0", "flask/__init__.py"))
    workspace.stack("a.py", "import flask")
    inside = workspace.stack(".venv/lib/python3.12/site-packages/flask/app.py", "class Blueprint: ...")
    assert (inside.root, imported(inside)) == (str(workspace.root), {"flask"})
    assert "Blueprint" not in inside.private_names | workspace.stack("a.py").private_names


def test_unknown_imports_are_private(workspace):
    stack = workspace.stack("a.py", "from acme_core.db import Vault as V\nfrom os import path\npath = 1")
    assert next(item for item in stack.items if item.name == "acme_core").package is None
    assert stack.private_names == {"acme_core", "acme_core.db", "Vault", "V"}


def test_a_slow_lockfile_holds_up_nothing_else(workspace, monkeypatch):
    workspace.write({"package.json": {"dependencies": {"react": "18.0.0"}}})
    position = workspace.open("a.js", "import 'rea$0ct'")
    workspace.stack("a.js")
    entered, release = threading.Event(), threading.Event()

    def slow(text):
        entered.set()
        release.wait()
        return lockfiles.Lock()

    monkeypatch.setitem(lockfiles.PARSERS, "yarn.lock", slow)
    workspace.write({"yarn.lock": ""})
    with ThreadPoolExecutor() as pool:
        pool.submit(workspace.stack, "a.js")
        try:
            assert entered.wait(60)
            workspace.session.change("a.js", lambda: "import 'react'\n")
            assert workspace.session.subject_at("a.js", position, workspace.settings).item.version == "18.0.0"
            assert imported(workspace.stack("b.py", "import os")) == {"os"}
        finally:
            release.set()


def test_edits_and_stacks_on_several_threads(workspace):
    workspace.open("a.py", "import numpy")

    def work(number):
        workspace.session.change("a.py", lambda: f"import numpy\nname_{number} = 1\n" * 20)
        return imported(workspace.session.stack("a.py", None, (0, 8), workspace.settings))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(100))) == [{"numpy"}] * 100


def test_a_buffer_whose_tree_was_dropped_still_answers(workspace, monkeypatch):
    monkeypatch.setattr(session, "TREE_BUDGET", 0)
    workspace.stack("a.py", "import numpy\nnumpy.dot")
    assert weights(workspace.stack("b.py", "import os"))["numpy"] == 0.5
    assert workspace.session.subject_at("a.py", (1, 7), workspace.settings).name == "numpy.dot"


def test_of_a_huge_buffer_only_the_beginning_is_read(workspace):
    stack = workspace.stack("a.py", f"import numpy\n#{'x' * buffer.MAX_PARSED_CHARACTERS}\nimport flask")
    assert imported(stack) == {"numpy"}
    assert problems(stack) == ["a.py is very large. Only its beginning was read."]


def test_a_parse_that_takes_too_long_is_given_up(workspace, monkeypatch):
    monkeypatch.setattr(syntax, "MAX_PARSE_SECONDS", -1)
    stack = workspace.stack("a.py", "import numpy")
    assert (stack.language, problems(stack)) == ("python", ["a.py takes too long to parse and was skipped."])


def test_a_huge_file_or_a_folder_in_a_manifest_s_place_is_refused(workspace):
    workspace.write({"package.json/x": "", "yarn.lock": ""})
    with (workspace.root / "yarn.lock").open("wb") as file:
        file.truncate(disk.MAX_FILE_BYTES + 1)
    causes = [problem.rpartition(": ")[2] for problem in problems(workspace.stack("a.js", ""))]
    assert causes == ["not a regular file", "larger than 64 MB"]


def test_a_place_with_no_language_takes_the_one_that_the_question_names(workspace):
    for path in (workspace.root, None):
        stack = workspace.session.stack(None, path, None, workspace.settings, "python parse json string")
        assert (stack.language, [package.name for package in stack.packages]) == ("python", ["python"])
    workspace.write({"go.mod": "module a"})
    assert workspace.session.stack(None, workspace.root, None, workspace.settings, "python").language == "go"


BACK = {"requirements.txt": "django==5.2\nrequests==2.32", "a.py": "", "b.py": ""}
FRONT = {"package.json": '{"name": "kestrel", "dependencies": {"vite": "7", "next": "16"}}', "a.ts": ""}


@pytest.mark.parametrize(("back", "front"), [("", ""), ("", "web/"), ("server/", "apps/web/")])
@pytest.mark.parametrize(
    ("question", "language", "library"),
    [
        ("proxy requests in vite", "typescript", "vite"),
        ("next image sizes", "typescript", "vite"),
        ("typescript narrow a union", "typescript", "vite"),
        ("src/cart.tsx(12,5): error TS2345: Argument of type", "typescript", "vite"),
        ("serve vite assets from django", "python", "django"),
        ("get the next item", "python", "django"),
        ("", "python", "django"),
    ],
)
def test_in_a_folder_of_several_apps_the_question_picks_one(
    workspace, back, front, question, language, library
):
    workspace.write({".git/HEAD": "", **{back + name: text for name, text in BACK.items()}})
    workspace.write({front + name: text for name, text in FRONT.items()})
    stack = workspace.session.stack(None, workspace.root, None, workspace.settings, question)
    assert (stack.language, stack.root) == (language, str(workspace.root))
    assert library in [item.name for item in stack.items]


def test_a_folder_of_unrelated_projects_is_none_of_them(workspace):
    workspace.write({f"all/web/{name}": text for name, text in FRONT.items()})
    stack = workspace.session.stack(None, workspace.root / "all", None, workspace.settings, "vite proxy")
    assert "vite" not in [item.name for item in stack.items]


@pytest.mark.parametrize("name", [".venv", "venv", "tools", "."])
def test_a_folder_with_only_an_environment_is_python_s(workspace, name):
    workspace.write({f"{name}/pyvenv.cfg": "home = /", f"{name}/bin/Activate.ps1": ""})
    assert workspace.session.stack(None, workspace.root, None, workspace.settings).language == "python"


@pytest.mark.parametrize("folder", [".", "api"])
def test_an_untitled_buffer_belongs_to_the_workspace(workspace, folder):
    workspace.write({f"{folder}/requirements.txt": "flask==3.0.1"}).open("api/a.py")
    workspace.session.open("new", None, "python", "import flask", workspace.root)
    assert workspace.session.stack("new", None, None, workspace.settings).items[1].version == "3.0.1"


def test_a_run_of_edits_is_put_together_once(workspace):
    asked = []
    workspace.open("a.py")
    for _ in range(3):
        workspace.session.change("a.py", lambda: asked.append(1) or "import os")
    assert (workspace.stack("a.py").imports, asked) == (("os",), [1])
