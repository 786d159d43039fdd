"""A project with the packages of the guides data, and a loopback index and GitHub that serve their archives.

The project is LSP_SEARCH_GUIDES_ENV, and is installed under `.tools/` otherwise. The cache is kept between
runs, in LSP_SEARCH_GUIDES_HOME or under `.tools/`, because embedding the manuals takes minutes.
"""

import contextlib
import hashlib
import json
import os
import runpy
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.support.client import Client
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import DATA, ROOT

GUIDES = DATA / "guides"
PROJECT = Path(os.environ.get("LSP_SEARCH_GUIDES_ENV", ROOT / ".tools" / "guides"))
HOME = Path(os.environ.get("LSP_SEARCH_GUIDES_HOME", ROOT / ".tools" / "guides-home"))
MODEL = os.environ.get("LSP_SEARCH_MODEL", "auto")
_FILES = {"python": "main.py", "typescript": "main.ts", "javascript": "main.js"}
_INDEX_SECONDS = 7200


def rows(name="questions.jsonl"):
    return [json.loads(line) for line in (GUIDES / name).read_text(encoding="utf-8").split("\n") if line]


@cache
def _scorer():
    return runpy.run_path(str(GUIDES / "score.py"))["answers"]


def answers(markdown, row):
    return _scorer()(markdown, row)


def install():
    if (PROJECT / "READY").exists():
        return
    PROJECT.mkdir(parents=True, exist_ok=True)
    for name in ("requirements.txt", "package.json"):
        shutil.copyfile(GUIDES / name, PROJECT / name)
    python = PROJECT / ".venv" / "bin" / "python"
    for command in (
        [sys.executable, "-m", "venv", ".venv"],
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", "requirements.txt"],
        ["npm", "install", "--silent", "--ignore-scripts"],
    ):
        subprocess.run(command, cwd=PROJECT, check=True)
    (PROJECT / "READY").touch()


@contextlib.contextmanager
def archives():
    """The server, and the settings that use it and ask nothing else."""

    def listing(request):
        name = request.path.strip("/").rpartition("/")[2]
        files = [
            {
                "filename": path.name,
                "url": f"{web.url}/files/{path.name}",
                "hashes": {"sha256": hashlib.sha256(path.read_bytes()).hexdigest()},
                "size": path.stat().st_size,
            }
            for path in (GUIDES / "pypi").glob(f"{name}-[0-9]*")
        ]
        body = {"meta": {"api-version": "1.1"}, "name": name, "files": files}
        return Reply(body, 200 if files else 404, {"Content-Type": "application/vnd.pypi.simple.v1+json"})

    def tarball(request):
        repository, _, ref = request.path.removeprefix("/github/repos/").partition("/tarball")
        return archive(GUIDES / "github" / repository / f"{ref.rpartition('/')[2] or 'main'}.tar.gz")

    def archive(path):
        if not path.is_file():
            return Reply("not found", 404)
        return Reply(path.read_bytes(), headers={"Content-Type": "application/gzip"})

    with LoopbackServer() as web:
        web.routes["/pypi/"] = listing
        web.routes["/files/"] = lambda request: archive(GUIDES / "pypi" / Path(request.path).name)
        web.routes["/github/repos/"] = tarball
        yield web, {"endpoints": web.endpoints, "sources": ["installed", "guides"], "fallbacks": []}


@contextlib.contextmanager
def indexed(model="off", home=HOME):
    """A client of the real server, after `index`."""
    install()
    home.mkdir(parents=True, exist_ok=True)
    with archives() as (_, settings), Client(home, settings | {"model": model}) as client:
        for language in ("python", "typescript"):
            with buffer_of(client, {"language": language}) as uri:
                client.start_command("index", uri=uri).result(_INDEX_SECONDS)
        yield client


def path_of(row):
    return PROJECT / _FILES[row["language"]]


@contextlib.contextmanager
def buffer_of(client, row):
    uri = client.open(path_of(row), row.get("buffer", ""), row["language"])
    yield uri
    client.close_buffer(uri)
